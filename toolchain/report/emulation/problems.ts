// The findings of a run on the CPU as problems: one for each line and rule.
import * as l10n from "@vscode/l10n";
import { joinSentences } from "../../system/sentences";
import type { RunProblem } from "../problems";
import { groupBy, sum } from "../statistics";
import type { EmulatedFinding, Emulation } from "../types";
import { formatCount } from "../units";
import { CALL_FINDINGS } from "./call-findings";
import { CONTROL_FINDINGS } from "./control-findings";
import { HOST_FINDINGS } from "./host-findings";
import { MEMORY_FINDINGS } from "./memory-findings";
import { note, sentence, type FindingOf, type Notes, type Verdict, type Wordings } from "./phrases";

const WORDINGS: Wordings<EmulatedFinding["kind"]> = {
  ...MEMORY_FINDINGS,
  ...CONTROL_FINDINGS,
  ...CALL_FINDINGS,
  ...HOST_FINDINGS,
};

function verdictOn(finding: EmulatedFinding): Verdict {
  return (WORDINGS[finding.kind] as (finding: EmulatedFinding) => Verdict)(finding);
}

/** Two lines that race with each other are one fault, which stands at the line that was found first. */
function homeOf(finding: EmulatedFinding, all: readonly EmulatedFinding[]): EmulatedFinding["site"] {
  if (finding.kind !== "race") return finding.site;
  const keyOf = ({ site, other, access }: FindingOf<"race">): string =>
    JSON.stringify([[site, other.site].map((each) => JSON.stringify(each)).sort(), access.object]);
  const key = keyOf(finding);
  return all.find((each) => each.kind === "race" && keyOf(each) === key)?.site;
}

function distinct(notes: Notes): Notes {
  return groupBy(notes, ({ site, message }) => JSON.stringify([site.file, site.line, message])).map(
    ([first]) => first!,
  );
}

/** Whether the run ended at something that the emulator cannot do. */
export function wasCutShort({ findings }: Emulation): boolean {
  return findings.some(({ kind }) => kind === "not-emulated" || kind === "emulator-failed");
}

export function emulationProblems({ findings }: Emulation): RunProblem[] {
  const worded = findings.map((finding) => ({ finding, verdict: verdictOn(finding) }));
  // Two calls or two blocks on one line are two matters; a kernel's faults of one kind there are one.
  const lines = groupBy(worded, ({ finding, verdict }) =>
    JSON.stringify([homeOf(finding, findings), verdict.rule, "thread" in finding ? "" : verdict.message]),
  );
  return lines.map((line) => {
    const { finding, verdict } = line[0]!;
    const count = sum(line.map((each) => each.finding.count));
    const repeats = count > 1 && finding.kind !== "leak" && l10n.t("This happened {0} times.", formatCount(count));
    const launchSite = "launchSite" in finding ? finding.launchSite : undefined;
    return {
      kind: "emulator",
      rule: verdict.rule,
      severity: verdict.severity ?? "error",
      message: joinSentences([sentence(verdict.message), repeats]),
      cure: verdict.cure,
      site: finding.site ?? launchSite,
      related: distinct([...(verdict.related ?? []), ...note(finding.site && launchSite, l10n.t("launched here"))]),
    };
  });
}
