import { rulePage, RULES, unknownRuleMessage } from "../server/src/api";
import { formatTable } from "./terminal";

export function listRules(): string {
  return `${formatTable(RULES.map((rule) => [rule.id, rule.severity, rule.doc().summary])).join("\n")}\n`;
}

export function pageOfRule(id: string): string {
  const rule = RULES.find((candidate) => candidate.id === id);
  if (!rule) throw new Error(unknownRuleMessage(id));
  return `${rulePage(rule).trimEnd()}\n`;
}
