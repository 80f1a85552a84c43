// Why a grid is too small. Each cause has a cure of its own, and the wrong one does harm.
import type { ShortGrid } from "../../analysis/device/faults";
import type { ProgramFacts, Trial } from "../../analysis/facts";
import { namesIn, simpleName } from "../../analysis/interpreter/shapes";
import { AXES, type Axis } from "../../analysis/values/basis";
import type { Expression } from "../../syntax/ir";
import { descendants } from "../../syntax/walk";
import { isAtomic } from "../fixes/expressions";
import { launchOf } from "../fixes/lengths";
import { variableNamed } from "../fixes/scope";
import { blockNames, mentions, withCallees } from "../fixes/threads";
import { expressionAt } from "./code";
import type { Found } from "./rule";

export type GridCause =
  | { readonly kind: "rounded-down" | "missing-axis" | "one-block" | "fixed" }
  | { readonly kind: "swapped-axes"; readonly other: Axis }
  /** `dim3 block = (16, 16)` */
  | { readonly kind: "comma"; readonly sizes: readonly Expression[] }
  | { readonly kind: "other-divisor"; readonly perBlock: number; readonly threads: number }
  | { readonly kind: "other-length"; readonly work: number };

function commaSizes(facts: ProgramFacts, trial: Trial): Expression[] {
  return (launchOf(facts, trial)?.configuration.slice(0, 2) ?? []).flatMap((size) => {
    const variable = variableNamed(facts, simpleName(size), size.span);
    const [only, second] = variable?.constructorArguments ?? [];
    const value = variable ? (variable.initialiser ?? (second ? undefined : only)) : size;
    return value?.kind === "binary" && value.operator === "," ? value : [];
  });
}

/** Further blocks would repeat the first one's work, or overwrite its result. */
function isForOneBlock(facts: ProgramFacts, { kernel, run }: Trial): boolean {
  if (!withCallees(facts, kernel).some((each) => namesIn(each).has("blockIdx"))) return true;
  const stores = run.costs.filter(({ site }) => site.space === "global" && site.op === "store");
  const places = stores.map(({ site }) => expressionAt(facts, site.calls[0] ?? site.span));
  return (
    run.synchronises &&
    !descendants(kernel).some(isAtomic) &&
    places.some((place) => !mentions(place, blockNames(kernel)))
  );
}

export function causeOf({ fault: { axis, work }, trial }: Found<ShortGrid>, facts: ProgramFacts): GridCause {
  const { rounding } = trial.case.scenario;
  const { shape, limits } = trial.run;
  const own = rounding[axis];
  const sizes = commaSizes(facts, trial);
  if (sizes.length > 0) return { kind: "comma", sizes };
  const other = AXES.find((each) => each !== axis && rounding[each]?.work === work && own && limits[each] === own.work);
  if (other !== undefined && own?.work !== work) return { kind: "swapped-axes", other };
  if (axis > 0 && !own && shape.grid[axis] * shape.block[axis] === 1) return { kind: "missing-axis" };
  if (shape.grid[axis] === 1 && isForOneBlock(facts, trial)) return { kind: "one-block" };
  if (!own) return { kind: "fixed" };
  if (own.perBlock > shape.block[axis])
    return { kind: "other-divisor", perBlock: own.perBlock, threads: shape.block[axis] };
  // As in a stencil, the kernel may stop a little before the end.
  const isEnough = Math.ceil(own.work / own.perBlock) * shape.block[axis] >= work;
  return own.direction === "down" && isEnough ? { kind: "rounded-down" } : { kind: "other-length", work: own.work };
}
