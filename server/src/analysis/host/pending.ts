// Work that the GPU may not have finished when the host goes on.
import type { Span } from "../../syntax/ir";
import type { Frame } from "../interpreter/machine";
import type { Launch } from "../scenario";
import { and, apply, type Scalar } from "../values/scalar";
import { Term, variablesOf, type Variable } from "../values/term";
import { INT, LONG, type Type } from "../values/types";
import { valueFrom, type Cell, type NumberValue, type Source, type Value } from "../values/value";
import { DEVICE_VECTOR, type Buffer } from "./buffers";
import { siteBeside, type HostEvent } from "./events";
import { modelFor, isWitnessed, valueUnder } from "./evidence";
import type { HostMachine } from "./machine";

export function synchronise(m: HostMachine): void {
  m.enter(m.lastSync, m.events.length);
}

/** The number of the event in the ledger, if nothing has waited for it since. */
function unfinished(m: HostMachine, ledger: Cell): number | undefined {
  const work = m.entry(ledger);
  const isRunning = apply(">", INT, work, m.entry(m.lastSync));
  const model = work !== 0 && isWitnessed(m, isRunning) ? modelFor(m, [isRunning]) : undefined;
  return model && valueUnder(model, work);
}

/** One half of a buffer may be read while a copy fills the other. */
function reaches(m: HostMachine, work: HostEvent, offset: Scalar): boolean {
  if (work.kind !== "download" || work.host.offset === offset) return true;
  const start = work.host.offset;
  const end = apply("+", LONG, start, work.bytes);
  const isInside = and(apply(">=", LONG, offset, start), apply("<", LONG, offset, end));
  return !Number.isNaN(isInside) && isWitnessed(m, isInside);
}

/** A loop's later launches are not tried, so the last one that was stands for them. */
function triedLike({ events }: HostMachine, launch: Launch, buffer: Buffer): Launch {
  if (launch.cases.length > 0) return launch;
  const earlier = events.findLast(
    (event) =>
      event.kind === "launch" &&
      event.span === launch.span &&
      event.launch.cases.length > 0 &&
      (event.buffers.includes(buffer) || !buffer.allocation),
  );
  return earlier?.kind === "launch" ? earlier.launch : launch;
}

export function checkFinished(m: HostMachine, buffer: Buffer, offset: Scalar, span: Span): void {
  // A kernel can write a `__managed__` variable without being given it.
  const isVariable = buffer.residence === "managed" && !buffer.allocation;
  const work = m.events[(unfinished(m, isVariable ? m.lastLaunch : buffer.lastUse) ?? 0) - 1];
  if (!work || !reaches(m, work, offset)) return;
  const ifWritten =
    work.kind === "launch"
      ? { launch: triedLike(m, work.launch, buffer), buffer: isVariable ? buffer.name : buffer.id }
      : undefined;
  const isRepeat = m.faults.some(
    (fault) => fault.kind === "missing-sync" && fault.work === work.span && fault.name === buffer.name,
  );
  if (!isRepeat)
    m.report({
      kind: "missing-sync",
      reason: ifWritten ? "managed" : "copy",
      span,
      work: work.span,
      name: buffer.name,
      ifWritten,
    });
}

export function checkExit(m: HostMachine, frame: Frame, exit?: Span): void {
  const result = m.state.get(frame.result);
  const isLast = !exit || exit === frame.declaration.body!.statements.at(-1)?.span;
  if (!isLast && result?.kind === "number" && result.scalar !== 0) return;
  // A Thrust vector's destructor frees device memory, which waits.
  if (m.buffers.some(({ allocation }) => allocation?.allocator === DEVICE_VECTOR)) return;
  const work = m.events[(unfinished(m, m.lastLaunch) ?? 0) - 1];
  if (work?.kind !== "launch" || m.faults.some((fault) => fault.kind === "missing-sync" && fault.work === work.span))
    return;
  m.report({
    kind: "missing-sync",
    reason: "exit",
    span: work.span,
    work: exit ?? { ...frame.declaration.span, first: frame.declaration.span.last },
    name: work.launch.kernel.at(-1)!,
  });
}

/** Reads a host clock. Every number made from the result is known for a reading of it. */
export function clockSource(m: HostMachine, span: Span): Source {
  const launch = unfinished(m, m.lastLaunch);
  // A program that waits only under some option means to time the launch alone without it.
  const running = launch && !m.events.slice(launch).some(({ kind }) => kind === "sync") ? launch : undefined;
  const number = m.note({ kind: "timing" }, span);
  return {
    ...m.unknown,
    number: (type, name) => {
      const value = m.unknown.number(type, name);
      if (number > 0) m.clocks.set(value.scalar as Variable, { event: m.events[number - 1]!, number, running });
      return value;
    },
  };
}

export function readClock(m: HostMachine, span: Span, type?: Type): Value {
  return valueFrom(clockSource(m, span), type);
}

/** A program that waited for this very launch in another round times it without waiting on purpose. */
function wasEverAwaited({ events }: HostMachine, launch: HostEvent): boolean {
  const isSameSite = ({ span, calls }: HostEvent): boolean =>
    span === launch.span && calls.every((call, i) => call === launch.calls[i]);
  return events.some((event, i) => isSameSite(event) && events[i + 1]?.kind === "sync");
}

/** On `later - earlier`. */
export function checkTimer(m: HostMachine, later: NumberValue, earlier: NumberValue): void {
  const readingIn = ({ scalar }: NumberValue): ReturnType<typeof m.clocks.get> =>
    scalar instanceof Term && scalar.depth < 10
      ? variablesOf(scalar)
          .map((variable) => m.clocks.get(variable))
          .find(Boolean)
      : undefined;
  const [stop, start] = [readingIn(later), readingIn(earlier)];
  if (!stop?.running || !start || start.number > stop.running) return;
  // A program that also records an event after the launch times the GPU with that, and the launch on purpose.
  if (m.events.slice(stop.running, stop.number - 1).some(({ kind }) => kind === "timing")) return;
  const work = m.events[stop.running - 1]!;
  if (work.kind === "launch" && !wasEverAwaited(m, work))
    m.report({
      kind: "missing-sync",
      reason: "timer",
      span: siteBeside(stop.event, work),
      work: work.span,
      name: work.launch.kernel.at(-1)!,
    });
}
