// Reads the `warpwise` section of an editor's settings, which may hold anything.
import { complaintAboutDefine, type Configuration } from "../workspace/configuration";
import { readRuleLevel, type RuleLevel } from "../workspace/rule-levels";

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
    const read = readRuleLevel(rule, written);
    if (read.kind === "read") rules[rule] = read.level;
    else complaints.push(read.message);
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
