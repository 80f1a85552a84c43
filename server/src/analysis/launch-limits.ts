// What a GPU refuses to launch. The limits hold from compute capability 3.0 on.
import type { FunctionDeclaration, Span } from "../syntax/ir";
import { nodesOfKind } from "../syntax/walk";
import { ARCHITECTURES, DEFAULT_SHARED_BYTES_PER_BLOCK } from "./architectures";
import type { KernelRun } from "./device/kernel";
import { MAX_BLOCK_THREADS } from "./device/shape";
import { calleeName } from "./escapes";
import type { HostRoot } from "./host/roots";
import type { Program } from "./interpreter/program";
import { onceEach } from "../source/remembering";
import { namesIn, simpleName } from "./interpreter/shapes";
import { volume, type LaunchCase } from "./scenario";
import { AXES, NOT_OWN } from "./values/basis";

export type LaunchProblem =
  | { readonly kind: "too-many-threads"; readonly threads: number }
  | { readonly kind: "over-bounds"; readonly threads: number; readonly limit: number }
  | { readonly kind: "swapped"; readonly threads: number; readonly work: number }
  | {
      readonly kind: "extent";
      readonly of: "grid" | "block";
      readonly axis: number;
      readonly value: number;
      readonly limit: number;
    }
  | { readonly kind: "zero"; readonly of: "grid" | "block"; readonly axis: number }
  | { readonly kind: "not-cooperative"; readonly barrier: Span }
  | { readonly kind: "too-much-shared"; readonly bytes: number; readonly limit: number }
  | { readonly kind: "unsized-shared"; readonly array: string; readonly declaration: Span };

const MAX_BLOCK = [1024, 1024, 64] as const;
const MAX_GRID = [2 ** 31 - 1, 65535, 65535] as const;
/** No GPU gives one block more. */
const MAX_SHARED_BYTES = Math.max(...ARCHITECTURES.map(({ maxSharedBytesPerBlock }) => maxSharedBytesPerBlock));

export function canRun({ scenario: { grid, block } }: LaunchCase): boolean {
  const isBlockValid =
    !block ||
    (volume(block.size) <= MAX_BLOCK_THREADS &&
      AXES.every((axis) => block.size[axis] > 0 && block.size[axis] <= MAX_BLOCK[axis]));
  return (
    isBlockValid && AXES.every((axis) => !grid[axis] || (grid[axis].value > 0 && grid[axis].value <= MAX_GRID[axis]))
  );
}

export function shapeProblem({ scenario: { grid, block }, blockIsQuotientOf }: LaunchCase): LaunchProblem | undefined {
  const threads = block ? volume(block.size) : 0;
  const isOwnBlock = block && !(block.basis & NOT_OWN);
  if (blockIsQuotientOf !== undefined && grid[0]?.basis === 0 && (!isOwnBlock || threads > MAX_BLOCK_THREADS))
    return { kind: "swapped", threads, work: blockIsQuotientOf };
  if (isOwnBlock && threads > MAX_BLOCK_THREADS) return { kind: "too-many-threads", threads };
  for (const axis of AXES) {
    const blocks = grid[axis] && !(grid[axis].basis & NOT_OWN) ? grid[axis].value : 1;
    const extents = [
      ["grid", blocks, MAX_GRID[axis]],
      ["block", isOwnBlock ? block.size[axis] : 1, MAX_BLOCK[axis]],
    ] as const;
    for (const [of, value, limit] of extents) {
      if (value === 0) return { kind: "zero", of, axis };
      if (value > limit) return { kind: "extent", of, axis, value, limit };
    }
  }
  return undefined;
}

/** The names in the first argument of each call that raises a kernel's limit on shared memory. */
const optInsOf = onceEach((owner: FunctionDeclaration) =>
  nodesOfKind(owner, "call").flatMap((node) => {
    const isOptIn = node.args.some((arg) => /SharedMemorySize|SHARED_MEMORY/.test(simpleName(arg) ?? ""));
    const isMacro = calleeName(node).includes("SHARED_MEMORY");
    return (isOptIn || isMacro) && node.args[0] ? [[...namesIn(node.args[0])]] : [];
  }),
);

/** Whether some code raises the limit of this kernel, or of one that cannot be told from its text. */
export function mayOptIn(program: Program, kernel: string, code: readonly HostRoot[]): boolean {
  const isOtherKernel = (name: string): boolean => name !== kernel && program.isFunction(name);
  return code.some(({ declaration }) =>
    optInsOf(declaration).some((names) => names.includes(kernel) || !names.some(isOtherKernel)),
  );
}

/** @param allowed The dynamic shared memory that the kernel was given leave to use, if it was. */
export function resourceProblem(
  { scenario: { sharedBytes, block }, assumptions }: LaunchCase,
  run: KernelRun,
  allowed: number | undefined,
): LaunchProblem | undefined {
  if (block?.basis === 0 && volume(block.size) > run.maxThreads)
    return { kind: "over-bounds", threads: volume(block.size), limit: run.maxThreads };
  if (!sharedBytes || sharedBytes.basis & NOT_OWN) return undefined;
  // With nothing to hold, it needs none.
  if (sharedBytes.value === 0 && run.dynamicShared && assumptions.every(({ value }) => value > 0))
    return { kind: "unsized-shared", array: run.dynamicShared.name, declaration: run.dynamicShared.span };
  const bytes = sharedBytes.value + run.staticSharedBytes;
  const isRaised = allowed !== undefined && run.staticSharedBytes <= DEFAULT_SHARED_BYTES_PER_BLOCK;
  const limit = isRaised ? Math.min(MAX_SHARED_BYTES, allowed + run.staticSharedBytes) : DEFAULT_SHARED_BYTES_PER_BLOCK;
  return bytes > limit ? { kind: "too-much-shared", bytes, limit } : undefined;
}
