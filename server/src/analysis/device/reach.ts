// What the whole grid does with each buffer. It takes more runs than a trial, so it is worked out only on demand.
import { volume } from "../scenario";
import type { Dim3 } from "../summary";
import { AXES, GUESSED, NOT_OWN } from "../values/basis";
import { inLane } from "../values/lanes";
import { merged, type ByteRange, type Bytes } from "../values/ranges";
import { numberValue, type Value } from "../values/value";
import { lastBlockOf } from "./blocks";
import { runBlock, type BlockRun, type Execution } from "./execution";
import { laneCount, type Access, type Shape } from "./trace";

/** Bytes of one buffer that a launch reads, or writes. */
export interface Touched {
  /** No thread of the grid touches any other. Absent where that cannot be told. */
  readonly may?: Bytes;
  /** Some thread certainly touches these. */
  readonly must: Bytes;
}

export interface Reach {
  readonly read: Touched;
  readonly written: Touched;
  /** Every write is atomic. */
  readonly isAtomic: boolean;
}

/** A grid is run whole if that takes no more than these. */
const MAX_BLOCKS = 96;
const MAX_STEPS = 60_000;
/** Past this many, the ranges of the blocks that were not run are taken as one. */
const MAX_RANGES = 200_000;
const NOTHING: Touched = { may: [], must: [] };

export const UNTOUCHED: Reach = { read: NOTHING, written: NOTHING, isAtomic: false };

function blockAt([x, y]: Dim3, i: number): Dim3 {
  return [i % x, Math.floor(i / x) % y, Math.floor(i / (x * y))];
}

/** The last block that lies at no far edge of the grid. */
function innerCornerOf(grid: Dim3): Dim3 {
  return grid.map((blocks) => Math.max(0, blocks - 2)) as unknown as Dim3;
}

function rangesOf(run: BlockRun, accesses: readonly Access[], counts: (active: number) => boolean): ByteRange[] {
  const ranges: [number, number][] = [];
  const lanes = laneCount(run);
  let last: [number, number] | undefined;
  for (const { offset, active, size } of accesses) {
    for (let lane = 0; lane < lanes; lane++) {
      const at = inLane(offset, lane);
      if (!counts(inLane(active, lane))) continue;
      if (last && last[0] <= at && at <= last[1]) last[1] = Math.max(last[1], at + size);
      else ranges.push((last = [at, at + size]));
    }
  }
  return ranges;
}

function isIn(loop: object, { round }: Access): boolean {
  for (let each = round; each; each = each.outer) if (each.loop === loop) return true;
  return false;
}

function isKnown(ranges: readonly ByteRange[]): boolean {
  return ranges.every(([start]) => !Number.isNaN(start));
}

/** Runs a block whose index is not known, on none of the values that were chosen: it makes every access that any can. */
function runAnyBlock(execution: Execution, shape: Shape): BlockRun {
  const open = (value: Value | undefined): Value | undefined => {
    if (value?.kind === "number") return value.basis & NOT_OWN ? numberValue(value.type, NaN) : value;
    if (value?.kind !== "aggregate") return value;
    return { ...value, parts: new Map([...value.parts].map(([key, part]) => [key, open(part)!])) };
  };
  const { scenario } = execution;
  const constants = new Map([...(scenario.constants ?? [])].map(([name, value]) => [name, open(value)]));
  const index = AXES.map((axis) => (shape.grid[axis] > 1 || shape.gridBasis[axis] ? NaN : 0)) as unknown as Dim3;
  const anyLaunch = { ...scenario, constants, args: scenario.args.map(open) };
  return runBlock({ ...execution, guess: NaN, scenario: anyLaunch }, shape, index);
}

/**
 * What the blocks that were not run do, where every address moves evenly with the block's index.
 * @param samples The accesses of the first block, then of the next along each axis, then of the others that were run.
 */
function extrapolate(
  runs: readonly BlockRun[],
  samples: readonly (readonly Access[])[],
): Required<Touched> | undefined {
  const [[first], [own]] = [runs as [BlockRun], samples as [Access[]]];
  const { grid } = first.shape;
  // A block at the edge may leave some out, but none may make more.
  if (!samples.every((accesses) => accesses.every(({ span }, i) => own[i]?.span === span))) return undefined;
  const wasRun = new Set(runs.map(({ blockIndex }) => blockIndex.join()));
  const isInner = (block: Dim3): boolean => AXES.every((axis) => block[axis] <= innerCornerOf(grid)[axis]);
  const [may, must]: [ByteRange[], ByteRange[]] = [[], []];
  for (const [i, access] of own.entries()) {
    const at = (sample: number, lane: number): number => inLane(samples[sample]![i]?.offset ?? NaN, lane);
    const steps = AXES.map((axis) => (grid[axis] > 1 ? at(axis + 1, 0) - at(0, 0) : 0));
    const shiftOf = (block: Dim3): number => AXES.reduce((sum: number, axis) => sum + steps[axis]! * block[axis], 0);
    const isEven = runs.every(({ blockIndex }, sample) => {
      const [lanes, shift] = [samples[sample]![i] ? laneCount(first) : 0, shiftOf(blockIndex)];
      for (let lane = 0; lane < lanes; lane++) if (at(sample, lane) !== at(0, lane) + shift) return false;
      return true;
    });
    if (!isEven) return undefined;
    const pattern = merged(rangesOf(first, [access], () => true));
    if (may.length + pattern.length * volume(grid) > MAX_RANGES) {
      const ends = AXES.map((axis) => steps[axis]! * (grid[axis] - 1));
      const [least, most] = [Math.min, Math.max].map((pick) => ends.reduce((sum, end) => sum + pick(0, end), 0));
      may.push([pattern[0]![0] + least!, pattern.at(-1)![1] + most!]);
      continue;
    }
    // Guards on an even index let through all that lies between blocks which pass whole.
    const isUnguarded = runs.every(({ blockIndex }, sample) => {
      const there = samples[sample]![i];
      return !isInner(blockIndex) || (there?.active === 1 && !there.supposition);
    });
    for (let b = 0; b < volume(grid); b++) {
      const block = blockAt(grid, b);
      const shifted = pattern.map(([start, end]): ByteRange => [start + shiftOf(block), end + shiftOf(block)]);
      if (!wasRun.has(block.join())) may.push(...shifted);
      if (isUnguarded && isInner(block)) must.push(...shifted);
    }
  }
  return { may, must };
}

/** By the buffer's key. One that is absent is not touched. Undefined if any may be written unseen. */
export function reachOf(execution: Execution, first: BlockRun): ReadonlyMap<string, Reach> | undefined {
  const { shape } = first;
  const { grid } = shape;
  const any = runAnyBlock(execution, shape);
  const isWhole = volume(grid) <= Math.min(MAX_BLOCKS, MAX_STEPS / first.steps);
  const next = AXES.map((axis) => AXES.map((each) => Number(each === axis && grid[axis] > 1)) as unknown as Dim3);
  const blocks = isWhole
    ? Array.from({ length: volume(grid) - 1 }, (_, i) => blockAt(grid, i + 1))
    : [...next, blockAt(grid, volume(grid) >> 1), innerCornerOf(grid), lastBlockOf(shape)];
  const runs = [first, ...blocks.map((block) => (block.some(Boolean) ? runBlock(execution, shape, block) : first))];
  if ([any, ...runs].some((run) => run.isCutShort || run.writesAnywhere)) return undefined;
  const isGuessed =
    [shape.blockBasis, ...shape.gridBasis].some((basis) => basis & GUESSED) ||
    runs.some(({ accesses }) => accesses.some(({ basis, trust }) => (basis | trust) & GUESSED));

  function touched(key: string, isWrite: boolean): Touched {
    const of = ({ accesses }: BlockRun): Access[] =>
      accesses.filter(({ memory, op }) => memory.key === key && (isWrite ? op !== "load" : op !== "store"));
    const samples = runs.map(of);
    const sure = samples.map((accesses) => accesses.filter(({ supposition }) => !supposition));
    const certain = runs.flatMap((run, i) => rangesOf(run, sure[i]!, (active) => active === 1));
    const must = isGuessed ? [] : merged(certain.filter(([start]) => !Number.isNaN(start)));
    const isUntraced = (run: BlockRun): boolean =>
      run.untraced.has(key) ||
      (!isWrite && [...run.shortenedLoops].some((loop) => of(run).some((each) => isIn(loop, each))));
    if (of(any).length === 0 && samples.flat().length === 0 && !any.untraced.has(key)) return NOTHING;
    if (isGuessed || runs.some(isUntraced)) return { must };
    const seen = runs.flatMap((run, i) => rangesOf(run, samples[i]!, (active) => active !== 0));
    const places = new Set(samples[0]!.map(({ span }) => span));
    const isSampled =
      !runs.some((run) => run.bendsBlockIndex) &&
      !any.untraced.has(key) &&
      of(any).every(({ span }) => places.has(span));
    const others = isWhole ? { may: [], must: [] } : isSampled ? extrapolate(runs, samples) : undefined;
    if (!others || !isKnown(seen) || !isKnown(others.may)) return { must };
    return { may: merged([...seen, ...others.may]), must: merged([...must, ...others.must]) };
  }

  const all = [any, ...runs].flatMap(({ accesses }) => accesses.filter(({ memory }) => memory.space === "global"));
  const keys = new Set([...all.map(({ memory }) => memory.key), ...[any, ...runs].flatMap((run) => [...run.untraced])]);
  return new Map(
    [...keys].map((key) => {
      const isAtomic = all.every(({ memory, op }) => memory.key !== key || op !== "store");
      return [key, { read: touched(key, false), written: touched(key, true), isAtomic }];
    }),
  );
}
