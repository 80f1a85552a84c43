// Which blocks of a grid are worth running.
import { volume } from "../scenario";
import type { Dim3 } from "../summary";
import { AXES, GUESSED } from "../values/basis";
import { boundAlong, footprintsOf } from "./coverage";
import { runBlock, type BlockRun, type Execution } from "./execution";
import { isFlat, type Shape } from "./trace";

/** Above this, a block is too slow to run any but the first and the last. */
export const CHEAP_BLOCK_STEPS = 5_000;

export function lastBlockOf({ grid }: Shape): Dim3 {
  return [grid[0] - 1, grid[1] - 1, grid[2] - 1];
}

/** Whether, going by the first and last blocks of a flat grid, each block keeps to a stretch of its own. */
function blocksKeepApart(first: BlockRun, last: BlockRun): boolean {
  const written = new Set(first.accesses.filter(({ op }) => op !== "load").map(({ memory }) => memory.key));
  const [ofFirst, ofLast] = [footprintsOf([first]), footprintsOf([last])];
  return [...ofFirst].every(([key, { touched }]) => {
    const shift = ((ofLast.get(key)?.touched[0] ?? NaN) - touched[0]) / last.blockIndex[0];
    return !written.has(key) || (isFlat(first.shape) && shift >= touched[1] - touched[0]);
  });
}

/** The block that takes the last item which the guards let through: not the last, if the grid is too large or strides. */
function blockOfLastItem(first: BlockRun): Dim3 {
  const { grid, block } = first.shape;
  const hasExtent = first.accesses.some(({ memory }) => memory.space === "global" && memory.extent);
  const along = (axis: 0 | 1 | 2): number => {
    const bound = hasExtent ? boundAlong([first], axis) : undefined;
    return bound && !(bound.basis & GUESSED)
      ? Math.floor((bound.limit - 1) / block[axis]) % grid[axis]
      : grid[axis] - 1;
  };
  return [along(0), along(1), along(2)];
}

/** The first block, those next to it where they might meet it in global memory, the one where the work ends, and the last. */
export function runBlocks(execution: Execution, first: BlockRun): BlockRun[] {
  const { shape } = first;
  if (first.isCutShort || volume(shape.grid) === 1) return [first];
  const last = runBlock(execution, shape, lastBlockOf(shape));
  if (first.steps >= CHEAP_BLOCK_STEPS) return [first, last];
  const axes = blocksKeepApart(first, last) ? [] : AXES.filter((axis) => shape.grid[axis] > 1);
  const neighbours = axes.map((axis): Dim3 => [Number(axis === 0), Number(axis === 1), Number(axis === 2)]);
  const others = new Map([...neighbours, blockOfLastItem(first)].map((index) => [index.join(), index]));
  for (const { blockIndex } of [first, last]) others.delete(blockIndex.join());
  return [first, ...[...others.values()].map((index) => runBlock(execution, shape, index)), last];
}
