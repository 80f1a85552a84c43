// Every judgement that rests on what users call things. Each matches whole words, and the manual lists them all.
import { remembering } from "../source/remembering";

/** These are written up against the next word, as in `CUDACHECK` and `ncclfree`. */
const GLUED_PREFIX = /^(cuda|cublas|cudnn|nccl|mpi|gpu)(?=[a-z]{3})/;
const BINS = 64;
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
  asserts: "assert check require enforce expect expects assume",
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
  isDouble: "double",
  stores: "store",
  picks: "max min maximum minimum fmax fmin fmaxf fminf hmax hmin umax umin argmax argmin greater less",
  isPitch: "pitch",
  isStride: "stride",
  isSide: "^d$ ^h$ ^g$ ^dev$ ^device$ ^host$ ^gpu$ ^cpu$ ^ref$",
  isAlongX: "x w width cols ncols columns nx",
  isAlongY: "y h height rows nrows ny",
  isAlongZ: "z depth batch nz",
  isUsuallyZero: "offset start begin first base lo low min pad padding axis mode op kind type flag flags",
  isUsuallyOne: "dilation incx incy inc groups",
  isSmall: "radius halo filter kernel ksize mask window taps channels iter iters iterations steps rounds repeats shift",
  countsBins: "bins nbins buckets classes clusters labels",
  isSeed: "seed",
  isLowerBound: "min lo low lower start",
  isUpperBound: "max hi high upper end range",
  isTolerance: "eps epsilon tol tolerance",
  isRate: "dt lr",
} as const;

type Guess = keyof typeof GUESSED_WORDS;

const WORD = /[A-Z]+(?![a-z])|[A-Z]?[a-z]+/g;

function wordsOf(name: string): string[] {
  return (name.match(WORD) ?? []).map((word) => word.toLowerCase());
}

/** `cudaSafeCall` and `CUDA_SAFE_CALL` both give `-cuda-safe-call-`. */
const spelled = remembering((name) => {
  const words = wordsOf(name).map((word) => word.replace(GLUED_PREFIX, "$1-"));
  return `-${words.join("-")}-`;
});

const byWords = Object.fromEntries(
  Object.entries(GUESSED_WORDS).map(([guess, words]) => {
    const pattern = new RegExp(words.replace(/[a-z-]+/g, "-$&-").replace(/\s+/g, "|"));
    return [guess, remembering((name) => pattern.test(spelled(name)))];
  }),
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
  isMacro: (name: string): boolean => /^[A-Z][A-Z\d_]+$/.test(name),
  /** It has a capital, like a class. */
  constructs: (name: string): boolean => /^[A-Z]/.test(name),
};

/** A name, and the words round it that tell a buffer from its copy: `d_out`, `outDev` and `h_out_ref` are all `out`. */
export function splitSide(name: string): { before: string; stem: string; after: string } {
  const [, first = "", gap = ""] = /^([A-Z]+(?=_)|[A-Z]?[a-z]+)(_|(?=[A-Z]))(?=\w)/.exec(name) ?? [];
  const before = byWords.isSide(first) ? first + gap : "";
  const last = /(?<=\w)_[A-Za-z]+$|(?<=[a-z])[A-Z][a-z]*$/.exec(name.slice(before.length))?.[0] ?? "";
  const after = byWords.isSide(last) ? last : "";
  return { before, stem: name.slice(before.length, name.length - after.length), after };
}

export function haveSameStem(a: string, b: string): boolean {
  return splitSide(a).stem.toLowerCase() === splitSide(b).stem.toLowerCase();
}

/** The first that fits a parameter, or the field at the end of its path. */
function valueNamed(values: Partial<Record<Guess, number>>, path: string): number | undefined {
  return Object.entries(values).find(([guess]) => byWords[guess as Guess](fieldOf(path)))?.[1];
}

function fieldOf(path: string): string {
  return path.replace(/^.*\./, "");
}

/** The value of an integer to which no launch gives one. */
export function integerNamed(path: string): number | undefined {
  const values = { isUsuallyZero: 0, isUsuallyOne: 1, isSmall: 3, countsBins: BINS, isSeed: 1234 };
  return valueNamed(namesPitch(path) ? values : { ...values, isStride: 2 }, path);
}

export function floatNamed(path: string): number | undefined {
  return valueNamed({ isLowerBound: 0, isUpperBound: 1, isTolerance: 1e-5, isRate: 0.01 }, path);
}

export function namesBins(path: string): boolean {
  return integerNamed(path) === BINS;
}

/** `lda`, `pitch` or `rowStride`: the distance from one row to the next. A bare `stride` is a convolution's. */
export function namesPitch(path: string): boolean {
  const [name, words] = [fieldOf(path), wordsOf(fieldOf(path))];
  return (
    byWords.isPitch(name) || words.some((word) => /^ld.?$/.test(word)) || (byWords.isStride(name) && words.length > 1)
  );
}

export function axisNamed(path: string): number | undefined {
  return valueNamed({ isAlongX: 0, isAlongY: 1, isAlongZ: 2 }, path);
}

/** What `path` measures, among one function's numbers. A lone letter, as H for heads, needs a width and a height. */
export function measureNamed(path: string, all: readonly string[]): number | "pitch" | undefined {
  if (namesPitch(path)) return "pitch";
  const isSpeltOut = wordsOf(fieldOf(path)).some((word) => word.length > 1 && axisNamed(word) !== undefined);
  const hasPlane = [0, 1].every((axis) => all.some((each) => axisNamed(each) === axis));
  return isSpeltOut || hasPlane ? axisNamed(path) : undefined;
}
