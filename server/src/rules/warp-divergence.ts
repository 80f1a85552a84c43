import * as l10n from "@vscode/l10n";
import { WARP_SIZE } from "../analysis/device/trace";
import type { Effort } from "../analysis/device/waste";
import type { SplitWarps } from "../analysis/device/waste/forks";
import { GUESSED_BLOCK } from "../analysis/values/basis";
import { LEAST_GAIN, timeOf, wasteOf } from "./support/gains";
import { defineRule, type Found } from "./support/rule";
import { launchRemark, withAssumptions } from "./support/wording";

type Witness = Found<SplitWarps & { readonly effort: Effort }>;

/** Beside more work than this, in operations for each thread, the shape of a tree no longer matters. */
const MOST_BESIDE_A_TREE = 320;

const example = (loop: string, test: string): string => `__global__ void sum(const float* in, float* out) {
  __shared__ float partial[256];
  int t = threadIdx.x;
  partial[t] = in[blockIdx.x * 256 + t];
  __syncthreads();
  for (${loop}) {
    if (${test}) partial[t] += partial[t + d];
    __syncthreads();
  }
  if (t == 0) out[blockIdx.x] = partial[0];
}
`;

function isWorthIt({ fault: { isTree, spared, effort } }: Witness): boolean {
  if (isTree && timeOf(effort) <= MOST_BESIDE_A_TREE) return true;
  return timeOf(effort) >= LEAST_GAIN * timeOf({ ...effort, operations: effort.operations - spared });
}

export const warpDivergence = defineRule<Witness>({
  id: "warp-divergence",
  group: "costs",
  severity: "info",
  doc: () => ({
    summary: l10n.t("A condition on the thread's index splits every warp, where another index would split none."),
    why: l10n.t(
      "A warp runs each side of a branch that any of its 32 threads takes, while the others wait. A test such as `t % 2 == 0` keeps every warp busy with half its threads. Give the work to neighbouring threads, and whole warps skip it.",
    ),
    limits: l10n.t(
      "It speaks of the tree of a reduction or a scan, and of branches whose arithmetic outweighs the kernel's memory accesses. It is silent where data decides the branch, and in kernels whose lanes work together through shuffles or matrix instructions.",
    ),
    bad: example("int d = 1; d < 256; d *= 2", "t % (2 * d) == 0"),
    good: example("int d = 128; d > 0; d /= 2", "t < d"),
  }),

  check: (facts) => wasteOf(facts, "split-warps").filter(isWorthIt),

  describe({ fault: { span, threads, warps, isTree }, trial }) {
    const problem = l10n.t(
      "The {0} threads that pass this test are spread over {1} warps, where {2} would hold them.",
      threads,
      warps,
      Math.ceil(threads / WARP_SIZE),
    );
    const message = isTree
      ? l10n.t("{0} Let the first threads of the block do each round's work.", problem)
      : l10n.t("{0} Number the items so that the threads of a warp all take one side.", problem);
    return {
      at: span,
      message: withAssumptions(message, trial.run.shape.blockBasis & GUESSED_BLOCK, trial),
      related: [launchRemark(trial)],
    };
  },
});
