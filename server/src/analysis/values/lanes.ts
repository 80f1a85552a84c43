// Arithmetic on all the threads of a block at once.
import { compute, yieldsBoolean, type Operator } from "./arithmetic";
import type { NumberType } from "./types";

/** One number for each thread of a block; NaN where that thread's is not known. */
export type Lanes = readonly number[];

/** Data that is not known and may differ between threads. */
export class Data {
  /**
   * @param sources Per-thread numbers that the data came from, such as the addresses it was loaded from. Threads that
   * differ in one hold different data. Absent where even that cannot be told, as after a shuffle.
   * @param loadedFrom Set if each thread loaded it from an address of its own, so that it may well differ. It
   * is the memory's space; or "ticket" for what an atomic counter gave; or "bound" for a test of the thread's index
   * against a length that is not known, which some length lets every thread pass.
   */
  constructor(
    readonly sources?: readonly Lanes[],
    readonly loadedFrom?: string,
  ) {}
}

/** What a shuffle up or down gave, and all that is computed from it: each lane has another part of the whole. */
export class Shifted extends Data {}

export const UNTRACEABLE = new Data();

/** A plain number is the same in every thread; so is NaN, though nobody knows which number it is. */
export type DeviceScalar = number | Lanes | Data;

const MAX_SOURCES = 2;
const blanks = new Map<number, number[]>();

export function isLanes(scalar: unknown): scalar is Lanes {
  return Array.isArray(scalar);
}

/** Copying an array of doubles is several times faster than making a typed array. */
export function blankLanes(count: number): number[] {
  let blank = blanks.get(count);
  if (!blank) {
    blanks.set(count, (blank = []));
    while (blank.length < count) blank.push(NaN);
  }
  return blank.slice();
}

export function inLane(scalar: DeviceScalar, lane: number): number {
  return typeof scalar === "number" ? scalar : isLanes(scalar) ? scalar[lane]! : NaN;
}

/** Lanes that agree become one number, which keeps most later arithmetic cheap. */
export function collapse(lanes: Lanes): number | Lanes {
  const first = lanes[0]!;
  for (let lane = lanes.length - 1; lane > 0; lane--) if (lanes[lane] !== first) return lanes;
  return first;
}

export function dataFrom(a: DeviceScalar, b: DeviceScalar): Data {
  if (a instanceof Shifted || b instanceof Shifted) return a instanceof Shifted ? a : (b as Shifted);
  if (a === UNTRACEABLE || b === UNTRACEABLE) return UNTRACEABLE;
  if (a instanceof Data && (typeof b === "number" || a.sources!.length >= MAX_SOURCES)) return a;
  if (b instanceof Data && typeof a === "number") return b;
  const loadedFrom = (a instanceof Data && a.loadedFrom) || (b instanceof Data && b.loadedFrom) || undefined;
  return new Data([...sourcesOf(a), ...sourcesOf(b)].slice(0, MAX_SOURCES), loadedFrom);
}

function sourcesOf(scalar: DeviceScalar): readonly Lanes[] {
  return typeof scalar === "number" ? [] : isLanes(scalar) ? [scalar] : (scalar.sources ?? []);
}

export function applyToLanes(operator: Operator, type: NumberType, a: DeviceScalar, b: DeviceScalar): DeviceScalar {
  const count = isLanes(a) ? a.length : isLanes(b) ? b.length : 0;
  const isLogical = operator === "&&" || operator === "||";
  // Whatever a thread's own element is compared with, the answer may differ between threads.
  const loaded = a === UNTRACEABLE ? b : b === UNTRACEABLE ? a : undefined;
  if (loaded instanceof Data && loaded.loadedFrom && !isLogical && yieldsBoolean(operator)) return loaded;
  if (operator === "<" && Number.isNaN(b) && (isLanes(a) || (a instanceof Data && a.sources && !a.loadedFrom)))
    return new Data(sourcesOf(a), "bound");
  if (count === 0 || (!isLogical && (isUnknown(a) || isUnknown(b)))) return dataFrom(a, b);

  const [left, right] = [isLanes(a) ? a : single(a), isLanes(b) ? b : single(b)];
  const result = blankLanes(count);
  if (!applyQuickly(operator, type, left, right, result)) {
    const [x, y] = [maskOf(left), maskOf(right)];
    for (let i = 0; i < count; i++) result[i] = compute(operator, type, left[i & x]!, right[i & y]!);
  }
  return collapse(result);
}

/** A list that stands for the same value in every lane. */
function single(scalar: number | Data): Lanes {
  const lanes = [NaN];
  if (typeof scalar === "number") lanes[0] = scalar;
  return lanes;
}

/** A mask for the lane's number, so that one loop serves lanes and single values alike. */
function maskOf(lanes: Lanes): number {
  return lanes.length > 1 ? -1 : 0;
}

/** Whether every lane is known, and is the same number in every integer type of 32 bits or more. */
export function isSmall(lanes: Lanes): boolean {
  for (let i = 0; i < lanes.length; i++) if (!(lanes[i]! >= 0 && lanes[i]! < 2 ** 31)) return false;
  return true;
}

/** Tight loops for the operations that most of the time goes into. */
function applyQuickly(operator: Operator, type: NumberType, a: Lanes, b: Lanes, result: number[]): boolean {
  const n = result.length;
  const [x, y] = [maskOf(a), maskOf(b)];
  if (operator === "+") for (let i = 0; i < n; i++) result[i] = a[i & x]! + b[i & y]!;
  else if (operator === "-") for (let i = 0; i < n; i++) result[i] = a[i & x]! - b[i & y]!;
  else if (operator === "*") for (let i = 0; i < n; i++) result[i] = a[i & x]! * b[i & y]!;
  else if (type.isFloat || type.size < 4 || !isSmall(a) || !isSmall(b)) return false;
  else if (operator === "<") for (let i = 0; i < n; i++) result[i] = a[i & x]! < b[i & y]! ? 1 : 0;
  else if (operator === ">=") for (let i = 0; i < n; i++) result[i] = a[i & x]! >= b[i & y]! ? 1 : 0;
  else if (operator === "==") for (let i = 0; i < n; i++) result[i] = a[i & x] === b[i & y] ? 1 : 0;
  else if (operator === "&&") for (let i = 0; i < n; i++) result[i] = a[i & x] !== 0 && b[i & y] !== 0 ? 1 : 0;
  else if (operator === "||") for (let i = 0; i < n; i++) result[i] = a[i & x] !== 0 || b[i & y] !== 0 ? 1 : 0;
  else if (operator === "&") for (let i = 0; i < n; i++) result[i] = a[i & x]! & b[i & y]!;
  else if (b.includes(0)) return false;
  else if (operator === "/") for (let i = 0; i < n; i++) result[i] = Math.floor(a[i & x]! / b[i & y]!);
  else if (operator === "%") for (let i = 0; i < n; i++) result[i] = (a[i & x]! | 0) % (b[i & y]! | 0);
  else return false;
  return true;
}

/** Lanes made this way all hold doubles, which keeps the loops above fast. */
export function lanesFrom(count: number, valueOf: (lane: number) => number): number[] {
  const lanes = blankLanes(count);
  for (let lane = 0; lane < count; lane++) lanes[lane] = valueOf(lane);
  return lanes;
}

function isUnknown(scalar: DeviceScalar): boolean {
  return scalar instanceof Data || Number.isNaN(scalar);
}

export function selectLanes(when: DeviceScalar, a: DeviceScalar, b: DeviceScalar): DeviceScalar {
  if (typeof when === "number" && typeof a === "number" && typeof b === "number") return NaN;
  const count = [when, a, b].find(isLanes)?.length;
  if (!count || (a instanceof Data && b instanceof Data)) return dataFrom(dataFrom(a, b), isLanes(when) ? 0 : when);
  const result = blankLanes(count);
  let isAnyKnown = false;
  for (let lane = 0; lane < count; lane++) {
    const choice = inLane(when, lane);
    const x = inLane(a, lane);
    const y = inLane(b, lane);
    const chosen = choice === 0 ? y : choice === 1 || x === y ? x : NaN;
    isAnyKnown ||= chosen === chosen;
    result[lane] = chosen;
  }
  return isAnyKnown ? collapse(result) : UNTRACEABLE;
}

/** Whether the two threads certainly hold different values. */
export function differs(a: DeviceScalar, laneOfA: number, b: DeviceScalar, laneOfB: number): boolean {
  if (a instanceof Data && b instanceof Data) {
    return (a.sources ?? []).some((source, i) => b.sources?.[i] && differs(source, laneOfA, b.sources[i], laneOfB));
  }
  return Math.abs(inLane(a, laneOfA) - inLane(b, laneOfB)) > 0;
}
