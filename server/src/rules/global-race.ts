import * as l10n from "@vscode/l10n";
import type { Race } from "../analysis/device/faults";
import { ancestorsOf, fixOf, operandText, replace, sourceOf } from "./support/editing";
import { INDEX } from "./support/examples";
import { otherAccessRemark, racesIn } from "./support/races";
import { defineRule, type Found } from "./support/rule";
import {
  blockText,
  callRemark,
  elementText,
  launchRemark,
  severityOf,
  threadText,
  withAssumptions,
} from "./support/wording";

const example = (update: string): string =>
  `__global__ void sum(const float* v, float* total, int n) {\n  ${INDEX}\n  if (i < n) ${update}\n}\n`;

const HAS_ATOMIC_ADD: ReadonlySet<string> = new Set(["int", "unsigned int", "float", "double"]);

export const globalRace = defineRule<Found<Race>>({
  id: "global-race",
  group: "barriers",
  severity: "error",
  doc: () => ({
    summary: l10n.t("Threads write one global address without atomics, or read what another thread is writing."),
    why: l10n.t(
      "Updates get lost, and a stencil that works in place reads a mix of old and new values. `__syncthreads` does not help between blocks: it orders the threads of one block only.",
    ),
    limits: l10n.t(
      "Threads that all store the same value are fine. A kernel that uses fences, locks or `volatile` global memory is not judged, nor are addresses that depend on data.",
    ),
    bad: example("*total += v[i];"),
    good: example("atomicAdd(total, v[i]);"),
  }),

  check: (facts) =>
    racesIn(facts, "global").sort((a, b) => Number(b.fault.reach === "grid") - Number(a.fault.reach === "grid")),

  describe({ fault: { first, second, reach, basis }, trial }) {
    const [writer, other] = first.op === "load" ? [second, first] : [first, second];
    const facts = [
      threadText(writer, trial),
      blockText(writer, trial),
      elementText(writer),
      threadText(other, trial),
      blockText(other, trial),
    ];
    const problem =
      other.op !== "load" || other.span === writer.span
        ? l10n.t(
            "Thread {0} of block {1} and thread {3} of block {4} both write {2}, so one of the results is lost. Use an atomic, or give each its own element.",
            ...facts,
          )
        : l10n.t(
            "Thread {0} of block {1} writes {2}, which thread {3} of block {4} reads, so the result depends on their order. Write to a second buffer, or use an atomic.",
            ...facts,
          );
    const message = reach === "grid" ? l10n.t("{0} __syncthreads does not order blocks.", problem) : problem;
    return {
      at: writer.span,
      severity: reach === "warp" ? "warning" : severityOf(basis),
      message: withAssumptions(message, basis, trial),
      related: [otherAccessRemark(other, writer), callRemark(writer), launchRemark(trial)],
    };
  },

  fix({ fault: { first, second } }, facts) {
    if (first.span !== second.span || !HAS_ATOMIC_ADD.has(first.type)) return undefined;
    const statement = ancestorsOf(facts, first.span).findLast((node) => node.kind === "expression");
    const update = statement?.expression;
    if ((update?.kind !== "assign" && update?.kind !== "update") || update.target.span !== first.span) return undefined;
    const { target, operator } = update;
    const amount =
      update.kind === "update"
        ? "1"
        : operator === "+"
          ? sourceOf(facts, update.value.span)
          : operandText(facts, update.value);
    const signed =
      operator === "+" || operator === "++"
        ? amount
        : operator === "-" || operator === "--"
          ? amount && `-${amount}`
          : undefined;
    const address =
      target.kind === "unary" ? sourceOf(facts, target.operand.span) : sourceOf(facts, target.span)?.replace(/^/, "&");
    return fixOf(
      l10n.t("Use atomicAdd"),
      false,
      replace(facts, update.span, signed && address && `atomicAdd(${address}, ${signed})`),
    );
  },
});
