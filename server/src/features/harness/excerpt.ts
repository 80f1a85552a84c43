// The part of a file that one call needs, for a file whose other parts may not build here.
import { positionAt, type SourceFile } from "../../source/file";
import { isSystemHeader } from "../../source/system-headers";
import type { Declaration } from "../../syntax/ir";
import type { Entry } from "./entries";
import { follow, includeOf, piecesOf, startsWith, wordsOf, type Piece } from "./pieces";
import type { Excerpt, ExcerptPart } from "./types";

const MOST_FILES_COPIED = 20;
const PYTORCH_HEADER = /^(?:(?:torch|ATen|c10|pybind11|THC)\/|Python\.h$)/;
const PYTORCH_NAME = /^(?:(?:at|c10|torch)$|(?:AT|C10|TORCH|CUDA_KERNEL)_)/;
/** Not every toolkit has them, and the CPU runs none of them. */
const CUDA_LIBRARY = /^(cublas|cufft|cusparse|cusolver|cudnn|curand(?=\.h)|nccl)\w*\.h$/;
const OF_COMPILERS = /^(?:(?:sys|bits)\/.+|[a-z_]+|(?:malloc|memory|omp|(?:cuda|device|vector|sm)_\w+)\.h)$/;
/** CUDA 12 or 13 changed or removed them, so code that uses one builds with some toolkits only. */
const VERSIONED =
  /^(?:cuda(?:MemPrefetchAsync|MemAdvise|Thread(?:Synchronize|Exit)|BindTexture\w*)|(?:c|memoryC)lockRate|deviceOverlap|computeMode|kernelExecTimeoutEnabled)$/;
/** What a header that is left out may have brought with it. */
const STAND_INS: Readonly<Record<string, RegExp>> = {
  cassert: /^assert$/,
  cfloat: /^(FLT|DBL)_/,
  climits: /^U?(INT|LONG|LLONG)_M/,
  cstring: /^mem(cpy|set)$/,
  algorithm: /^std$/,
  limits: /^numeric_limits$/,
  "cuda_fp16.h": /^_*half/,
  "cuda_bf16.h": /bfloat16/,
};
const STANDARD_NAMESPACE = /^(std|chrono|cuda|nvcuda|wmma|thrust|cub|cooperative_groups)$/;

function comesWithCompilers(name: string): boolean {
  const isUsual = isSystemHeader(name, "linux") || isSystemHeader(name, "windows") || OF_COMPILERS.test(name);
  return isUsual && !CUDA_LIBRARY.test(name);
}

/** Declares the namespaces that are used and that only a missing header may declare. */
function emptyNamespaces(pieces: readonly Piece[]): ExcerptPart[] {
  const declared = pieces.flatMap((piece) => (startsWith(piece, "namespace") ? wordsOf(piece.tokens) : []));
  return pieces
    .flatMap((piece) => (startsWith(piece, "using", "namespace") ? [wordsOf(piece.tokens).slice(2)] : []))
    .filter(([first = ""]) => !declared.includes(first) && !STANDARD_NAMESPACE.test(first))
    .map((names) => ({ kind: "text", text: `namespace ${names.join("::")} {}` }));
}

/**
 * Nothing where the files can be included as they are.
 * @param named What the harness itself names of them, besides `wanted`.
 */
export function excerptOf(
  { code: { unit }, included }: Entry,
  wanted: readonly Declaration[],
  named: readonly string[],
): Excerpt | undefined {
  const files = [unit.file, ...unit.headers];
  const headerOf = (piece: Piece): SourceFile | undefined => {
    const name = includeOf(piece)?.replace(/^(?:\.\.?\/)+/, "");
    return name ? files.find(({ path }) => `/${path.replaceAll("\\", "/")}`.endsWith(`/${name}`)) : undefined;
  };
  const roots = included.map((path) => files.find((file) => file.path === path)!);
  const pieces = new Map(roots.map((file) => [file, piecesOf(unit, file)]));
  for (const own of pieces.values())
    for (const header of own.map(headerOf))
      if (header && !pieces.has(header)) pieces.set(header, piecesOf(unit, header));
  const all = [...pieces.values()].flat();
  const foreign = all.filter((piece) => includeOf(piece) && !headerOf(piece) && !comesWithCompilers(includeOf(piece)!));
  const isVersioned = (word: string): boolean => VERSIONED.test(word);
  if (foreign.length === 0 && !all.some(({ tokens }) => wordsOf(tokens).some(isVersioned))) return undefined;

  const { needed, names } = follow(unit, all, wanted, named);
  const isKept = (piece: Piece): boolean => piece.kind !== "declaration" || needed.has(piece);
  const unneeded = all.flatMap((piece) => (isKept(piece) ? [] : wordsOf(piece.tokens)));
  // A build leaves out a CUDA library that nothing uses.
  const headers = [...new Set(foreign.map((piece) => includeOf(piece)!))].filter((name) => {
    const library = CUDA_LIBRARY.exec(name)?.[1];
    return !library || unneeded.some((word) => word.startsWith(library));
  });
  const causes = [...headers, ...new Set(unneeded.filter(isVersioned))];
  const inTheWay = [...foreign, ...all.filter((piece) => !isKept(piece) && wordsOf(piece.tokens).some(isVersioned))];
  const copied = new Set([...roots, ...inTheWay.map(({ tokens }) => tokens[0]!.file)]);
  for (let size = 0; size < copied.size;) {
    size = copied.size;
    for (const [file, own] of pieces) if (own.some((piece) => copied.has(headerOf(piece)!))) copied.add(file);
  }
  if (causes.length === 0 || copied.size > MOST_FILES_COPIED) return undefined;

  const needsPyTorch = [...names].some((name) => PYTORCH_NAME.test(name));
  const waiting = new Set(copied);
  const partsOf = (file: SourceFile): ExcerptPart[] => {
    let end = 0;
    return (waiting.delete(file) ? pieces.get(file)!.filter(isKept) : []).flatMap((piece): ExcerptPart[] => {
      const { start } = piece.tokens[0]!;
      // A directive inside a declaration went with it.
      if (start < end || startsWith(piece, "#", "pragma", "once")) return [];
      end = piece.tokens.at(-1)!.end;
      const [header, name = ""] = [headerOf(piece), includeOf(piece)];
      if (header) return copied.has(header) ? partsOf(header) : [{ kind: "include", file: header.path }];
      // They take a minute to compile.
      if (PYTORCH_HEADER.test(name) && !needsPyTorch) return [];
      if (foreign.includes(piece))
        return [{ kind: "text", text: `#if __has_include(<${name}>)\n#include <${name}>\n#endif` }];
      const text = file.text.slice(start, end).replace(/\r\n?/g, "\n");
      const { line } = positionAt(file, start);
      return [piece.kind === "declaration" ? { kind: "code", text, file: file.path, line } : { kind: "text", text }];
    });
  };
  const standIns = Object.entries(STAND_INS).flatMap(([header, use]): ExcerptPart[] =>
    [...names].some((name) => use.test(name)) ? [{ kind: "text", text: `#include <${header}>` }] : [],
  );
  const parts = [...standIns, ...emptyNamespaces(all), ...roots.flatMap(partsOf)];
  return { causes, files: [...copied].map(({ path }) => path), parts };
}
