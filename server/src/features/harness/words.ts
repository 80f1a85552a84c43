// The values that a number gets for its name, where no launch gives it one. The manual lists the words.

const INTEGERS: readonly (readonly [words: string, value: number])[] = [
  ["offset start begin first base lo low min pad padding axis mode op kind type flag flags", 0],
  ["dilation incx incy inc groups", 1],
  ["radius halo filter kernel ksize mask window taps channels iter iters iterations steps rounds repeats shift", 3],
  ["bins nbins buckets classes clusters labels", 64],
  ["seed", 1234],
];
const FLOATS: readonly (readonly [words: string, value: number])[] = [
  ["min lo low lower start", 0],
  ["max hi high upper end range", 1],
  ["eps epsilon tol tolerance", 1e-5],
  ["dt lr", 0.01],
];

function wordsOf(path: string): string[] {
  const name = path.replace(/^.*\./, "");
  return (name.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+/g) ?? []).map((word) => word.toLowerCase());
}

function lookUp(table: typeof INTEGERS, path: string): number | undefined {
  const words = wordsOf(path);
  return table.find(([known]) => known.split(" ").some((word) => words.includes(word)))?.[1];
}

export function integerNamed(path: string): number | undefined {
  return lookUp(INTEGERS, path);
}

export function floatNamed(path: string): number | undefined {
  return lookUp(FLOATS, path);
}

export function namesBins(path: string): boolean {
  return integerNamed(path) === 64;
}

/** `lda`, `pitch` or `rowStride`: the distance from one row to the next. */
export function namesPitch(path: string): boolean {
  const words = wordsOf(path);
  return words.some((word) => /^(ld[a-z]?|pitch)$/.test(word)) || (words.includes("stride") && words.length > 1);
}

/** A bare `stride`, as of a convolution. */
export function namesStride(path: string): boolean {
  return wordsOf(path).includes("stride");
}

const AXES = ["x w width cols ncols columns nx", "y h height rows nrows ny", "z depth batch nz"];

export function axisNamed(path: string): number | undefined {
  const axis = AXES.findIndex((known) => known.split(" ").some((word) => wordsOf(path).includes(word)));
  return axis < 0 ? undefined : axis;
}

/** What `path` measures, among one function's numbers. A lone letter, as H for heads, needs a width and a height. */
export function measureNamed(path: string, all: readonly string[]): number | "pitch" | undefined {
  if (namesPitch(path)) return "pitch";
  const isSpeltOut = wordsOf(path).some((word) => word.length > 1 && axisNamed(word) !== undefined);
  const hasPlane = [0, 1].every((axis) => all.some((each) => axisNamed(each) === axis));
  return isSpeltOut || hasPlane ? axisNamed(path) : undefined;
}
