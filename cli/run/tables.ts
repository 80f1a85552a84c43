// The tables of a report, for a terminal.
import * as l10n from "@vscode/l10n";
import {
  copyStatistics,
  describeChange,
  directionLabel,
  formatBandwidth,
  formatBytes,
  formatCount,
  formatDim3,
  formatDuration,
  formatFlops,
  formatNumber,
  formatPercent,
  hostMemoryLabel,
  kernelLabeller,
  kernelStatistics,
  measurementOf,
  profileFigures,
  TIME_PARTS,
  timeBreakdown,
  timePartLabel,
  type Benchmark,
  type Change,
  type Comparison,
  type GlobalTraffic,
  type KernelStatistics,
  type Measurement,
  type Profile,
  type Report,
  type Trace,
} from "../../toolchain/api";
import { formatTable } from "../terminal";

const MOST_ROWS = 20;
const BAR_CELLS = 24;
const ABSENT = "–";

function or<T>(value: T | undefined, format: (value: T) => string): string {
  return value === undefined ? ABSENT : format(value);
}

/** The first line is the header. The columns in `textColumns` are aligned left. */
export function table(header: readonly string[], rows: readonly (readonly string[])[], textColumns = [0]): string[] {
  if (rows.length === 0) return [];
  const numbers = [...header.keys()].filter((column) => !textColumns.includes(column));
  const more = rows.length > MOST_ROWS ? [l10n.t("… and {0} more in the report.", rows.length - MOST_ROWS)] : [];
  return [...formatTable([header, ...rows.slice(0, MOST_ROWS)], numbers), ...more];
}

export function breakdownTable(report: Report): string[] {
  const breakdown = timeBreakdown(report);
  if (!breakdown) return [];
  const rows = TIME_PARTS.filter((part) => breakdown.parts[part] > 0).map((part) => {
    const share = breakdown.parts[part] / breakdown.totalNs;
    return [
      timePartLabel(part),
      formatDuration(breakdown.parts[part]),
      formatPercent(share),
      "█".repeat(Math.round(share * BAR_CELLS)),
    ];
  });
  return table([l10n.t("Where the time went"), "", "", ""], rows, [0, 3]);
}

function kernelTable(title: string, kernels: readonly KernelStatistics[]): string[] {
  const header = [
    title,
    l10n.t("Source"),
    l10n.t("Grid, block"),
    l10n.t("Count"),
    l10n.t("Total"),
    l10n.t("Least"),
    l10n.t("Median"),
    l10n.t("Greatest"),
    l10n.t("Registers"),
    l10n.t("Shared"),
    l10n.t("Occupancy"),
  ];
  const rows = kernels.map(({ label, main, shapes, count, totalNs, minNs, medianNs, maxNs }) => [
    label,
    or(main.definition ?? main.site, ({ file, line }) => `${file.replace(/^.*[\\/]/, "")}:${line}`),
    `${formatDim3(main.grid)}, ${formatDim3(main.block)}${shapes > 1 ? ` (+${shapes - 1})` : ""}`,
    formatCount(count),
    ...[totalNs, minNs, medianNs, maxNs].map(formatDuration),
    String(main.registers),
    formatBytes(main.sharedBytes),
    or(main.occupancy?.fraction, formatPercent),
  ]);
  return table(header, rows, [0, 1, 2]);
}

export function kernelTables(trace: Trace): string[][] {
  const kernels = kernelStatistics(trace);
  return [
    kernelTable(
      l10n.t("Kernel"),
      kernels.filter(({ isLibrary }) => !isLibrary),
    ),
    kernelTable(
      l10n.t("Library kernels"),
      kernels.filter(({ isLibrary }) => isLibrary),
    ),
  ];
}

export function copyTable(trace: Trace): string[] {
  const header = [
    l10n.t("Copy"),
    l10n.t("Host memory"),
    l10n.t("Line"),
    l10n.t("Count"),
    l10n.t("Size"),
    l10n.t("Total"),
    l10n.t("Speed"),
  ];
  const rows = copyStatistics(trace).map(
    ({ direction, hostMemory, migration, site, count, totalBytes, totalNs, bytesPerSecond }) => [
      directionLabel(direction),
      hostMemoryLabel({ hostMemory, migration }),
      or(site?.line, String),
      formatCount(count),
      formatBytes(totalBytes),
      formatDuration(totalNs),
      formatBandwidth(bytesPerSecond),
    ],
  );
  return table(header, rows, [0, 1]);
}

export function benchmarkTable({ wallNs, kernelsNs, copiesNs, kernels }: Benchmark): string[] {
  const labelOf = kernelLabeller(kernels.map(({ name }) => name));
  const row = (name: string, samples: readonly number[]): string[][] => {
    const { medianNs, spreadNs } = measurementOf(samples);
    const range = [Math.min(...samples), Math.max(...samples)].map(formatDuration);
    return medianNs > 0
      ? [[name, formatDuration(medianNs), or(spreadNs, (ns) => `± ${formatDuration(ns)}`), ...range]]
      : [];
  };
  return table(
    [
      l10n.t("Benchmark of {0} runs", wallNs.length),
      l10n.t("Median"),
      l10n.t("Spread"),
      l10n.t("Least"),
      l10n.t("Greatest"),
    ],
    [
      ...row(l10n.t("Whole program"), wallNs),
      ...row(l10n.t("All kernels"), kernelsNs),
      ...row(l10n.t("All copies"), copiesNs),
      ...kernels.flatMap(({ name, medianNs }) => row(labelOf(name), medianNs)),
    ],
  );
}

export function comparisonTable({ kernels, allKernels, copies, wall }: Comparison, title: string): string[] {
  const labelOf = kernelLabeller(kernels.map(({ name }) => name));
  const time = (measurement: Measurement | undefined): string => or(measurement?.medianNs, formatDuration);
  const row = (name: string, change: Change): string[][] =>
    (change.before ?? change.after) ? [[name, time(change.before), time(change.after), describeChange(change)]] : [];
  const rows = [
    ...kernels.slice(0, MOST_ROWS - 3).flatMap((change) => row(labelOf(change.name), change)),
    ...row(l10n.t("All kernels"), allKernels),
    ...row(l10n.t("All copies"), copies),
    ...row(l10n.t("Whole program"), wall),
  ];
  return table([title, l10n.t("Before"), l10n.t("Now"), ""], rows, [0, 3]);
}

function sectors(measured: number | undefined, traffic: GlobalTraffic | undefined): string {
  const predicted = traffic?.predicted && [...new Set([traffic.predicted.min, traffic.predicted.max])].join("–");
  return or(measured, (value) =>
    predicted ? l10n.t("{0} (predicted {1})", formatNumber(value), predicted) : formatNumber(value),
  );
}

/** One table for each kernel. */
export function profileTables({ kernels }: Profile): string[][] {
  const labelOf = kernelLabeller(kernels.map(({ name }) => name));
  return kernels.slice(0, MOST_ROWS).map((kernel) => {
    const { bytesPerSecond, bandwidthFraction, loadSectorsPerRequest, storeSectorsPerRequest, roofline } =
      profileFigures(kernel);
    const ofPeak = (value: string, fraction: number | undefined, peak: string): string =>
      l10n.t("{0}, {1} of the peak of {2}", value, or(fraction, formatPercent), peak);
    const rows = [
      [l10n.t("Time of a launch"), formatDuration(kernel.durationNs / kernel.launches)],
      [
        l10n.t("Memory bandwidth"),
        or(bytesPerSecond, (rate) =>
          ofPeak(formatBandwidth(rate), bandwidthFraction, or(kernel.peakBytesPerSecond, formatBandwidth)),
        ),
      ],
      [
        l10n.t("Occupancy"),
        l10n.t(
          "{0} achieved, {1} possible",
          or(kernel.achievedOccupancy, formatPercent),
          or(kernel.theoreticalOccupancy, formatPercent),
        ),
      ],
      [l10n.t("Transactions per load"), sectors(loadSectorsPerRequest, kernel.loads)],
      [l10n.t("Transactions per store"), sectors(storeSectorsPerRequest, kernel.stores)],
    ];
    if (roofline) {
      const { flopsPerSecond, peakFlopsPerSecond, precision, bound } = roofline;
      const [intensity, share] = [formatNumber(roofline.flopsPerByte), formatPercent(roofline.roofFraction)];
      rows.push(
        [
          l10n.t("Arithmetic ({0})", precision),
          ofPeak(formatFlops(flopsPerSecond), flopsPerSecond / peakFlopsPerSecond, formatFlops(peakFlopsPerSecond)),
        ],
        [
          l10n.t("Roofline"),
          bound === "memory"
            ? l10n.t("{0} FLOP/byte, at {1} of the roof that memory sets", intensity, share)
            : l10n.t("{0} FLOP/byte, at {1} of the roof that arithmetic sets", intensity, share),
        ],
      );
    }
    return [labelOf(kernel.name), ...formatTable(rows).map((line) => `  ${line}`)];
  });
}
