// Short names for what a report holds, shared by the panel and the command line.
import * as l10n from "@vscode/l10n";
import type { TimePart } from "./breakdown";
import type { Change } from "./compare";
import { kernelLabel } from "./kernel-labels";
import type { CopyDirection, CopyOperation, Operation, Program, Row, RunMode, Trace } from "./types";
import { formatBytes, formatCount, formatNumber } from "./units";

/** The report may come from Linux or Windows. */
export function programLabel({ path, target }: Program): string {
  return target?.name ?? path.split(/[\\/]/).at(-1) ?? path;
}

export function modeLabel(mode: RunMode): string {
  return {
    trace: l10n.t("Run"),
    benchmark: l10n.t("Benchmark"),
    sanitize: l10n.t("Check"),
    profile: l10n.t("Profile"),
    emulate: l10n.t("On the CPU"),
  }[mode];
}

export function directionLabel(direction: CopyDirection): string {
  return {
    "host-to-device": l10n.t("Host → GPU"),
    "device-to-host": l10n.t("GPU → host"),
    "device-to-device": l10n.t("Within the GPU"),
    "host-to-host": l10n.t("Within the host"),
    peer: l10n.t("Between GPUs"),
  }[direction];
}

export function hostMemoryLabel({
  hostMemory: memory,
  migration,
}: Pick<CopyOperation, "hostMemory" | "migration">): string {
  if (migration)
    return {
      demand: l10n.t("managed, on demand"),
      prefetch: l10n.t("managed, prefetched"),
      eviction: l10n.t("managed, evicted"),
    }[migration];
  return memory ? { pinned: l10n.t("pinned"), pageable: l10n.t("pageable"), managed: l10n.t("managed") }[memory] : "";
}

export function timePartLabel(part: TimePart): string {
  return {
    "before-cuda": l10n.t("Before CUDA"),
    startup: l10n.t("CUDA start-up"),
    allocation: l10n.t("Allocation"),
    copies: l10n.t("Copies"),
    kernels: l10n.t("Kernels"),
    idle: l10n.t("GPU idle"),
    unplaced: l10n.t("Past the timeline"),
    exit: l10n.t("Exit"),
  }[part];
}

export function operationLabel(operation: Operation): string {
  switch (operation.kind) {
    case "copy":
      return `${directionLabel(operation.direction)} ${formatBytes(operation.bytes)}`;
    case "memset":
      return `memset ${formatBytes(operation.bytes)}`;
    case "kernel":
      return kernelLabel(operation.name);
    case "call":
      if (operation.faults) {
        const count = formatCount(operation.faults.count);
        return operation.faults.side === "host"
          ? l10n.t("Host page faults: {0}", count)
          : l10n.t("GPU page faults: {0}", count);
      }
      return operation.role === "startup" ? timePartLabel("startup") : operation.name;
    case "range":
      return operation.name;
  }
}

/** Names a thread, GPU or process only where the trace has several. */
export function rowLabel(row: Row, { rows }: Trace): string {
  let label: string;
  if (row.kind === "stream") {
    label = row.isDefault ? l10n.t("Default stream") : l10n.t("Stream {0}", row.stream);
    if (row.paging) label = row.paging === "faults" ? l10n.t("Page faults") : l10n.t("Migrations");
    if (rows.some((other) => other.kind === "stream" && other.device !== row.device))
      label = `GPU ${row.device} · ${label}`;
  } else {
    label = row.kind === "host" ? l10n.t("Host") : "NVTX";
    if (rows.some((other) => other.kind !== "stream" && other.thread !== row.thread))
      label = l10n.t("{0} · thread {1}", label, row.thread);
  }
  return rows.some((other) => other.process !== row.process) ? l10n.t("{0} · process {1}", label, row.process) : label;
}

export function describeChange({ verdict, ratio = 1 }: Change): string {
  switch (verdict) {
    case "faster":
      return l10n.t("{0}× faster", formatNumber(1 / ratio));
    case "slower":
      return l10n.t("{0}× slower", formatNumber(ratio));
    case "same":
      return l10n.t("within the noise");
    case "added":
      return l10n.t("new in this run");
    case "removed":
      return l10n.t("not in this run");
  }
}
