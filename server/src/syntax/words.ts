// The words of C++ and CUDA that reading code depends on.
import type { Token } from "../source/token";

function words(list: string): ReadonlySet<string> {
  return new Set(list.trim().split(/\s+/));
}

export const TYPE_WORDS = words("void bool char short int long signed unsigned float double __int64");

export const QUALIFIERS = words("const volatile __const __const__ __volatile__ __volatile");

/** Words that say something of a declaration and never change how it parses. */
export const SPECIFIERS = words(`
  static extern inline constexpr consteval constinit register mutable virtual explicit thread_local
  __global__ __device__ __host__ __shared__ __constant__ __managed__ __grid_constant__ __restrict__ __restrict
  __forceinline__ __noinline__ __inline_hint__ __inline__ __inline __forceinline __thread __extension__
  __cdecl __stdcall __fastcall`);

/** Specifiers that may take arguments. */
export const ATTRIBUTES = words(`
  __launch_bounds__ __cluster_dims__ __block_size__ __maxnreg__ __align__ __builtin_align__ alignas _Alignas
  __attribute__ __attribute __declspec noexcept __warpwise_assume __warpwise_arguments`);

export const STATEMENT_WORDS = words("if else for while do switch case default break continue return goto try catch");

export const RECORD_WORDS = words("struct class union");

export const ASSEMBLY_WORDS = words("asm __asm__ __asm");

export const CAST_WORDS = words("static_cast reinterpret_cast const_cast dynamic_cast");

export const LITERAL_WORDS = words("true false nullptr NULL");

/** The keywords that the parser is shown as they are. */
export const GRAMMAR_WORDS: ReadonlySet<string> = new Set([
  ...STATEMENT_WORDS,
  ...RECORD_WORDS,
  ...words(`
    auto enum typedef using namespace template typename operator friend public private protected
    new delete sizeof decltype this throw requires concept`),
]);

export const WORD_OPERATORS: ReadonlyMap<string, string> = new Map([
  ["and", "&&"],
  ["or", "||"],
  ["not", "!"],
  ["xor", "^"],
  ["bitand", "&"],
  ["bitor", "|"],
  ["compl", "~"],
  ["not_eq", "!="],
]);

const KEYWORDS = new Set([
  ...[TYPE_WORDS, QUALIFIERS, SPECIFIERS, ATTRIBUTES, LITERAL_WORDS, GRAMMAR_WORDS].flatMap((set) => [...set]),
  ...WORD_OPERATORS.keys(),
]);

const LIBRARY_TYPE =
  /_t$|^(?:u?(?:char|short|int|long|longlong)[1-4]?|(?:float|double)[1-4]|dim3|(?:__)?half2?|(?:__)?nv_bfloat162?)$/;

export function isKeyword(word: string): boolean {
  return KEYWORDS.has(word);
}

export function isIdentifier(token: Token | undefined): boolean {
  return token?.kind === "name" && !KEYWORDS.has(token.text);
}

/** A type of the standard library or of CUDA, whose headers are not read. */
export function isLibraryType(name: string): boolean {
  return LIBRARY_TYPE.test(name);
}

/** Spelt as macros usually are. */
export function looksLikeMacro(name: string): boolean {
  return /^(?:[A-Z][A-Z\d_]+|_[A-Z_]\w*)$/.test(name);
}
