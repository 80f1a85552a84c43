// Where in a function that does not parse the fault most likely is.
import { positionAt, type Location } from "../source/file";
import { lexUncached } from "../source/lexer";
import type { FunctionDeclaration } from "./ir";
import type { TranslationUnit } from "./unit";

export interface Damage {
  readonly kind: "code" | "unclosed-brace" | "unopened-brace";
  readonly location: Location;
}

export function damageOf(unit: TranslationUnit, { damagedAt, span, nameSpan }: FunctionDeclaration): Damage {
  if (damagedAt) return { kind: "code", location: unit.locate(damagedAt) };
  return unpairedBraceIn(unit.locate(span)) ?? { kind: "code", location: unit.locate(nameSpan) };
}

/** Braces pair up whichever one is missing, so only the indentation tells where. */
function unpairedBraceIn({ file, start, end }: Location): Damage | undefined {
  const lineStart = start - positionAt(file, start).column + 1;
  const { tokens } = lexUncached({ path: file.path, text: file.text.slice(lineStart, end) });
  const at = (offset: number): Location => ({ file, start: lineStart + offset, end: lineStart + offset + 1 });
  const open: { readonly start: number; readonly indent: number }[] = [];
  let [parentheses, indent] = [0, 0];
  for (const token of tokens) {
    if (token.indent >= 0 && parentheses === 0) indent = token.indent;
    if (token.text === "(" || token.text === ")") parentheses += token.text === "(" ? 1 : -1;
    if (token.text === "{") open.push({ start: token.start, indent });
    const opener = token.text === "}" ? open.pop() : undefined;
    if (!opener || token.indent < 0 || token.indent === opener.indent) continue;
    return token.indent < opener.indent
      ? { kind: "unclosed-brace", location: at(opener.start) }
      : { kind: "unopened-brace", location: at(token.start) };
  }
  const innermost = open.at(-1);
  return innermost && { kind: "unclosed-brace", location: at(innermost.start) };
}
