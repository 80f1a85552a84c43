// The operations with which threads combine their values, and the value that each ignores.
import type { ProgramFacts } from "../../analysis/facts";
import type { Binary, Expression, TypeSyntax } from "../../syntax/ir";
import { descendants, type IrNode } from "../../syntax/walk";
import { isSameCode } from "../support/code";
import { isNumberType, isPlainData, plainName, withoutAliases } from "./scope";

/** "sum" stands for all that ignore a zero. */
export type Fold = "sum" | "product" | "and" | "min" | "max";

export const FOLDS: ReadonlyMap<string, Fold> = new Map([
  ["+", "sum"],
  ["|", "sum"],
  ["||", "sum"],
  ["^", "sum"],
  ["*", "product"],
  ["&&", "product"],
  ["&", "and"],
]);

const CALLS: readonly (readonly [RegExp, Fold])[] = [
  [/^((f|u|ll|ull)?minf?|atomicMin|__reduce_min_sync)$/, "min"],
  [/^((f|u|ll|ull)?maxf?|atomicMax|__reduce_max_sync)$/, "max"],
  [/^(atomic(Add|Sub|Or|Xor)|__reduce_(add|or|xor)_sync|(Inclusive|Exclusive)?Sum)$/, "sum"],
  [/^__(syncthreads_(count|or)|(any|ballot)_sync)$/, "sum"],
  [/^__(syncthreads_and|all_sync)$/, "product"],
];

export function foldOfCall(name: string): Fold | undefined {
  return CALLS.find(([pattern]) => pattern.test(name))?.[1];
}

/** `a > b ? a : b` and `if (a > b) b = a;` take the maximum. A swap, as in a sort, takes neither. */
export function foldOfChoice(
  facts: ProgramFacts,
  { operator, left, right }: Binary,
  around: readonly IrNode[],
): { fold: Fold; target?: Expression } | undefined {
  const is = (a: Expression, b: Expression): boolean => isSameCode(facts, a.span, b.span);
  const taking = (chosen: Expression): Fold => (is(chosen, left) === operator.startsWith(">") ? "max" : "min");
  const isPair = (a: Expression, b: Expression): boolean =>
    (is(a, left) && is(b, right)) || (is(a, right) && is(b, left));
  const branch = around.findLast((node) => node.kind !== "binary" || node.operator !== "&&");
  if (branch?.kind === "conditional")
    return isPair(branch.then, branch.otherwise) ? { fold: taking(branch.then) } : undefined;
  if (branch?.kind !== "if" || branch.otherwise) return undefined;
  const [only, other] = descendants(branch.then)
    .filter((node) => node.kind === "assign")
    .filter(({ target }) => is(target, left) || is(target, right));
  return only && !other && !only.operator && isPair(only.target, only.value)
    ? { fold: taking(only.value), target: only.target }
    : undefined;
}

/** The names are those of <limits.h> and <math.h>, which nvcc includes by itself. */
const EXTREMES = new Map<string, readonly [least: string, greatest: string]>([
  ["float", ["-INFINITY", "INFINITY"]],
  ["double", ["-INFINITY", "INFINITY"]],
  ["int", ["INT_MIN", "INT_MAX"]],
  ["int32_t", ["INT_MIN", "INT_MAX"]],
  ["short", ["SHRT_MIN", "SHRT_MAX"]],
  ["long", ["LONG_MIN", "LONG_MAX"]],
  ["long long", ["LLONG_MIN", "LLONG_MAX"]],
  ["int64_t", ["LLONG_MIN", "LLONG_MAX"]],
  ["unsigned char", ["0", "UCHAR_MAX"]],
  ["uint8_t", ["0", "UCHAR_MAX"]],
  ["unsigned short", ["0", "USHRT_MAX"]],
  ["unsigned int", ["0", "UINT_MAX"]],
  ["uint32_t", ["0", "UINT_MAX"]],
  ["unsigned long", ["0", "ULONG_MAX"]],
  ["unsigned long long", ["0", "ULLONG_MAX"]],
  ["uint64_t", ["0", "ULLONG_MAX"]],
]);

/** @param isTemplateParameter Then the text must do for every type that the kernel may be given. */
export function identityText(
  facts: ProgramFacts,
  fold: Fold | "none",
  type: TypeSyntax,
  isTemplateParameter: boolean,
): string | undefined {
  const name = plainName(type);
  const extremes = isTemplateParameter ? undefined : EXTREMES.get(plainName(withoutAliases(facts, type)) ?? "");
  if (fold === "min" || fold === "max") return extremes?.[fold === "min" ? 1 : 0];
  const number = fold === "product" ? "1" : fold === "and" ? "~0" : "0";
  if (isTemplateParameter) return number === "0" ? `${name}{}` : `${name}(${number})`;
  if (isNumberType(facts, type))
    return fold === "and" ? extremes && (extremes[0] === "0" ? extremes[1] : number) : number;
  return name && number === "0" && isPlainData(facts, type) ? `${name}{}` : undefined;
}
