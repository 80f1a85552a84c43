// What a benchmark keeps of each run.
import { totalsOf } from "../report/compare";
import { groupBy, kernelStatistics } from "../report/statistics";
import type { Benchmark } from "../report/types";
import type { Measured } from "./job";

interface Repeat extends ReturnType<typeof totalsOf> {
  readonly kernels: readonly { readonly name: string; readonly medianNs: number }[];
}

export function repeatOf(run: Measured): Repeat {
  const kernels = run.trace ? kernelStatistics(run.trace) : [];
  return { ...totalsOf(run), kernels: kernels.map(({ name, medianNs }) => ({ name, medianNs })) };
}

export function benchmarkOf(repeats: readonly Repeat[]): Benchmark {
  const byName = groupBy(
    repeats.flatMap(({ kernels }) => kernels),
    ({ name }) => name,
  );
  return {
    wallNs: repeats.map(({ wallNs }) => wallNs),
    kernelsNs: repeats.map(({ kernelsNs }) => kernelsNs),
    copiesNs: repeats.map(({ copiesNs }) => copiesNs),
    kernels: byName.map((group) => ({ name: group[0]!.name, medianNs: group.map(({ medianNs }) => medianNs) })),
  };
}
