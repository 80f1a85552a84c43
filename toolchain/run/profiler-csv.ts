// Reads the log of `ncu --csv --page raw --print-units base`: a header, a row of units, then a row for each launch.
import { groupBy, sourceNameOf, sum } from "../report/statistics";
import type { GlobalTraffic, KernelProfile } from "../report/types";
import { shortName } from "../trace/kernel-names";
import type { PredictedKernel } from "./options";

const METRIC = {
  duration: "gpu__time_duration.sum",
  dramBytes: "dram__bytes.sum",
  dramBytesPerCycle: "dram__bytes.sum.peak_sustained",
  dramHertz: "dram__cycles_elapsed.avg.per_second",
  smHertz: "sm__cycles_elapsed.avg.per_second",
  achievedOccupancy: "sm__warps_active.avg.pct_of_peak_sustained_active",
  theoreticalOccupancy: "sm__maximum_warps_per_active_cycle_pct",
};
const traffic = (unit: "sectors" | "requests", op: "ld" | "st"): string =>
  `l1tex__t_${unit}_pipe_lsu_mem_global_op_${op}.sum`;
const executed = (op: string): string => `smsp__sass_thread_inst_executed_op_${op}_pred_on.sum`;
const peakPerCycle = (op: string): string => `sm__sass_thread_inst_executed_op_${op}_pred_on.sum.peak_sustained`;

export const METRICS: readonly string[] = [
  ...Object.values(METRIC),
  ...(["ld", "st"] as const).flatMap((op) => [traffic("sectors", op), traffic("requests", op)]),
  ...["fadd", "fmul", "ffma", "dadd", "dmul", "dfma"].map(executed),
  ...["ffma", "dfma"].map(peakPerCycle),
];

/** Those that every GPU has in the output of `ncu --query-metrics`. All of them, if it lists none. */
export function metricsIn(listing: string): string[] {
  const gpus = listing
    .split(/^Metric Name /m)
    .slice(1)
    .map((table) => new Set(table.match(/^\w+__\w+/gm)));
  // The occupancy that a launch allows is worked out, not counted, and so is not in the list.
  const isListed = (metric: string): boolean => gpus.every((names) => names.has(metric.split(".")[0]!));
  return METRICS.filter((metric) => metric === METRIC.theoreticalOccupancy || isListed(metric));
}

type Launch = ReadonlyMap<string, string>;

/** ncu groups digits the way of the locale, and gives two decimals or none. */
export function parseNumber(text: string | undefined): number | undefined {
  const parts = /^(\d[\d,.'\s]{0,40}?)(?:[.,](\d{1,2}))?$/.exec(text ?? "");
  return parts ? Number(`${parts[1]!.replace(/\D/g, "")}.${parts[2] ?? 0}`) : undefined;
}

function launchesIn(log: string): Launch[] {
  const rows = log
    .split(/\r?\n/)
    .filter((line) => line.startsWith('"') && line.endsWith('"'))
    .map((line) => line.slice(1, -1).split('","'));
  const header = rows.find((row) => row.includes("Kernel Name")) ?? [];
  return rows
    .filter((row) => row.length === header.length)
    .map((row) => new Map(header.map((name, column) => [name, row[column]!])))
    .filter((launch) => launch.get("Kernel Name") && parseNumber(launch.get(METRIC.duration)));
}

function predicted(kernel: PredictedKernel | undefined, op: "load" | "store"): GlobalTraffic["predicted"] {
  const accesses = kernel?.accesses.filter((access) => access.space === "global" && access.op === op) ?? [];
  const counts = accesses.flatMap(({ transactions }) => transactions ?? []);
  // One access that depends on data leaves the kernel's average open.
  return counts.length > 0 && counts.length === accesses.length
    ? { min: Math.min(...counts), max: Math.max(...counts) }
    : undefined;
}

function profileOf(name: string, launches: readonly Launch[], prediction: PredictedKernel | undefined): KernelProfile {
  const values = (metric: string): number[] | undefined => {
    const numbers = launches.flatMap((launch) => parseNumber(launch.get(metric)) ?? []);
    return numbers.length === launches.length ? numbers : undefined;
  };
  const durations = values(METRIC.duration)!;
  const total = (metric: string): number | undefined => values(metric)?.reduce((a, b) => a + b);
  const average = (metric: string): number | undefined =>
    values(metric)?.reduce((mean, value, launch) => mean + (value * durations[launch]!) / sum(durations), 0);
  const times = (a: number | undefined, b: number | undefined): number | undefined => (a && b ? a * b : undefined);

  const trafficOf = (op: "ld" | "st"): GlobalTraffic | undefined => {
    const [sectors, requests] = [total(traffic("sectors", op)), total(traffic("requests", op))];
    return sectors && requests
      ? { sectors, requests, predicted: predicted(prediction, op === "ld" ? "load" : "store") }
      : undefined;
  };
  // A fused multiply-add is two operations.
  const flopsOf = (prefix: "f" | "d"): number =>
    sum(["add", "mul", "fma", "fma"].map((op) => total(executed(prefix + op)) ?? 0));
  const prefix = flopsOf("d") > flopsOf("f") ? "d" : "f";
  const peakFmas = times(average(peakPerCycle(`${prefix}fma`)), average(METRIC.smHertz));

  return {
    name,
    launches: launches.length,
    durationNs: sum(durations),
    dramBytes: total(METRIC.dramBytes),
    peakBytesPerSecond: times(average(METRIC.dramBytesPerCycle), average(METRIC.dramHertz)),
    achievedOccupancy: times(average(METRIC.achievedOccupancy), 0.01),
    theoreticalOccupancy: times(average(METRIC.theoreticalOccupancy), 0.01),
    loads: trafficOf("ld"),
    stores: trafficOf("st"),
    arithmetic: peakFmas
      ? { precision: prefix === "d" ? "fp64" : "fp32", flops: flopsOf(prefix), peakFlopsPerSecond: 2 * peakFmas }
      : undefined,
  };
}

/** Longest first. */
export function parseProfilerCsv(log: string, predictions: readonly PredictedKernel[] = []): KernelProfile[] {
  const nameOf = (launch: Launch): string => shortName(launch.get("Kernel Name")!);
  return groupBy(launchesIn(log), nameOf)
    .map((launches) => {
      const name = nameOf(launches[0]!);
      const matches = predictions.filter((kernel) => sourceNameOf(kernel.name) === sourceNameOf(name));
      return profileOf(name, launches, matches.length === 1 ? matches[0] : undefined);
    })
    .sort((a, b) => b.durationNs - a.durationNs);
}
