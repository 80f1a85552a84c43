// The report of a run on the CPU, for a terminal: counts, where a GPU's has times.
import * as l10n from "@vscode/l10n";
import { basename } from "node:path";
import {
  directionLabel,
  formatBytes,
  formatCount,
  formatDim3,
  formatNumber,
  kernelLabel,
  kernelLabeller,
  type EmulatedAccess,
  type Emulation,
} from "../../toolchain/api";
import { formatTable } from "../terminal";
import { table } from "./tables";

/** Below this, an access wastes little more than a misaligned start does. */
const NOTABLE_WASTE = 1.5;

export function emulationSummary({ peakBytes, limitBytes, interrupted, isComplete }: Emulation): string[] {
  return [
    l10n.t(
      "Emulated on the CPU, so no time is a GPU's. Peak memory: {0}, of a limit of {1}.",
      formatBytes(peakBytes),
      formatBytes(limitBytes),
    ),
    ...(interrupted
      ? [
          l10n.t(
            "'{0}' had finished {1} of {2} blocks.",
            interrupted.kernel,
            formatCount(interrupted.blocksDone),
            formatCount(interrupted.blocks),
          ),
        ]
      : []),
    ...(interrupted?.site ? [l10n.t("It was stopped at line {0}.", interrupted.site.line)] : []),
    ...(isComplete
      ? []
      : [l10n.t("The program ended abruptly, so its last launches and copies may be missing from the counts.")]),
  ];
}

/** It names every kernel that ran, however many. */
function kernelTable({ kernels }: Emulation): string[] {
  const labelOf = kernelLabeller(kernels.map(({ name }) => name));
  const header = [l10n.t("Kernel"), l10n.t("Grid, block"), l10n.t("Launches"), l10n.t("Blocks"), l10n.t("Threads")];
  const rows = kernels.map(({ name, grid, block, launches, blocks, threads }) => [
    labelOf(name),
    `${formatDim3(grid)}, ${formatDim3(block)}`,
    ...[launches, blocks, threads].map(formatCount),
  ]);
  return rows.length > 0 ? formatTable([header, ...rows], [2, 3, 4]) : [];
}

/** A line's number is enough only where the whole report is of one file. */
function lineLabel({ kernels, copies, accesses }: Emulation): (site: EmulatedAccess["site"]) => string {
  const files = new Set([...kernels, ...copies, ...accesses].flatMap(({ site }) => site?.file ?? []));
  return (site) => (!site ? "" : files.size > 1 ? `${basename(site.file)}:${site.line}` : String(site.line));
}

function copyTable(emulation: Emulation): string[] {
  const lineOf = lineLabel(emulation);
  const rows = emulation.copies.map(({ direction, site, count, bytes }) => [
    directionLabel(direction),
    lineOf(site),
    formatCount(count),
    formatBytes(bytes),
  ]);
  return table([l10n.t("Copy"), l10n.t("Line"), l10n.t("Count"), l10n.t("Size")], rows, [0]);
}

function accessTable(emulation: Emulation): string[] {
  const { accesses } = emulation;
  const lineOf = lineLabel(emulation);
  const waste = ({ transactions, ideal }: EmulatedAccess): number => transactions - ideal;
  const costly = accesses.filter(({ site, transactions, ideal }) => site && transactions > ideal * NOTABLE_WASTE);
  const rows = costly
    .toSorted((a, b) => waste(b) - waste(a))
    .map(({ kernel, site, name, operation, requests, transactions, ideal }) => [
      kernelLabel(kernel),
      lineOf(site),
      [{ load: l10n.t("load"), store: l10n.t("store"), atomic: l10n.t("atomic") }[operation], name ?? ""].join(" "),
      formatNumber(transactions / requests),
      formatNumber(ideal / requests),
    ]);
  return table(
    [l10n.t("Costly accesses"), l10n.t("Line"), "", l10n.t("Transactions a warp"), l10n.t("Ideal")],
    rows,
    [0, 2],
  );
}

export function emulationTables(emulation: Emulation): string[][] {
  return [kernelTable, copyTable, accessTable].map((tableOf) => tableOf(emulation));
}
