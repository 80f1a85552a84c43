// Long work is written as a generator that yields wherever it can be paused.
import { setImmediate } from "node:timers/promises";

export type Steps<Result = void> = Generator<void, Result>;

const SLICE_MILLISECONDS = 8;

/** Takes at least one step, and no further one once the time is up. */
export function runFor<Result>(milliseconds: number, steps: Iterator<void, Result>): IteratorResult<void, Result> {
  const deadline = performance.now() + milliseconds;
  let step = steps.next();
  while (!step.done && performance.now() < deadline) step = steps.next();
  return step;
}

export function runToEnd<Result>(steps: Steps<Result>): Result {
  return runFor(Infinity, steps).value as Result;
}

/** Runs to the end, letting other work in now and then. */
export async function runInSlices<Result>(steps: Steps<Result>): Promise<Result> {
  for (;;) {
    const step = runFor(SLICE_MILLISECONDS, steps);
    if (step.done) return step.value;
    await setImmediate();
  }
}

/** Lets any number of callers take one piece of work further. Each gets its result, or its error. */
export function share<Result>(steps: Steps<Result>): () => Steps<Result> {
  let outcome: { readonly result: Result } | { readonly error: unknown } | undefined;
  return function* () {
    while (!outcome) {
      try {
        const step = steps.next();
        if (step.done) outcome = { result: step.value };
      } catch (error) {
        outcome = { error };
      }
      if (!outcome) yield;
    }
    if ("error" in outcome) throw outcome.error;
    return outcome.result;
  };
}
