// Which blocks to run to find the extremes of what happens at one place of a kernel.
import { lastWhere } from "../../source/halving";
import { volume } from "../scenario";
import type { Dim3 } from "../summary";
import { AXES, type Axis } from "../values/basis";
import { lastBlockOf } from "./blocks";
import type { BlockRun } from "./execution";
import { FIRST_BLOCK } from "./shape";
import type { Shape } from "./trace";

export interface Sample {
  readonly run: BlockRun;
  /** Some thread of the block came to the place. */
  readonly isReached: boolean;
  /** What was seen there depends on the block's index. */
  readonly variesByBlock: boolean;
  /** No further block is wanted. */
  readonly isLast: boolean;
}

const MAX_BLOCKS = 64;
const SPREAD_BLOCKS = 32;
/** The ends of the grid and of the work are run whatever they cost. */
const LEAST_BLOCKS = 4;

const along = (block: Dim3, axis: Axis, at: number): Dim3 => block.with(axis, at) as unknown as Dim3;

/** On either side of each limit that a block compared its threads with. A loop over the grid wraps round. */
function blocksAtGuards({ shape: { grid, block }, blockIndex, bounds }: BlockRun): Dim3[] {
  return bounds.flatMap(({ axis, limit }) =>
    [limit - 1, limit]
      .filter((item) => Number.isInteger(item) && item >= 0)
      .map((item) => along(blockIndex, axis, Math.floor(item / block[axis]) % grid[axis])),
  );
}

/** The corners, the blocks where a guard turns, and then others, evenly spread, for as long as `budget` steps last. */
export function sampleBlocks(shape: Shape, budget: number, run: (blockIndex: Dim3) => Sample): BlockRun[] {
  const { grid } = shape;
  const samples = new Map<string, Sample>();
  let steps = 0;
  let isOver = false;

  function reaches(block: Dim3): boolean {
    isOver ||= samples.size >= MAX_BLOCKS || (steps > budget && samples.size >= LEAST_BLOCKS);
    if (!isOver && !samples.has(block.join())) {
      const sample = run(block);
      samples.set(block.join(), sample);
      steps += sample.run.steps;
      isOver = sample.isLast;
    }
    return samples.get(block.join())?.isReached ?? false;
  }

  const last = lastBlockOf(shape);
  for (const block of [FIRST_BLOCK, last]) reaches(block);
  for (const sample of samples.values()) blocksAtGuards(sample.run).forEach(reaches);
  // A guard on a multiple of the index, say, names no block, so the block where it turns is searched for.
  let corner = FIRST_BLOCK;
  for (const axis of AXES) {
    const isFirstReached = reaches(corner);
    const isLikeFirst = (block: number): boolean => reaches(along(corner, axis, block)) === isFirstReached;
    const edge = isLikeFirst(last[axis]) ? last[axis] : lastWhere(0, last[axis], isLikeFirst) + Number(!isFirstReached);
    corner = along(corner, axis, edge);
  }
  const areAlike = [...samples.values()].every(({ isReached, variesByBlock }) => isReached && !variesByBlock);
  const count = areAlike ? 0 : Math.min(volume(grid), SPREAD_BLOCKS);
  for (let i = 1; i < count; i++) {
    const at = Math.floor((i * volume(grid)) / count);
    reaches([at % grid[0], Math.floor(at / grid[0]) % grid[1], Math.floor(at / (grid[0] * grid[1]))]);
  }
  return [...samples.values()].map((sample) => sample.run);
}
