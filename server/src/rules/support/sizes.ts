import type { ProgramFacts } from "../../analysis/facts";
import type { WrongSize } from "../../analysis/checks/sizes";
import { sizeOf, typeName } from "../../analysis/values/types";
import type { Span } from "../../syntax/ir";
import { deviceFaults, hostFaults } from "./rule";

/** Buffers that were allocated by their count, shown by a kernel that takes the same count and runs past them. */
function overrunByKernels(facts: ProgramFacts): WrongSize[] {
  return deviceFaults(facts, "overrun").flatMap(({ fault, trial }): WrongSize[] => {
    const { name = "", countedSize } = trial.case.buffers.get(fault.touch.memoryKey) ?? {};
    if (!countedSize) return [];
    const problem = {
      kind: "count",
      element: typeName(countedSize.element),
      elementSize: sizeOf(countedSize.element),
    } as const;
    return [{ kind: "wrong-size", span: countedSize.span, name, problem, isOwn: fault.basis === 0 }];
  });
}

export function wrongSizes(facts: ProgramFacts): WrongSize[] {
  return [...hostFaults(facts, "wrong-size"), ...overrunByKernels(facts)];
}

/** A copy that is too short, or goes the wrong way, is reported as that, and not for all that it leaves unwritten. */
export function withoutWrongCopies<Fault extends { readonly span: Span }>(
  facts: ProgramFacts,
  faults: Fault[],
): Fault[] {
  const wrong = facts.hostFaults.filter(({ kind }) =>
    ["wrong-size", "wrong-direction", "wrong-end", "ignored-pitch"].includes(kind),
  );
  return faults.filter((fault) => !wrong.some(({ span }) => span.chunk === fault.span.chunk));
}
