import { LRUCache } from "lru-cache";
import type { SourceFile } from "../source/file";
import { LIMITS } from "../source/limits";
import { preprocess, type ReadingOptions } from "../source/preprocessor";
import { refusal } from "../source/problem";
import { findKernelName } from "../source/scan";
import { detached, type Token } from "../source/token";
import { readChunk, type LoweredChunk, type Surroundings } from "./chunk-reader";
import { cutIntoChunks, type Chunk } from "./chunker";
import type { Declaration } from "./ir";
import { loadParser, type CudaParser } from "./parser";
import { placeChunks } from "./placement";
import type { NameKind } from "./spelling/draft";
import type { TranslationUnit } from "./unit";

export type { ReadingOptions };

export interface Reader {
  /** Bad code never makes it throw: what could not be read is told in the unit. */
  read(file: SourceFile, options: ReadingOptions): TranslationUnit;
}

interface CachedChunk extends LoweredChunk {
  /** Which tokens start a line, for a chunk that was mended. */
  readonly lines?: string;
}

type ChunkCache = LRUCache<string, CachedChunk>;

/** The cache's size in characters of preprocessed code. The nodes for one character take some 50 bytes. */
const CACHED_CHARACTERS = 3_000_000;
const CHARACTERS_PER_ENTRY = 16;
const LEAST_GARBLED_TOKENS = 200;

/** `wasmDirectory` holds the parser's two wasm files; without it they are found beside the bundle or in node_modules. */
export async function createReader(wasmDirectory?: string): Promise<Reader> {
  const parser = await loadParser(wasmDirectory);
  const cache: ChunkCache = new LRUCache({
    maxSize: CACHED_CHARACTERS,
    sizeCalculation: (_, key) => key.length + CHARACTERS_PER_ENTRY,
  });
  return { read: (file, options) => readUnit(file, options, parser, cache) };
}

function readUnit(file: SourceFile, options: ReadingOptions, parser: CudaParser, cache: ChunkCache): TranslationUnit {
  const { tokens, packingChanges, ...preprocessed } = preprocess(file, options);
  const problems = [...preprocessed.problems];
  const declarations: Declaration[] = [];
  const unreadableKernels: TranslationUnit["unreadableKernels"][number][] = [];
  const chunks = new Map<object, Chunk>();
  const occurrences = new Map<string, number>();
  const kinds = new Map<string, NameKind>();
  const kindOf = (name: string): NameKind | undefined => kinds.get(name);
  let changesPassed = 0;

  let garbledTokens = 0;

  const allChunks = cutIntoChunks(tokens);
  const hasTooMany = allChunks.length > LIMITS.declarations;
  if (hasTooMany) problems.push(refusal("declarations", { file, start: 0, end: 0 }));
  for (const chunk of hasTooMany ? [] : allChunks) {
    if (garbledTokens > LIMITS.garbledTokens) {
      problems.push(refusal("garbledTokens", tokens[chunk.start]!));
      break;
    }
    while ((packingChanges[changesPassed] ?? Infinity) <= chunk.start) changesPassed++;
    const own = tokens.slice(chunk.start, chunk.end);
    const surroundings: Surroundings = { chunk, kindOf, isPacked: changesPassed % 2 === 1 };
    const key = keyOf(own, surroundings, occurrences);
    let lowered = cache.get(key);
    if (!lowered || !stillHolds(lowered, own, surroundings)) {
      const fresh = readChunk(detach(own), surroundings, parser);
      cache.set(key, (lowered = fresh.wasMended ? { ...fresh, lines: linesOf(own) } : fresh));
    }
    chunks.set(lowered.identity, chunk);
    for (const declaration of lowered.declarations) {
      declarations.push(declaration);
      noteKinds(declaration, kinds);
    }
    if (lowered.wasMended) garbledTokens += Math.max(own.length, LEAST_GARBLED_TOKENS);
    if (lowered.passedLimit) problems.push(refusal(lowered.passedLimit, own[0]!));
    const lost = lowered.wasMended || lowered.passedLimit ? findLostKernel(own, lowered) : undefined;
    if (lost)
      unreadableKernels.push({ name: lost.text, location: { file: lost.file, start: lost.start, end: lost.end } });
  }
  return { ...preprocessed, file, declarations, unreadableKernels, problems, ...placeChunks(file, tokens, chunks) };
}

/** The same text twice in a unit makes two chunks, because a span must lead to one place. */
function keyOf(tokens: readonly Token[], { chunk, isPacked }: Surroundings, occurrences: Map<string, number>): string {
  const words = tokens.map((token) => token.text);
  words.push(`\n${chunk.namespaces.join("::")} ${chunk.isCut} ${isPacked}`);
  const key = words.join(" ");
  const earlier = occurrences.get(key) ?? 0;
  occurrences.set(key, earlier + 1);
  return earlier === 0 ? key : `${key} ${earlier}`;
}

/** Names in cached nodes outlive the file. V8 copies short slices by itself. */
function detach(tokens: readonly Token[]): Token[] {
  const SHORTEST_SLICE = 13;
  return tokens.map((token) => (token.text.length < SHORTEST_SLICE ? token : { ...token, text: detached(token.text) }));
}

function linesOf(tokens: readonly Token[]): string {
  return tokens.map((token) => (token.indent < 0 ? " " : "\n")).join("");
}

function stillHolds(cached: CachedChunk, tokens: readonly Token[], surroundings: Surroundings): boolean {
  for (const [name, kind] of cached.assumptions) if (surroundings.kindOf(name) !== kind) return false;
  return cached.lines === undefined || cached.lines === linesOf(tokens);
}

function noteKinds(declaration: Declaration, kinds: Map<string, NameKind>): void {
  if (declaration.kind === "record" || declaration.kind === "alias") kinds.set(declaration.name, "type");
  else if (declaration.templateParameters && !kinds.has(declaration.name)) kinds.set(declaration.name, "template");
}

/** The name of a kernel that the chunk defines but that is not among its declarations. */
function findLostKernel(tokens: readonly Token[], { declarations }: LoweredChunk): Token | undefined {
  const keyword = tokens.findIndex((token) => token.text === "__global__");
  const kernel = keyword < 0 ? undefined : findKernelName(tokens, keyword);
  const wasRead = declarations.some((each) => each.kind === "function" && each.space === "global" && each.body);
  return kernel?.hasBody && !wasRead ? kernel.name : undefined;
}
