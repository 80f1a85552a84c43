// What the way a run ended amounts to.
import type { Outcome, Report, Unavailable } from "./types";

export function hasSucceeded(outcome: Outcome): boolean {
  return outcome.kind === "exited" && outcome.code === 0;
}

export function wasStopped({ kind }: Outcome): boolean {
  return kind === "cancelled" || kind === "timed-out";
}

/** Why the sanitizer or the profiler gave nothing. A trace that is missing still leaves the wall time. */
export function toolFailureOf({ mode, unavailable }: Report): Unavailable | undefined {
  return mode === "sanitize" || mode === "profile" ? unavailable : undefined;
}
