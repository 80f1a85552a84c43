import { sum } from "./statistics";
import type { Operation, Report, Trace } from "./types";

/**
 * `before-cuda` is the program's own work and the loading of the driver, up to the first CUDA call.
 * `idle` is time in which the GPU did nothing. `unplaced` lies past the end of a full timeline.
 */
export const TIME_PARTS = [
  "before-cuda",
  "startup",
  "allocation",
  "copies",
  "kernels",
  "idle",
  "unplaced",
  "exit",
] as const;
export type TimePart = (typeof TIME_PARTS)[number];

export interface TimeBreakdown {
  /** Each moment counts once, so the parts add up to `totalNs`. */
  readonly parts: Readonly<Record<TimePart, number>>;
  readonly totalNs: number;
  /** The share of the time from the GPU's first work to its last in which a kernel ran, from 0 to 1. */
  readonly gpuUtilisation: number;
}

export function isGpuWork({ kind }: Operation): boolean {
  return kind === "kernel" || kind === "copy" || kind === "memset";
}

export function isKernel({ kind }: Operation): boolean {
  return kind === "kernel";
}

/** How long at least one of the chosen operations was under way, and the first and last moment of that. */
export function coverage(
  { events, operations }: Trace,
  isChosen: (operation: Operation) => boolean,
): { busyNs: number; firstNs: number; lastNs: number } {
  const chosen = operations.map(isChosen);
  let busyNs = 0;
  let firstNs: number | undefined;
  let lastNs = 0;
  events.startNs.forEach((start, event) => {
    if (!chosen[events.operation[event]!]) return;
    const end = start + events.durationNs[event]!;
    firstNs ??= start;
    busyNs += Math.max(0, end - Math.max(start, lastNs));
    lastNs = Math.max(lastNs, end);
  });
  return { busyNs, firstNs: firstNs ?? 0, lastNs };
}

function omittedNs(trace: Trace, isChosen: (operation: Operation) => boolean): number {
  return sum(trace.omitted.filter(({ operation }) => isChosen(trace.operations[operation]!)).map((o) => o.totalNs));
}

/** Overlapping work counts once. Events past the end of a full timeline are taken not to overlap. */
export function busyNs(trace: Trace, isChosen: (operation: Operation) => boolean): number {
  return coverage(trace, isChosen).busyNs + omittedNs(trace, isChosen);
}

/** Where two parts overlap, the earlier in this list takes the time. */
const CLAIMS: readonly (readonly [TimePart, (operation: Operation) => boolean])[] = [
  ["kernels", isKernel],
  ["copies", isGpuWork],
  ["startup", (operation) => operation.kind === "call" && operation.role === "startup"],
  ["allocation", (operation) => operation.kind === "call" && ["allocation", "free"].includes(operation.role)],
];

export function timeBreakdown({ trace, wallNs }: Report): TimeBreakdown | undefined {
  if (!trace) return undefined;
  const parts = Object.fromEntries(TIME_PARTS.map((part) => [part, 0])) as Record<TimePart, number>;
  let claimedNs = 0;
  CLAIMS.forEach(([part], rank) => {
    const upToHere = CLAIMS.slice(0, rank + 1);
    parts[part] = coverage(trace, (operation) => upToHere.some(([, claims]) => claims(operation))).busyNs - claimedNs;
    claimedNs += parts[part];
  });

  const { lastNs } = coverage(trace, (operation) => operation.kind !== "range");
  const endNs = Math.max(lastNs, trace.cudaStartNs, trace.exitStartNs ?? wallNs);
  if (trace.omitted.length) {
    let restNs = endNs - lastNs;
    for (const [part, kinds] of [
      ["kernels", ["kernel"]],
      ["copies", ["copy", "memset"]],
    ] as const) {
      const ns = Math.min(
        restNs,
        omittedNs(trace, ({ kind }) => kinds.some((wanted) => wanted === kind)),
      );
      parts[part] += ns;
      restNs -= ns;
    }
    parts.unplaced = restNs;
  }
  parts["before-cuda"] = trace.cudaStartNs;
  parts.idle = Math.max(0, endNs - sum(Object.values(parts)));
  parts.exit = Math.max(0, wallNs - endNs);

  const gpu = coverage(trace, isGpuWork);
  const gpuUtilisation = coverage(trace, isKernel).busyNs / (gpu.lastNs - gpu.firstNs || 1);
  return { parts, totalNs: sum(Object.values(parts)), gpuUtilisation };
}
