// Resolves spans, which know only their chunk, to places in the files of one translation unit.
import { textAt, type Location } from "../source/file";
import { lexUncached } from "../source/lexer";
import { enclose, placedTokens, type StretchedTokens } from "../source/stretch";
import { startsDirective, type Token } from "../source/token";
import type { Chunk } from "./chunker";
import type { Span } from "./ir";
import type { TranslationUnit } from "./unit";

type Placement = Pick<TranslationUnit, "locate" | "isEditable" | "owns" | "tokens">;

/** A span of another unit has no tokens here, and is placed at the start of the file. */
export function placeChunks(source: StretchedTokens, chunks: ReadonlyMap<object, Chunk>): Placement {
  const { file } = source;

  function rangeOf(span: Span): [from: number, to: number] {
    const chunk = chunks.get(span.chunk);
    return chunk ? [chunk.start + span.first, Math.min(chunk.end, chunk.start + span.last + 1)] : [0, 0];
  }

  function isEditable(span: Span): boolean {
    const chunk = chunks.get(span.chunk);
    const [from, to] = rangeOf(span);
    const own = placedTokens(source, from, to);
    const location = enclose(source, from, to);
    if (!chunk || !location || own.some((token) => token.file !== location.file)) return false;
    // One use of a macro can also reach into the neighbouring chunks.
    const before = placedTokens(source, Math.max(0, chunk.start - 1), from);
    const after = placedTokens(source, to, chunk.end + 1);
    return !before.concat(after).some((token) => intrudes(token, location)) && standsAlone(textAt(location));
  }

  return {
    locate: (span) => enclose(source, ...rangeOf(span)) ?? { file, start: 0, end: 0 },
    isEditable,
    owns: (span) => chunks.has(span.chunk),
    tokens: (span) => placedTokens(source, ...rangeOf(span)).map((token) => token.text),
  };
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
