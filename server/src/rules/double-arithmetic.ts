import * as l10n from "@vscode/l10n";
import type { DoubleArithmetic } from "../analysis/device/waste/doubles";
import type { Effort } from "../analysis/device/waste";
import type { ProgramFacts } from "../analysis/facts";
import type { Expression } from "../syntax/ir";
import type { Edit } from "./finding";
import { fixOf, replace } from "./fixes/editing";
import { sourceOf } from "./support/code";
import { INDEX } from "./support/examples";
import { LEAST_GAIN, OPERATIONS_PER_BYTE, timeOf, wasteOf } from "./support/gains";
import { defineRule, type Found, type Remark } from "./support/rule";

type Witness = Found<DoubleArithmetic & { readonly effort: Effort }>;

/** The GPUs whose doubles run at half the rate of their floats. */
const FAST_AT_DOUBLES = [60, 70, 80, 90, 100];
/** In operations on floats, from the throughputs in the CUDA programming guide. */
const FAST = { operation: 2, conversion: 8, perByte: OPERATIONS_PER_BYTE };
const SLOW = { operation: 64, conversion: 64, perByte: 2 * OPERATIONS_PER_BYTE };
const MAX_RELATED = 8;

const example = (suffix: string): string => `__global__ void gelu(float* v, int n) {
  ${INDEX}
  if (i < n) v[i] = 0.5${suffix} * v[i] * (1.0${suffix} + tanh(0.79788${suffix} * v[i]));
}
`;

function isWorthIt({ fault: { expressions, effort } }: Witness, { unit }: ProgramFacts): boolean {
  const { operation, conversion, perByte } = FAST_AT_DOUBLES.includes(unit.capability ?? 0) ? FAST : SLOW;
  const operations = expressions.reduce(
    (sum, each) => sum + each.times * (each.operations * operation + each.conversions * conversion),
    0,
  );
  return operations >= LEAST_GAIN * timeOf(effort, perByte);
}

function asFloat(facts: ProgramFacts, { span, kind }: Expression): Edit | undefined {
  const text = sourceOf(facts, span) ?? "";
  const isLiteral = kind === "number" && /^[\d.]+(e[-+]?\d+)?$/i.test(text);
  return replace(facts, span, isLiteral ? `${text}f` : /^\w+$/.test(text) ? `float(${text})` : undefined);
}

export const doubleArithmetic = defineRule<Witness>({
  id: "double-arithmetic",
  group: "costs",
  severity: "info",
  doc: () => ({
    summary: l10n.t("A literal such as `0.5` makes a kernel that works on floats compute in double precision."),
    why: l10n.t(
      "A literal with no `f` is a double, and makes a double of each sum, product and function that it goes into. Most GPUs run doubles at 1/32 or 1/64 of the rate of floats.\n\nAn H200 runs them at half the rate, and even there the cure made a GELU of 16 million elements 1.4 times as fast, and a `pow` 2.0 times. One product and sum gained 2%. No other GPU was measured.",
    ),
    limits: l10n.t(
      "It predicts whether the doubles take longer than the kernel's memory accesses, for the architecture in your flags, or else for a GPU that is slow at doubles. It is silent in a function that says `double`, and on one operation with a literal that a float holds exactly, which the compiler does in single precision. The fix changes the last digits of the result.",
    ),
    bad: example(""),
    good: example("f"),
  }),

  check: (facts) => wasteOf(facts, "double-arithmetic").filter((witness) => isWorthIt(witness, facts)),

  describe({ fault: { expressions }, trial }, facts) {
    const [{ node, causes }, ...others] = expressions as [(typeof expressions)[0], ...typeof expressions];
    const { span, kind } = causes[0]!;
    const literal = facts.unitOf(span).tokens(span).join("");
    return {
      at: node.span,
      message: l10n.t(
        "{0} is a double, so each thread computes this in double precision, though {1} works on floats. Write {2}.",
        literal,
        trial.kernel.name,
        kind === "number" ? `${literal}f` : `float(${literal})`,
      ),
      related: others.slice(0, MAX_RELATED).map(({ node }): Remark => [node.span, l10n.t("the same fault shows here")]),
    };
  },

  fix: ({ fault }, facts) =>
    fixOf(
      l10n.t("Compute in single precision"),
      false,
      ...fault.expressions.flatMap(({ causes }) => causes.map((cause) => asFloat(facts, cause))),
    ),
});
