import * as l10n from "@vscode/l10n";
import type { JSX } from "preact";
import {
  describeCopyShare,
  formatBytes,
  formatDuration,
  formatPercent,
  median,
  TIME_PARTS,
  timeBreakdown,
  timePartLabel,
  totalsOf,
  type Report,
  type TimePart,
} from "../../../toolchain/api";
import { Bar, Facts, type Paint } from "../ui/Figures";
import { Section } from "../ui/Section";

export function Totals({ report }: { readonly report: Report }): JSX.Element | undefined {
  // Under a tool, the wall time is the tool's and not the program's.
  if (report.mode !== "trace" && report.mode !== "benchmark") return undefined;
  const totals = totalsOf(report);
  const time = (key: keyof typeof totals): string | false => {
    const ns = median(report.benchmark?.[key] ?? [totals[key]]);
    return ns > 0 && formatDuration(ns);
  };
  return (
    <Facts
      layout="tiles"
      facts={[
        {
          label: l10n.t("Kernels"),
          value: time("kernelsNs"),
          hint: l10n.t("Time in which a kernel ran. Kernels that overlap count once."),
        },
        { label: l10n.t("Copies"), value: time("copiesNs"), hint: l10n.t("Time in which a copy or a memset ran") },
        { label: l10n.t("Whole run"), value: time("wallNs"), hint: l10n.t("From the start of the process to its end") },
      ]}
    />
  );
}

const PAINTS: Partial<Record<TimePart, Paint>> = { kernels: "kernel", copies: "copy" };

export function WhereTimeWent({ report }: { readonly report: Report }): JSX.Element | undefined {
  const breakdown = timeBreakdown(report);
  if (!breakdown || !report.trace) return undefined;
  const { parts, totalNs, gpuUtilisation } = breakdown;
  const { peakDeviceBytes, peakPinnedBytes } = report.trace;
  const note = describeCopyShare(report);
  return (
    <Section id="time" title={l10n.t("Where the time went")} aside={formatDuration(totalNs)}>
      <ul class="shares">
        {TIME_PARTS.filter((part) => parts[part] > 0).map((part) => (
          <li key={part}>
            <span>{timePartLabel(part)}</span>
            <Bar fraction={parts[part] / totalNs} paint={PAINTS[part] ?? "host"} />
            <span>{formatDuration(parts[part])}</span>
            <span class="muted">{formatPercent(parts[part] / totalNs)}</span>
          </li>
        ))}
      </ul>
      {note && <p class="caption">{note}</p>}
      <Facts
        layout="inline"
        facts={[
          {
            label: l10n.t("GPU utilisation"),
            value: parts.kernels > 0 && formatPercent(gpuUtilisation),
            hint: l10n.t("The share of the time from the GPU's first work to its last in which a kernel ran"),
          },
          { label: l10n.t("Peak GPU memory"), value: formatBytes(peakDeviceBytes) },
          { label: l10n.t("Peak pinned memory"), value: peakPinnedBytes > 0 && formatBytes(peakPinnedBytes) },
        ]}
      />
    </Section>
  );
}
