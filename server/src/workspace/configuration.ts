// Reads warpwise.json.
import * as l10n from "@vscode/l10n";
import { parseTree, type Node, type ParseError } from "jsonc-parser";
import { isKnownEncoding } from "../source/decode";
import type { SourceFile } from "../source/file";
import { PLATFORMS, type Platform } from "../source/platform";
import { placeOf, type Problem } from "./results";
import { readRuleLevel, type RuleLevel } from "./rule-levels";
import { nearestSpelling } from "./nearest-spelling";

export const CONFIGURATION_FILE = "warpwise.json";

/** What the configuration file, the editor's settings and the command line's flags can each say. */
export interface Configuration {
  readonly includePaths?: readonly string[];
  readonly defines?: readonly string[];
  readonly compileCommands?: string;
  readonly rules?: Readonly<Record<string, RuleLevel>>;
  readonly include?: readonly string[];
  readonly exclude?: readonly string[];
  readonly platform?: Platform;
  /** Of the files that are not UTF-8, by iconv-lite's names. */
  readonly encoding?: string;
  /** Another configuration file, or its folder. */
  readonly extends?: string;
}

const KEYS = [
  "$schema",
  "version",
  "extends",
  "includePaths",
  "defines",
  "compileCommands",
  "platform",
  "encoding",
  "rules",
  "include",
  "exclude",
];

type Complain = (node: Pick<Node, "offset" | "length">, message: string) => void;

/** Keeps every entry that is right, and names each one that is wrong. */
export function parseConfiguration(file: SourceFile): { configuration: Configuration; problems: Problem[] } {
  const problems: Problem[] = [];
  const complain: Complain = ({ offset, length }, message) => {
    const place = placeOf({ file, start: offset, end: offset + length });
    problems.push({ file: file.path, place, message, isRefusal: true });
  };
  const errors: ParseError[] = [];
  const root = parseTree(file.text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors[0])
    complain(errors[0], l10n.t("This is not valid JSON. Look for a missing comma, quote or bracket, or a single \\."));
  else if (root && root.type !== "object") complain(root, l10n.t("The configuration must be a JSON object."));

  const configuration: { -readonly [Key in keyof Configuration]: Configuration[Key] } = {};
  for (const [key, value] of propertiesOf(root)) {
    const name = key.value as string;
    switch (name) {
      case "$schema":
        break;
      case "version":
        if (value.value !== 1) complain(value, l10n.t('This version of Warpwise reads only "version": 1.'));
        break;
      case "includePaths":
      case "include":
      case "exclude":
        configuration[name] = stringsOf(name, value, complain).map((item) => item.value as string);
        break;
      case "defines":
        configuration.defines = definesOf(value, complain);
        break;
      case "platform":
        configuration.platform = PLATFORMS.find((platform) => platform === value.value);
        if (!configuration.platform) complain(value, l10n.t("'{0}' must be one of: {1}.", name, PLATFORMS.join(", ")));
        break;
      case "encoding":
        if (value.type === "string" && isKnownEncoding(value.value as string))
          configuration.encoding = value.value as string;
        else
          complain(value, l10n.t("'encoding' must name an encoding, such as gbk, big5, shift_jis, euc-kr or cp1251."));
        break;
      case "extends":
      case "compileCommands":
        if (value.type === "string") configuration[name] = value.value as string;
        else complain(value, l10n.t("'{0}' must be a string.", name));
        break;
      case "rules":
        configuration.rules = levelsOf(value, complain);
        break;
      default:
        complain(key, unknownKeyMessage(name));
    }
  }
  return { configuration, problems };
}

/** Why `define` is neither `NAME`, `NAME=VALUE` nor `NAME(a)=VALUE`, if it is not. */
export function complaintAboutDefine(define: string): string | undefined {
  if (/^[\p{L}_$][\p{L}\p{N}_$]*(\([^)]*\))?(=|$)/u.test(define)) return undefined;
  return l10n.t("'{0}' is not a macro definition. Write NAME or NAME=VALUE.", define);
}

function propertiesOf(node: Node | undefined): [key: Node, value: Node][] {
  if (node?.type !== "object") return [];
  return (node.children ?? []).flatMap(({ children: [key, value] = [] }) => (key && value ? [[key, value]] : []));
}

function stringsOf(name: string, node: Node, complain: Complain): Node[] {
  const items = node.type === "array" ? (node.children ?? []) : [];
  const wrong = node.type === "array" ? items.find((item) => item.type !== "string") : node;
  if (wrong) complain(wrong, l10n.t("'{0}' must be a list of strings.", name));
  return items.filter((item) => item.type === "string");
}

function definesOf(node: Node, complain: Complain): string[] {
  return stringsOf("defines", node, complain).flatMap((item) => {
    const complaint = complaintAboutDefine(item.value as string);
    if (complaint) complain(item, complaint);
    return complaint ? [] : [item.value as string];
  });
}

function levelsOf(node: Node, complain: Complain): Record<string, RuleLevel> {
  if (node.type !== "object") complain(node, l10n.t("'{0}' must be an object that gives each rule a level.", "rules"));
  const levels: Record<string, RuleLevel> = {};
  for (const [key, value] of propertiesOf(node)) {
    const rule = key.value as string;
    const read = readRuleLevel(rule, value.value);
    if (read.kind === "read") levels[rule] = read.level;
    else complain(read.kind === "unknown-rule" ? key : value, read.message);
  }
  return levels;
}

function unknownKeyMessage(key: string): string {
  const nearest = nearestSpelling(key, KEYS);
  return nearest
    ? l10n.t("Unknown key '{0}'. Did you mean '{1}'?", key, nearest)
    : l10n.t("Unknown key '{0}'. The keys are: {1}.", key, KEYS.slice(1).join(", "));
}
