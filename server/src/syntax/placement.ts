// Resolves spans, which know only their chunk, to places in the files of one translation unit.
import { textAt, type Location, type SourceFile } from "../source/file";
import { lexUncached } from "../source/lexer";
import { enclose, placedTokens, type StretchedTokens } from "../source/stretch";
import { startsDirective, type Token } from "../source/token";
import type { Chunk } from "./chunker";
import type { Span } from "./ir";
import type { TranslationUnit } from "./unit";

type Placement = Pick<TranslationUnit, "locate" | "isEditable" | "owns" | "tokens">;

export interface PlacedChunk {
  readonly source: StretchedTokens;
  readonly chunk: Chunk;
}

/** A chunk's tokens, with one neighbour on each side, since one use of a macro can reach into those. */
interface Neighbourhood {
  readonly first: number;
  readonly tokens: readonly Token[];
  /** For each index, the furthest end up to it and the nearest start from it on, among the tokens of `file`. */
  readonly ends: readonly number[];
  readonly starts: readonly number[];
  readonly file: SourceFile;
}

/** A span of another unit has no tokens here, and is placed at the start of the file. */
export function placeChunks(file: SourceFile, chunks: ReadonlyMap<object, PlacedChunk>): Placement {
  const neighbourhoods = new Map<PlacedChunk, Neighbourhood>();

  function rangeOf(span: Span): [source: StretchedTokens, from: number, to: number] {
    const { source = { file, stretches: [] }, chunk } = chunks.get(span.chunk) ?? {};
    return chunk
      ? [source, chunk.start + span.first, Math.min(chunk.end, chunk.start + span.last + 1)]
      : [source, 0, 0];
  }

  function isEditable(span: Span): boolean {
    const placed = chunks.get(span.chunk);
    const [source, from, to] = rangeOf(span);
    const location = enclose(source, from, to);
    if (!placed || !location || placedTokens(source, from, to).some((token) => token.file !== location.file))
      return false;
    if (neighbourhoods.get(placed)?.file !== location.file)
      neighbourhoods.set(placed, neighbourhoodOf(placed, location.file));
    const { first, tokens, ends, starts } = neighbourhoods.get(placed)!;
    for (let index = from - first - 1; index >= 0 && ends[index]! > location.start; index--)
      if (intrudes(tokens[index]!, location)) return false;
    for (let index = to - first; index < tokens.length && starts[index]! < location.end; index++)
      if (intrudes(tokens[index]!, location)) return false;
    return standsAlone(textAt(location));
  }

  return {
    locate: (span) => enclose(...rangeOf(span)) ?? { file, start: 0, end: 0 },
    isEditable,
    owns: (span) => chunks.has(span.chunk),
    tokens: (span) => placedTokens(...rangeOf(span)).map((token) => token.text),
  };
}

function neighbourhoodOf({ source, chunk }: PlacedChunk, file: SourceFile): Neighbourhood {
  const first = Math.max(0, chunk.start - 1);
  const tokens = placedTokens(source, first, chunk.end + 1);
  let end = 0;
  let start = Infinity;
  const ends = tokens.map((token) => (token.file === file ? (end = Math.max(end, token.end)) : end));
  const starts = tokens
    .toReversed()
    .map((token) => (token.file === file ? (start = Math.min(start, token.start)) : start));
  return { first, tokens, ends, starts: starts.reverse(), file };
}

/** Whether a token from outside a span comes from the span's text. The body of a macro around that text does not. */
function intrudes(token: Token, { file, start, end }: Location): boolean {
  if (token.file !== file || token.end <= start || token.start >= end) return false;
  return !(token.start < start && token.end > end);
}

/** False for text that holds a directive, or that starts in a macro's argument and ends outside the call. */
function standsAlone(text: string): boolean {
  const { tokens } = lexUncached({ path: "", text });
  let depth = 0;
  for (const [index, token] of tokens.entries()) {
    if (startsDirective(token) && tokens[index + 1]?.text !== "pragma") return false;
    if (token.text === "(") depth++;
    else if (token.text === ")" && --depth < 0) return false;
  }
  return depth === 0;
}
