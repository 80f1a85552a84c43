import * as l10n from "@vscode/l10n";
import type { JSX } from "preact";
import {
  copyStatistics,
  directionLabel,
  formatBandwidth,
  formatBytes,
  formatCount,
  formatDim3,
  formatDuration,
  formatPercent,
  hostMemoryLabel,
  kernelStatistics,
  type CopyStatistics,
  type KernelStatistics,
  type Occupancy,
  type Trace,
} from "../../../toolchain/api";
import { Bar } from "../ui/Figures";
import { Section } from "../ui/Section";
import { SourceLink } from "../ui/SourceLink";
import { Table, type Column } from "../ui/Table";
import { KernelLink } from "./KernelLink";

function occupancyText({ fraction, limiter }: Occupancy): string {
  const percent = formatPercent(fraction);
  if (fraction >= 1) return percent;
  return {
    registers: l10n.t("{0} (by registers)", percent),
    shared: l10n.t("{0} (by shared memory)", percent),
    warps: l10n.t("{0} (by block size)", percent),
    blocks: l10n.t("{0} (by block size)", percent),
  }[limiter];
}

function LaunchShape({ main: { grid, block }, shapes }: KernelStatistics): JSX.Element {
  const shape = `<<<${formatDim3(grid)}, ${formatDim3(block)}>>>`;
  return <code>{shapes > 1 ? l10n.t("{0} and {1} more", shape, formatCount(shapes - 1)) : shape}</code>;
}

export function Kernels({ trace }: { readonly trace: Trace }): JSX.Element {
  const kernels = kernelStatistics(trace);
  const longestNs = Math.max(0, ...kernels.map(({ totalNs }) => totalNs));
  const own = kernels.filter(({ isLibrary }) => !isLibrary);
  const ofLibraries = kernels.filter(({ isLibrary }) => isLibrary);
  const columns: Column<KernelStatistics>[] = [
    { kind: "name", title: l10n.t("Kernel"), cell: ({ name, label }) => <KernelLink name={name} label={label} /> },
    { kind: "figure", title: l10n.t("Total"), cell: ({ totalNs }) => formatDuration(totalNs) },
    {
      kind: "bar",
      title: l10n.t("Against the longest"),
      cell: ({ totalNs }) => <Bar fraction={totalNs / longestNs} paint="kernel" />,
    },
    { kind: "detail", title: l10n.t("Launches"), cell: ({ count }) => formatCount(count) },
    { kind: "detail", title: l10n.t("Median"), cell: ({ count, medianNs }) => count > 1 && formatDuration(medianNs) },
    {
      kind: "detail",
      title: l10n.t("Range"),
      cell: ({ count, minNs, maxNs }) => count > 1 && `${formatDuration(minNs)} – ${formatDuration(maxNs)}`,
    },
    { kind: "note", title: l10n.t("Grid, block"), cell: (kernel) => <LaunchShape {...kernel} /> },
    {
      kind: "detail",
      title: l10n.t("Registers"),
      hint: l10n.t("As allocated on the GPU, which can be more than the count from ptxas"),
      cell: ({ main }) => main.registers,
    },
    {
      kind: "detail",
      title: l10n.t("Shared memory"),
      cell: ({ main }) => main.sharedBytes > 0 && formatBytes(main.sharedBytes),
    },
    {
      kind: "detail",
      title: l10n.t("Occupancy"),
      hint: l10n.t("Theoretical: computed from the block size, registers and shared memory"),
      cell: ({ main }) => main.occupancy && occupancyText(main.occupancy),
    },
    { kind: "note", title: l10n.t("Source"), cell: ({ main }) => main.site && <SourceLink place={main.site} /> },
  ];
  return (
    <Section id="kernels" title={l10n.t("Kernels")} aside={formatCount(kernels.length)} isWide>
      {own.length > 0 && <Table label={l10n.t("Kernels")} columns={columns} rows={own} />}
      {ofLibraries.length > 0 && (
        <>
          <p class="caption">{l10n.t("From libraries")}</p>
          <Table label={l10n.t("Library kernels")} columns={columns} rows={ofLibraries} />
        </>
      )}
      {kernels.length === 0 && <p class="muted">{l10n.t("No kernel was recorded.")}</p>}
    </Section>
  );
}

export function Copies({ trace, note }: { readonly trace: Trace; readonly note: string }): JSX.Element | undefined {
  const copies = copyStatistics(trace);
  const longestNs = copies[0]?.totalNs;
  if (longestNs === undefined) return undefined;
  const isAnyRepeated = copies.some(({ count }) => count > 1);
  const columns: Column<CopyStatistics>[] = [
    { kind: "name", title: l10n.t("Direction"), cell: ({ direction }) => directionLabel(direction) },
    { kind: "figure", title: l10n.t("Total"), cell: ({ totalNs }) => formatDuration(totalNs) },
    {
      kind: "bar",
      title: l10n.t("Against the longest"),
      cell: ({ totalNs }) => <Bar fraction={totalNs / longestNs} paint="copy" />,
    },
    { kind: "detail", title: l10n.t("Count"), cell: ({ count }) => isAnyRepeated && formatCount(count) },
    { kind: "note", title: l10n.t("Size"), cell: ({ totalBytes }) => formatBytes(totalBytes) },
    { kind: "note", title: l10n.t("Speed"), cell: ({ bytesPerSecond }) => formatBandwidth(bytesPerSecond) },
    { kind: "note", title: l10n.t("Host memory"), cell: (copy) => copy.hostMemory && hostMemoryLabel(copy) },
    { kind: "note", title: l10n.t("Source"), cell: ({ site }) => site && <SourceLink place={site} /> },
  ];
  return (
    <Section
      id="copies"
      title={l10n.t("Copies")}
      aside={formatBytes(copies.reduce((bytes, copy) => bytes + copy.totalBytes, 0))}
      isWide
    >
      <Table label={l10n.t("Copies")} columns={columns} rows={copies} />
      {note && <p class="caption">{note}</p>}
    </Section>
  );
}
