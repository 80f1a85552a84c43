// `__constant__` variables that a kernel reads, and that nothing ever sets.
import type { Span } from "../../syntax/ir";
import { namesIn } from "../interpreter/shapes";
import type { Launch } from "../scenario";
import type { Check } from "./check";

export interface UnsetConstant {
  readonly kind: "unset-constant";
  readonly span: Span;
  readonly launch: Launch;
  /** Known once it is confirmed. */
  readonly variable?: { readonly name: string; readonly declaration: Span; readonly read: Span };
}

export const constants: Check<UnsetConstant> = {
  start: (m, report) => ({
    launch: ({ span, launch }) =>
      m.isWholeProgram && launch.cases.length > 0 && report({ kind: "unset-constant", span, launch }),
  }),
  confirm(fault, { unit, functions, trialOf }) {
    const unset = unit.declarations.filter(
      (each) =>
        each.kind === "variable" && each.space === "constant" && !each.initialiser && !each.constructorArguments,
    );
    for (const { name, nameSpan: declaration } of unset) {
      const isNamed =
        functions.some((each) => each.space !== "device" && each.space !== "global" && namesIn(each).has(name)) ||
        unit.declarations.some(
          (each) => each.kind === "variable" && (each.name === name ? each.isExtern : namesIn(each).has(name)),
        ) ||
        unit.namesInSkippedCode.some((each) => each.name === name);
      const costs = isNamed ? [] : (trialOf(fault.launch)?.run.costs ?? []);
      const read = costs.find(({ site }) => site.memoryKey === `constant ${name}`)?.site.span;
      if (read) return { ...fault, variable: { name, declaration, read } };
    }
    return false;
  },
};
