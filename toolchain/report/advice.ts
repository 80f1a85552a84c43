import * as l10n from "@vscode/l10n";
import { busyNs, coverage, isGpuWork, isKernel } from "./breakdown";
import { joinSentences } from "../system/sentences";
import { isLibraryKernel, kernelLabel } from "./kernel-labels";
import { readbacksOf, stallsOf, type Readback, type Stall } from "./paging";
import { copyStatistics, durationsOf, kernelStatistics, sum, talliesOf } from "./statistics";
import type { Operation, Report, Site, Trace } from "./types";
import { formatBandwidth, formatBytes, formatCount, formatDuration, formatNumber, volume } from "./units";

export type Advice = { readonly site?: Site } & (
  | { readonly kind: "copies-outweigh-kernels"; readonly copiesNs: number; readonly kernelsNs: number }
  | { readonly kind: "tiny-launches"; readonly kernel: string; readonly count: number; readonly medianNs: number }
  | {
      readonly kind: "pageable-copies";
      readonly bytes: number;
      readonly bytesPerSecond: number;
      readonly isScript: boolean;
    }
  | { readonly kind: "small-grid"; readonly kernel: string; readonly blocks: number; readonly smCount: number }
  | { readonly kind: "no-overlap"; readonly streams: number; readonly busyNs: number }
  | ({ readonly kind: "page-faults" } & Stall)
  | ({ readonly kind: "host-page-faults" } & Readback)
  | { readonly kind: "eviction"; readonly bytes: number }
);

// Below these sizes there is nothing worth gaining.
const NOTABLE_NS = 100_000;
const NOTABLE_BYTES = 1 << 20;
const MANY_LAUNCHES = 1000;
const TINY_KERNEL_NS = 10_000;
const NOTABLE_SHARE = 0.1;
const MOST_STALLS = 3;

function* pageFaults(trace: Trace): Generator<Advice> {
  const evicted = copyStatistics(trace).filter(({ migration }) => migration === "eviction");
  // No prefetch helps where the data does not fit.
  if (evicted.length > 0) {
    yield { kind: "eviction", bytes: sum(evicted.map(({ totalBytes }) => totalBytes)), site: evicted[0]!.site };
    return;
  }
  const stalls = stallsOf(trace).filter(
    ({ faultsNs, kernelNs }) => faultsNs >= Math.max(NOTABLE_NS, NOTABLE_SHARE * kernelNs),
  );
  for (const stall of stalls.slice(0, MOST_STALLS)) yield { kind: "page-faults", ...stall, site: stall.kernel.site };
  const [readback] = readbacksOf(trace);
  if (readback && readback.bytes >= NOTABLE_BYTES && readback.totalNs >= NOTABLE_SHARE * busyNs(trace, isGpuWork))
    yield { kind: "host-page-faults", ...readback };
}

function* copiesOutweighKernels(trace: Trace): Generator<Advice> {
  const kernelsNs = busyNs(trace, isKernel);
  const copiesNs = busyNs(
    trace,
    (each) => each.kind === "copy" && each.hostMemory !== undefined && each.migration !== "demand",
  );
  if (kernelsNs > 0 && copiesNs > Math.max(kernelsNs, NOTABLE_NS))
    yield { kind: "copies-outweigh-kernels", copiesNs, kernelsNs, site: copyStatistics(trace)[0]?.site };
}

function* tinyLaunches(trace: Trace): Generator<Advice> {
  const tiny = kernelStatistics(trace).find(
    ({ isLibrary, count, medianNs }) => !isLibrary && count >= MANY_LAUNCHES && medianNs < TINY_KERNEL_NS,
  );
  if (!tiny) return;
  const launches = talliesOf(trace, "call").filter(({ operation }) => operation.role === "launch");
  // A graph replays many kernels for one call, which is the cure already.
  const isBatched = launches.some(({ operation }) => operation.name.includes("Graph"));
  if (!isBatched && tiny.count * TINY_KERNEL_NS >= NOTABLE_SHARE * busyNs(trace, isKernel))
    yield {
      kind: "tiny-launches",
      kernel: tiny.label,
      count: tiny.count,
      medianNs: tiny.medianNs,
      site: tiny.main.site,
    };
}

function* pageableCopies(trace: Trace, isScript: boolean): Generator<Advice> {
  const copies = talliesOf(trace, "copy").filter(
    ({ operation }) => operation.hostMemory === "pageable" && operation.bytes >= NOTABLE_BYTES,
  );
  const { totalNs } = durationsOf(copies);
  if (totalNs < Math.max(NOTABLE_NS, NOTABLE_SHARE * busyNs(trace, isGpuWork))) return;
  const bytes = sum(copies.map(({ count, operation }) => count * operation.bytes));
  const { site } = copies.reduce((a, b) => (b.totalNs > a.totalNs ? b : a)).operation;
  yield { kind: "pageable-copies", bytes, bytesPerSecond: (bytes / totalNs) * 1e9, site, isScript };
}

function* smallGrid(trace: Trace): Generator<Advice> {
  const kernels = kernelStatistics(trace);
  const allNs = sum(kernels.map((kernel) => kernel.totalNs));
  // Small kernels that run side by side fill the GPU between them.
  if (busyNs(trace, isKernel) < 0.75 * allNs) return;
  for (const { label, main, totalNs, medianNs } of kernels.filter(({ isLibrary }) => !isLibrary)) {
    const smCount = trace.devices.find((device) => device.id === main.device)?.smCount ?? 0;
    const blocks = volume(main.grid);
    if (blocks * 2 <= smCount && medianNs >= NOTABLE_NS && totalNs >= NOTABLE_SHARE * allNs) {
      yield { kind: "small-grid", kernel: label, blocks, smCount, site: main.site };
      return;
    }
  }
}

/** How long the streams' work would have taken end to end, less how long it did take. */
function overlapNs(trace: Trace): number {
  const { operation, durationNs } = trace.events;
  const endToEndNs = sum(durationNs.filter((_, event) => isGpuWork(trace.operations[operation[event]!]!)));
  return endToEndNs - coverage(trace, isGpuWork).busyNs;
}

function* noOverlap(trace: Trace, isScript: boolean): Generator<Advice> {
  // Libraries have streams of their own, and a framework makes copies of its own.
  const isOwn = (each: Operation): boolean => (each.kind === "kernel" ? !isLibraryKernel(each) : !isScript);
  const used = new Set(trace.events.row.filter((_, event) => isOwn(trace.operations[trace.events.operation[event]!]!)));
  const streams = trace.rows.filter(
    (row, at) => row.kind === "stream" && !row.isDefault && !row.paging && used.has(at),
  ).length;
  const { busyNs } = coverage(trace, isGpuWork);
  if (streams >= 2 && busyNs >= NOTABLE_NS && overlapNs(trace) < 0.01 * busyNs)
    yield { kind: "no-overlap", streams, busyNs };
}

export function adviceFor({ trace, program }: Report): Advice[] {
  const isScript = program.interpreter !== undefined;
  const checks = [pageFaults, copiesOutweighKernels, tinyLaunches, pageableCopies, smallGrid, noOverlap];
  const all = trace ? checks.flatMap((check) => [...check(trace, isScript)]) : [];
  // What no line of a script led to is a framework's own doing.
  return all.filter(({ kind, site }) => !isScript || site || kind === "no-overlap");
}

function describeStall({ kernel, kernelNs, faultsNs, allocations }: Stall): string {
  const isHere = allocations.length > 0 && allocations.every(({ file }) => file === kernel.site?.file);
  const lines = allocations.map(({ line }) => line).sort((a, b) => a - b);
  return joinSentences([
    l10n.t(
      "Page faults on managed memory took {0} of the {1} for which '{2}' ran.",
      formatDuration(faultsNs),
      formatDuration(kernelNs),
      kernelLabel(kernel.name),
    ),
    !isHere
      ? l10n.t("Before this launch, move its arrays to the GPU with cudaMemPrefetchAsync.")
      : lines.length === 1
        ? l10n.t(
            "Before this launch, move the memory allocated on line {0} to the GPU with cudaMemPrefetchAsync.",
            lines[0]!,
          )
        : l10n.t(
            "Before this launch, move the memory allocated on lines {0} to the GPU with cudaMemPrefetchAsync.",
            lines.join(", "),
          ),
  ]);
}

export function describeAdvice(advice: Advice): string {
  switch (advice.kind) {
    case "copies-outweigh-kernels":
      return l10n.t(
        "Copies to and from the host took {0}, {1} times as long as the kernels ({2}). Keep data on the GPU between kernels, or do more with it for each copy.",
        formatDuration(advice.copiesNs),
        formatNumber(advice.copiesNs / advice.kernelsNs),
        formatDuration(advice.kernelsNs),
      );
    case "tiny-launches":
      return l10n.t(
        "'{0}' was launched {1} times for {2} each, about what a launch itself costs. Do more in each launch, or replay them as a CUDA graph.",
        advice.kernel,
        formatCount(advice.count),
        formatDuration(advice.medianNs),
      );
    case "page-faults":
      return describeStall(advice);
    case "host-page-faults":
      return l10n.t(
        "The host pulled {0} of managed memory back page by page, over {1}. After the kernel, prefetch it to the host with cudaMemPrefetchAsync.",
        formatBytes(advice.bytes),
        formatDuration(advice.totalNs),
      );
    case "eviction":
      return l10n.t(
        "{0} of managed memory was pushed out of the GPU to make room. Work on the data in parts that fit.",
        formatBytes(advice.bytes),
      );
    case "pageable-copies":
      if (advice.isScript)
        return l10n.t(
          "{0} went through pageable host memory at {1}. Pinned memory copies faster: see pin_memory in PyTorch, and cupyx.empty_pinned in CuPy.",
          formatBytes(advice.bytes),
          formatBandwidth(advice.bytesPerSecond),
        );
      return l10n.t(
        "{0} went through pageable host memory at {1}. Memory from cudaMallocHost copies faster, and can overlap with kernels.",
        formatBytes(advice.bytes),
        formatBandwidth(advice.bytesPerSecond),
      );
    case "small-grid":
      return l10n.t(
        "The grid of '{0}' can occupy only {1} of this GPU's {2} multiprocessors. Split the work into more blocks.",
        advice.kernel,
        advice.blocks,
        advice.smCount,
      );
    case "no-overlap":
      return l10n.t(
        "{0} streams took turns for {1} and never overlapped. Look for pageable copies, waits, or work in the default stream between them.",
        advice.streams,
        formatDuration(advice.busyNs),
      );
  }
}
