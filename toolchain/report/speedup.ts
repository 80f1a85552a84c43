import { busyNs, isGpuWork, isKernel } from "./breakdown";
import type { Report } from "./types";

/** All the baseline's time against all the GPU's, so both sides must do the same work the same number of times. */
export interface Speedup {
  readonly cpuNs: number;
  readonly kernelsNs: number;
  readonly kernelsAndCopiesNs: number;
  readonly withoutCopies: number;
  readonly withCopies: number;
  /** For a command, which is timed as a whole process: its time over this whole process's. */
  readonly wholeProgram?: number;
}

export function speedupOf({ baseline, trace, wallNs }: Report): Speedup | undefined {
  const cpuNs = baseline?.totalNs;
  if (!trace || !cpuNs) return undefined;
  const kernelsNs = busyNs(trace, isKernel);
  if (kernelsNs === 0) return undefined;
  const kernelsAndCopiesNs = busyNs(trace, isGpuWork);
  return {
    cpuNs,
    kernelsNs,
    kernelsAndCopiesNs,
    withoutCopies: cpuNs / kernelsNs,
    withCopies: cpuNs / kernelsAndCopiesNs,
    wholeProgram: baseline.kind === "command" ? cpuNs / wallNs : undefined,
  };
}
