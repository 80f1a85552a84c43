// What managed memory's page faults cost, and whom.
import { groupBy, siteKey, sum } from "./statistics";
import type { KernelOperation, Operation, Site, Trace } from "./types";

interface Placed<T extends Operation> {
  readonly operation: T;
  readonly startNs: number;
  readonly endNs: number;
}

/** The launches of one kernel from one line that met page faults. */
export interface Stall {
  readonly kernel: KernelOperation;
  readonly kernelNs: number;
  readonly faultsNs: number;
  /** Of the memory that faulted, most faults first. */
  readonly allocations: readonly Site[];
}

/** The pages that one line of host code pulled back from the GPU. */
export interface Readback {
  readonly site?: Site;
  readonly bytes: number;
  readonly totalNs: number;
}

type Faults = Extract<Operation, { kind: "call" }> & { readonly faults: object };

/** In order of start. */
function placed<T extends Operation>(
  { events, operations }: Trace,
  isWanted: (each: Operation) => each is T,
): Placed<T>[] {
  return events.startNs.flatMap((startNs, event) => {
    const operation = operations[events.operation[event]!]!;
    return isWanted(operation) ? [{ operation, startNs, endNs: startNs + events.durationNs[event]! }] : [];
  });
}

function faultsOf(trace: Trace, side: "device" | "host"): Placed<Faults>[] {
  return placed(trace, (each): each is Faults => each.kind === "call" && each.faults?.side === side);
}

/** Each of `spans` with those of `others` that it meets. Both are in order of start. */
function* meetings<A extends Operation, B extends Operation>(
  spans: readonly Placed<A>[],
  others: readonly Placed<B>[],
): Generator<[Placed<A>, Placed<B>[]]> {
  let [open, next]: [Placed<B>[], number] = [[], 0];
  for (const span of spans) {
    while (next < others.length && others[next]!.startNs <= span.endNs) open.push(others[next++]!);
    open = open.filter(({ endNs }) => endNs >= span.startNs);
    const met = open.filter(({ startNs }) => startNs <= span.endNs);
    if (met.length > 0) yield [span, met];
  }
}

function overlapNs(a: Placed<Operation>, b: Placed<Operation>): number {
  return Math.min(a.endNs, b.endNs) - Math.max(a.startNs, b.startNs);
}

/** Longest first. */
export function stallsOf(trace: Trace): Stall[] {
  const faults = faultsOf(trace, "device");
  const launches = faults.length > 0 ? placed(trace, (each) => each.kind === "kernel") : [];
  const stalled = [...meetings(launches, faults)].map(([launch, bursts]) => {
    const servedNs = bursts.map(
      (burst) => (burst.operation.faults.busyNs * overlapNs(launch, burst)) / (burst.endNs - burst.startNs || 1),
    );
    const kernelNs = launch.endNs - launch.startNs;
    return { kernel: launch.operation, kernelNs, faultsNs: Math.min(kernelNs, sum(servedNs)), bursts };
  });
  return groupBy(stalled, ({ kernel }) => `${kernel.name} ${siteKey(kernel.site)}`)
    .map((group) => {
      const sites = group.flatMap(({ bursts }) => bursts.flatMap(({ operation }) => operation.faults.allocation ?? []));
      return {
        kernel: group[0]!.kernel,
        kernelNs: sum(group.map(({ kernelNs }) => kernelNs)),
        faultsNs: sum(group.map(({ faultsNs }) => faultsNs)),
        allocations: groupBy(sites, siteKey).map((same) => same[0]!),
      };
    })
    .sort((a, b) => b.faultsNs - a.faultsNs);
}

/** Longest first. */
export function readbacksOf(trace: Trace): Readback[] {
  const faults = faultsOf(trace, "host");
  if (faults.length === 0) return [];
  const moves = placed(trace, (each) => each.kind === "copy").filter(
    ({ operation }) => operation.migration === "demand" && operation.direction === "device-to-host",
  );
  // Pages follow the fault that asked for them, so they belong to the latest one in their allocation.
  const toucherOf = new Map<string, Site | undefined>();
  let next = 0;
  const pulled = moves.map(({ operation: { site, bytes }, startNs, endNs }) => {
    for (; next < faults.length && faults[next]!.startNs <= startNs; next++) {
      const { operation } = faults[next]!;
      toucherOf.set(siteKey(operation.faults.allocation), operation.site);
    }
    return { site: toucherOf.get(siteKey(site)) ?? site, bytes, ns: endNs - startNs };
  });
  return groupBy(pulled, ({ site }) => siteKey(site))
    .map((group) => ({
      site: group[0]!.site,
      bytes: sum(group.map(({ bytes }) => bytes)),
      totalNs: sum(group.map(({ ns }) => ns)),
    }))
    .sort((a, b) => b.totalNs - a.totalNs);
}
