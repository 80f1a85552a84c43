// The grid and block to run a kernel with. Where the launch does not tell, the kernel's own code suggests one.
import { GUESS } from "../guesses";
import { volume } from "../scenario";
import type { Dim3 } from "../summary";
import { AXES, AXIS_NAMES, GUESSED_BLOCK, GUESSED_GRID } from "../values/basis";
import { runBlock, type BlockRun, type Execution } from "./execution";

import { WARP_SIZE, type Shape } from "./trace";

export const MAX_BLOCK_THREADS = 1024;
export const FIRST_BLOCK: Dim3 = [0, 0, 0];

/** Kernels read their indices and declare their tiles near the top. */
const SURVEY_BUDGET = 4_000;
const SURVEY: Shape = {
  grid: [2, 2, 2],
  block: [2, 2, 2],
  gridBasis: [GUESSED_GRID, GUESSED_GRID, GUESSED_GRID],
  blockBasis: GUESSED_BLOCK,
};

function powerOfTwoBelow(limit: number): number {
  return 2 ** Math.floor(Math.log2(limit));
}

function likelyBlocks({ builtIns, sharedArrays, maxThreads, isCutShort }: BlockRun): Dim3[] {
  const arrays = sharedArrays.flatMap(({ type }) => (type.kind === "array" && type.length > 4 ? [type] : []));
  if (builtIns.has("threadIdx.z")) return [[8, 8, 4]];
  if (builtIns.has("threadIdx.y")) {
    const tiles = arrays.flatMap(({ length, of }): Dim3[] =>
      of.kind === "array" && of.length > 4 ? [[powerOfTwoBelow(of.length), powerOfTwoBelow(length), 1]] : [],
    );
    const bounded: Dim3[] = maxThreads % WARP_SIZE === 0 ? [[WARP_SIZE, maxThreads / WARP_SIZE, 1]] : [];
    return [...bounded, ...tiles.slice(0, 1), [16, 16, 1], [32, 8, 1], [8, 8, 1]];
  }
  if (!builtIns.has("threadIdx.x") && !isCutShort) return [[1, 1, 1]];
  const lengths = arrays.flatMap(({ length, of }) =>
    of.kind !== "array" && length > WARP_SIZE ? [powerOfTwoBelow(length)] : [],
  );
  return [maxThreads, Math.min(...lengths), 256, 128, WARP_SIZE].map((threads) => [threads, 1, 1]);
}

function staysInSharedArrays(run: BlockRun): boolean {
  return run.accesses.every(
    (access) => access.memory.space !== "shared" || access.range[1] <= (access.memory.extent?.value ?? Infinity),
  );
}

/** Runs the first block, with `chosenBlock` in place of the launch's if it is given. */
export function runFirstBlock(execution: Execution, chosenBlock?: Dim3): BlockRun {
  const { grid, block } = execution.scenario;
  const isGridKnown = !chosenBlock && AXES.every((axis) => grid[axis]);
  const survey =
    block && isGridKnown ? undefined : runBlock({ ...execution, budget: SURVEY_BUDGET }, SURVEY, FIRST_BLOCK);
  const lengths = [...(survey?.integers ?? [])]
    .filter(([name]) => GUESS.isLength(name))
    .map(([, { scalar }]) => scalar as number);
  const work =
    lengths.length > 0 && lengths.every((length) => length === lengths[0] && length > 0)
      ? lengths[0]!
      : execution.guess;
  const run = (size: Dim3): BlockRun => {
    const along = AXES.map((axis) => {
      const isUsed = survey?.builtIns.has(`blockIdx.${AXIS_NAMES[axis]}`);
      const guessed = { value: isUsed ? Math.ceil(work / size[axis]) : 1, basis: GUESSED_GRID };
      return grid[axis] ?? guessed;
    });
    const [x, y, z] = along as [(typeof along)[0], (typeof along)[0], (typeof along)[0]];
    const shape: Shape = {
      grid: [x.value, y.value, z.value],
      block: size,
      gridBasis: [x.basis, y.basis, z.basis],
      blockBasis: block?.basis ?? GUESSED_BLOCK,
    };
    return runBlock(execution, shape, FIRST_BLOCK);
  };
  const given = chosenBlock ?? block?.size;
  if (given) return run(given);

  let fallback: BlockRun | undefined;
  for (const size of likelyBlocks(survey!).filter((size) => volume(size) <= MAX_BLOCK_THREADS && volume(size) >= 1)) {
    const attempt = run(size);
    if (staysInSharedArrays(attempt) && !attempt.hasFailedAssertion) return attempt;
    fallback ??= attempt;
  }
  return fallback!;
}

export function fitsItsBlock(run: BlockRun): boolean {
  return !(run.shape.blockBasis & GUESSED_BLOCK) || staysInSharedArrays(run);
}
