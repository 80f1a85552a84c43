// Rewrites an update that threads race on as the atomic that does the same.
import * as l10n from "@vscode/l10n";
import type { Race } from "../../analysis/device/faults";
import type { ProgramFacts } from "../../analysis/facts";
import { simpleName } from "../../analysis/interpreter/shapes";
import type { Assignment, Expression, Span, Update } from "../../syntax/ir";
import { contains, descendants, type IrNode } from "../../syntax/walk";
import type { Fix } from "../finding";
import { ancestorsOf, isSameCode, sourceOf } from "../support/code";
import { ignoredAxis } from "../support/races";
import type { Found } from "../support/rule";
import { argumentText, fixOf, operandText, replace } from "./editing";
import { isAtomic, rootOf } from "./expressions";
import { elementOf, plainName, variableNamed } from "./scope";
import { mayWait } from "./threads";

const INTEGERS = ["int", "unsigned int", "unsigned long long"];
const SUMS = { name: "atomicAdd", types: [...INTEGERS, "float", "double"] };

const ATOMICS = new Map([
  ["+", SUMS],
  ["-", SUMS],
  ["|", { name: "atomicOr", types: INTEGERS }],
  ["&", { name: "atomicAnd", types: INTEGERS }],
  ["^", { name: "atomicXor", types: INTEGERS }],
  ["max", { name: "atomicMax", types: INTEGERS }],
  ["min", { name: "atomicMin", types: INTEGERS }],
]);

/** What is done to the target, and with which value; `++` and `--` have none. */
function operationOf(
  update: Assignment | Update,
  isTarget: (span: Span) => boolean,
): { operator: string; value?: Expression } | undefined {
  if (update.kind === "update") return { operator: update.operator[0]! };
  const { operator, value } = update;
  if (operator) return { operator, value };
  const [name, left, right] =
    value.kind === "binary"
      ? [value.operator, value.left, value.right]
      : value.kind === "call" && value.args.length === 2
        ? [simpleName(value.callee), ...value.args]
        : [];
  if (!name || !left || !right) return undefined;
  if (isTarget(left.span)) return { operator: name, value: right };
  return isTarget(right.span) && name !== "-" ? { operator: name, value: left } : undefined;
}

/** As in `out[*count] = x; ++*count;`, a plain use with no barrier before the update would still race with it. */
function isUsedBeside(
  facts: ProgramFacts,
  path: readonly IrNode[],
  update: Assignment | Update,
  isTarget: (span: Span) => boolean,
): boolean {
  const nodes = descendants(path[0]!).filter(({ span }) => !contains(update.span, span));
  const waits = nodes.filter((node) => node.kind === "call" && mayWait(facts, node)).map(({ span }) => span.first);
  const isApart = ({ first }: Span): boolean => waits.some((at) => at < first !== at < update.span.first);
  const isInAtomic = (span: Span): boolean => nodes.some((node) => isAtomic(node) && contains(node.span, span));
  const isUpdate = (span: Span): boolean =>
    nodes.some(
      (node) => (node.kind === "update" || (node.kind === "assign" && node.operator)) && node.target.span === span,
    );
  return nodes.some(
    ({ kind, span }) =>
      kind === update.target.kind && isTarget(span) && !isApart(span) && !isInAtomic(span) && !isUpdate(span),
  );
}

export function useAtomic(race: Found<Race>, facts: ProgramFacts): Fix | undefined {
  const { first, second } = race.fault;
  // Threads that repeat each other's work would then all add theirs.
  if (ignoredAxis(race, facts)) return undefined;
  const writer = first.op === "load" ? second : first;
  const path = ancestorsOf(facts, writer.span);
  const update = path.findLast((node) => node.kind === "expression")?.expression;
  if (update?.kind !== "assign" && update?.kind !== "update") return undefined;
  const { target } = update;
  const isTarget = (span: Span): boolean => isSameCode(facts, span, target.span);
  const operation = isTarget(first.span) && isTarget(second.span) ? operationOf(update, isTarget) : undefined;
  const atomic = operation && ATOMICS.get(operation.operator);
  // The analysis has one unsigned type of 64 bits, but atomics exist only for `unsigned long long`, not for `size_t`.
  const variable = variableNamed(facts, rootOf(target), target.span);
  const declared = variable && elementOf(variable.type);
  const isVolatile = declared?.kind === "named" && declared.isVolatile;
  const types = [writer.type, plainName(declared)];
  if (!operation || isVolatile || !atomic?.types.some((type) => types.includes(type))) return undefined;
  if (operation.value && descendants(operation.value).some(({ span }) => isTarget(span))) return undefined;
  if (isUsedBeside(facts, path, update, isTarget)) return undefined;

  const { operator, value } = operation;
  const size = !value ? "1" : operator === "-" ? operandText(facts, value) : argumentText(facts, value);
  const amount = size && operator === "-" ? `-${size}` : size;
  const address =
    target.kind === "unary" ? argumentText(facts, target.operand) : sourceOf(facts, target.span)?.replace(/^/, "&");
  const call = amount && address && `${atomic.name}(${address}, ${amount})`;
  return fixOf(l10n.t("Use {0}", atomic.name), false, replace(facts, update.span, call));
}
