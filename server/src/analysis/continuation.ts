// Work that is split among several launches: chunks, streams, a tail, or a warm-up before the real run.
import type { Footprint } from "./device/coverage";
import type { Trial } from "./facts";
import type { PassedBuffer } from "./scenario";

function footprintOn({ case: each, run }: Trial, { id, name }: PassedBuffer): Footprint | undefined {
  const [key] = [...each.buffers].find(([, other]) => other.id === id && other.name === name) ?? [];
  return key ? run.footprints.get(key) : undefined;
}

/** Whether another launch goes further in one of the buffers: the same kernel, or one that starts past their beginning. */
export function isContinued(trial: Trial, trials: readonly Trial[]): boolean {
  return [...trial.case.buffers.values()].some((buffer) => {
    const own = footprintOn(trial, buffer)?.touched;
    return trials.some((other) => {
      const theirs = other.launch !== trial.launch ? footprintOn(other, buffer)?.touched : undefined;
      if (!own || !theirs || !Number.isFinite(theirs[1])) return false;
      const hasSameValues = other.case.assumptions.every(({ name, value }) =>
        trial.case.assumptions.every((assumed) => assumed.name !== name || assumed.value === value),
      );
      const isElsewhere = theirs[0] >= own[1] || theirs[1] <= own[0];
      return hasSameValues && (isElsewhere || (other.kernel === trial.kernel && theirs[1] > own[1]));
    });
  });
}
