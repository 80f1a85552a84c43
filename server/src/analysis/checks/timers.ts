// Timers that stop before the GPU has finished.
import type { Span } from "../../syntax/ir";
import { contains, descendants } from "../../syntax/walk";
import { isSameSite, type Effect } from "../host/effects";
import type { Host } from "../host/host";
import { callChain } from "../interpreter/machine";
import { namesIn } from "../interpreter/shapes";
import { Term, variablesOf } from "../values/term";
import type { NumberValue } from "../values/value";
import type { Pending } from "./pending";

/** A launch that the timer at `span` leaves out. */
interface Untimed {
  readonly span: Span;
  readonly work: Effect<"launch">;
}

/** A number further than this from a reading is no longer a time. */
const MAX_READING_DEPTH = 9;

/** Where `effect` shows in the innermost function that `other` also happened in. */
function siteBeside(effect: Effect, other: Effect): Span {
  const calls = callChain(other.frame);
  return [...callChain(effect.frame), effect.span].find((span, depth) => span !== calls[depth]) ?? effect.span;
}

/** A program that waited for this very launch in another round times it without waiting on purpose. */
function wasEverAwaited({ history }: Host, launch: Effect): boolean {
  return history.some((effect, i) => isSameSite(effect, launch) && history[i + 1]?.kind === "sync");
}

/** A clock that starts before a loop and is read in every round limits or shows the loop's progress. */
function pacesLoop({ entered }: Host, start: Effect, stop: Effect): boolean {
  const [from, to] = [siteBeside(start, stop), siteBeside(stop, start)];
  const loops = [...entered]
    .filter(({ span }) => contains(span, to))
    .flatMap(descendants)
    .filter(({ kind }) => kind === "loop" || kind === "range-loop");
  // One that is started again inside the loop times a round.
  return loops.some(({ span }) => contains(span, to) && !contains(span, from));
}

export class Timers {
  /** The launch that was still running when a clock was read. */
  private readonly runningAt = new Map<unknown, Effect<"launch"> | undefined>();

  constructor(
    private readonly m: Host,
    private readonly pending: Pending,
  ) {}

  read(reading: Effect<"timing">): void {
    this.runningAt.set(reading, this.runningLaunch());
  }

  subtract({ later, earlier }: Effect<"difference">): Untimed | undefined {
    const { m } = this;
    const stop = this.runningAt.size > 1 ? this.readingIn(later) : undefined;
    const work = this.runningAt.get(stop);
    const start = work && this.readingIn(earlier);
    if (!stop || !work || !start || start.number > work.number) return undefined;
    // A program that also records an event after the launch times the GPU with that, and the launch on purpose.
    if (m.history.slice(work.number, stop.number - 1).some(({ kind }) => kind === "timing")) return undefined;
    return wasEverAwaited(m, work) || pacesLoop(m, start, stop) ? undefined : { span: siteBeside(stop, work), work };
  }

  /** Asking for the time between two events waits for nothing, and fails if the GPU has not reached the second. */
  elapsed({ until, span, frame }: Effect<"elapsed">): Untimed | undefined {
    const recorded = until && this.pending.unfinished(until);
    const work = recorded && this.runningLaunch();
    const isPolling = frame !== undefined && namesIn(frame.declaration).has("cudaErrorNotReady");
    return work && work.number < recorded.number && !isPolling ? { span, work } : undefined;
  }

  /** A program that waits only under some option means to time the launch alone without it. */
  private runningLaunch(): Effect<"launch"> | undefined {
    const launch = this.pending.unfinished("launch");
    const isRunning =
      launch?.kind === "launch" && !this.m.history.slice(launch.number).some(({ kind }) => kind === "sync");
    return isRunning ? launch : undefined;
  }

  private readingIn({ scalar }: NumberValue): Effect | undefined {
    if (!(scalar instanceof Term) || scalar.depth > MAX_READING_DEPTH) return undefined;
    return variablesOf(scalar).find(({ origin }) => this.runningAt.has(origin))?.origin as Effect | undefined;
  }
}
