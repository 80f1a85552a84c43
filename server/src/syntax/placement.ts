// Resolves spans, which know only their chunk, to places in the files of one translation unit.
import { textAt, type Location, type SourceFile } from "../source/file";
import { lexUncached } from "../source/lexer";
import { startsDirective, type Token } from "../source/token";
import type { Chunk } from "./chunker";
import type { Span } from "./ir";
import type { TranslationUnit } from "./unit";

type Placement = Pick<TranslationUnit, "locate" | "isEditable" | "owns" | "tokens">;

/** A span of another unit has no tokens here, and is placed at the start of the file. */
export function placeChunks(file: SourceFile, tokens: readonly Token[], chunks: ReadonlyMap<object, Chunk>): Placement {
  function tokensOf(span: Span): Token[] {
    const chunk = chunks.get(span.chunk);
    return chunk ? tokens.slice(chunk.start + span.first, Math.min(chunk.end, chunk.start + span.last + 1)) : [];
  }

  function isEditable(span: Span): boolean {
    const chunk = chunks.get(span.chunk);
    const own = tokensOf(span);
    const location = enclose(own);
    if (!chunk || !location || own.some((token) => token.file !== location.file)) return false;
    const first = chunk.start + span.first;
    // One use of a macro can also reach into the neighbouring chunks.
    for (let index = Math.max(0, chunk.start - 1); index <= Math.min(chunk.end, tokens.length - 1); index++) {
      if ((index < first || index >= first + own.length) && intrudes(tokens[index]!, location)) return false;
    }
    return standsAlone(textAt(location));
  }

  return {
    locate: (span) => enclose(tokensOf(span)) ?? { file, start: 0, end: 0 },
    isEditable,
    owns: (span) => chunks.has(span.chunk),
    tokens: (span) => tokensOf(span).map((token) => token.text),
  };
}

function enclose(tokens: readonly Token[]): Location | undefined {
  if (!tokens[0]) return undefined;
  const { file } = tokens[0];
  let { start, end } = tokens[0];
  for (const token of tokens) {
    if (token.file !== file) continue;
    start = Math.min(start, token.start);
    end = Math.max(end, token.end);
  }
  return { file, start, end };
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
