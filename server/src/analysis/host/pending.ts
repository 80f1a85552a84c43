// Work that the GPU may not have finished when the host goes on.
import type { Span } from "../../syntax/ir";
import type { Frame } from "../interpreter/machine";
import type { Launch } from "../scenario";
import { and, apply, type Scalar } from "../values/scalar";
import { INT, LONG } from "../values/types";
import { numberValue, type Cell } from "../values/value";
import { DEVICE_VECTOR, type Buffer } from "./buffers";
import type { HostEvent } from "./events";
import { modelFor, isWitnessed, valueUnder } from "./evidence";
import type { HostMachine } from "./machine";
import type { Stream } from "./streams";

/** @param stream The only one that is waited for, if that is known. */
export function synchronise(m: HostMachine, stream?: Stream): void {
  const now = numberValue(INT, m.events.length);
  m.state.set(m.lastSync, now);
  if (!stream) m.state.set(m.streams.lastWaitForAll, now);
}

/** The number of the event in the ledger, if nothing has waited for it since. */
export function unfinished(m: HostMachine, ledger: Cell, wait: Cell = m.lastSync): number | undefined {
  const work = m.entry(ledger);
  const isRunning = work === 0 ? 0 : apply(">", INT, work, m.entry(wait));
  const model = isRunning !== 0 && isWitnessed(m, isRunning) ? modelFor(m, [isRunning]) : undefined;
  return model && valueUnder(model, work);
}

/** Work on the default stream, and an event, can make one stream wait for another. */
function mayOrderStreams(event: HostEvent): boolean {
  if (event.kind === "launch") return !event.hasStream;
  if ("host" in event) return !event.stream;
  return event.kind === "other" || event.kind === "timing";
}

/** A copy into the buffer on one stream, since which the host has waited only for others. */
function copyOnOtherStream(m: HostMachine, buffer: Buffer): HostEvent | undefined {
  const number = unfinished(m, buffer.lastUse, m.streams.lastWaitForAll) ?? 0;
  const work = m.events[number - 1];
  if (work?.kind !== "download" || !work.stream) return undefined;
  const since = m.events.slice(number);
  const isAwaited = since.some((event) => event.kind === "sync" && event.stream === work.stream);
  const lastWait = since.findLastIndex(({ kind }) => kind === "sync");
  return isAwaited || since.slice(0, lastWait).some(mayOrderStreams) ? undefined : work;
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
  const ledger = isVariable ? m.lastLaunch : buffer.lastUse;
  if (m.entry(ledger) === 0) return;
  const running = m.events[(unfinished(m, ledger) ?? 0) - 1];
  const work = running ?? copyOnOtherStream(m, buffer);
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
      reason: ifWritten ? "managed" : running ? "copy" : "stream",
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
