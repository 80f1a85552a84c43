// Questions about the shape of code, answered once for each node.
import { onceEach } from "../../source/remembering";
import type { Binary, Expression, Loop, RangeLoop, Statement } from "../../syntax/ir";
import { contains, descendants, type IrNode } from "../../syntax/walk";

const PLAIN_KINDS: ReadonlySet<string> = new Set(["number", "null", "name", "binary", "cast", "sizeof"]);
export const JUMPS: ReadonlySet<string> = new Set(["return", "goto", "break", "continue"]);

/** It touches no memory and changes nothing. */
export const isPlain: (expression: Expression) => boolean = onceEach((expression) =>
  descendants(expression).every(
    (node) =>
      PLAIN_KINDS.has(node.kind) ||
      (node.kind === "unary" && node.operator !== "*") ||
      (node.kind === "member" && !node.isArrow),
  ),
);

export const hasJump: (statement: Statement) => boolean = onceEach((statement) => {
  switch (statement.kind) {
    case "block":
      return statement.statements.some(jumps);
    case "if":
      return jumps(statement.then) || (!!statement.otherwise && jumps(statement.otherwise));
    case "loop":
    case "range-loop":
      return jumps(statement.body);
    case "switch":
      return statement.cases.some(({ statements }) => statements.some(jumps));
    case "try":
      return jumps(statement.body) || statement.handlers.some(jumps);
    default:
      return JUMPS.has(statement.kind);
  }
});

/** Spares the commonest statements an answer of their own. */
function jumps(statement: Statement): boolean {
  return statement.kind !== "expression" && statement.kind !== "declare" && hasJump(statement);
}

/** Whether it may end the loop whose body it is. A `continue` does not, nor a `break` of an inner loop. */
export const endsLoop: (body: Statement) => boolean = onceEach((body) => {
  const nodes = descendants(body);
  const inner = nodes.filter(({ kind }) => kind === "loop" || kind === "range-loop" || kind === "switch");
  return nodes.some(
    ({ kind, span }) =>
      kind === "return" || kind === "goto" || (kind === "break" && !inner.some((each) => contains(each.span, span))),
  );
});

/** Every name that the code mentions, fields and methods included. */
export const namesIn: (node: IrNode) => ReadonlySet<string> = onceEach((root) => {
  const names = new Set<string>();
  for (const node of descendants(root)) {
    if (node.kind === "name") names.add(node.name.at(-1)!.text);
    else if (node.kind === "member") names.add(node.member.text);
    else if (node.kind === "unknown" || node.kind === "unreadable") for (const name of node.names) names.add(name);
  }
  return names;
});

export function simpleName(expression: Expression): string | undefined {
  return expression.kind === "name" && expression.name.length === 1 ? expression.name[0]!.text : undefined;
}

export interface LoopShape {
  /** Variables that the loop may assign as a whole. */
  readonly assigned: ReadonlySet<string>;
  /** Those that move by the same amount in every round. */
  readonly counters: readonly string[];
  /** Its condition is a bound on counters, so its last round can be found without running the others. */
  readonly isCounted: boolean;
  readonly hasCall: boolean;
  /** Tests such as `i == 500`, which single out one round. */
  readonly landmarks: readonly Binary[];
}

function commaParts(expression: Expression): Expression[] {
  return expression.kind === "binary" && expression.operator === ","
    ? [expression.left, expression.right].flatMap(commaParts)
    : [expression];
}

/** For `v += e`, `v = v - e` or `v++`, the expressions that give the amount. */
function amountOf(node: Expression, name: string): Expression[] | undefined {
  if (node.kind === "update") return [];
  if (node.kind !== "assign") return undefined;
  if (node.operator === "+" || node.operator === "-") return [node.value];
  const { value } = node;
  const isSum = !node.operator && value.kind === "binary" && (value.operator === "+" || value.operator === "-");
  return isSum && simpleName(value.left) === name ? [value.right] : undefined;
}

function isBound(condition: Expression, isPart = false): boolean {
  if (condition.kind !== "binary") return false;
  if (condition.operator === "&&") return isBound(condition.left, true) && isBound(condition.right, true);
  const isMonotone = descendants(condition).every(
    (node) => node.kind !== "assign" && node.kind !== "update" && (node.kind !== "binary" || node.operator !== "%"),
  );
  const isEnd = condition.operator === "!=" && !isPart && isPlain(condition);
  return (isEnd || ["<", "<=", ">", ">="].includes(condition.operator)) && isMonotone;
}

export const shapeOfLoop: (loop: Loop | RangeLoop) => LoopShape = onceEach((loop) => {
  const { condition, step } = loop.kind === "loop" ? loop : { condition: undefined, step: undefined };
  const nodes = (condition ? descendants(condition) : []).concat(step ? descendants(step) : [], descendants(loop.body));
  const writes = new Map<string, Expression[]>();
  const declared = new Set<string>();
  for (const node of nodes) {
    if (node.kind === "variable") declared.add(node.name);
    const isWrite = node.kind === "assign" || node.kind === "update";
    const target = isWrite ? node.target : node.kind === "unary" && node.operator === "&" ? node.operand : undefined;
    const name = target && simpleName(target);
    if (name) writes.set(name, [...(writes.get(name) ?? []), node as Expression]);
  }
  const statements = nodes.some(({ kind }) => kind === "continue")
    ? []
    : loop.body.kind === "block"
      ? loop.body.statements
      : [loop.body];
  const always = [
    step,
    ...statements.map((statement) => (statement.kind === "expression" ? statement.expression : undefined)),
  ];
  const everyRound = new Set(always.flatMap((expression) => (expression ? commaParts(expression) : [])));
  const isInvariant = (node: IrNode, except: readonly string[] = []): boolean =>
    [...namesIn(node)].every((name) => except.includes(name) || (!writes.has(name) && !declared.has(name)));
  const counters = [...writes]
    .filter(([name, all]) =>
      all.every((write) => everyRound.has(write) && amountOf(write, name)?.every((amount) => isInvariant(amount))),
    )
    .map(([name]) => name);
  return {
    assigned: new Set(writes.keys()),
    counters,
    landmarks: nodes.filter(
      (node): node is Binary =>
        node.kind === "binary" &&
        node.operator === "==" &&
        [node.left, node.right].some((side) => counters.includes(simpleName(side)!)) &&
        isPlain(node) &&
        isInvariant(node, counters),
    ),
    isCounted: !!condition && counters.length > 0 && isBound(condition) && isInvariant(condition, counters),
    hasCall: nodes.some(({ kind }) => kind === "call" || kind === "asm" || kind === "launch"),
  };
});
