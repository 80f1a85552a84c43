// Cuts a preprocessed file into top-level declarations, which are parsed and cached one by one.
import { LIMITS } from "../source/limits";
import { closingParenthesis, type Token } from "../source/token";
import { ATTRIBUTES, isIdentifier, RECORD_WORDS, SPECIFIERS, STATEMENT_WORDS } from "./words";

export interface Chunk {
  /** Indices into the unit's tokens; `end` is exclusive. */
  readonly start: number;
  readonly end: number;
  readonly namespaces: readonly string[];
  /** Its braces do not pair up, so where it ends is a guess. */
  readonly isCut: boolean;
  readonly isTooDeep: boolean;
}

type Extent = Pick<Chunk, "end" | "isCut" | "isTooDeep">;

/** How far the head of a declaration is followed when looking ahead. */
const HEAD_REACH = 300;
const IN_FUNCTION_HEAD = new Set(["*", "&", "::", "<", ">", ">>", ",", "~"]);

export function cutIntoChunks(tokens: readonly Token[]): Chunk[] {
  const chunks: Chunk[] = [];
  const outerNamespaces: (readonly string[])[] = [];
  let namespaces: readonly string[] = [];
  let lastBody = -1;
  for (let start = 0; start < tokens.length;) {
    const { text } = tokens[start]!;
    const opening = readScopeOpening(tokens, start);
    if (opening) {
      outerNamespaces.push(namespaces);
      if (namespaces.length < LIMITS.nesting) namespaces = [...namespaces, ...opening.names];
      start = opening.end;
    } else if (text === "}" || text === ";") {
      // A brace too many means that the last body ended early, at a block that lacks its opening brace.
      const isExtra = text === "}" && outerNamespaces.length === 0;
      if (isExtra && lastBody >= 0) chunks[lastBody] = { ...chunks[lastBody]!, isCut: true };
      if (text === "}") namespaces = outerNamespaces.pop() ?? [];
      start++;
    } else {
      const extent = measureDeclaration(tokens, start);
      if (tokens[extent.end - 1]!.text === "}" && !STATEMENT_WORDS.has(text)) lastBody = chunks.length;
      chunks.push({ start, namespaces, ...extent });
      start = extent.end;
    }
  }
  return chunks;
}

/** `namespace a::b {` or `extern "C" {`. */
function readScopeOpening(tokens: readonly Token[], start: number): { names: string[]; end: number } | undefined {
  const { text } = tokens[start]!;
  if (text === "extern" && tokens[start + 1]?.kind === "string" && tokens[start + 2]?.text === "{") {
    return { names: [], end: start + 3 };
  }
  const isInline = text === "inline" && tokens[start + 1]?.text === "namespace";
  if (text !== "namespace" && !isInline) return undefined;
  const names: string[] = [];
  for (let index = start + (isInline ? 2 : 1); index < Math.min(tokens.length, start + HEAD_REACH); index++) {
    const token = tokens[index]!;
    if (token.text === "{") return { names: isInline ? [] : names, end: index + 1 };
    if (isIdentifier(token)) names.push(token.text);
    else if (token.text !== "::") return undefined;
  }
  return undefined;
}

function measureDeclaration(tokens: readonly Token[], start: number): Extent {
  const macroEnd = endOfBareMacro(tokens, start);
  if (macroEnd > 0) return { end: macroEnd, isCut: false, isTooDeep: false };
  const indent = Math.max(0, tokens[start]!.indent);
  const open: string[] = [];
  let braces = 0;
  let isTooDeep = false;
  let isRecord: boolean | undefined;
  let endsAtBrace = false;
  let kernelKeyword = -1;
  const cutAt = (end: number): Extent => ({ end, isCut: open.length > 0, isTooDeep });

  for (let index = start; index < tokens.length; index++) {
    const token = tokens[index]!;
    const { text } = token;
    if (token.indent >= 0 && token.indent <= indent && index > start) {
      if (text === "namespace" && (open.length === 0 || readScopeOpening(tokens, index))) {
        if (tokens[index - 1]!.text !== "using") return cutAt(index);
      }
      const isInside = open.length > 0 && !isRecord;
      if (isInside && startsDefinition(tokens, index)) return cutAt(index);
    }
    if (token.kind === "name") {
      if (text !== "__global__") continue;
      const kernelStart = startOfKernel(tokens, index, Math.max(start, kernelKeyword + 1));
      const isFriend = isRecord && tokens.slice(kernelStart, index + 3).some((each) => each.text === "friend");
      const standsApart = open.length > 0 || tokens[kernelStart]!.indent >= 0;
      if (kernelStart > start && standsApart && !isFriend) return cutAt(kernelStart);
      kernelKeyword = index;
    } else if (text === "(" || text === "[" || text === "{") {
      if (text === "{" && braces++ === 0 && open.length === 0) {
        const head = classifyHead(tokens, start, index, isRecord !== undefined);
        isRecord ??= head === "record";
        endsAtBrace = head === "function";
      }
      if (open.push(text) > LIMITS.nesting) isTooDeep = true;
    } else if (text === ")" || text === "]") {
      if (open.at(-1) === (text === ")" ? "(" : "[")) open.pop();
    } else if (text === "}") {
      if (braces-- === 0) return cutAt(index);
      while (open.pop() !== "{");
      if (open.length === 0 && endsAtBrace) return cutAt(index + 1);
    } else if (text === ";" && braces === 0) return cutAt(index + 1);
  }
  return cutAt(tokens.length);
}

/** An unknown `MACRO(...)` that is alone on its line and has no semicolon. */
function endOfBareMacro(tokens: readonly Token[], start: number): number {
  if (!isIdentifier(tokens[start]) || tokens[start + 1]?.text !== "(") return -1;
  const close = closingParenthesis(tokens, start + 1);
  const next = tokens[close + 1];
  return close > 0 && next?.kind === "name" && next.indent >= 0 ? close + 1 : -1;
}

/** What the brace at `brace` opens. */
function classifyHead(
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

/** Whether a function's definition starts here, which cannot be inside another function. */
function startsDefinition(tokens: readonly Token[], start: number): boolean {
  if (tokens[start]!.text === "template") return tokens[start + 1]?.text === "<";
  let names = 0;
  for (let index = start; index < Math.min(tokens.length, start + HEAD_REACH); index++) {
    const token = tokens[index]!;
    if (token.text === "(") {
      const close = closingParenthesis(tokens, index, HEAD_REACH);
      if (close < 0) return false;
      if (!ATTRIBUTES.has(tokens[index - 1]?.text ?? "")) {
        return names >= 2 && ["{", "const", ":"].includes(tokens[close + 1]?.text ?? "");
      }
      index = close;
    } else if (token.kind === "name" && !STATEMENT_WORDS.has(token.text)) names++;
    else if (index === start || !IN_FUNCTION_HEAD.has(token.text)) return false;
  }
  return false;
}

/** Goes back from `__global__` over the specifiers and the template header that belong with it. */
function startOfKernel(tokens: readonly Token[], keyword: number, earliest: number): number {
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
