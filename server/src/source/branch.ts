// Decides which branch of an `#if` is read.
import { evaluateCondition, CONDITION_KEYWORDS } from "./condition";
import { expandAll, withLineNumber, type Expansions } from "./expander";
import type { Directive } from "./open-file";
import { closingParenthesis, makeToken, type Token } from "./token";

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
    return macro !== undefined || text === "__has_include";
  }

  /** Replaces each `defined X` and `__has_include(X)` with 1 or 0. */
  function answerQueries(line: readonly Token[]): Token[] {
    const answered: Token[] = [];
    for (let index = 0; index < line.length; index++) {
      const token = line[index]!;
      if (token.text !== "defined" && token.text !== "__has_include") {
        answered.push(withLineNumber(token, expansions));
        continue;
      }
      const close = line[index + 1]?.text === "(" ? closingParenthesis(line, index + 1) : -1;
      const operand = close < 0 ? line.slice(index + 1, index + 2) : line.slice(index + 2, close);
      const answer = token.text === "defined" ? isDefined(operand[0]?.text ?? "") : hasHeader(operand);
      isUncertain ||= !answer;
      answered.push(makeToken("number", answer ? "1" : "0", token, -1, true));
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
