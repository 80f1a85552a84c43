import type { Span } from "./ir";
import type { TranslationUnit } from "./unit";

const WORD = /^[\w$"'\u0080-\uffff]|^\.\d/;
const TYPE_WORD = /^(?:void|bool|char|short|int|long|unsigned|float|double|const|auto|\w+_t)$/;
const TAKES_SPACE_AFTER = new Set(["if", "for", "while", "switch", "return", "else", "case"]);
const NO_SPACE_BEFORE = new Set([")", "]", "}", ",", ";", ".", "->", "<<<", ">>>", "..."]);
const NO_SPACE_AFTER = new Set(["(", "[", "{", ".", "->", "::", "!", "~", "<<<"]);
const MAY_BE_PREFIX = new Set(["+", "-", "*", "&", "++", "--"]);
const ENDS_TYPE = new Set([")", ">", ">>", ",", "*"]);

/** The code of a span after macro expansion, on one line and spaced as people write it. */
export function printSpan(unit: Pick<TranslationUnit, "tokens">, span: Span): string {
  const tokens = unit.tokens(span);
  const angles = findTemplateBrackets(tokens);
  let printed = "";
  let followsOperand = false;
  let isGlued = true;
  tokens.forEach((token, index) => {
    const previous = tokens[index - 1] ?? "";
    const isPrefix: boolean = MAY_BE_PREFIX.has(token) && !followsOperand;
    const isPostfix: boolean = (token === "++" || token === "--") && followsOperand;
    const isPointerMark = (token === "*" || token === "&") && ENDS_TYPE.has(tokens[index + 1] ?? "");
    const continuesOperand = followsOperand && ["(", "[", "::"].includes(token);
    const hugsPrevious = NO_SPACE_BEFORE.has(token) || angles.has(index) || isPostfix || continuesOperand;
    const wouldMerge = isPrefix && token !== "*" && previous === token[0];
    printed +=
      (isGlued || hugsPrevious || (isPointerMark && (followsOperand || previous === "*"))) && !wouldMerge
        ? token
        : ` ${token}`;

    const closesCast = token === ")" && isCastEnd(tokens, index);
    const isAngle = angles.has(index);
    isGlued = NO_SPACE_AFTER.has(token) || (isPrefix && !isPointerMark) || closesCast || (isAngle && token === "<");
    const closes = [")", "]", "}", ">>>"].includes(token) || (isAngle && token !== "<");
    followsOperand = (WORD.test(token) && !TAKES_SPACE_AFTER.has(token)) || (closes && !closesCast) || isPostfix;
  });
  return printed;
}

function isCastEnd(tokens: readonly string[], close: number): boolean {
  const last = tokens[close - 1] ?? "";
  if (last !== "*" && !TYPE_WORD.test(last)) return false;
  const beforeOpening = tokens[tokens.lastIndexOf("(", close) - 1] ?? "";
  return !WORD.test(beforeOpening) || TAKES_SPACE_AFTER.has(beforeOpening);
}

/** Only spacing depends on this, so a simple rule will do: angles that pair up with no logic between them. */
function findTemplateBrackets(tokens: readonly string[]): Set<number> {
  const brackets = new Set<number>();
  let open: number[] = [];
  tokens.forEach((token, index) => {
    if (token === "<" && WORD.test(tokens[index - 1] ?? "")) open.push(index);
    else if (["&&", "||", ";", "?"].includes(token)) open = [];
    else if (/^>+$/.test(token) && open.length >= token.length && !/^\d/.test(tokens[index + 1] ?? "")) {
      for (const opening of open.splice(-token.length)) brackets.add(opening);
      brackets.add(index);
    }
  });
  return brackets;
}
