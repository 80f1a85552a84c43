import * as l10n from "@vscode/l10n";
import { program } from "./support/examples";
import { defineRule, deviceFaults, hostFaults } from "./support/rule";
import { blockText, callRemark, launchRemark, threadText } from "./support/wording";

const example = (index: string): string =>
  program(
    `__global__ void fill(char* v, size_t n) {\n  ${index}\n  if (i < n) v[i] = 1;\n}`,
    "const size_t n = 6ull << 30;",
    "char* v;",
    "cudaMalloc(&v, n);",
    "fill<<<n / 256, 256>>>(v, n);",
    "cudaFree(v);",
  );

export const indexOverflow = defineRule({
  id: "index-overflow",
  group: "bounds",
  severity: "error",
  doc: () => ({
    summary: l10n.t("An index or a size does not fit in 32 bits."),
    why: l10n.t(
      "`blockIdx.x * blockDim.x` and `row * width` are computed in 32 bits, even when the result is stored in a `size_t`. Past 2³¹ or 2³² they wrap round, and threads work on the wrong elements.",
    ),
    limits: l10n.t(
      "It speaks only where the program's own sizes overflow, never for sizes that it would have to assume.",
    ),
    bad: example("size_t i = blockIdx.x * blockDim.x + threadIdx.x;"),
    good: example("size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;"),
  }),

  check: (facts) => [
    ...deviceFaults(facts, "index-overflow"),
    ...deviceFaults(facts, "narrow-index").map(({ fault }) => fault),
    ...hostFaults(facts, "size-overflow"),
  ],

  describe(witness) {
    if ("length" in witness) {
      const message = l10n.t(
        "{0} holds {1} elements, but this index is of type {2}, so it wraps round before the last of them. Compute it in a 64-bit type.",
        witness.array,
        witness.length,
        witness.type,
      );
      return { at: witness.span, assumes: ["data"], message };
    }
    if ("kind" in witness) {
      return {
        at: witness.span,
        message: l10n.t(
          "This size comes to {0}, which does not fit in {1}. Cast the first factor to size_t.",
          witness.wanted,
          witness.type,
        ),
      };
    }
    const { fault, trial } = witness;
    const { touch, wanted, type, computed } = fault;
    return {
      at: touch.span,
      message: l10n.t(
        "For thread {0} of block {1}, the index into {2} comes to {3}, which does not fit in {4}. Compute it in size_t, from the first factor on.",
        threadText(touch, trial),
        blockText(touch, trial),
        touch.array,
        wanted,
        type,
      ),
      related: [
        computed === touch.span ? undefined : [computed, l10n.t("computed in 32 bits here")],
        launchRemark(trial),
        callRemark(touch),
      ],
    };
  },
});
