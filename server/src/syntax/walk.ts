import { groupBy } from "../source/grouping";
import { onceEach } from "../source/remembering";
import type { Declaration, Expression, Span, Statement } from "./ir";

export type IrNode = Statement | Expression | Declaration;

export function contains(outer: Span, inner: Span): boolean {
  return outer.chunk === inner.chunk && outer.first <= inner.first && inner.last <= outer.last;
}

/** Most of what headers declare are prototypes, aliases and enumerators, which need no search for statements. */
export function holdsCode(declaration: Declaration): boolean {
  if (declaration.kind !== "variable")
    return declaration.kind === "function" ? !!declaration.body : declaration.kind === "record";
  const { initialiser, constructorArguments } = declaration;
  return initialiser ? !isOfNumbers(initialiser) : !!constructorArguments;
}

function isOfNumbers(node: Expression): boolean {
  return node.kind === "binary" ? isOfNumbers(node.left) && isOfNumbers(node.right) : node.kind === "number";
}

/** A node's direct children in source order. Expressions inside types, such as array lengths, are not among them. */
export function childrenOf(node: IrNode): IrNode[] {
  const children: IrNode[] = [];
  visitChildren(node, children, addNode);
  return children;
}

function walk(node: IrNode): readonly IrNode[] {
  const found: IrNode[] = [];
  addTree(node, found);
  return found;
}

const groupByKind = (node: IrNode): Map<string, IrNode[]> => groupBy(descendants(node), ({ kind }) => kind);

/** A dozen questions are asked of each function. */
const [walkOnce, groupOnce] = [onceEach(walk), onceEach(groupByKind)];

/** The node itself, then all that is below it, in source order. */
export function descendants(node: IrNode): readonly IrNode[] {
  return node.kind === "function" ? walkOnce(node) : walk(node);
}

/** The descendants of one kind. */
export function nodesOfKind<Kind extends IrNode["kind"]>(
  node: IrNode,
  kind: Kind,
): readonly Extract<IrNode, { kind: Kind }>[] {
  const byKind = node.kind === "function" ? groupOnce(node) : groupByKind(node);
  return (byKind.get(kind) ?? []) as Extract<IrNode, { kind: Kind }>[];
}

type Visit = (node: IrNode | undefined, found: IrNode[]) => void;

const addNode: Visit = (node, found) => void (node && found.push(node));

const addTree: Visit = (node, found) => {
  if (!node) return;
  found.push(node);
  visitChildren(node, found, addTree);
};

function visitAll(nodes: readonly (IrNode | undefined)[], found: IrNode[], visit: Visit): void {
  for (let i = 0; i < nodes.length; i++) visit(nodes[i], found);
}

function visitChildren(node: IrNode, found: IrNode[], visit: Visit): void {
  switch (node.kind) {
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
      return;
    case "unary":
    case "cast":
    case "delete":
    case "expansion":
      return visit(node.operand, found);
    case "update":
      return visit(node.target, found);
    case "binary":
      visit(node.left, found);
      return visit(node.right, found);
    case "assign":
      visit(node.target, found);
      return visit(node.value, found);
    case "conditional":
      return visitAll([node.condition, node.then, node.otherwise], found, visit);
    case "call":
      visit(node.callee, found);
      return visitAll(node.args, found, visit);
    case "launch":
      return visitAll([node.callee, ...node.configuration, ...node.args], found, visit);
    case "index":
      visit(node.base, found);
      return visit(node.index, found);
    case "member":
      return visit(node.base, found);
    case "sizeof":
      return visit(node.of.kind === "value" ? node.of.value : undefined, found);
    case "new":
      return visitAll([...node.placement, node.count, ...node.args], found, visit);
    case "list":
      for (const item of node.items) visit(item.value, found);
      return;
    case "lambda":
      return visit(node.function, found);
    case "block":
      return visitAll(node.statements, found, visit);
    case "declare":
      return visitAll(node.declarations, found, visit);
    case "expression":
      return visit(node.expression, found);
    case "if":
      return visitAll([node.init, node.condition, node.then, node.otherwise], found, visit);
    case "loop": {
      const { init, condition, step, body } = node;
      return visitAll(node.testsAfterBody ? [body, condition] : [init, condition, step, body], found, visit);
    }
    case "range-loop":
      return visitAll([node.variable, node.range, node.body], found, visit);
    case "switch":
      visit(node.value, found);
      for (const each of node.cases) visitAll([each.value, each.last, ...each.statements], found, visit);
      return;
    case "return":
      return visit(node.value, found);
    case "try":
      return visitAll([node.body, ...node.handlers], found, visit);
    case "asm":
      return visitAll([...node.outputs, ...node.inputs], found, visit);
    case "variable":
      visit(node.initialiser, found);
      return node.constructorArguments && visitAll(node.constructorArguments, found, visit);
    case "function":
      return visitAll([...node.parameters, ...node.initialisers.flatMap((each) => each.args), node.body], found, visit);
    case "record":
      return visitAll(node.members, found, visit);
  }
}
