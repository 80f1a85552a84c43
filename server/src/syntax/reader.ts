import { LRUCache } from "lru-cache";
import { UNDECODED } from "../source/decode";
import type { Location, SourceFile } from "../source/file";
import { LIMITS } from "../source/limits";
import { ARCHITECTURE_MACRO, HOST_PLATFORM } from "../source/platform";
import type { ReadingOptions } from "../source/preprocessed";
import { refusal, type ReadingProblem } from "../source/problem";
import { findKernelName } from "../source/scan";
import { findStretch, placedTokens, problemsOf, straysOf } from "../source/stretch";
import type { Token } from "../source/token";
import { undecodedProblems } from "../source/undecoded";
import { createChunkCache, type ChunkSource } from "./chunk-cache";
import type { LoweredChunk } from "./chunk-reader";
import type { Declaration } from "./ir";
import { loadParser } from "./parser";
import { readPass, type Pass } from "./pass";
import { placeChunks } from "./placement";
import { lineUp, listsOf, type SidedChunk, type SidedDeclaration } from "./sides";
import type { NameKind } from "./spelling/draft";
import type { TranslationUnit } from "./unit";
import { markLaunchedKernels } from "./unmarked-kernels";
import { findUnreadBranches, namesIn } from "./unread";

export type { ReadingOptions };

export interface Reader {
  /** Bad code never makes it throw: what could not be read is told in the unit. */
  read(file: SourceFile, options: ReadingOptions): TranslationUnit;
}

interface Reading {
  readonly device: Pass;
  /** Absent where it cannot differ from the device's. */
  readonly host?: Pass;
}

const LEAST_GARBLED_TOKENS = 200;
/** Enough for the file being edited and those that launch its kernels. */
const KEPT_READINGS = 6;
const KEPT_TOKENS = 750_000;

/** `wasmDirectory` holds the parser's two wasm files; without it they are found beside the bundle or in node_modules. */
export async function createReader(wasmDirectory?: string): Promise<Reader> {
  const sourceFor = createChunkCache(await loadParser(wasmDirectory));
  const lastReadings = new LRUCache<string, Reading>({
    max: KEPT_READINGS,
    maxSize: KEPT_TOKENS,
    sizeCalculation: ({ device }) => Math.max(1, device.tokens.length, device.source.history.work.tokensEntered),
  });
  return {
    read(file, options) {
      const last = lastReadings.get(file.path);
      lastReadings.delete(file.path);
      const device = readPass(file, options, "device", last?.device);
      const hasSides =
        [file, ...device.source.headers].some(namesArchitecture) ||
        Object.values(options.defines).some((value) => value.includes(ARCHITECTURE_MACRO));
      const reading = { device, host: hasSides ? readPass(file, options, "host", last?.host) : undefined };
      lastReadings.set(file.path, reading);
      const unit = assemble(reading, sourceFor(file.path), (options.platform ?? HOST_PLATFORM) === "windows");
      return Object.assign(unit, { capability: Number(options.defines[ARCHITECTURE_MACRO]) / 10 || undefined });
    },
  };
}

/** Searches each text once. */
function searchFor(word: string): (file: SourceFile) => boolean {
  const answers = new WeakMap<SourceFile, boolean>();
  return (file) => answers.get(file) ?? answers.set(file, file.text.includes(word)).get(file)!;
}

const namesArchitecture = searchFor(ARCHITECTURE_MACRO);
const hasUndecodedText = searchFor(UNDECODED);

function assemble({ device, host }: Reading, lower: ChunkSource, hasShortLong: boolean): TranslationUnit {
  const { file } = device.source;
  const sources = host ? [device.source, host.source] : [device.source];
  const headers = [...new Set(sources.flatMap((source) => source.headers))];
  const problems = sources.flatMap(problemsOf);
  if ([file, ...headers].some(hasUndecodedText))
    problems.push(...undecodedProblems(sources.flatMap((source) => placedTokens(source))));
  const hasTooMany = Math.max(device.chunks.length, host?.chunks.length ?? 0) > LIMITS.declarations;
  if (hasTooMany) problems.push(refusal("declarations", { file, start: 0, end: 0 }));
  const lined = hasTooMany ? [] : lineUp(device, host);
  const { declarations, chunks, unreadableKernels } = lowerAll(lined, lower, hasShortLong, problems);
  const placement = placeChunks(file, chunks);
  let unreadBranches: Location[] | undefined;
  let namesInSkippedCode: TranslationUnit["namesInSkippedCode"] | undefined;
  return {
    file,
    headers,
    ...markLaunchedKernels(listsOf(declarations), (span) => placement.tokens(span)),
    unreadableKernels,
    strayCharacters: onceEachPlace(sources.flatMap(straysOf), () => ""),
    problems: onceEachPlace(problems, ({ message }) => message),
    ...placement,
    get unreadBranches() {
      return (unreadBranches ??= findUnreadBranches(device, host, lined));
    },
    get namesInSkippedCode() {
      return (namesInSkippedCode ??= this.unreadBranches.flatMap(namesIn));
    },
  };
}

/** Both passes read most of the text, and a header may be read several times. */
function onceEachPlace<Note extends { location: Location }>(notes: Note[], detailOf: (note: Note) => string): Note[] {
  const keyOf = (note: Note): string => `${note.location.start} ${note.location.file.path} ${detailOf(note)}`;
  return [...new Map(notes.map((note) => [keyOf(note), note])).values()];
}

interface Lowered {
  readonly declarations: SidedDeclaration[];
  /** By their identity. */
  readonly chunks: Map<object, SidedChunk>;
  readonly unreadableKernels: TranslationUnit["unreadableKernels"][number][];
}

function lowerAll(lined: SidedChunk[], lower: ChunkSource, hasShortLong: boolean, problems: ReadingProblem[]): Lowered {
  const all: Lowered = { declarations: [], chunks: new Map(), unreadableKernels: [] };
  const placed = ({ source, chunk }: SidedChunk): Token[] => placedTokens(source, chunk.start, chunk.end);
  const kinds = new Map<string, NameKind>();
  const kindOf = (name: string): NameKind | undefined => kinds.get(name);
  let garbledTokens = 0;
  for (const each of lined) {
    const { source, tokens, chunk } = each;
    if (garbledTokens > LIMITS.garbledTokens) {
      problems.push(refusal("garbledTokens", placed(each)[0]!));
      break;
    }
    const { isPacked } = source.stretches[findStretch(source.stretches, "firstToken", chunk.start)]!;
    const lowered = lower({ tokens, chunk, kindOf, isPacked, hasShortLong });
    all.chunks.set(lowered.identity, each);
    for (const declaration of lowered.declarations) {
      all.declarations.push({ declaration, from: each });
      noteKinds(declaration, kinds);
    }
    if (lowered.passedLimit) problems.push(refusal(lowered.passedLimit, placed(each)[0]!));
    else if (lowered.wasMended) garbledTokens += Math.max(chunk.end - chunk.start, LEAST_GARBLED_TOKENS);
    else continue;
    const lost = findLostKernel(placed(each), lowered);
    if (lost)
      all.unreadableKernels.push({ name: lost.text, location: { file: lost.file, start: lost.start, end: lost.end } });
  }
  return all;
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
