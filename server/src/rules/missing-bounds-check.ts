import * as l10n from "@vscode/l10n";
import type { ExactFit, Overrun, Surplus } from "../analysis/device/faults";
import type { ProgramFacts } from "../analysis/facts";
import { descendants } from "../syntax/walk";
import { fixOf, insertBeside, replace, sourceOf, statementAt } from "./support/editing";
import { INDEX, withBuffer } from "./support/examples";
import { missingGuard, type Guard } from "./support/guards";
import { defineRule, deviceFaults, type Found } from "./support/rule";
import { allocationRemark, callRemark, launchRemark, severityOf, touchText, withAssumptions } from "./support/wording";

type Witness = Found<Overrun | Surplus | ExactFit>;

const example = (body: string): string =>
  withBuffer(
    `__global__ void fill(float* v, int n) {\n  ${INDEX}\n  ${body}\n}`,
    1000,
    "fill<<<(n + 255) / 256, 256>>>(v, n);",
  );

function guardFor({ fault, trial }: Witness, facts: ProgramFacts): Guard | undefined {
  if (fault.kind === "overrun")
    return fault.unguarded.length === 1
      ? missingGuard(facts, trial, fault.touch, fault.unguarded[0]!, fault.length)
      : undefined;
  if (fault.kind === "surplus")
    return missingGuard(facts, trial, fault.touch, fault.axis, fault.work, fault.ignoredLength);
  return missingGuard(facts, trial, fault.site, fault.axis, fault.work);
}

function problemText({ fault, trial }: Witness): string {
  if (fault.kind === "exact-fit")
    return l10n.t(
      "The grid is rounded up and fits {0} exactly; with another size, surplus threads would run past {1}.",
      fault.work,
      fault.site.array,
    );
  const clause = touchText(fault.touch, trial);
  if (fault.kind === "overrun")
    return l10n.t("{0}, but {1} holds {2} elements.", clause, fault.touch.array, fault.length);
  return fault.ignoredLength
    ? l10n.t("{0}, but {1} is {2} and the kernel never reads it.", clause, fault.ignoredLength, fault.work)
    : l10n.t("{0}, but the grid was rounded up from {1} and nothing stops the surplus threads.", clause, fault.work);
}

export const missingBoundsCheck = defineRule<Witness>({
  id: "missing-bounds-check",
  group: "bounds",
  severity: "warning",
  doc: () => ({
    summary: l10n.t("Surplus threads access memory past the end of a buffer."),
    why: l10n.t(
      "A grid is made of whole blocks, so it usually has more threads than there is data. Unless the kernel stops them, the surplus threads read or overwrite whatever lies after the buffer, often with no error.",
    ),
    limits: l10n.t(
      "Where the buffer's size is out of sight, the rule goes by a grid that was rounded up, or by a length parameter that the kernel never reads. It is wrong if you padded such a buffer on purpose. A grid that fits exactly gets at most a hint.",
    ),
    bad: example("v[i] = 1;"),
    good: example("if (i < n) v[i] = 1;"),
  }),

  check: (facts) =>
    deviceFaults(facts, "overrun", "surplus", "exact-fit")
      .filter(
        ({ fault, trial }) =>
          fault.kind !== "overrun" ||
          (fault.unguarded.length > 0 && !trial.case.buffers.get(fault.touch.memoryKey)?.countedSize),
      )
      // A stray write does more harm than a stray read on the same line.
      .sort(
        (a, b) =>
          Number("touch" in b.fault && b.fault.touch.op !== "load") -
          Number("touch" in a.fault && a.fault.touch.op !== "load"),
      ),

  describe(witness, facts) {
    const { fault, trial } = witness;
    const site = fault.kind === "exact-fit" ? fault.site : fault.touch;
    const guard = guardFor(witness, facts);
    const problem = problemText(witness);
    const message = guard?.isGeneral
      ? l10n.t("{0} Check {1} < {2} first.", problem, guard.index, guard.limit)
      : l10n.t("{0} Compare the thread's index with the length first.", problem);
    return {
      at: site.span,
      severity: fault.kind === "exact-fit" ? "hint" : fault.kind === "overrun" ? severityOf(fault.basis) : "warning",
      message: withAssumptions(message, fault.basis, trial),
      related: [launchRemark(trial), allocationRemark(site, trial), callRemark(site)],
    };
  },

  fix(witness, facts) {
    const { fault, trial } = witness;
    const site = fault.kind === "exact-fit" ? fault.site : fault.touch;
    const guard = guardFor(witness, facts);
    if (!guard) return undefined;
    const { index, limit, declaration, isGeneral } = guard;
    const title = l10n.t("Check {0} < {1}", index, limit);
    if (!trial.run.synchronises) {
      // Code that already compares the index may have work for the surplus threads.
      const isPlain = !descendants(trial.kernel).some(
        (node) => node.kind === "binary" && /^[<>]=?$/.test(node.operator),
      );
      const exit = insertBeside(
        facts,
        { statement: declaration, isBare: false },
        "after",
        `if (${index} >= ${limit}) return;`,
      );
      return fixOf(title, isGeneral && isPlain && fault.kind === "overrun", exit);
    }
    // Every thread must still reach the barriers, so only the access is guarded.
    const placed = site.calls.length === 0 ? statementAt(facts, site.span) : undefined;
    const access = site.op === "load" ? sourceOf(facts, site.span) : undefined;
    const isUpdated = trial.run.costs.some((other) => other.site.span === site.span && other.site.op !== "load");
    if (access && !isUpdated && !/\d$/.test(site.type) && site.calls.length === 0)
      return fixOf(title, false, replace(facts, site.span, `(${index} < ${limit} ? ${access} : 0)`));
    const statement = placed?.statement.kind === "expression" ? sourceOf(facts, placed.statement.span) : undefined;
    const guarded = statement && `if (${index} < ${limit}) ${statement}`;
    return fixOf(
      title,
      false,
      replace(facts, placed?.statement.span, guarded && placed?.isBare ? `{ ${guarded} }` : guarded),
    );
  },
});
