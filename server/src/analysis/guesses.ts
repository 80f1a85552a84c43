// Every judgement that rests on what users call things. Each matches whole words, and the manual lists them all.
import { LRUCache } from "lru-cache";

/** These are written up against the next word, as in `CUDACHECK` and `ncclfree`. */
const GLUED_PREFIX = /^(cuda|cublas|cudnn|nccl|mpi|gpu)(?=[a-z]{3})/;
const ITEMS = "elem elems element elements items points particles rows cols pixels values samples nodes x y";

/** A word counts anywhere in a name, unless `^` or `$` ties it to the start or the end. `a-b` is two words in a row. */
export const GUESSED_WORDS = {
  takesOwnership: `free release destroy delete deleter dealloc deallocate dispose discard teardown tear-down clean cleanup
    close shutdown finalize finalise reset recycle push emplace insert append register adopt attach wrap own owner owned
    ownership blob guard defer tuple pair drop ptr$ ^add ^put ^store ^set`,
  keeps: "set bind keep hold create",
  changesEachTime:
    "rand random time timer next read getc fgetc getchar getline poll pop query alloc malloc allocate create open fopen make new use-count unique",
  times: "time timer timing clock tic toc bench benchmark",
  checksErrors: "check error errors assert verify safe chk errchk",
  meansSuccess: "success$",
  asserts: "assert check require enforce expects assume",
  ends: "abort fatal panic ^die unreachable",
  defers: "scope-exit scope-guard defer on-exit at-exit finally",
  waits: "sync synchronize syncthreads barrier mbarrier wait",
  swaps: "swap",
  warmsUp: "warmup warm-up",
  isLength: `^n$ ^m$ ^k$ ^ne$ ^w$ ^h$ ^total$ ^rows$ ^cols$ ^width$ ^height$ ^numel$ size$ count$ len$ length$ ^seqlen$`,
  counts: "^n ^num ^total ^max",
  isItem: ITEMS.replace(/\w+/g, "$&$"),
  isBlockWidth:
    "block$ tile$ threads$ nthreads$ blocksize$ block-size$ block-dim$ block-width$ tile-size$ tile-dim$ tile-width$",
} as const;

type Guess = keyof typeof GUESSED_WORDS;

/** `cudaSafeCall` and `CUDA_SAFE_CALL` both give `^-cuda-safe-call-$`. */
function spelled(name: string): string {
  const words = (name.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+/g) ?? []).map((word) => word.toLowerCase());
  return `^-${words.map((word) => word.replace(GLUED_PREFIX, "$1-")).join("-")}-$`;
}

const PHRASES = Object.entries(GUESSED_WORDS).map(([guess, words]) => ({
  guess,
  phrases: words.split(/\s+/).map((word) => word.replace(/^(\^?)(.*?)(\$?)$/, "$1-$2-$3")),
}));

const known = new LRUCache<string, ReadonlySet<string>>({
  max: 8_000,
  memoMethod(name) {
    const words = spelled(name);
    return new Set(
      PHRASES.flatMap(({ guess, phrases }) => (phrases.some((each) => words.includes(each)) ? guess : [])),
    );
  },
});

const byWords = Object.fromEntries(
  PHRASES.map(({ guess }) => [guess, (name: string) => known.memo(name).has(guess)]),
) as Record<Guess, (name: string) => boolean>;

export const GUESS = {
  ...byWords,
  /** `n`, `count`, `numRows`, `nrows` and `numBodies`. */
  isLength(name: string): boolean {
    const apart = name.replace(/^(num|total|max|n)(?=[a-z])/, "$1_");
    const isPlural = /^(num|total)/i.test(name) && /s$/i.test(name);
    return byWords.isLength(name) || (byWords.counts(apart) && (isPlural || byWords.isItem(apart)));
  },
  /** Macros are written in capitals and underscores, or one word. A function's `checkResult(ok)` only reports. */
  asserts: (name: string): boolean => byWords.asserts(name) && (!/[a-z][A-Z]/.test(name) || /assert/i.test(name)),
  /** It has a capital, like a class. */
  constructs: (name: string): boolean => /^[A-Z]/.test(name),
};
