// How a grid covers its data, arranged for drawing.
import type { LaunchPicture, Remainder } from "../../../server/src/api";

export interface Axis {
  readonly blocks: number;
  readonly blockSize: number;
  /** How many items there are. Where that is unknown, the grid's own extent. */
  readonly items: number;
  /** Those that are drawn: data past the grid only where no thread takes it. */
  readonly data: number;
  readonly isKnown: boolean;
  readonly remainder: Remainder | null;
}

export function axesOf({ grid, block, data, remainder }: LaunchPicture): [x: Axis, y: Axis, z: Axis] {
  const axis = (at: 0 | 1 | 2): Axis => {
    const threads = grid[at] * block[at];
    const items = Math.max(data[at] ?? threads, 0);
    return {
      blocks: grid[at],
      blockSize: block[at],
      items,
      data: remainder[at] === "missed" ? items : Math.min(items, threads),
      // Every flat launch has one element along y and z, which says nothing of its data.
      isKnown: data[at] !== null && (at === 0 || data[at] > 1 || threads > 1),
      remainder: remainder[at] ?? null,
    };
  };
  return [axis(0), axis(1), axis(2)];
}

export interface Coverage {
  readonly threads: number;
  /** Threads past the end of the data. */
  readonly surplus: number;
  /** Elements that no thread takes. */
  readonly missed: number;
  /** The fewest and the most elements of a thread that has any, where the threads loop over the data. */
  readonly share?: readonly [least: number, most: number];
  /** There are more elements than threads, and it cannot be told who takes the rest. */
  readonly isShareUnknown: boolean;
  /** The data's extent is known along every axis that has more than one thread. */
  readonly isKnown: boolean;
}

export function coverageOf(axes: readonly Axis[]): Coverage {
  const product = (length: (axis: Axis) => number): number => axes.reduce((total, axis) => total * length(axis), 1);
  const span = (axis: Axis): number => axis.blocks * axis.blockSize;
  const rounds = (axis: Axis): number => (axis.remainder === "looped" ? axis.items / span(axis) : 1);
  const has = (remainder: Remainder): boolean => axes.some((axis) => axis.remainder === remainder);
  const reached = product((axis) => (axis.remainder === "missed" ? span(axis) : axis.items));
  const share = [product((axis) => Math.floor(rounds(axis))), product((axis) => Math.ceil(rounds(axis)))] as const;
  return {
    threads: product(span),
    surplus: product(span) - product((axis) => Math.min(span(axis), axis.items)),
    missed: product((axis) => axis.items) - reached,
    share: has("looped") && !has("unknown") ? share : undefined,
    isShareUnknown: has("unknown"),
    isKnown: axes.some((axis) => axis.isKnown) && axes.every((axis) => axis.isKnown || span(axis) === 1),
  };
}

/** The share of a block, or of a block's worth of data past the grid, that holds data. */
export function filledShare({ data, blockSize }: Axis, block: number): number {
  return Math.min(Math.max(data / blockSize - block, 0), 1);
}

/** The block in which the data ends, or the last one if the grid ends first. */
export function edgeBlock({ data, blockSize, blocks }: Axis): number {
  return Math.min(Math.floor(data / blockSize), blocks - 1);
}

/**
 * The blocks to draw along an axis, with null for a run that is left out. Those where something changes (the end of
 * the data, the end of the grid) are always kept, and the first ones fill the rest of the `room`.
 */
export function shownBlocks(axis: Axis, room: number): (number | null)[] {
  const dataBlocks = Math.ceil(axis.data / axis.blockSize);
  const total = Math.max(axis.blocks, dataBlocks);
  if (total <= room) return Array.from({ length: total }, (_, block) => block);
  const firstEnd = Math.min(axis.blocks, dataBlocks);
  const kept = new Set(
    [0, firstEnd - 2, firstEnd - 1, firstEnd, total - 1].filter((block) => block >= 0 && block < total),
  );
  for (let block = 1; kept.size < room - 2; block++) kept.add(block);
  const sorted = [...kept].sort((a, b) => a - b);
  return sorted.flatMap((block, at) => (at > 0 && block > sorted[at - 1]! + 1 ? [null, block] : [block]));
}
