// Which blocks of a grid are worth running.
import { lastWhere } from "../../source/halving";
import { volume } from "../scenario";
import type { Dim3 } from "../summary";
import { AXES, GUESSED, type Axis } from "../values/basis";
import { inLane } from "../values/lanes";
import { boundAlong, footprintsOf } from "./coverage";
import { runBlock, type BlockRun, type Execution } from "./execution";
import { isFlat, type Access, type Shape } from "./trace";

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

/** Whether each block writes a tile of its own, a thread to an element, and uses nothing else of those buffers. */
function blocksOwnTiles(first: BlockRun, last: BlockRun): boolean {
  const [width, height, depth] = first.shape.block;
  const [across, down, deep] = last.blockIndex;
  const written = new Set(
    first.accesses
      .filter(({ op, memory }) => op !== "load" && memory.space === "global")
      .map(({ memory }) => memory.key),
  );
  const usesOf = ({ accesses }: BlockRun, key: string): Access[] => accesses.filter(({ memory }) => memory.key === key);
  const isTiled = (key: string): boolean => {
    const [early, late] = [usesOf(first, key), usesOf(last, key)];
    const at = (uses: readonly Access[], lane: number): number => {
      const offset = inLane(uses[0]?.offset ?? NaN, lane);
      return uses.every((use) => inLane(use.offset, lane) === offset) ? offset : NaN;
    };
    const [column, row] = [at(early, 1) - at(early, 0), at(early, width) - at(early, 0)];
    const shift = at(late, 0) - at(early, 0);
    const isInPlace = shift === across * width * column + down * height * row;
    const isTransposed = shift === down * width * column + across * height * row;
    return column >= early[0]!.size && row >= 2 * width * column && (isInPlace || isTransposed);
  };
  return depth === 1 && deep === 0 && across > 0 && down > 0 && [...written].every(isTiled);
}

/** The block that takes the last item which the guards let through: not the last, if the grid is too large or strides. */
function blockOfLastItem(first: BlockRun): Dim3 {
  const { grid, block } = first.shape;
  const hasExtent = first.accesses.some(({ memory }) => memory.space === "global" && memory.extent);
  const along = (axis: Axis): number => {
    const bound = hasExtent ? boundAlong([first], axis) : undefined;
    return bound && !(bound.basis & GUESSED)
      ? Math.floor((bound.limit - 1) / block[axis]) % grid[axis]
      : grid[axis] - 1;
  };
  return [along(0), along(1), along(2)];
}

/** Where a guard on an index that counts through several axes turns: the last block that has work. */
function blocksAtTurn(execution: Execution, first: BlockRun, last: BlockRun): BlockRun[] {
  const { shape, bounds } = first;
  const isSized = ({ memory }: Access): boolean => memory.space === "global" && memory.extent !== undefined;
  const works = (run: BlockRun): boolean => run.accesses.some(isSized);
  if (isFlat(shape) || bounds.length > 0 || !works(first) || works(last)) return [];
  const [x, y] = shape.grid;
  let turn: BlockRun[] = [];
  lastWhere(0, volume(shape.grid) - 1, (at) => {
    const run = runBlock(execution, shape, [at % x, Math.floor(at / x) % y, Math.floor(at / (x * y))]);
    if (works(run)) turn = [run];
    return works(run);
  });
  return turn;
}

/** The first block, those next to it where they might meet it in global memory, the one where the work ends, any corners that may differ, and the last. */
export function runBlocks(execution: Execution, first: BlockRun): BlockRun[] {
  const { shape } = first;
  if (first.isCutShort || volume(shape.grid) === 1) return [first];
  const last = runBlock(execution, shape, lastBlockOf(shape));
  if (first.steps >= CHEAP_BLOCK_STEPS) return [first, last];
  const axes =
    blocksKeepApart(first, last) || blocksOwnTiles(first, last) ? [] : AXES.filter((axis) => shape.grid[axis] > 1);
  const neighbours = axes.map((axis): Dim3 => [Number(axis === 0), Number(axis === 1), Number(axis === 2)]);
  const [across, down] = last.blockIndex;
  const corners: Dim3[] = first.comparesAxes
    ? [
        [across, 0, 0],
        [0, down, 0],
      ]
    : [];
  const others = new Map([...neighbours, ...corners, blockOfLastItem(first)].map((index) => [index.join(), index]));
  const turn = blocksAtTurn(execution, first, last);
  for (const { blockIndex } of [first, ...turn, last]) others.delete(blockIndex.join());
  return [first, ...[...others.values()].map((index) => runBlock(execution, shape, index)), ...turn, last];
}
