// Reads the `warpwise` section of an editor's settings, which may hold anything.
import * as l10n from "@vscode/l10n";
import { complaintAboutDefine, RULE_LEVELS, type Configuration, type RuleLevel } from "../workspace/configuration";
import { unknownRuleMessage } from "../workspace/spelling";
import { RULE_IDS } from "../workspace/unit-result";

export type Switch =
  | "check.enable"
  | "inlayHints.transactions"
  | "inlayHints.launchSize"
  | "inlayHints.launchParameters"
  | "hover.indexRange"
  | "codeLens.run"
  | "codeLens.launches";

export interface Settings {
  readonly configuration: Configuration;
  /** Undefined leaves it to the client's `hasCppServer`. */
  readonly besideCppTools?: boolean;
  readonly complaints: readonly string[];
  /** Everything is on until it is switched off. */
  isOn(name: Switch): boolean;
}

export function parseSettings(section: unknown): Settings {
  const at = (name: string): unknown => name.split(".").reduce((value, key) => recordOf(value)[key], section);
  const stringsAt = (name: string): string[] => [at(name)].flat().filter((item) => typeof item === "string");
  const complaints = stringsAt("defines").flatMap((define) => complaintAboutDefine(define) ?? []);

  const rules: Record<string, RuleLevel> = {};
  for (const [rule, written] of Object.entries(recordOf(at("check.rules")))) {
    const level = RULE_LEVELS.find((candidate) => candidate === written);
    if (!RULE_IDS.includes(rule)) complaints.push(unknownRuleMessage(rule, RULE_IDS));
    else if (level) rules[rule] = level;
    else complaints.push(l10n.t("The level of '{0}' must be one of: {1}.", rule, RULE_LEVELS.join(", ")));
  }

  const beside = at("besideCppTools");
  return {
    configuration: {
      includePaths: stringsAt("includePaths"),
      defines: stringsAt("defines").filter((define) => !complaintAboutDefine(define)),
      compileCommands: stringsAt("compileCommands")[0],
      exclude: stringsAt("check.exclude"),
      rules,
    },
    besideCppTools: beside === "on" || beside === "off" ? beside === "on" : undefined,
    complaints,
    isOn: (name) => at(name) !== false,
  };
}

export function recordOf(value: unknown): Record<string, unknown> {
  return typeof value === "object" && value !== null ? (value as Record<string, unknown>) : {};
}
