// The doctor's report for a terminal.
import * as l10n from "@vscode/l10n";
import { indent } from "../build/text";
import type { Check, CheckStatus, DoctorReport, VariableEntry } from "./report";

export const MARKS: Readonly<Record<CheckStatus, string>> = { ok: "✓", warn: "!", fail: "✗", skip: "-" };

export function chainAsText({ chain }: DoctorReport): string {
  return chain
    .map(
      ({ title, value, note, status, fit }) =>
        `${fit ? (fit === "fail" ? "-✗→ " : "──→ ") : "    "}${MARKS[status]} ${title}: ${value}${note ? ` (${note})` : ""}`,
    )
    .join("\n");
}

export function variableAsText({ state, value, version }: VariableEntry): string {
  if (state === "unset") return l10n.t("not set");
  if (state === "dangling") return l10n.t("{0}, which does not exist", value!);
  if (version) return `${value} (CUDA ${version})`;
  return value ? l10n.t("{0}, which is no toolkit", value) : l10n.t("no toolkit");
}

function checkAsText({ status, title, summary, fix, command, detail }: Check): string {
  const isWrong = status === "fail" || status === "warn";
  const below = [
    isWrong && detail && indent(detail.replace(/^/gm, "> "), 4),
    fix && indent(fix, 4),
    command && indent(command, 8),
  ];
  return [`${MARKS[status]} ${title}: ${summary}`, ...below].filter(Boolean).join("\n");
}

export function reportAsText(report: DoctorReport): string {
  const toolkits = report.toolkits.map(
    ({ version, root, selected }) => `${selected ? "*" : " "} CUDA ${version}  ${root}`,
  );
  const variables = report.variables.map((entry) => `  ${entry.name}: ${variableAsText(entry)}`);
  const closing = {
    ok: l10n.t("All is well."),
    warn: l10n.t("Nothing failed, but see the warnings."),
    fail: l10n.t("Start with the first failure: the others may follow from it."),
  }[report.status];
  return `${[chainAsText(report), report.checks.map(checkAsText).join("\n"), [...toolkits, ...variables].join("\n"), closing].join("\n\n")}\n`;
}
