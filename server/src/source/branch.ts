// Decides which branch of an `#if` is read.
import { evaluateCondition, CONDITION_KEYWORDS } from "./condition";
import { expandAll, withLineNumber, type Expansions } from "./expander";
import type { Directive } from "./open-file";
import { ATTRIBUTE_VERSIONS } from "./system-headers";
import { closingParenthesis, makeToken, type Token } from "./token";

const QUERIES: ReadonlySet<string> = new Set(["defined", "__has_include", "__has_cpp_attribute"]);

/** An `#if` with its other branches. */
export interface Group {
  readonly outer: Group | undefined;
  /** One of its branches so far was the one to read. */
  readonly isTaken: boolean;
  /** It tested a macro that the files do not define, so another build may take another branch. */
  readonly isUncertain: boolean;
}

export function isSameGroup(one: Group | undefined, other: Group | undefined): boolean {
  for (let a = one, b = other; a !== b; a = a.outer, b = b.outer)
    if (!a || !b || a.isTaken !== b.isTaken || a.isUncertain !== b.isUncertain) return false;
  return true;
}

/** The group after the directive that opens one of its branches. */
export function afterDirective(
  group: Group,
  { name, operands }: Directive,
  expansions: Expansions,
  hasHeader: (operand: readonly Token[]) => boolean,
): Group {
  let { isUncertain } = group;

  function isDefined(text: string): boolean {
    const macro = expansions.macros.get(text);
    isUncertain ||= !macro || macro.isGiven;
    return macro !== undefined || QUERIES.has(text);
  }

  function answerTo(query: string, operand: readonly Token[]): string {
    const text = operand[0]?.text ?? "";
    if (query === "defined") return isDefined(text) ? "1" : "0";
    const answer = query === "__has_include" ? (hasHeader(operand) ? "1" : "0") : (ATTRIBUTE_VERSIONS.get(text) ?? "0");
    isUncertain ||= answer === "0";
    return answer;
  }

  /** Replaces each of `QUERIES` with a number. */
  function answerQueries(line: readonly Token[]): Token[] {
    const answered: Token[] = [];
    for (let index = 0; index < line.length; index++) {
      const token = line[index]!;
      if (!QUERIES.has(token.text)) {
        answered.push(withLineNumber(token, expansions));
        continue;
      }
      const close = line[index + 1]?.text === "(" ? closingParenthesis(line, index + 1) : -1;
      const operand = close < 0 ? line.slice(index + 1, index + 2) : line.slice(index + 2, close);
      answered.push(makeToken("number", answerTo(token.text, operand), token, -1, true));
      index = close < 0 ? index + 1 : close;
    }
    return answered;
  }

  function holds(): boolean {
    if (name === "else") return true;
    if (name.endsWith("def")) return isDefined(operands[0]?.text ?? "") !== name.endsWith("ndef");
    expansions.usesGiven = false;
    // A macro may itself expand to `defined(X)`.
    const condition = answerQueries(expandAll(answerQueries(operands), expansions));
    isUncertain ||=
      expansions.usesGiven || condition.some((token) => token.kind === "name" && !CONDITION_KEYWORDS.has(token.text));
    return evaluateCondition(condition);
  }

  return group.isTaken ? group : { outer: group.outer, isTaken: holds(), isUncertain };
}
