/** What a value was computed from, as a set of bits that arithmetic passes on. */
export type Basis = number;

/** A value that the program leaves open, chosen so that the whole launch is consistent. */
export const CHOSEN = 1;
/** An argument that is only a guess. */
export const GUESSED_ARGUMENT = 2;
export const GUESSED_BLOCK = 4;
export const GUESSED_GRID = 8;
export const GUESSED = GUESSED_ARGUMENT | GUESSED_BLOCK | GUESSED_GRID;
/** With CHOSEN: it comes from a caller out of sight, which may keep rules that the code does not state. */
export const FROM_CALLER = 4096;
export const NOT_OWN = CHOSEN | FROM_CALLER | GUESSED;

/** A kernel argument that is FROM_CALLER, as opposed to the grid's shape. */
export const CALLERS_ARGUMENT = 8192;

/** A 32-bit sum or product that did not fit. */
export const OVERFLOWED = 16;

export type Axis = 0 | 1 | 2;
export const AXES: readonly Axis[] = [0, 1, 2];
export const AXIS_NAMES = ["x", "y", "z"] as const;

export function threadAxis(axis: Axis): Basis {
  return 32 << axis;
}

export function blockAxis(axis: Axis): Basis {
  return 256 << axis;
}

export const BLOCK_AXES: Basis = blockAxis(0) | blockAxis(1) | blockAxis(2);

/** An address that stepped over elements whose size is not known. */
export const UNSIZED = 2048;

/** A thread's position in the grid went into it, but wrapped round, as in `i % width`. */
export const FOLDED = 1 << 14;

export const MAX_POSITIONS = 14;
/** The marks of the positions that a value grows with. */
export const POSITIONS: Basis = ((1 << MAX_POSITIONS) - 1) << 15;

export function positionMark(number: number): Basis {
  return 1 << (15 + number);
}

/** It is `flag | constant` or `flag & constant`, which comes to the same however many threads do it. */
export const IDEMPOTENT = 1 << 29;

/** It is the test that lets a loop run its first round. */
export const LOOP_ENTRY = 1 << 30;
/** The whole block loaded it from one place in global memory. */
export const LOADED = 1 << 31;
