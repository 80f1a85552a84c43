// Works out the comparison that a kernel lacks, in the kernel's own names.
import type { Site } from "../../analysis/device/faults";
import type { ProgramFacts, Trial } from "../../analysis/facts";
import { namesIn } from "../../analysis/interpreter/shapes";
import { AXIS_NAMES, NOT_OWN, type Axis } from "../../analysis/values/basis";
import type { Statement } from "../../syntax/ir";
import { descendants } from "../../syntax/walk";

export interface Guard {
  readonly index: string;
  readonly limit: string;
  readonly declaration: Statement;
  /** The limit is a parameter of the kernel, not a number copied from this launch. */
  readonly isGeneral: boolean;
}

function limitFor(facts: ProgramFacts, { run, case: each }: Trial, axis: Axis, work: number): string | undefined {
  const division = each.divisions[axis];
  const written = division ? facts.unitOf(division).tokens(division) : [];
  const candidates = run.integers.filter(({ value }) => value === work).map(({ name }) => name);
  return candidates.length === 1 ? candidates[0] : candidates.find((name) => written.includes(name));
}

export function missingGuard(
  facts: ProgramFacts,
  trial: Trial,
  site: Site,
  axis: Axis,
  length: number,
  ignoredLength?: string,
): Guard | undefined {
  const { kernel, run, case: each } = trial;
  const along = AXIS_NAMES[axis];
  const rounding = each.scenario.rounding[axis];
  if (rounding && rounding.perBlock !== run.shape.block[axis]) return undefined;
  for (const declaration of kernel.body!.statements) {
    const variables =
      declaration.kind === "declare" && declaration.span.last < (site.calls[0] ?? site.span).first
        ? declaration.declarations
        : [];
    const index = variables.find((variable) => {
      const names = namesIn(variable);
      const isScaled =
        descendants(variable).filter((node) => node.kind === "binary" && node.operator === "*").length > 1;
      return names.has("blockIdx") && names.has("threadIdx") && names.has(along) && !isScaled;
    });
    if (!index) continue;
    const work = rounding?.work ?? length;
    const parameter = ignoredLength ?? limitFor(facts, trial, axis, work);
    if (!parameter && run.shape.gridBasis[axis] & NOT_OWN) return undefined;
    return { index: index.name, limit: parameter ?? String(work), declaration, isGeneral: parameter !== undefined };
  }
  return undefined;
}
