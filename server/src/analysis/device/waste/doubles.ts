// Arithmetic that a literal such as `0.5` makes double, in a kernel that has no other use for doubles.
import type { Expression, FunctionDeclaration, TypeSyntax } from "../../../syntax/ir";
import { childrenOf, contains, descendants, type IrNode } from "../../../syntax/walk";
import { calleeName } from "../../escapes";
import { GUESS } from "../../guesses";
import { onceEach } from "../../../source/remembering";
import { simpleName } from "../../interpreter/shapes";
import { typeName } from "../../values/types";
import { DIVISION_WEIGHT, FUNCTION_WEIGHT, MATH_FUNCTION, type Tally } from "../tally";
import type { Trace } from "../trace";
import { possibleThreads } from "./effort";

/** The whole of a computation in double precision. */
export interface DoubleExpression {
  readonly node: Expression;
  /** The literals and the constants such as `M_PI` that make it so. */
  readonly causes: readonly Expression[];
  readonly operations: number;
  /** Of a float to a double, and back. */
  readonly conversions: number;
}

export interface DoubleArithmetic {
  readonly kind: "double-arithmetic";
  /** The costliest first, with how often a thread computes each. */
  readonly expressions: readonly (DoubleExpression & { readonly times: number })[];
}

/** These have the type of their arguments, and cost about one operation. */
const CHEAP_FUNCTION = /^(f?min|f?max|f?abs|floor|ceil|round|trunc|fma)$/;

function isCause(node: Expression): boolean {
  return node.kind === "number" ? node.type === "double" : /^M_[A-Z0-9_]+$/.test(simpleName(node) ?? "");
}

function weightOf(name: string): number {
  return FUNCTION_WEIGHT * (name === "pow" ? 4 : /^(exp|log|r?sqrt)/.test(name) ? 1 : 2);
}

/** The operands whose type the result takes, and what the operation costs. */
function operationOf(node: Expression): readonly [operands: readonly Expression[], weight: number] | undefined {
  if (node.kind === "unary" && (node.operator === "-" || node.operator === "+")) return [[node.operand], 0];
  if (node.kind === "binary" || (node.kind === "assign" && node.operator)) {
    const operands = childrenOf(node) as Expression[];
    return /^[-+*/]$/.test(node.operator!) ? [operands, node.operator === "/" ? DIVISION_WEIGHT : 1] : undefined;
  }
  const name = node.kind === "call" ? calleeName(node) : "";
  if (node.kind !== "call" || (name.endsWith("f") && name !== "erf")) return undefined;
  return MATH_FUNCTION.test(name)
    ? [node.args, weightOf(name)]
    : CHEAP_FUNCTION.test(name)
      ? [node.args, 1]
      : undefined;
}

function isConstant(node: Expression): boolean {
  return node.kind === "number" || isCause(node) || (operationOf(node)?.[0].every(isConstant) ?? false);
}

/** @param rest Is given the operands that are not double, which may hold doubles of their own. */
function asDouble(node: Expression, rest: IrNode[]): DoubleExpression | undefined {
  if (isCause(node)) return { node, causes: [node], operations: 0, conversions: 0 };
  const [operands, weight] = operationOf(node) ?? [];
  if (!operands) return void rest.push(...childrenOf(node));
  const parts = operands.map((operand) => asDouble(operand, rest));
  const doubles = parts.filter((part) => part !== undefined);
  if (doubles.length === 0) return undefined;
  const widened = operands.filter((operand, i) => !parts[i] && !isConstant(operand)).length;
  const conversions = doubles.reduce((sum, part) => sum + part.conversions, widened);
  const operations = doubles.reduce((sum, part) => sum + part.operations, conversions > 0 ? weight! : 0);
  return { node, causes: doubles.flatMap(({ causes }) => causes), operations, conversions };
}

/** The compiler does one operation with a literal that a float holds exactly in single precision, as in `0.5 * x`. */
function isNarrowed({ node, causes: [cause, ...others] }: DoubleExpression): boolean {
  const isAlone =
    others.length === 0 &&
    childrenOf(node).includes(cause!) &&
    (node.kind !== "call" || CHEAP_FUNCTION.test(calleeName(node)));
  return isAlone && cause!.kind === "number" && Math.fround(cause.value) === cause.value;
}

function namesDouble(type: TypeSyntax): boolean {
  if (type.kind === "pointer" || type.kind === "reference") return namesDouble(type.to);
  return type.kind === "array" ? namesDouble(type.of) : type.kind === "named" && GUESS.isDouble(type.name.at(-1)!.text);
}

/** None in a function that says `double`: its author means it. */
const doublesIn = onceEach((owner: FunctionDeclaration): DoubleExpression[] => {
  const isMeant = descendants(owner).some(
    (node) => (node.kind === "variable" || node.kind === "cast") && namesDouble(node.type),
  );
  const found: DoubleExpression[] = [];
  const waiting: IrNode[] = isMeant || namesDouble(owner.returns) ? [] : [owner];
  for (let node = waiting.pop(); node; node = waiting.pop()) {
    const double = asDouble(node as Expression, waiting);
    if (double?.operations && !isNarrowed(double)) found.push({ ...double, conversions: double.conversions + 1 });
  }
  return found;
});

export function findDoubleArithmetic(trace: Trace, tally: Tally): DoubleArithmetic[] {
  const types = tally.widenings.length > 0 ? new Set(trace.accesses.map(({ type }) => typeName(type))) : [];
  const isSingle = [...types].some((name) => /float|half/.test(name)) && ![...types].some(GUESS.isDouble);
  /** Each operation of an expression is noted, so the one that was noted most stands for it. */
  const counts = new Map<DoubleExpression, Map<object, number>>();
  for (const widening of isSingle ? tally.widenings : []) {
    const { owner, span, active } = widening;
    const expression = doublesIn(owner).findLast(({ node }) => contains(node.span, span));
    if (!expression || possibleThreads(trace, active) <= 1) continue;
    const bySpan = counts.get(expression) ?? new Map<object, number>();
    counts.set(expression, bySpan.set(span, (bySpan.get(span) ?? 0) + tally.timesOf(widening)));
  }
  const expressions = [...counts]
    .map(([expression, bySpan]) => ({ ...expression, times: Math.max(...bySpan.values()) }))
    .sort((a, b) => b.operations * b.times - a.operations * a.times);
  return expressions.length > 0 ? [{ kind: "double-arithmetic", expressions }] : [];
}
