import { busyNs, isGpuWork, isKernel } from "./breakdown";
import { isLibraryKernel } from "./kernel-labels";
import { maskedArguments } from "./secrets";
import { durationsOf, groupBy, median, spread, talliesOf } from "./statistics";
import type { Report } from "./types";

export interface Measurement {
  readonly medianNs: number;
  /** Absent with too few samples to tell. */
  readonly spreadNs?: number;
  readonly samples: number;
}

export interface Change {
  readonly before?: Measurement;
  readonly after?: Measurement;
  /** `same` is a difference inside the noise. */
  readonly verdict: "faster" | "slower" | "same" | "added" | "removed";
  /** After over before: 2 is twice as slow. */
  readonly ratio?: number;
  /** The greatest difference that is put down to noise. */
  readonly noiseNs?: number;
  /** False unless both sides are benchmarks; then `noiseNs` rests partly on a rule of thumb. */
  readonly isNoiseMeasured: boolean;
}

export interface Comparison {
  /** By the median time of one launch. The user's own come first. */
  readonly kernels: readonly (Change & { readonly name: string })[];
  readonly allKernels: Change;
  readonly copies: Change;
  readonly wall: Change;
  /** What else differs, and may explain a change better than the edit does. */
  readonly differences: readonly ("arguments" | "gpu")[];
}

const FEWEST_FOR_SPREAD = 3;
const SPREADS_OF_NOISE = 2;
const LEAST_NOISE = 0.01;
/** A GPU's clock and its caches shift the shortest kernels by about this much. */
const LEAST_NOISE_NS = 300;
/** How far a single run may stray from the next, where no repeats show it. */
const ASSUMED_NOISE = { kernel: 0.05, copy: 0.25, wall: 0.25 };

export function measurementOf(samples: readonly number[]): Measurement {
  const spreadNs = samples.length >= FEWEST_FOR_SPREAD ? spread(samples) : undefined;
  return { medianNs: median(samples), spreadNs, samples: samples.length };
}

function kernelMeasurements({ benchmark, trace, profile }: Report): Map<string, Measurement> {
  if (benchmark) return new Map(benchmark.kernels.map(({ name, medianNs }) => [name, measurementOf(medianNs)]));
  if (profile) return new Map(profile.kernels.map((k) => [k.name, measurementOf([k.durationNs / k.launches])]));
  const kernels = groupBy(trace ? talliesOf(trace, "kernel") : [], ({ operation }) => operation.name);
  return new Map(
    kernels.map((tallies) => {
      const samples = tallies.flatMap((tally) => tally.samples);
      const measurement = measurementOf(samples.length ? samples : [durationsOf(tallies).medianNs]);
      // Launches of different shapes differ by design, not by noise.
      const isOneShape = new Set(tallies.map(({ operation }) => operation.grid.join())).size === 1;
      return [tallies[0]!.operation.name, isOneShape ? measurement : { ...measurement, spreadNs: undefined }];
    }),
  );
}

/** The three totals of one run, as a benchmark keeps them for each repeat. */
export function totalsOf({ trace, wallNs }: Pick<Report, "trace" | "wallNs">): {
  wallNs: number;
  kernelsNs: number;
  copiesNs: number;
} {
  const kernelsNs = trace ? busyNs(trace, isKernel) : 0;
  return { wallNs, kernelsNs, copiesNs: trace ? busyNs(trace, (op) => isGpuWork(op) && !isKernel(op)) : 0 };
}

export function compareReports(before: Report, after: Report): Comparison {
  const isNoiseMeasured = [before, after].every((r) => (r.benchmark?.wallNs.length ?? 0) >= FEWEST_FOR_SPREAD);

  const change = (old: Measurement | undefined, now: Measurement | undefined, assumedNoise: number): Change => {
    if (!old || !now)
      return { before: old, after: now, verdict: now ? "added" : old ? "removed" : "same", isNoiseMeasured };
    const noiseNs = Math.max(
      SPREADS_OF_NOISE * Math.hypot(old.spreadNs ?? 0, now.spreadNs ?? 0),
      (isNoiseMeasured ? LEAST_NOISE : assumedNoise) * old.medianNs,
      LEAST_NOISE_NS,
    );
    const differenceNs = now.medianNs - old.medianNs;
    const verdict = Math.abs(differenceNs) <= noiseNs ? "same" : differenceNs < 0 ? "faster" : "slower";
    const ratio = old.medianNs ? now.medianNs / old.medianNs : undefined;
    return { before: old, after: now, verdict, ratio, noiseNs, isNoiseMeasured };
  };
  const total = (report: Report, key: "wallNs" | "kernelsNs" | "copiesNs"): Measurement | undefined => {
    const measurement = measurementOf(report.benchmark?.[key] ?? [totalsOf(report)[key]]);
    return measurement.medianNs > 0 ? measurement : undefined;
  };

  const [old, now] = [kernelMeasurements(before), kernelMeasurements(after)];
  const gpus = ({ trace }: Report): string | undefined => trace?.devices.map((device) => device.name).join();
  // One of the two may have been exported.
  const argumentsOf = ({ program }: Report): string => JSON.stringify(maskedArguments(program.args));
  const differences: ("arguments" | "gpu")[] = [];
  if (argumentsOf(before) !== argumentsOf(after)) differences.push("arguments");
  if (gpus(before) && gpus(after) && gpus(before) !== gpus(after)) differences.push("gpu");
  const ofLibraries = [before, after]
    .flatMap(({ trace }) => trace?.operations ?? [])
    .filter((each) => each.kind === "kernel")
    .filter(isLibraryKernel);
  const libraryNames = new Set(ofLibraries.map(({ name }) => name));
  const names = [...new Set([...now.keys(), ...old.keys()])];
  return {
    kernels: names
      .sort((a, b) => Number(libraryNames.has(a)) - Number(libraryNames.has(b)))
      .map((name) => ({
        name,
        ...change(old.get(name), now.get(name), ASSUMED_NOISE.kernel),
      })),
    allKernels: change(total(before, "kernelsNs"), total(after, "kernelsNs"), ASSUMED_NOISE.kernel),
    copies: change(total(before, "copiesNs"), total(after, "copiesNs"), ASSUMED_NOISE.copy),
    wall: change(total(before, "wallNs"), total(after, "wallNs"), ASSUMED_NOISE.wall),
    differences,
  };
}
