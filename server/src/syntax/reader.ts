import { LRUCache } from "lru-cache";
import { UNDECODED } from "../source/decode";
import type { SourceFile } from "../source/file";
import { LIMITS } from "../source/limits";
import type { Preprocessed, ReadingOptions } from "../source/preprocessed";
import { preprocess } from "../source/preprocessor";
import { refusal } from "../source/problem";
import { revise } from "../source/revision";
import { findKernelName } from "../source/scan";
import { placedTokens } from "../source/stretch";
import type { Token } from "../source/token";
import { undecodedProblems } from "../source/undecoded";
import { createChunkCache, type ChunkSource } from "./chunk-cache";
import type { LoweredChunk } from "./chunk-reader";
import { chunksSpared, cutIntoChunks, type Chunk } from "./chunker";
import type { Declaration } from "./ir";
import { loadParser } from "./parser";
import { placeChunks } from "./placement";
import type { NameKind } from "./spelling/draft";
import type { TranslationUnit } from "./unit";

export type { ReadingOptions };

export interface Reader {
  /** Bad code never makes it throw: what could not be read is told in the unit. */
  read(file: SourceFile, options: ReadingOptions): TranslationUnit;
}

interface Reading {
  readonly preprocessed: Preprocessed;
  /** All in one list. An edit changes it in place, since a copy would be most of the garbage that an edit makes. */
  readonly tokens: Token[];
  readonly chunks: readonly Chunk[];
}

const LEAST_GARBLED_TOKENS = 200;
/** Enough for the file being edited and those that launch its kernels. */
const KEPT_READINGS = 4;
const KEPT_TOKENS = 750_000;

/** `wasmDirectory` holds the parser's two wasm files; without it they are found beside the bundle or in node_modules. */
export async function createReader(wasmDirectory?: string): Promise<Reader> {
  const sourceFor = createChunkCache(await loadParser(wasmDirectory));
  const lastReadings = new LRUCache<string, Reading>({
    max: KEPT_READINGS,
    maxSize: KEPT_TOKENS,
    sizeCalculation: ({ preprocessed, tokens }) => Math.max(1, tokens.length, preprocessed.history.work.tokensEntered),
  });
  return {
    read(file, options) {
      const last = lastReadings.get(file.path);
      const reading = (last && readAgain(last, file, options)) ?? readAfresh(file, options);
      lastReadings.set(file.path, reading);
      return assemble(reading.preprocessed, reading.chunks, sourceFor(file.path, reading.tokens));
    },
  };
}

function readAfresh(file: SourceFile, options: ReadingOptions): Reading {
  const preprocessed = preprocess(file, options);
  const tokens = placedTokens(preprocessed);
  return { preprocessed, tokens, chunks: cutIntoChunks(tokens) };
}

/** Uses up `last`, unless it gives nothing. */
function readAgain(last: Reading, file: SourceFile, options: ReadingOptions): Reading | undefined {
  const revision = revise(last.preprocessed, file, options);
  if (!revision) return undefined;
  const { tokens } = last;
  const { replaced } = revision;
  tokens.splice(replaced.start, replaced.end - replaced.start, ...replaced.tokens);
  return { preprocessed: revision, tokens, chunks: cutIntoChunks(tokens, chunksSpared(last.chunks, replaced)) };
}

function assemble(preprocessed: Preprocessed, allChunks: readonly Chunk[], lower: ChunkSource): TranslationUnit {
  const { file, packingChanges, headers, strayCharacters, namesInSkippedCode } = preprocessed;
  const placed = ({ start, end }: Chunk): Token[] => placedTokens(preprocessed, start, end);
  const problems = [...preprocessed.problems];
  if ([file, ...headers].some(({ text }) => text.includes(UNDECODED)))
    problems.push(...undecodedProblems(placedTokens(preprocessed)));
  const declarations: Declaration[] = [];
  const unreadableKernels: TranslationUnit["unreadableKernels"][number][] = [];
  const chunks = new Map<object, Chunk>();
  const kinds = new Map<string, NameKind>();
  const kindOf = (name: string): NameKind | undefined => kinds.get(name);
  let changesPassed = 0;
  let garbledTokens = 0;

  const hasTooMany = allChunks.length > LIMITS.declarations;
  if (hasTooMany) problems.push(refusal("declarations", { file, start: 0, end: 0 }));
  for (const chunk of hasTooMany ? [] : allChunks) {
    if (garbledTokens > LIMITS.garbledTokens) {
      problems.push(refusal("garbledTokens", placed(chunk)[0]!));
      break;
    }
    while ((packingChanges[changesPassed] ?? Infinity) <= chunk.start) changesPassed++;
    const lowered = lower({ chunk, kindOf, isPacked: changesPassed % 2 === 1 });
    chunks.set(lowered.identity, chunk);
    for (const declaration of lowered.declarations) {
      declarations.push(declaration);
      noteKinds(declaration, kinds);
    }
    if (lowered.passedLimit) problems.push(refusal(lowered.passedLimit, placed(chunk)[0]!));
    else if (lowered.wasMended) garbledTokens += Math.max(chunk.end - chunk.start, LEAST_GARBLED_TOKENS);
    else continue;
    const lost = findLostKernel(placed(chunk), lowered);
    if (lost)
      unreadableKernels.push({ name: lost.text, location: { file: lost.file, start: lost.start, end: lost.end } });
  }
  return {
    file,
    headers,
    strayCharacters,
    namesInSkippedCode,
    declarations,
    unreadableKernels,
    problems,
    ...placeChunks(preprocessed, chunks),
  };
}

function noteKinds(declaration: Declaration, kinds: Map<string, NameKind>): void {
  if (declaration.kind === "record" || declaration.kind === "alias") kinds.set(declaration.name, "type");
  else if (kinds.get(declaration.name) === "type") return;
  else if (declaration.templateParameters) kinds.set(declaration.name, "template");
  else if (declaration.kind === "variable" && !kinds.has(declaration.name)) kinds.set(declaration.name, "variable");
}

/** The name of a kernel that the chunk defines but that is not among its declarations. */
function findLostKernel(tokens: readonly Token[], { declarations }: LoweredChunk): Token | undefined {
  const keyword = tokens.findIndex((token) => token.text === "__global__");
  const kernel = keyword < 0 ? undefined : findKernelName(tokens, keyword);
  const wasRead = declarations.some((each) => each.kind === "function" && each.space === "global" && each.body);
  return kernel?.hasBody && !wasRead ? kernel.name : undefined;
}
