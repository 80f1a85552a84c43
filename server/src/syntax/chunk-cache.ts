// Remembers lowered chunks by their preprocessed text, so that an edit redoes only what it changed.
import { LRUCache } from "lru-cache";
import { mixHash } from "../source/intern";
import type { Token } from "../source/token";
import { readChunk, type LoweredChunk, type Surroundings } from "./chunk-reader";
import type { Chunk } from "./chunker";
import type { CudaParser } from "./parser";

interface Entry {
  readonly lowered: LoweredChunk;
  /** The key is only a hash of these. */
  readonly texts: readonly string[];
  /** Which tokens start a line, for a chunk that was mended. */
  readonly lineStarts?: readonly boolean[];
}

/** Gives the chunks of one unit their declarations, in order. */
export type ChunkSource = (surroundings: Surroundings) => LoweredChunk;

/** The nodes for one token take about 150 bytes. */
const CACHED_TOKENS = 750_000;
const TOKENS_PER_ENTRY = 8;
const REMEMBERED_FILES = 16;

export function createChunkCache(parser: CudaParser): (path: string, tokens: readonly Token[]) => ChunkSource {
  const entries = new LRUCache<string, Entry>({
    maxSize: CACHED_TOKENS,
    sizeCalculation: ({ texts }) => texts.length + TOKENS_PER_ENTRY,
  });
  const lastReads = new LRUCache<string, Set<string>[]>({ max: REMEMBERED_FILES });
  return (path, tokens) => {
    // What an edit replaced is of no more use. One read's grace covers the text that a next key brings back.
    const [older, previous = new Set<string>()] = lastReads.get(path) ?? [];
    for (const key of older ?? []) if (!previous.has(key)) entries.delete(key);
    const keys = new Set<string>();
    lastReads.set(path, [previous, keys]);
    const occurrences = new Map<string, number>();
    return (surroundings) => {
      const key = keyOf(tokens, surroundings, occurrences);
      keys.add(key);
      const known = entries.get(key);
      if (known && matches(known, tokens, surroundings)) return known.lowered;
      const own = tokens.slice(surroundings.chunk.start, surroundings.chunk.end);
      const lowered = readChunk(own, surroundings, parser);
      const lineStarts = lowered.wasMended ? own.map((token) => token.indent >= 0) : undefined;
      const texts = (surroundings.chunk.content.texts = own.map((token) => token.text));
      entries.set(key, { lowered, texts, lineStarts });
      return lowered;
    };
  };
}

/** The same text twice in a unit makes two chunks, because a span must lead to one place. */
function keyOf(tokens: readonly Token[], { chunk, isPacked }: Surroundings, occurrences: Map<string, number>): string {
  const hash = (chunk.content.hash ??= hashOf(tokens, chunk));
  const flags = Number(chunk.isCut) + 2 * Number(isPacked);
  const key = `${hash} ${chunk.end - chunk.start} ${flags} ${chunk.namespaces.join("::")}`;
  const earlier = occurrences.get(key) ?? 0;
  occurrences.set(key, earlier + 1);
  return earlier === 0 ? key : `${key} ${earlier}`;
}

function hashOf(tokens: readonly Token[], { start, end }: Chunk): number {
  let hash = 0;
  for (let index = start; index < end; index++) {
    const { text } = tokens[index]!;
    for (let at = 0; at < text.length; at++) hash = mixHash(hash, text.charCodeAt(at));
  }
  return hash;
}

function matches({ lowered, texts, lineStarts }: Entry, tokens: readonly Token[], surroundings: Surroundings): boolean {
  const { start, content } = surroundings.chunk;
  if (content.texts !== texts) {
    for (let index = 0; index < texts.length; index++) if (tokens[start + index]!.text !== texts[index]) return false;
    content.texts = texts;
  }
  for (const [name, kind] of lowered.assumptions) if (surroundings.kindOf(name) !== kind) return false;
  return lineStarts?.every((startsLine, index) => startsLine === tokens[start + index]!.indent >= 0) ?? true;
}
