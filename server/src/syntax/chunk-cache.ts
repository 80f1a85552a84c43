// Remembers lowered chunks by their preprocessed text, so that an edit redoes only what it changed.
import { LRUCache } from "lru-cache";
import { mixHash } from "../source/intern";
import type { Token } from "../source/token";
import { readChunk, type LoweredChunk, type Surroundings } from "./chunk-reader";
import type { Chunk } from "./chunker";
import type { CudaParser } from "./parser";
import { createReparser } from "./reparse";

interface Entry {
  readonly lowered: LoweredChunk;
  /** The key is only a hash of these two. */
  readonly texts: readonly string[];
  readonly setting: string;
  /** Which tokens start a line, for a chunk that was mended. */
  readonly lineStarts?: readonly boolean[];
}

/** Gives the chunks of one unit their declarations, in order. */
export type ChunkSource = (surroundings: Surroundings) => LoweredChunk;

/** The nodes for one token take about 150 bytes. */
const CACHED_TOKENS = 750_000;
const TOKENS_PER_ENTRY = 8;
const REMEMBERED_FILES = 16;

export function createChunkCache(parser: CudaParser): (path: string) => ChunkSource {
  const entries = new LRUCache<number, Entry>({
    maxSize: CACHED_TOKENS,
    sizeCalculation: ({ texts }) => texts.length + TOKENS_PER_ENTRY,
  });
  const lastReads = new LRUCache<string, Set<number>[]>({ max: REMEMBERED_FILES });
  const reparse = createReparser(parser);
  return (path) => {
    // What an edit replaced is of no more use. One read's grace covers the text that a next key brings back.
    const [older, previous = new Set<number>()] = lastReads.get(path) ?? [];
    for (const key of older ?? []) if (!previous.has(key)) entries.delete(key);
    const keys = new Set<number>();
    lastReads.set(path, [previous, keys]);
    const occurrences = new Map<number, number>();
    return (surroundings) => {
      const { tokens } = surroundings;
      const setting = settingOf(surroundings);
      const key = keyOf(tokens, surroundings.chunk, setting, occurrences);
      keys.add(key);
      const known = entries.get(key);
      if (known?.setting === setting && matches(known, tokens, surroundings)) return known.lowered;
      const own = tokens.slice(surroundings.chunk.start, surroundings.chunk.end);
      const lowered = readChunk(own, surroundings, parser, previous.size > 0 ? reparse : undefined);
      const lineStarts = lowered.wasMended ? own.map((token) => token.indent >= 0) : undefined;
      entries.set(key, { lowered, texts: textsOf(tokens, surroundings.chunk), setting, lineStarts });
      return lowered;
    };
  };
}

/** All else that lowering depends on, apart from its assumptions. Mostly empty. */
function settingOf({ chunk: { isCut, namespaces }, isPacked, hasShortLong }: Surroundings): string {
  const flags = (isCut ? "!" : "") + (isPacked ? "#" : "") + (hasShortLong ? "4" : "");
  return namespaces.length > 0 ? flags + namespaces.join("::") : flags;
}

/** The same text twice in a unit makes two chunks, because a span must lead to one place. */
function keyOf(tokens: readonly Token[], chunk: Chunk, setting: string, occurrences: Map<number, number>): number {
  const hash = mixText(hashOf(tokens, chunk), setting);
  const earlier = occurrences.get(hash) ?? 0;
  occurrences.set(hash, earlier + 1);
  return mixHash(hash, earlier);
}

export function hashOf(tokens: readonly Token[], { start, end, content }: Chunk): number {
  if (content.hash !== undefined) return content.hash;
  let hash = end - start;
  for (let index = start; index < end; index++) hash = mixText(hash, tokens[index]!.text);
  return (content.hash = hash);
}

export function textsOf(tokens: readonly Token[], { start, end, content }: Chunk): readonly string[] {
  return (content.texts ??= tokens.slice(start, end).map((token) => token.text));
}

/** If so, the chunk takes over the list, which spares the next comparison. */
export function hasTexts(tokens: readonly Token[], { start, end, content }: Chunk, texts: readonly string[]): boolean {
  if (content.texts === texts) return true;
  if (texts.length !== end - start) return false;
  for (let index = 0; index < texts.length; index++) if (tokens[start + index]!.text !== texts[index]) return false;
  content.texts = texts;
  return true;
}

function mixText(hash: number, text: string): number {
  for (let at = 0; at < text.length; at++) hash = mixHash(hash, text.charCodeAt(at));
  return hash;
}

function matches({ lowered, texts, lineStarts }: Entry, tokens: readonly Token[], surroundings: Surroundings): boolean {
  const { start } = surroundings.chunk;
  if (!hasTexts(tokens, surroundings.chunk, texts)) return false;
  for (const [name, kind] of lowered.assumptions) if (surroundings.kindOf(name) !== kind) return false;
  return lineStarts?.every((startsLine, index) => startsLine === tokens[start + index]!.indent >= 0) ?? true;
}
