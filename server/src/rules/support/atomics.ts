// Rewrites an update that threads race on as the atomic that does the same.
import * as l10n from "@vscode/l10n";
import type { Race } from "../../analysis/device/faults";
import type { ProgramFacts } from "../../analysis/facts";
import { namesIn, simpleName } from "../../analysis/interpreter/shapes";
import type { Assignment, Expression, Span, Update } from "../../syntax/ir";
import { descendants, type IrNode } from "../../syntax/walk";
import type { Fix } from "../finding";
import { ancestorsOf, fixOf, isSameCode, operandText, replace, sourceOf } from "./editing";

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

/** The analysis has one unsigned type of 64 bits, but atomics exist only for `unsigned long long`, not for `size_t`. */
function declaredType(owner: IrNode, target: Expression): string | undefined {
  const [name] = namesIn(target);
  let type = descendants(owner)
    .filter((node) => node.kind === "variable")
    .find((node) => node.name === name)?.type;
  while (type?.kind === "pointer" || type?.kind === "array") type = type.kind === "pointer" ? type.to : type.of;
  return type?.kind === "named" ? type.name[0]?.text : undefined;
}

export function useAtomic(facts: ProgramFacts, { first, second }: Race): Fix | undefined {
  const writer = first.op === "load" ? second : first;
  const path = ancestorsOf(facts, writer.span);
  const update = path.findLast((node) => node.kind === "expression")?.expression;
  if (update?.kind !== "assign" && update?.kind !== "update") return undefined;
  const { target } = update;
  const isTarget = (span: Span): boolean => isSameCode(facts, span, target.span);
  const operation = isTarget(first.span) && isTarget(second.span) ? operationOf(update, isTarget) : undefined;
  const atomic = operation && ATOMICS.get(operation.operator);
  const types = [writer.type, declaredType(path[0]!, target)];
  if (!operation || !atomic?.types.some((type) => types.includes(type))) return undefined;

  const { operator, value } = operation;
  const size = !value ? "1" : operator === "-" ? operandText(facts, value) : sourceOf(facts, value.span);
  const amount = size && operator === "-" ? `-${size}` : size;
  const address =
    target.kind === "unary" ? sourceOf(facts, target.operand.span) : sourceOf(facts, target.span)?.replace(/^/, "&");
  const call = amount && address && `${atomic.name}(${address}, ${amount})`;
  return fixOf(l10n.t("Use {0}", atomic.name), false, replace(facts, update.span, call));
}
