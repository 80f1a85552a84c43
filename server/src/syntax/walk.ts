import type { Declaration, Expression, Span, Statement } from "./ir";

export type IrNode = Statement | Expression | Declaration;

export function contains(outer: Span, inner: Span): boolean {
  return outer.chunk === inner.chunk && outer.first <= inner.first && inner.last <= outer.last;
}

/** A node's direct children in source order. Expressions inside types, such as array lengths, are not among them. */
export function childrenOf(node: IrNode): IrNode[] {
  return slotsOf(node).filter((child) => child !== undefined);
}

/** A dozen questions are asked of each function. */
const nodesOfFunctions = new WeakMap<IrNode, readonly IrNode[]>();

/** The node itself, then all that is below it, in source order. */
export function descendants(node: IrNode): readonly IrNode[] {
  if (node.kind !== "function") return walk(node);
  if (!nodesOfFunctions.has(node)) nodesOfFunctions.set(node, walk(node));
  return nodesOfFunctions.get(node)!;
}

function walk(node: IrNode): IrNode[] {
  const found: IrNode[] = [];
  const waiting = [node];
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    found.push(next);
    const slots = slotsOf(next);
    for (let index = slots.length - 1; index >= 0; index--) {
      const child = slots[index];
      if (child) waiting.push(child);
    }
  }
  return found;
}

function slotsOf(node: IrNode): readonly (IrNode | undefined)[] {
  switch (node.kind) {
    case "unary":
    case "cast":
    case "delete":
    case "expansion":
      return [node.operand];
    case "update":
      return [node.target];
    case "binary":
      return [node.left, node.right];
    case "assign":
      return [node.target, node.value];
    case "conditional":
      return [node.condition, node.then, node.otherwise];
    case "call":
      return [node.callee, ...node.args];
    case "launch":
      return [node.callee, ...node.configuration, ...node.args];
    case "index":
      return [node.base, node.index];
    case "member":
      return [node.base];
    case "sizeof":
      return node.of.kind === "value" ? [node.of.value] : [];
    case "new":
      return [...node.placement, node.count, ...node.args];
    case "list":
      return node.items.map((item) => item.value);
    case "lambda":
      return [node.function];
    case "block":
      return node.statements;
    case "declare":
      return node.declarations;
    case "expression":
      return [node.expression];
    case "if":
      return [node.init, node.condition, node.then, node.otherwise];
    case "loop":
      return node.testsAfterBody ? [node.body, node.condition] : [node.init, node.condition, node.step, node.body];
    case "range-loop":
      return [node.variable, node.range, node.body];
    case "switch":
      return [node.value, ...node.cases.flatMap((each) => [each.value, each.last, ...each.statements])];
    case "return":
      return [node.value];
    case "try":
      return [node.body, ...node.handlers];
    case "asm":
      return [...node.outputs, ...node.inputs];
    case "variable":
      return [node.initialiser, ...(node.constructorArguments ?? [])];
    case "function":
      return [...node.parameters, ...node.initialisers.flatMap((each) => each.args), node.body];
    case "record":
      return node.members;
    case "number":
    case "string":
    case "null":
    case "name":
    case "unknown":
    case "break":
    case "continue":
    case "throw":
    case "goto":
    case "label":
    case "unreadable":
    case "alias":
      return [];
  }
}
