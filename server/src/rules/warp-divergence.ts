import * as l10n from "@vscode/l10n";
import { WARP_SIZE } from "../analysis/device/trace";
import type { Effort } from "../analysis/device/waste";
import type { SplitWarps } from "../analysis/device/waste/forks";
import type { ProgramFacts } from "../analysis/facts";
import { GUESSED_BLOCK } from "../analysis/values/basis";
import { LEAST_GAIN, OPERATIONS_PER_BYTE, timeOf, wasteOf } from "./support/gains";
import { defineRule, type Found } from "./support/rule";
import { launchRemark, withAssumptions } from "./support/wording";

type Witness = Found<SplitWarps & { readonly effort: Effort }>;

/** In a smaller block, or beside more bytes for each thread, the shape of a tree no longer matters. */
const PLAIN_TREE = { warps: 8, bytes: 16 };
/** Its test is a real division in every round. */
const DIVIDING_TREE = { warps: 4, bytes: 64 };
/** A product and a sum are often one instruction, so more of them fit into the time of a byte. */
const FUSED_PER_BYTE = 1.4 * OPERATIONS_PER_BYTE;

const example = (tree: string): string => `__global__ void sum(const float* in, float* out) {
  __shared__ float partial[256];
  int t = threadIdx.x;
${tree}
}
`;

function isWorthIt(
  { fault: { span, isTree, isRolled, warps, spared, effort } }: Witness,
  facts: ProgramFacts,
): boolean {
  const limits = isRolled && facts.unitOf(span).tokens(span).includes("%") ? DIVIDING_TREE : PLAIN_TREE;
  if (isTree && warps >= limits.warps && timeOf(effort) <= timeOf({ operations: 0, bytes: limits.bytes })) return true;
  const cured = { ...effort, operations: effort.operations - spared };
  return timeOf(effort, FUSED_PER_BYTE) >= LEAST_GAIN * timeOf(cured, FUSED_PER_BYTE);
}

export const warpDivergence = defineRule<Witness>({
  id: "warp-divergence",
  group: "costs",
  severity: "info",
  doc: () => ({
    summary: l10n.t("A condition on the thread's index splits every warp, where another index would split none."),
    why: l10n.t(
      "A warp runs each side of a branch that any of its 32 threads takes, while the others wait. A test such as `t % 2 == 0` keeps every warp busy with half its threads. Give the work to neighbouring threads, and whole warps skip it.\n\nOn an H200 that made a branch with 64 operations on each side 1.1 times as fast, and one with 1024 1.9 times. The advice for a tree is shuffles. They made the wrong example, with 256 threads, 3.5 times as fast, where another index gave 2.3 times. With a constant bound they gave 1.4 times, and another index 4%.",
    ),
    limits: l10n.t(
      "It speaks of the tree of a reduction or a scan, and of branches whose arithmetic outweighs the kernel's memory accesses. It is silent where data decides the branch, and in kernels whose lanes work together through shuffles or matrix instructions. It is also silent on a tree in a small block, or after many loads by each thread, where the cure gained under 10%.",
    ),
    bad: example(`  partial[t] = in[blockIdx.x * 256 + t];
  __syncthreads();
  for (int d = 1; d < blockDim.x; d *= 2) {
    if (t % (2 * d) == 0) partial[t] += partial[t + d];
    __syncthreads();
  }
  if (t == 0) out[blockIdx.x] = partial[0];`),
    good: example(`  float own = in[blockIdx.x * 256 + t];
  for (int d = 16; d > 0; d /= 2) own += __shfl_down_sync(0xffffffff, own, d);
  if (t % 32 == 0) partial[t / 32] = own;
  __syncthreads();
  if (t >= 32) return;
  own = t < 8 ? partial[t] : 0;
  for (int d = 4; d > 0; d /= 2) own += __shfl_down_sync(0xffffffff, own, d);
  if (t == 0) out[blockIdx.x] = own;`),
  }),

  check: (facts) => wasteOf(facts, "split-warps").filter((witness) => isWorthIt(witness, facts)),

  describe({ fault: { span, threads, warps, isTree }, trial }) {
    const problem = l10n.t(
      "The {0} threads that pass this test are spread over {1} warps, where {2} would hold them.",
      threads,
      warps,
      Math.ceil(threads / WARP_SIZE),
    );
    const message = isTree
      ? l10n.t("{0} Do the rounds within a warp by shuffles, and leave the rest to the first warp.", problem)
      : l10n.t("{0} Number the items so that the threads of a warp all take one side.", problem);
    return {
      at: span,
      message: withAssumptions(message, trial.run.shape.blockBasis & GUESSED_BLOCK, trial),
      related: [launchRemark(trial)],
    };
  },
});
