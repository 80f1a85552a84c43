// What the name of a function out of sight suggests. Each name is looked at once.
import { LRUCache } from "lru-cache";

/** The names of functions that may free a buffer, or keep it to free later. */
export const TAKES_OWNERSHIP =
  /free|release|destroy|delet|dealloc|dispose|discard|tear_?down|clean|close|shutdown|finali[sz]e|reset|recycle|push|emplace|insert|append|register|adopt|attach|wrap|own|_ptr$|blob|guard|defer|tuple|pair|^(add|put|store|set)([A-Z_]|$)|drop(?!out)/i;

const CHECKS_ERRORS = /check|error|assert|verify|safe/i;
const LIBRARY = /^(cublas|cufft|cudnn|curand|cusparse|cusolver|nccl|MPI_)/;

const PATTERNS = {
  /** It neither waits for the GPU nor keeps a pointer. */
  isHarmless:
    /^(f|s|sn)?printf$|^(f?puts|putchar|fflush|perror|s?rand|time|str[a-z]+|c_str|count|duration_cast|duration|setw|setprecision|f?abs|a?(sin|cos|tan)h?f?|(exp|log)\d*f?|min|max|isnan|assert|static_assert)$/,
  prints: /print|put/,
  changesEachTime: /rand|time|next|read|getc|getline|poll|pop|query|alloc|create|open|make|new|use_count|unique/i,
  times: /time|clock|tic|toc|bench/i,
  checksErrors: CHECKS_ERRORS,
  takesOwnership: TAKES_OWNERSHIP,
  /** It may store what it is given in an object. */
  sets: /(^|_)(set|bind|keep|hold|create)(_|$)|(Set|Bind|Create)(?!Vector|Matrix|[a-z])/,
  destroys: /Destroy/,
  /** NVIDIA's libraries and MPI replace a pointer that they are given by address only where their name says so. */
  keepsPointers: new RegExp(`${LIBRARY.source}(?!\\w*(Get|Create|Alloc))`),
  parsesInput: /^(ato(i|l|ll|f)|sto(i|l|ll|ul|ull|f|d)|strto(l|ll|ul|ull|f|d))$/,
  readsInput: /^(f|s)?scanf(_s)?$|^operator>>$/,
  isClock: /^(clock|now|omp_get_wtime|MPI_Wtime|GetTickCount(64)?)$/,
  isClockByAddress: /^(gettimeofday|clock_gettime|QueryPerformanceCounter)$/,
};

export type Traits = Readonly<Record<keyof typeof PATTERNS, boolean>> & {
  readonly isRuntime: boolean;
  /** The prefix of a well-known library. */
  readonly library?: string;
};

function classify(name: string): Traits {
  const matches = Object.entries(PATTERNS).map(([trait, pattern]) => [trait, pattern.test(name)]);
  return {
    ...(Object.fromEntries(matches) as Record<keyof typeof PATTERNS, boolean>),
    // Programs name their own helpers like the runtime's, above all those that check errors.
    isRuntime: /^cuda[A-Z]/.test(name) && (/^cuda(Get|PeekAt)(Last)?Error/.test(name) || !CHECKS_ERRORS.test(name)),
    library: LIBRARY.exec(name)?.[0],
  };
}

const known = new LRUCache<string, Traits>({ max: 4_000 });

export function traitsOf(name: string): Traits {
  let traits = known.get(name);
  if (!traits) known.set(name, (traits = classify(name)));
  return traits;
}
