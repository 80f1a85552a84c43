// A grid laid over its data, one axis at a time.
import * as l10n from "@vscode/l10n";
import type { LaunchPicture, Remainder } from "../../server/src/api";
import { describeAssumptions, describeShape } from "./words";

const CELLS_PER_BLOCK = 8;
const MAX_BLOCKS_DRAWN = 6;

export function drawLaunch({ kernel, grid, block, data, remainder, assumptions }: LaunchPicture): string[] {
  const axes = ([0, 1, 2] as const).filter((axis) => axis === 0 || grid[axis] * block[axis] > 1);
  const body = [
    ...describeAssumptions(assumptions),
    ...axes.flatMap((axis) => {
      const [blocks, size, work] = [grid[axis], block[axis], data[axis]];
      const threads = l10n.t("{0}: {1} blocks × {2} = {3} threads.", "xyz"[axis]!, blocks, size, blocks * size);
      const drawn = `${drawBlocks(blocks, size, work)}${remainder[axis] === "missed" ? "!!!" : ""}`;
      return [threads, `   ${drawn}`, `   ${describeFit(blocks * size, work, remainder[axis])}`];
    }),
    l10n.t("# has work, . surplus, ? unknown, ! data with no thread"),
  ];
  return [`${kernel}<<<${describeShape(grid)}, ${describeShape(block)}>>>`, ...body.map((line) => `  ${line}`)];
}

function drawBlocks(blocks: number, size: number, work: number | null): string {
  const cells = Math.min(size, CELLS_PER_BLOCK);
  const draw = (index: number): string => {
    if (work === null) return `[${"?".repeat(cells)}]`;
    const busy = Math.min(Math.max(work - index * size, 0), size);
    // However few the busy or the surplus threads of a block, they get a cell.
    const filled = busy === 0 || busy === size ? (cells * busy) / size : Math.max(1, Math.floor((cells * busy) / size));
    return `[${"#".repeat(filled).padEnd(cells, ".")}]`;
  };
  const run = (from: number, count: number): string =>
    Array.from({ length: count }, (_, at) => draw(from + at)).join("");
  const half = MAX_BLOCKS_DRAWN / 2;
  return blocks <= MAX_BLOCKS_DRAWN ? run(0, blocks) : `${run(0, half)} … ${run(blocks - half, half)}`;
}

function describeFit(threads: number, work: number | null, remainder: Remainder | null | undefined): string {
  if (work === null) return l10n.t("How many have work is not known.");
  if (remainder === "missed") return l10n.t("The data needs {0}, so {1} are missing.", work, work - threads);
  if (remainder === "looped")
    return l10n.t("They loop over {0} elements, at most {1} each.", work, Math.ceil(work / threads));
  if (remainder) return l10n.t("The data has {0} elements. How the threads share them is not known.", work);
  return l10n.t("With work: {0}. Surplus: {1}.", work, threads - work);
}
