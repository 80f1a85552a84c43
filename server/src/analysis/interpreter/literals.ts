// How long a string literal is.
import type { Expression } from "../../syntax/ir";
import type { Value } from "../values/value";

const ESCAPE = /\\(x[\da-f]+|[0-7]{1,3}|.)/gi;
/** A prefix, a character outside ASCII or a zero in the middle makes its length another matter. */
const UNCOUNTED = /^[^"]{0,2}(?<!\\)"|\\[0u]|[^ -~\t]/i;

function lengthOfText(text: string | undefined): number | undefined {
  return text === undefined || UNCOUNTED.test(text) ? undefined : text.replace(ESCAPE, "?").length;
}

/** Undefined for several literals in a row, of which only the first is kept. */
export function textOfLiteral(node: Expression | undefined): string | undefined {
  return node?.kind === "string" && node.span.first === node.span.last ? node.text : undefined;
}

export function lengthOfInitialiser(node: Expression | undefined): number | undefined {
  return lengthOfText(textOfLiteral(node));
}

export function lengthOfLiteral(value: Value | undefined): number | undefined {
  return value?.kind === "pointer" && value.offset === 0 ? lengthOfText(value.memory?.text) : undefined;
}
