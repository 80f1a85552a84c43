// Tells from tokens what the head of a top-level declaration is, and where one begins.
import { closingParenthesis, type Token } from "../source/token";
import { ATTRIBUTES, looksLikeMacro, QUALIFIERS, RECORD_WORDS, SPECIFIERS, STATEMENT_WORDS, TYPE_WORDS } from "./words";

/** How far the head of a declaration is followed. */
export const HEAD_REACH = 500;
const IN_FUNCTION_HEAD = new Set(["*", "&", "::"]);

/** What the brace at `brace` opens. */
export function classifyHead(
  tokens: readonly Token[],
  start: number,
  brace: number,
  hadBrace: boolean,
): "function" | "record" | "other" {
  const previous = tokens[brace - 1]?.text;
  // Later braces belong to a constructor's initialisers until one follows a closing bracket.
  if (hadBrace) return previous === ")" || previous === "}" ? "function" : "other";
  let kind: "function" | "record" | "other" = brace === start ? "function" : "other";
  let angles = 0;
  for (let index = start; index < brace; index++) {
    const { text } = tokens[index]!;
    const before = tokens[index - 1];
    if (text === "operator") return "function";
    if (text === "<" && before?.kind === "name") angles++;
    else if (text === ">" || text === ">>" || text === ">>>") angles = Math.max(0, angles - text.length);
    else if (text === "(") {
      const close = closingParenthesis(tokens, index, brace - index);
      const isAttribute = ATTRIBUTES.has(before?.text ?? "") || RECORD_WORDS.has(tokens[index - 2]?.text ?? "");
      if (angles === 0 && !isAttribute && before?.text !== "decltype") kind = "function";
      if (close < 0) break;
      index = close;
    } else if (angles > 0) continue;
    else if (text === "=") return "other";
    else if (text === ":" && kind === "function") return previous === ")" ? "function" : "other";
    else if (RECORD_WORDS.has(text) && kind === "other") kind = "record";
  }
  if (angles > 0 && previous === ")") return "function";
  return kind;
}

/** Whether a function's definition starts here, return type and all. That cannot be inside another function. */
export function startsDefinition(tokens: readonly Token[], start: number): boolean {
  if (tokens[start]!.text === "template") return tokens[start + 1]?.text === "<";
  let names = 0;
  let angles = 0;
  for (let index = start; index < Math.min(tokens.length, start + HEAD_REACH) && angles >= 0; index++) {
    const { kind, text } = tokens[index]!;
    const before = tokens[index - 1]?.text ?? "";
    if (text === "(") {
      const close = closingParenthesis(tokens, index, HEAD_REACH);
      if (close < 0) return false;
      if (!ATTRIBUTES.has(before)) return names >= 2 && ["{", "const"].includes(tokens[close + 1]?.text ?? "");
      index = close;
    } else if (kind === "name" && !STATEMENT_WORDS.has(text)) {
      const isOwnName = angles === 0 && before !== "::" && !SPECIFIERS.has(text) && !ATTRIBUTES.has(text);
      if (isOwnName && !(looksLikeMacro(text) && index === start)) names++;
    } else if (text === "<") angles++;
    else if (text === ">" || text === ">>") angles -= text.length;
    else if (index === start || !(IN_FUNCTION_HEAD.has(text) || (angles > 0 && text !== ";"))) return false;
  }
  return false;
}

/** Whether the tokens before a definition are part of it, such as a template header, and not a half-typed line. */
export function belongsToDefinition(tokens: readonly Token[], start: number, definition: number): boolean {
  if (definition - start > HEAD_REACH) return false;
  const returned = tokens[definition]!.text;
  let angles = 0;
  for (let index = start; index < definition; index++) {
    const { kind, text } = tokens[index]!;
    const next = tokens[index + 1]!.text;
    if (text === "requires" || text === "[") return true;
    if (text === "(") index = Math.max(index, closingParenthesis(tokens, index, HEAD_REACH));
    else if (text === "<" && tokens[index - 1]?.kind === "name") angles++;
    else if (angles > 0) angles -= /^>+$/.test(text) ? text.length : 0;
    else if (text === "__global__" && (returned === text || (TYPE_WORDS.has(returned) && returned !== "void")))
      return false;
    else if (text === "template" ? next !== "<" : !(kind === "string" || isSpecifierLike(text))) return false;
  }
  return angles <= 0 || /^>+$/.test(tokens[definition - 1]!.text);
}

function isSpecifierLike(word: string): boolean {
  return SPECIFIERS.has(word) || ATTRIBUTES.has(word) || QUALIFIERS.has(word) || looksLikeMacro(word);
}

/** Goes back from `__global__` over the specifiers and the template header that belong with it. */
export function startOfKernel(tokens: readonly Token[], keyword: number, earliest: number): number {
  let start = keyword;
  for (let index = keyword - 1; index >= Math.max(earliest, keyword - HEAD_REACH); index--) {
    const token = tokens[index]!;
    if (token.text === ";" || token.text === "{" || token.text === "}") break;
    const isAdjacent = index === start - 1;
    const isOnSameLine = isAdjacent && tokens[start]!.indent < 0;
    const isSpecifier = SPECIFIERS.has(token.text) || token.text === "friend" || token.kind === "string";
    const opensAttribute = ATTRIBUTES.has(token.text) && closingParenthesis(tokens, index + 1) === start - 1;
    if (token.text === "template") return index;
    if (isOnSameLine || opensAttribute || (isAdjacent && isSpecifier)) start = index;
  }
  return start;
}
