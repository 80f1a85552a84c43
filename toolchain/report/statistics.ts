import { isLibraryKernel, kernelLabeller } from "./kernel-labels";
import type { CopyOperation, KernelOperation, Operation, Site, Trace } from "./types";

export interface Durations {
  readonly count: number;
  readonly totalNs: number;
  readonly minNs: number;
  /** Of the events on the timeline; the mean, if all of them were left off it. */
  readonly medianNs: number;
  readonly maxNs: number;
}

export interface KernelStatistics extends Durations {
  readonly name: string;
  /** Short, and unlike that of any other kernel of the run. */
  readonly label: string;
  readonly isLibrary: boolean;
  /** The launch shape, line and resources that took the most time. */
  readonly main: KernelOperation;
  /** How many different grids and blocks the kernel was launched with. */
  readonly shapes: number;
}

/** The copies of one direction and kind of memory made by one line. */
export interface CopyStatistics
  extends Durations, Pick<CopyOperation, "direction" | "hostMemory" | "migration" | "site"> {
  readonly totalBytes: number;
  readonly bytesPerSecond: number;
}

export function median(values: readonly number[]): number {
  const sorted = Float64Array.from(values).sort();
  const middle = sorted.length >> 1;
  if (sorted.length === 0) return 0;
  return sorted.length % 2 ? sorted[middle]! : (sorted[middle - 1]! + sorted[middle]!) / 2;
}

/** The median distance from the median, scaled to match a standard deviation. One slow outlier does not move it. */
export function spread(values: readonly number[]): number {
  const centre = median(values);
  return 1.4826 * median(values.map((value) => Math.abs(value - centre)));
}

export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

/** Everything that one operation did, on the timeline and past its end. */
export interface Tally<T extends Operation = Operation> {
  readonly operation: T;
  readonly samples: number[];
  count: number;
  totalNs: number;
  minNs: number;
  maxNs: number;
}

const talliesOfTrace = new WeakMap<Trace, Tally[]>();

function tallyAll(trace: Trace): Tally[] {
  const tallies = trace.operations.map((operation): Tally => ({
    operation,
    samples: [],
    count: 0,
    totalNs: 0,
    minNs: Infinity,
    maxNs: 0,
  }));
  const add = (tally: Tally, count: number, totalNs: number, minNs: number, maxNs: number): void => {
    tally.count += count;
    tally.totalNs += totalNs;
    tally.minNs = Math.min(tally.minNs, minNs);
    tally.maxNs = Math.max(tally.maxNs, maxNs);
  };
  trace.events.durationNs.forEach((ns, event) => {
    const tally = tallies[trace.events.operation[event]!]!;
    tally.samples.push(ns);
    add(tally, 1, ns, ns, ns);
  });
  for (const { operation, count, totalNs, minNs, maxNs } of trace.omitted)
    add(tallies[operation]!, count, totalNs, minNs, maxNs);
  return tallies.filter((tally) => tally.count > 0);
}

export function talliesOf<K extends Operation["kind"]>(trace: Trace, kind: K): Tally<Operation & { kind: K }>[] {
  let tallies = talliesOfTrace.get(trace);
  if (!tallies) talliesOfTrace.set(trace, (tallies = tallyAll(trace)));
  return tallies.filter((tally): tally is Tally<Operation & { kind: K }> => tally.operation.kind === kind);
}

export function durationsOf(tallies: readonly Tally[]): Durations {
  const count = sum(tallies.map((tally) => tally.count));
  const totalNs = sum(tallies.map((tally) => tally.totalNs));
  const samples = tallies.flatMap((tally) => tally.samples);
  return {
    count,
    totalNs,
    minNs: tallies.reduce((least, tally) => Math.min(least, tally.minNs), count ? Infinity : 0),
    medianNs: samples.length ? median(samples) : totalNs / (count || 1),
    maxNs: tallies.reduce((greatest, tally) => Math.max(greatest, tally.maxNs), 0),
  };
}

export function groupBy<T>(items: Iterable<T>, keyOf: (item: T) => string): T[][] {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return [...groups.values()];
}

export function siteKey(site: Site | undefined): string {
  return site ? `${site.file}:${site.line}` : "";
}

/** One entry for each kernel name: the user's own first, then the longest total. */
export function kernelStatistics(trace: Trace): KernelStatistics[] {
  const launches = talliesOf(trace, "kernel");
  const labelOf = kernelLabeller(launches.map(({ operation }) => operation.name));
  return groupBy(launches, ({ operation }) => operation.name)
    .map((tallies) => {
      const main = tallies.reduce((a, b) => (b.totalNs > a.totalNs ? b : a)).operation;
      const shapes = new Set(tallies.map(({ operation }) => [operation.grid, operation.block].join())).size;
      const isLibrary = tallies.every(({ operation }) => isLibraryKernel(operation));
      return { name: main.name, label: labelOf(main.name), isLibrary, main, shapes, ...durationsOf(tallies) };
    })
    .sort((a, b) => Number(a.isLibrary) - Number(b.isLibrary) || b.totalNs - a.totalNs);
}

/** Longest total first. */
export function copyStatistics(trace: Trace): CopyStatistics[] {
  const keyOf = ({ operation }: Tally<CopyOperation>): string =>
    [operation.direction, operation.hostMemory, operation.migration, siteKey(operation.site)].join();
  return groupBy(talliesOf(trace, "copy"), keyOf)
    .map((tallies) => {
      const { direction, hostMemory, migration, site } = tallies[0]!.operation;
      const durations = durationsOf(tallies);
      const totalBytes = sum(tallies.map((tally) => tally.count * tally.operation.bytes));
      const bytesPerSecond = durations.totalNs ? (totalBytes / durations.totalNs) * 1e9 : 0;
      return { direction, hostMemory, migration, site, totalBytes, bytesPerSecond, ...durations };
    })
    .sort((a, b) => b.totalNs - a.totalNs);
}

/** `ns::scale<float>` is written `scale` in the source. */
export function sourceNameOf(kernel: string): string {
  let bare = kernel;
  for (let shorter; (shorter = bare.replace(/<[^<>]*>/g, "")) !== bare;) bare = shorter;
  return bare.slice(bare.lastIndexOf(":") + 1);
}
