import * as l10n from "@vscode/l10n";
import type { RuleInfo } from "./finding";

/** A rule's page, as Markdown in the current language. */
export function rulePage(rule: RuleInfo): string {
  const { summary, why, limits, bad, good } = rule.doc();
  const code = (text: string): string => `\`\`\`cuda\n${text}\`\`\``;
  const sections = [
    `# ${rule.id}`,
    summary,
    l10n.t("Usual severity: `{0}`.", rule.severity),
    `## ${l10n.t("Why it matters")}`,
    why,
    `## ${l10n.t("Wrong")}`,
    code(bad),
    `## ${l10n.t("Right")}`,
    code(good),
    `## ${l10n.t("Limits")}`,
    limits,
  ];
  return `${sections.join("\n\n")}\n`;
}
