import * as l10n from "@vscode/l10n";
import type { Assumption, Dim3 } from "../analysis/summary";

/** `256`, or `(16 × 16)`. */
export function formatShape([x, y, z]: Dim3): string {
  if (z !== 1) return `(${x} × ${y} × ${z})`;
  return y === 1 ? `${x}` : `(${x} × ${y})`;
}

export function describeLaunchSize(grid: Dim3, block: Dim3): string {
  // The largest grids hold more threads than a double counts exactly.
  const threads = [...grid, ...block].reduce((product, size) => product * BigInt(size), 1n).toString();
  if (grid.some((size) => size !== 1)) {
    return l10n.t("{0} blocks × {1} = {2} threads", formatShape(grid), formatShape(block), threads);
  }
  return threads === "1" ? l10n.t("1 thread") : l10n.t("1 block × {0} = {1} threads", formatShape(block), threads);
}

const MOST_ASSUMPTIONS_NAMED = 8;

export function describeAssumptions(assumptions: readonly Assumption[]): string | undefined {
  const named = assumptions.slice(0, MOST_ASSUMPTIONS_NAMED).map(({ name, value }) => `${name} = ${value}`);
  const values = [...named, ...(assumptions.length > named.length ? ["…"] : [])].join(", ");
  return values ? l10n.t("Assumed, since the program does not fix it: {0}.", values) : undefined;
}

export interface LaunchParameter {
  readonly name: string;
  readonly declaration: string;
  readonly description: string;
}

/** What stands between `<<<` and `>>>`. */
export function launchParameters(): LaunchParameter[] {
  return [
    {
      name: "grid",
      declaration: "dim3 grid",
      description: l10n.t("The number of blocks. Round it up, so that the last elements get a thread."),
    },
    {
      name: "block",
      declaration: "dim3 block",
      description: l10n.t("The number of threads in each block: at most 1024, and best a multiple of 32."),
    },
    {
      name: "sharedBytes",
      declaration: "size_t sharedBytes = 0",
      description: l10n.t("The size of each block's extern __shared__ array, in bytes."),
    },
    {
      name: "stream",
      declaration: "cudaStream_t stream = 0",
      description: l10n.t("The stream to run in. The size of shared memory must come before it, even if 0."),
    },
  ];
}
