// A kernel's run and its tuning, for a terminal.
import * as l10n from "@vscode/l10n";
import {
  checkVerdictOf,
  describeBandwidth,
  describeCheck,
  describeChoices,
  describeOutputCheck,
  describeSpeed,
  describeTiming,
  describeTuning,
  formatCount,
  formatDim3,
  problemsOf,
  variantStatusLabel,
  type KernelRun,
  type OutputCheck,
  type Tuning,
} from "../../toolchain/api";
import { formatTable, printable, type Colours } from "../terminal";

const MAP_ROWS = 16;
const BAR_CELLS = 24;

function heading({ name, gpu, values, notes }: KernelRun | Tuning, { bold, dim }: Colours): string[] {
  const where = gpu ? l10n.t("'{0}' on {1}", name, gpu.name) : l10n.t("'{0}' on the CPU", name);
  const given = values.map((value) => `${value.name} = ${value.text}`).join(", ");
  return [bold(printable(given ? `${where}: ${given}` : where)), ...notes.map((note) => dim(printable(note)))];
}

function drawMap({ width, height, columns, cells }: NonNullable<OutputCheck["map"]>): string[] {
  const rows = cells.length / columns;
  const step = Math.ceil(rows / MAP_ROWS);
  const lines = Array.from({ length: Math.ceil(rows / step) }, (_, line) =>
    Array.from({ length: columns }, (_, column) => {
      const shares = Array.from({ length: step }, (_, i) => cells[(line * step + i) * columns + column] ?? []).flat();
      return shares.every((share) => share === 1) ? "#" : shares.some((share) => share > 0) ? "x" : ".";
    }).join(""),
  );
  return [
    l10n.t("{0} rows of {1}; # is all wrong, x is partly wrong:", formatCount(height), formatCount(width)),
    ...lines,
  ];
}

export function kernelRunAsText(report: KernelRun, colours: Colours): string {
  const { launch, failure, timing, outputs, checks, run } = report;
  const problems = problemsOf(run).map(({ site, severity, message, cure, rule }) =>
    [
      site && `${site.file}:${site.line}:`,
      `${severity === "error" ? l10n.t("error") : l10n.t("warning")}:`,
      message,
      cure,
      rule && `[${rule}]`,
    ]
      .filter(Boolean)
      .join(" "),
  );
  const lines = [
    launch && l10n.t("A grid of {0} blocks of {1} threads.", formatDim3(launch.grid), formatDim3(launch.block)),
    ...outputs.map(({ buffer, first }) => `${buffer}: ${first.join(" ")} …`),
    timing && [describeTiming(timing), describeBandwidth(report, timing)].filter(Boolean).join(". "),
    ...problems,
    failure,
  ].flatMap((line) => (line ? printable(line) : []));
  const verdicts = checks.flatMap((check) => [
    "",
    { same: colours.green, different: colours.red, unchecked: colours.yellow }[checkVerdictOf(check)](
      printable(describeCheck(check)),
    ),
    ...[
      ...check.outputs.flatMap((output) => [
        describeOutputCheck(output).join(" "),
        ...(output.map ? drawMap(output.map) : []),
      ]),
      describeSpeed(report, check),
    ].flatMap((line) => (line ? `  ${printable(line)}` : [])),
  ]);
  return `${[...heading(report, colours), ...lines, ...verdicts].join("\n")}\n`;
}

export function tuningAsText(tuning: Tuning, colours: Colours): string {
  const { variants } = tuning;
  const timeOf = ({ status, timing }: Tuning["variants"][number]): number =>
    status === "right" ? (timing?.medianNs ?? 0) : Infinity;
  const slowest = Math.max(...variants.map(timeOf).filter(Number.isFinite));
  const rows = variants
    .toSorted((a, b) => timeOf(a) - timeOf(b) || 0)
    .map((variant) => {
      const { status, timing, reason } = variant;
      const label = describeChoices(variant) + (variant === variants[0] ? ` (${l10n.t("now")})` : "");
      if (status !== "right" || !timing)
        return [label, "", [variantStatusLabel(status), reason].filter(Boolean).join(": ")];
      return [label, describeTiming(timing), "█".repeat(Math.ceil((BAR_CELLS * timing.medianNs) / slowest))];
    });
  const [headline = "", ...rest] = describeTuning(tuning).map(printable);
  return `${[...heading(tuning, colours), "", ...formatTable(rows).map(printable), "", colours.bold(headline), ...rest].join("\n")}\n`;
}
