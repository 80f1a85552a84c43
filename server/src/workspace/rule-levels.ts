// The levels that a user gives to rules, in warpwise.json, in settings or on the command line.
import * as l10n from "@vscode/l10n";
import { RULES } from "../rules";
import type { Severity } from "../rules/finding";
import { nearestSpelling } from "./nearest-spelling";

export type RuleLevel = Severity | "off";

export const RULE_IDS: readonly string[] = RULES.map(({ id }) => id);
const RULE_LEVELS: readonly RuleLevel[] = ["off", "hint", "info", "warning", "error"];

export type LevelReading =
  | { readonly kind: "read"; readonly level: RuleLevel }
  | { readonly kind: "unknown-rule" | "unknown-level"; readonly message: string };

export function readRuleLevel(rule: string, written: unknown): LevelReading {
  if (!RULE_IDS.includes(rule)) return { kind: "unknown-rule", message: unknownRuleMessage(rule) };
  const level = RULE_LEVELS.find((candidate) => candidate === written);
  if (level) return { kind: "read", level };
  const message = l10n.t("The level of '{0}' must be one of: {1}.", rule, RULE_LEVELS.join(", "));
  return { kind: "unknown-level", message };
}

export function unknownRuleMessage(rule: string): string {
  const nearest = nearestSpelling(rule, RULE_IDS);
  return nearest
    ? l10n.t("Unknown rule '{0}'. Did you mean '{1}'?", rule, nearest)
    : l10n.t("Unknown rule '{0}'. 'warpwise rule' lists the rules.", rule);
}
