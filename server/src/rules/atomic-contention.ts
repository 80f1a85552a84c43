import * as l10n from "@vscode/l10n";
import type { Contention, Effort } from "../analysis/device/waste";
import { calleeName } from "../analysis/escapes";
import type { ProgramFacts } from "../analysis/facts";
import { GUESSED_BLOCK } from "../analysis/values/basis";
import { ancestorsOf } from "./support/code";
import { INDEX } from "./support/examples";
import { mostBlocks, timeOf, wasteOf } from "./support/gains";
import { defineRule, type Found } from "./support/rule";
import { callRemark, launchRemark, withAssumptions } from "./support/wording";

type Witness = Found<Contention & { readonly effort: Effort }>;

const LEAST_IN_BLOCK = 32;
/** The fewest atomics in a launch, and the most bytes that a thread may move for each, at which the cure still gains. */
const ON_FLOATS = { atomics: 4096, bytes: 1024 };
/** The compiler combines those of a warp. */
const ON_INTEGERS = { atomics: 262_144, bytes: 64 };
const COMBINING = /^(atomic|gpuAtomic)(Add|Sub|Min|Max|And|Or|Xor)/;

const example = (body: string): string => `__global__ void total(const float* v, float* sum, int n) {
  ${INDEX}
  ${body}
}
`;

/** One whose result is used gives each thread a place or a turn, which no sum could. */
function onlyCombines(facts: ProgramFacts, { site }: Contention): boolean {
  const path = ancestorsOf(facts, site.span);
  const at = path.findLastIndex((node) => node.kind === "call" && COMBINING.test(calleeName(node)));
  return path[at - 1]?.kind === "expression";
}

function isWorthIt({ fault, trial }: Witness, facts: ProgramFacts): boolean {
  const { threads, times, isAcrossBlocks, isFloat, effort } = fault;
  const { atomics, bytes } = isFloat ? ON_FLOATS : ON_INTEGERS;
  const isMany = threads >= LEAST_IN_BLOCK && threads * times * mostBlocks(trial) >= atomics;
  const isMuchOfIt = timeOf(effort) <= times * timeOf({ operations: 0, bytes });
  return isMany && isMuchOfIt && (isAcrossBlocks || isFloat) && onlyCombines(facts, fault);
}

export const atomicContention = defineRule<Witness>({
  id: "atomic-contention",
  group: "costs",
  severity: "info",
  doc: () => ({
    summary: l10n.t("Every thread makes an atomic update of one and the same address."),
    why: l10n.t(
      "Atomics on one address take their turns, so the kernel runs at the pace of one thread. Combine the values first, and let one thread make the update.\n\nOn an H200, a sum of 4 million floats became 31 times as fast with one atomic for each warp, and 211 times with one for each block. The compiler combines a warp's integers by itself; one atomic for each block still made their sum 5.4 times as fast.",
    ),
    limits: l10n.t(
      "It is silent where data decides the address or which threads take part, as in a histogram, where the atomic's result is used, and on integers that only one block updates.",
    ),
    bad: example("if (i < n) atomicAdd(sum, v[i]);"),
    good: example(`float own = i < n ? v[i] : 0;
  for (int d = 16; d > 0; d /= 2) own += __shfl_down_sync(0xffffffff, own, d);
  if (threadIdx.x % 32 == 0) atomicAdd(sum, own);`),
  }),

  check: (facts) => wasteOf(facts, "contention").filter((witness) => isWorthIt(witness, facts)),

  describe({ fault: { site, threads, isAcrossBlocks }, trial }) {
    const problem = isAcrossBlocks
      ? l10n.t("{0} threads of every block update the same element of {1}, one after another.", threads, site.array)
      : l10n.t("{0} threads of a block update the same element of {1}, one after another.", threads, site.array);
    const message = l10n.t("{0} Combine the block's values first, and let one thread make the update.", problem);
    return {
      at: site.span,
      message: withAssumptions(message, trial.run.shape.blockBasis & GUESSED_BLOCK, trial),
      related: [launchRemark(trial), callRemark(site)],
      cause: trial.kernel,
    };
  },
});
