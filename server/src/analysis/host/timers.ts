// Timers that stop before the GPU has finished.
import type { Span } from "../../syntax/ir";
import { contains, descendants } from "../../syntax/walk";
import { namesIn } from "../interpreter/shapes";
import { Term, variablesOf, type Variable } from "../values/term";
import type { Type } from "../values/types";
import { valueFrom, type NumberValue, type Source, type Value } from "../values/value";
import { siteBeside, type HostEvent } from "./events";
import type { HostMachine } from "./machine";
import { unfinished } from "./pending";

/** A reading of a host clock. */
export interface Reading {
  readonly event: HostEvent;
  readonly number: number;
  /** The number of the launch that was still running then. */
  readonly running?: number;
}

/** A number further than this from a reading is no longer a time. */
const MAX_READING_DEPTH = 9;

/** A program that waits only under some option means to time the launch alone without it. */
function runningLaunch(m: HostMachine): number | undefined {
  const launch = unfinished(m, m.lastLaunch);
  return launch && !m.events.slice(launch).some(({ kind }) => kind === "sync") ? launch : undefined;
}

/** Reads a host clock. Every number made from the result is known for a reading of it. */
export function clockSource(m: HostMachine, span: Span): Source {
  const running = runningLaunch(m);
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

/** A clock that starts before a loop and is read in every round limits or shows the loop's progress. */
function pacesLoop({ entered }: HostMachine, start: HostEvent, stop: HostEvent): boolean {
  const [from, to] = [siteBeside(start, stop), siteBeside(stop, start)];
  const loops = [...entered]
    .filter(({ span }) => contains(span, to))
    .flatMap(descendants)
    .filter(({ kind }) => kind === "loop" || kind === "range-loop");
  // One that is started again inside the loop times a round.
  return loops.some(({ span }) => contains(span, to) && !contains(span, from));
}

/** On `later - earlier`. */
export function checkTimer(m: HostMachine, later: NumberValue, earlier: NumberValue): void {
  const readingIn = ({ scalar }: NumberValue): Reading | undefined =>
    scalar instanceof Term && scalar.depth <= MAX_READING_DEPTH
      ? variablesOf(scalar)
          .map((variable) => m.clocks.get(variable))
          .find(Boolean)
      : undefined;
  const [stop, start] = [readingIn(later), readingIn(earlier)];
  if (!stop?.running || !start || start.number > stop.running) return;
  // A program that also records an event after the launch times the GPU with that, and the launch on purpose.
  if (m.events.slice(stop.running, stop.number - 1).some(({ kind }) => kind === "timing")) return;
  const work = m.events[stop.running - 1]!;
  if (work.kind === "launch" && !wasEverAwaited(m, work) && !pacesLoop(m, start.event, stop.event))
    m.report({
      kind: "missing-sync",
      reason: "timer",
      span: siteBeside(stop.event, work),
      work: work.span,
      name: work.launch.kernel.at(-1)!,
    });
}

/** `cudaEventElapsedTime(&time, start, stop)` waits for nothing, and fails if the GPU has not reached `stop`. */
export function checkElapsed(m: HostMachine, stop: Value | undefined, span: Span): void {
  const recording = m.streams.recordingOf(stop);
  const recorded = recording && unfinished(m, recording);
  const launch = recorded && runningLaunch(m);
  const work = launch && launch < recorded ? m.events[launch - 1] : undefined;
  const isPolling = m.frame !== undefined && namesIn(m.frame.declaration).has("cudaErrorNotReady");
  if (work?.kind === "launch" && !isPolling)
    m.report({ kind: "missing-sync", reason: "event", span, work: work.span, name: work.launch.kernel.at(-1)! });
}
