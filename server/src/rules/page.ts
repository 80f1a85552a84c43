import * as l10n from "@vscode/l10n";
import type { RuleInfo } from "./finding";

/** A rule's page, as Markdown in the current language. */
export function rulePage(rule: RuleInfo): string {
  const { summary, why, limits, bad, good } = rule.doc();
  const code = (text: string): string => `\`\`\`cpp\n${text}\`\`\``;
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

function groupTitle(group: RuleInfo["group"]): string {
  switch (group) {
    case "bounds":
      return l10n.t("Bounds");
    case "memory":
      return l10n.t("Allocating and freeing");
    case "barriers":
      return l10n.t("Barriers and races");
    case "access":
      return l10n.t("Access patterns");
    case "host":
      return l10n.t("Host code");
    case "loops":
      return l10n.t("Waste in loops");
    case "pytorch":
      return "PyTorch";
    case "costs":
      return l10n.t("Costs in kernels");
    case "answers":
      return l10n.t("Wrong answers");
    case "text":
      return l10n.t("Source text");
  }
}

/** The list of all rules by group, with links to their pages beside it. */
export function ruleIndexPage(rules: readonly RuleInfo[]): string {
  const groups = [...new Set(rules.map(({ group }) => group))];
  const item = (rule: RuleInfo): string =>
    `- [${rule.id}](${rule.id}.md) (\`${rule.severity}\`): ${rule.doc().summary}`;
  const sections = [
    `# ${l10n.t("Rules")}`,
    l10n.t("Each page says what the rule finds, shows a wrong and a right program, and states the rule's limits."),
    ...groups.flatMap((group) => [
      `## ${groupTitle(group)}`,
      rules
        .filter((rule) => rule.group === group)
        .map(item)
        .join("\n"),
    ]),
  ];
  return `${sections.join("\n\n")}\n`;
}
