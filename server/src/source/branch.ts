// Decides which branch of an `#if` is read.
import { evaluateCondition, CONDITION_KEYWORDS } from "./condition";
import { expandAll, type Expansions } from "./expander";
import { PREDEFINED_MACROS } from "./macro";
import type { Directive } from "./open-file";
import { closingParenthesis, makeToken, type Token } from "./token";

/** An `#if` with its other branches. */
export class BranchGroup {
  /** It tested a macro that the files do not define, so another build may take another branch. */
  isUncertain = false;
  private isTaken = false;

  constructor(
    private readonly expansions: Expansions,
    private readonly hasHeader: (operand: readonly Token[]) => boolean,
  ) {}

  /** Whether the branch that this directive opens is the one to read. */
  takes(directive: Directive): boolean {
    return !this.isTaken && (this.isTaken = this.holds(directive));
  }

  private holds({ name, operands }: Directive): boolean {
    if (name === "else") return true;
    if (name.endsWith("def")) return this.isDefined(operands[0]?.text ?? "") !== name.endsWith("ndef");
    // A macro may itself expand to `defined(X)`.
    const condition = this.answerQueries(expandAll(this.answerQueries(operands), this.expansions));
    this.isUncertain ||=
      condition.some((token) => token.kind === "name" && !CONDITION_KEYWORDS.has(token.text)) ||
      operands.some((token) => PREDEFINED_MACROS.has(token.text));
    return evaluateCondition(condition);
  }

  private isDefined(name: string): boolean {
    const isDefined = this.expansions.macros.has(name);
    this.isUncertain ||= !isDefined || PREDEFINED_MACROS.has(name);
    return isDefined || name === "__has_include";
  }

  /** Replaces each `defined X` and `__has_include(X)` with 1 or 0. */
  private answerQueries(line: readonly Token[]): Token[] {
    const answered: Token[] = [];
    for (let index = 0; index < line.length; index++) {
      const token = line[index]!;
      if (token.text !== "defined" && token.text !== "__has_include") {
        answered.push(token);
        continue;
      }
      const close = line[index + 1]?.text === "(" ? closingParenthesis(line, index + 1) : -1;
      const operand = close < 0 ? line.slice(index + 1, index + 2) : line.slice(index + 2, close);
      const answer = token.text === "defined" ? this.isDefined(operand[0]?.text ?? "") : this.hasHeader(operand);
      this.isUncertain ||= !answer;
      answered.push(makeToken("number", answer ? "1" : "0", token, -1, true));
      index = close < 0 ? index + 1 : close;
    }
    return answered;
  }
}
