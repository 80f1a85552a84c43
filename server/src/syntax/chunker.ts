// Cuts a preprocessed file into top-level declarations, which are parsed and cached one by one.
import { LIMITS } from "../source/limits";
import type { Replacement } from "../source/revision";
import { findKernelName } from "../source/scan";
import { closingParenthesis, type Token } from "../source/token";
import { belongsToDefinition, classifyHead, HEAD_REACH, startOfKernel, startsDefinition } from "./heads";
import { isIdentifier, STATEMENT_WORDS } from "./words";

export interface Chunk {
  /** Indices into the unit's tokens; `end` is exclusive. */
  readonly start: number;
  readonly end: number;
  readonly namespaces: readonly string[];
  /** Its braces do not pair up, so where it ends is a guess. */
  readonly isCut: boolean;
  readonly isTooDeep: boolean;
  /** Filled in by the cache, and handed on for as long as no edit comes near the chunk. */
  readonly content: { hash?: number; texts?: readonly string[]; head?: readonly string[] };
}

type Extent = Pick<Chunk, "end" | "isCut" | "isTooDeep">;

const GLOBAL: readonly string[] = [];

/** How far outside a declaration that is not cut its measuring may look. */
const LOOK_BEHIND = 2;
const LOOK_AHEAD = 5 * HEAD_REACH;

/** The chunks that an edit cannot have changed, where they now are. */
export function chunksSpared(chunks: readonly Chunk[], { start, end, tokens }: Replacement): Chunk[] {
  const growth = tokens.length - (end - start);
  const spared: Chunk[] = [];
  for (const chunk of chunks) {
    if (chunk.isCut) continue;
    if (chunk.end + LOOK_AHEAD <= start) spared.push(chunk);
    else if (chunk.start - LOOK_BEHIND >= end) {
      spared.push(movedChunk(chunk, growth));
    }
  }
  return spared;
}

export function movedChunk(chunk: Chunk, by: number): Chunk {
  const { start, end, namespaces, isCut, isTooDeep, content } = chunk;
  return by === 0 ? chunk : { start: start + by, end: end + by, namespaces, isCut, isTooDeep, content };
}

function makeChunk(
  start: number,
  namespaces: readonly string[],
  extent: Extent,
  content: Chunk["content"] = {},
): Chunk {
  return { start, end: extent.end, namespaces, isCut: extent.isCut, isTooDeep: extent.isTooDeep, content };
}

/** Stops one chunk past the limit on declarations. The `spared` ones need no measuring. */
export function cutIntoChunks(tokens: readonly Token[], spared: readonly Chunk[] = []): Chunk[] {
  const chunks: Chunk[] = [];
  const outerNamespaces: (readonly string[])[] = [];
  let namespaces = GLOBAL;
  let lastBody = -1;
  let searchedForBody = 0;
  let nextSpared = 0;
  for (let start = 0; start < tokens.length && chunks.length <= LIMITS.declarations;) {
    while (nextSpared < spared.length && spared[nextSpared]!.start < start) nextSpared++;
    const known = spared[nextSpared];
    if (known?.start === start) {
      chunks.push(known.namespaces === namespaces ? known : makeChunk(start, namespaces, known, known.content));
      start = known.end;
      continue;
    }
    const { text } = tokens[start]!;
    const opening = readScopeOpening(tokens, start);
    if (opening) {
      outerNamespaces.push(namespaces);
      if (namespaces.length < LIMITS.nesting) namespaces = [...namespaces, ...opening.names];
      start = opening.end;
    } else if (text === "}" || text === ";") {
      // A brace too many means that the last body ended early, at a block that lacks its opening brace.
      if (text === "}" && outerNamespaces.length === 0) {
        for (; searchedForBody < chunks.length; searchedForBody++)
          if (hasBody(tokens, chunks[searchedForBody]!)) lastBody = searchedForBody;
        if (lastBody >= 0) chunks[lastBody] = { ...chunks[lastBody]!, isCut: true };
      }
      if (text === "}") namespaces = outerNamespaces.pop() ?? GLOBAL;
      start++;
    } else {
      chunks.push(makeChunk(start, namespaces, measureDeclaration(tokens, start)));
      start = chunks.at(-1)!.end;
    }
  }
  return chunks;
}

function hasBody(tokens: readonly Token[], { start, end }: Chunk): boolean {
  return tokens[end - 1]!.text === "}" && !STATEMENT_WORDS.has(tokens[start]!.text);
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

/** A class may hold unindented functions, so they end it only once it has proved to be unclosed. */
function measureDeclaration(tokens: readonly Token[], start: number, isUnclosed = false): Extent {
  const macroEnd = endOfBareMacro(tokens, start);
  if (macroEnd > 0) return { end: macroEnd, isCut: false, isTooDeep: false };
  const indent = Math.max(0, tokens[start]!.indent);
  const open: string[] = [];
  let braces = 0;
  let isTooDeep = false;
  let isRecord: boolean | undefined;
  let endsAtBrace = false;
  let kernelKeyword = -1;
  const cutAt = (end: number): Extent => {
    const isCut = open.length > 0;
    return isCut && isRecord && !isUnclosed && !isTooDeep
      ? measureDeclaration(tokens, start, true)
      : { end, isCut, isTooDeep };
  };

  for (let index = start; index < tokens.length; index++) {
    const token = tokens[index]!;
    const { text } = token;
    if (token.indent >= 0 && token.indent <= indent && index > start) {
      if (text === "namespace" && (open.length === 0 || readScopeOpening(tokens, index))) {
        if (tokens[index - 1]!.text !== "using") return cutAt(index);
      }
      const mayBeMember = isRecord && open.length > 0 && !isUnclosed;
      if (!mayBeMember && token.kind === "name" && startsDefinition(tokens, index)) {
        if (open.length > 0 || !belongsToDefinition(tokens, start, index)) return cutAt(index);
      }
    }
    if (token.kind === "name") {
      if (text !== "__global__") continue;
      const kernelStart = startOfKernel(tokens, index, Math.max(start, kernelKeyword + 1));
      const isFriend = isRecord && tokens.slice(kernelStart, index + 3).some((each) => each.text === "friend");
      const { indent: kernelIndent } = tokens[kernelStart]!;
      const isLocalPrototype =
        (kernelIndent < 0 || kernelIndent > indent) && findKernelName(tokens, index)?.hasBody === false;
      const standsApart = open.length > 0 ? !isLocalPrototype : kernelIndent >= 0;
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
      if (open.length === 0 && endsAtBrace && tokens[index + 1]?.text !== "catch") return cutAt(index + 1);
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
