import * as l10n from "@vscode/l10n";
import type { JSX } from "preact";
import {
  describeBaselineProblem,
  formatDuration,
  formatNumber,
  speedupOf,
  type Report,
  type Speedup as Ratios,
} from "../../../toolchain/api";
import { ReportButton } from "../ui/Button";
import { Bar, Facts, type Paint } from "../ui/Figures";
import { Notice } from "../ui/Notice";
import { Section } from "../ui/Section";

function times(ratio: number): string {
  return `${formatNumber(ratio)}×`;
}

function Race({ speedup }: { readonly speedup: Ratios }): JSX.Element {
  const { cpuNs, kernelsNs, kernelsAndCopiesNs, withCopies, withoutCopies, wholeProgram } = speedup;
  const runners: [string, number, Paint][] = [
    ["CPU", cpuNs, "host"],
    [l10n.t("With copies"), kernelsAndCopiesNs, "copy"],
    [l10n.t("Kernels only"), kernelsNs, "kernel"],
  ];
  return (
    <>
      <Facts
        layout="tiles"
        facts={[
          { label: l10n.t("Kernels only"), value: times(withoutCopies) },
          { label: l10n.t("With copies"), value: times(withCopies) },
          { label: l10n.t("Whole run"), value: wholeProgram !== undefined && times(wholeProgram) },
        ]}
      />
      <ul class="shares">
        {runners.map(([label, ns, paint]) => (
          <li key={label}>
            <span>{label}</span>
            <Bar fraction={ns / Math.max(cpuNs, kernelsAndCopiesNs)} paint={paint} />
            <span>{formatDuration(ns)}</span>
          </li>
        ))}
      </ul>
      {withCopies < 1 && (
        <Notice tone="info" title={l10n.t("Counting the copies, the GPU is slower than the CPU here.")} />
      )}
    </>
  );
}

export function Speedup({ report }: { readonly report: Report }): JSX.Element {
  const { baseline } = report;
  const speedup = speedupOf(report);
  const problem = baseline && describeBaselineProblem(baseline);
  return (
    <Section
      id={baseline ? "speedup" : "no-speedup"}
      title={l10n.t("Speed-up over the CPU")}
      startsClosed={!baseline}
      isWide
    >
      {speedup && <Race speedup={speedup} />}
      {problem && <Notice tone="warn" title={problem} />}
      {!problem && (
        <p class="muted">
          {baseline
            ? l10n.t(
                "The CPU time is that of '{0}'. Both sides must do the same work for the ratio to hold.",
                baseline.name,
              )
            : l10n.t(
                "Name the CPU version (a function, an NVTX range or a command), and the next run shows the speed-up with and without copies.",
              )}
        </p>
      )}
      <div class="buttons">
        <ReportButton action="setCpuBaseline">{l10n.t("Choose the CPU baseline")}</ReportButton>
      </div>
    </Section>
  );
}
