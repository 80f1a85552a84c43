// Works out the comparisons that a kernel lacks, in the kernel's own names, and puts them round its accesses.
import type { Site } from "../../analysis/device/faults";
import { LENGTH_NAME } from "../../analysis/device/workload";
import type { ProgramFacts, Trial } from "../../analysis/facts";
import { simpleName } from "../../analysis/interpreter/shapes";
import { AXES, AXIS_NAMES, NOT_OWN, type Axis } from "../../analysis/values/basis";
import type { Expression, Statement } from "../../syntax/ir";
import { contains, descendants, type IrNode } from "../../syntax/walk";
import type { Edit } from "../finding";
import { ancestorsOf, expressionAt, replace, sourceOf, statementAt } from "./editing";
import { assignedName, mayWait } from "./threads";

export interface Guard {
  readonly index: string;
  readonly limit: string;
  /** Absent where the kernel has no variable for the index. */
  readonly declaration?: Statement;
  /** The limit is a name that the kernel sees, not a number copied from this launch. */
  readonly isGeneral: boolean;
  /** The grid was computed from that name. */
  readonly isTraced: boolean;
}

const SCALAR = /^(bool|float|double|((un)?signed )?(char|short|int|long|long long))$/;

function withoutCasts(expression: Expression): Expression {
  return expression.kind === "cast" ? withoutCasts(expression.operand) : expression;
}

function isBuiltIn(expression: Expression, name: string, axis: Axis): boolean {
  const node = withoutCasts(expression);
  return node.kind === "member" && simpleName(node.base) === name && node.member.text === AXIS_NAMES[axis];
}

/** `blockIdx.x * size + threadIdx.x` in any order, perhaps through variables such as `tx`. */
function isGlobalIndex(expression: Expression, axis: Axis, known: ReadonlyMap<string, Expression>): boolean {
  const operands = (node: Expression, operator: string): Expression[] => {
    const bare = withoutCasts(node);
    const value = withoutCasts(known.get(simpleName(bare) ?? "") ?? bare);
    return value.kind === "binary" && value.operator === operator ? [value.left, value.right] : [];
  };
  const is = (node: Expression, name: string): boolean =>
    isBuiltIn(known.get(simpleName(withoutCasts(node)) ?? "") ?? node, name, axis);
  const terms = operands(expression, "+");
  return (
    terms.some((term) => is(term, "threadIdx")) &&
    terms.some((term) => operands(term, "*").some((factor) => is(factor, "blockIdx")))
  );
}

function indexAlong({ kernel }: Trial, site: Site, axis: Axis): Pick<Guard, "index" | "declaration"> | undefined {
  const known = new Map<string, Expression>();
  const access = site.calls[0] ?? site.span;
  for (const declaration of kernel.body!.statements) {
    if (declaration.kind !== "declare" || declaration.span.last >= access.first) continue;
    for (const variable of declaration.declarations) {
      if (variable.kind !== "variable" || !variable.initialiser) continue;
      if (isGlobalIndex(variable.initialiser, axis, known)) return { index: variable.name, declaration };
      known.set(variable.name, variable.initialiser);
    }
  }
  const along = AXIS_NAMES[axis];
  const isWrittenOut = descendants(kernel).some((node) => node.kind === "binary" && isGlobalIndex(node, axis, known));
  return isWrittenOut ? { index: `blockIdx.${along} * blockDim.${along} + threadIdx.${along}` } : undefined;
}

/** Whether the host divided the very variable that it passes as this parameter, so that their values are no accident. */
function sizesGrid(facts: ProgramFacts, { kernel, launch, case: each }: Trial, parameter: string, axis: Axis): boolean {
  const node = launch && expressionAt(facts, launch.span);
  const position = kernel.parameters.findIndex(({ name }) => name === parameter);
  const passed = node?.kind === "launch" ? sourceOf(facts, node.args[position]?.span) : undefined;
  const words: string[] = sourceOf(facts, each.divisions[axis])?.match(/[A-Za-z_][\w.]*/g) ?? [];
  return passed !== undefined && words.includes(passed);
}

/** A parameter with the value, or else a constant that the host divided and the kernel can name too. */
function limitFor(facts: ProgramFacts, trial: Trial, axis: Axis, work: number): string | undefined {
  const { kernel, run, case: each } = trial;
  const division = each.divisions[axis];
  const written = division ? facts.unitOf(division).tokens(division) : [];
  const alike = run.integers.filter(({ value }) => value === work).map(({ name }) => name);
  // In a square image the width equals the height, but it is not the limit along y.
  const free = alike.filter((name) => !AXES.some((other) => sizesGrid(facts, trial, name, other)));
  // Chosen values are all alike, so there an equal value says nothing.
  const isLikely = (name: string): boolean => !(run.shape.gridBasis[axis] & NOT_OWN) || LENGTH_NAME.test(name);
  const parameter =
    alike.find((name) => sizesGrid(facts, trial, name, axis)) ??
    (free.length === 1 && isLikely(free[0]!) ? free[0] : free.find((name) => written.includes(name)));
  if (parameter) return parameter;
  const divided = division && expressionAt(facts, division);
  let first = divided?.kind === "binary" ? divided.left : undefined;
  while (first?.kind === "cast" || (first?.kind === "binary" && /^[+-]$/.test(first.operator)))
    first = first.kind === "cast" ? first.operand : first.left;
  const name = first?.kind === "number" && first.value === work ? sourceOf(facts, first.span) : undefined;
  if (!name || !/^[A-Za-z_]\w*$/.test(name)) return undefined;
  const { file, start } = facts.locate(kernel.span);
  return new RegExp(`#\\s*define\\s+${name}\\b`).test(file.text.slice(0, start)) ? name : undefined;
}

/** @param work How many threads along the axis have something to do. */
export function missingGuard(
  facts: ProgramFacts,
  trial: Trial,
  site: Site,
  axis: Axis,
  work: number,
  ignoredLength?: string,
): Guard | undefined {
  const { shape } = trial.run;
  const rounding = trial.case.scenario.rounding[axis];
  if (rounding && rounding.perBlock !== shape.block[axis]) return undefined;
  const index = indexAlong(trial, site, axis);
  const limit = ignoredLength ?? limitFor(facts, trial, axis, work);
  if (!index || (!limit && shape.gridBasis[axis] & NOT_OWN)) return undefined;
  const isParameter = trial.kernel.parameters.some(({ name }) => name === limit);
  const isTraced = limit !== undefined && (!isParameter || sizesGrid(facts, trial, limit, axis));
  return { ...index, limit: limit ?? String(work), isGeneral: limit !== undefined, isTraced };
}

export function isAssignedIn(owner: IrNode, names: ReadonlySet<string>): boolean {
  return descendants(owner).some((node) => names.has(assignedName(node) ?? ""));
}

function guardLoad(facts: ProgramFacts, { span, type }: Site, condition: string): Edit | undefined {
  const path = ancestorsOf(facts, span);
  const [parent, node] = path.slice(-2);
  const code = SCALAR.test(type) && node && contains(span, node.span) ? sourceOf(facts, span) : undefined;
  const choice = code && `${condition} ? ${code} : 0`;
  const standsAlone = parent?.kind === "variable" || (parent?.kind === "assign" && parent.value === node);
  return replace(facts, span, standsAlone ? choice : choice && `(${choice})`);
}

/**
 * Guards each access by itself, so that every thread still reaches the barriers: a statement that writes gets an `if`,
 * and any other read gives 0 outside the bounds. Undefined stands for an access that cannot be guarded.
 */
export function guardAccesses(
  facts: ProgramFacts,
  sites: readonly Site[],
  conditionFor: (node: IrNode) => string | undefined,
): (Edit | undefined)[] {
  const statements = new Set<Statement>();
  const edits: (Edit | undefined)[] = [];
  for (const site of sites.filter(({ op }) => op !== "load")) {
    const placed = statementAt(facts, site.calls[0] ?? site.span);
    const condition = placed && conditionFor(placed.statement);
    if (placed && (!condition || statements.has(placed.statement))) continue;
    const statement = placed?.statement.kind === "expression" ? placed.statement : undefined;
    const code = statement && !mayWait(facts, statement) && `if (${condition}) ${sourceOf(facts, statement.span)}`;
    edits.push(code ? replace(facts, statement.span, placed!.isBare ? `{ ${code} }` : code) : undefined);
    if (statement) statements.add(statement);
  }
  const covered = [...statements].map(({ span }) => span);
  for (const site of sites.filter(({ op }) => op === "load").sort((a, b) => b.span.last - a.span.last)) {
    const place = site.calls[0] ?? site.span;
    const node = expressionAt(facts, place);
    const condition = node && conditionFor(node);
    if (covered.some((span) => contains(span, place)) || (node && !condition)) continue;
    edits.push(condition && site.calls.length === 0 ? guardLoad(facts, site, condition) : undefined);
    covered.push(place);
  }
  return edits;
}
