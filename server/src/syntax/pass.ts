// One of nvcc's two passes over a file: its tokens, cut into chunks.
import type { SourceFile } from "../source/file";
import type { Side } from "../source/platform";
import type { Preprocessed, ReadingOptions } from "../source/preprocessed";
import { preprocess } from "../source/preprocessor";
import { revise } from "../source/revision";
import type { Segment } from "../source/segment";
import { joinedTokens, type Stretch } from "../source/stretch";
import type { Token } from "../source/token";
import { chunksSpared, cutIntoChunks, movedChunk, type Chunk } from "./chunker";

export interface Pass {
  readonly source: Preprocessed;
  /** All in one list. An edit changes it in place, since a copy would be most of the garbage that an edit makes. */
  readonly tokens: Token[];
  readonly chunks: readonly Chunk[];
}

/** The whole declarations in a segment of a header, counted from its first token. */
const chunksOfSegment = new WeakMap<Segment, readonly Chunk[]>();

/** Uses up `last`. */
export function readPass(file: SourceFile, options: ReadingOptions, side: Side, last: Pass | undefined): Pass {
  const revision = last && revise(last.source, file, options);
  if (!revision) return readAfresh(preprocess(file, options, side));
  const { tokens } = last;
  const { replaced } = revision;
  if (file === last.source.file) return last;
  tokens.splice(replaced.start, replaced.end - replaced.start, ...replaced.tokens);
  return { source: revision, tokens, chunks: cutIntoChunks(tokens, chunksSpared(last.chunks, replaced)) };
}

function readAfresh(source: Preprocessed): Pass {
  const tokens = joinedTokens(source);
  const ofHeaders = source.stretches.filter(({ segment }) => (segment.tokens[0]?.file ?? source.file) !== source.file);
  const known: Chunk[] = [];
  for (const { segment, firstToken } of ofHeaders)
    for (const chunk of chunksOfSegment.get(segment) ?? []) known.push(movedChunk(chunk, firstToken));
  const chunks = cutIntoChunks(tokens, known);
  remember(ofHeaders, chunks, tokens);
  return { source, tokens, chunks };
}

function remember(stretches: readonly Stretch[], chunks: readonly Chunk[], tokens: readonly Token[]): void {
  let next = 0;
  for (const { segment, firstToken } of stretches) {
    if (chunksOfSegment.has(segment)) continue;
    const end = firstToken + segment.tokens.length;
    const inside: Chunk[] = [];
    for (; next < chunks.length && chunks[next]!.end <= end; next++) {
      const chunk = chunks[next]!;
      // Any other may have been ended by what follows the header.
      const isClosed = !chunk.isCut && (chunk.end < end || ";}".includes(tokens[end - 1]!.text));
      if (chunk.start >= firstToken && isClosed) inside.push(movedChunk(chunk, -firstToken));
    }
    chunksOfSegment.set(segment, inside);
  }
}
