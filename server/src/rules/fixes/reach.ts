// Follows which values of a kernel mean nothing in a thread that is past the end of the data.
import type { ProgramFacts } from "../../analysis/facts";
import { simpleName } from "../../analysis/interpreter/shapes";
import type { Expression, FunctionDeclaration } from "../../syntax/ir";
import { childrenOf, descendants, type IrNode } from "../../syntax/walk";
import { calledName, isAtomic, rootOf, variablesIn } from "./expressions";
import { variableNamed } from "./scope";
import { mayWait, mentions } from "./threads";

/** One comparison that keeps threads inside the data. */
export interface Bound {
  readonly text: string;
  /** The variables that it tests. */
  readonly names: readonly string[];
  /** What it compares them with, where the kernel may already make the same comparison. */
  readonly limit?: string;
}

export class Reach {
  /** Shared variables, and pointers into them. */
  readonly shared = new Set<string>();
  /** Variables that a thread hands to others through a shuffle or a vote. */
  readonly exchanged = new Set<string>();
  /** Variables that hold what several threads made together. */
  readonly pooled = new Set<string>();
  /** Variables that come from memory past the end. */
  readonly loaded = new Set<string>();
  private readonly bounds = new Map<string, Set<Bound>>();

  constructor(
    private readonly facts: ProgramFacts,
    kernel: FunctionDeclaration,
    private readonly all: readonly Bound[],
  ) {
    for (const bound of all) for (const name of bound.names) this.depend(name, [bound]);
    for (const node of descendants(kernel)) {
      if (node.kind === "name" && variableNamed(facts, simpleName(node), node.span)?.space === "shared")
        this.shared.add(simpleName(node)!);
      if (node.kind === "variable" && node.initialiser && /pointer|reference|auto/.test(node.type.kind)) {
        const isAlias = node.type.kind !== "auto" || node.initialiser.kind !== "index";
        const root = rootOf(node.initialiser);
        if (isAlias && variableNamed(facts, root, node.span)?.space === "shared") this.shared.add(node.name);
      }
      if (node.kind === "call" && mayWait(facts, { ...node, args: [] })) {
        // The value of a shuffle follows its mask.
        const values = /^__\w+_sync$/.test(calledName(node)) ? node.args.slice(1, 2) : node.args;
        for (const name of values.map(simpleName)) if (name && !this.isIndex(name, kernel)) this.exchanged.add(name);
      }
    }
  }

  /** A position is passed to a helper to tell it who is calling, and is not its data. */
  private isIndex(name: string, kernel: FunctionDeclaration): boolean {
    const isSubscript = (node: IrNode): boolean => node.kind === "index" && variablesIn(node.index).has(name);
    return kernel.parameters.some((each) => each.name === name) || descendants(kernel).some(isSubscript);
  }

  depend(name: string, bounds: Iterable<Bound>): void {
    this.bounds.set(name, new Set([...(this.bounds.get(name) ?? []), ...bounds]));
  }

  dependsOn(name: string, bound: Bound): boolean {
    return this.bounds.get(name)?.has(bound) ?? false;
  }

  isShared(expression: Expression): boolean {
    return this.shared.has(rootOf(expression) ?? "");
  }

  /** A variable of the thread's own, or a part of one. */
  isPrivate(expression: Expression): boolean {
    const variable = variableNamed(this.facts, rootOf(expression), expression.span);
    if (!variable || variable.space || this.isShared(expression) || variable.type.kind === "reference") return false;
    if (expression.kind === "member" && !expression.isArrow) return this.isPrivate(expression.base);
    return expression.kind === "name" || (variable.type.kind === "array" && expression.kind === "index");
  }

  /** The outermost accesses to global memory, with calls that are handed a pointer to it. */
  accessesIn(node: IrNode): Expression[] {
    const isPointer = (arg: Expression): boolean =>
      !this.isShared(arg) &&
      variableNamed(this.facts, rootOf(arg), arg.span)?.type.kind === "pointer" &&
      arg.kind !== "index";
    if (node.kind === "call" && isAtomic(node))
      return node.args.flatMap((arg, position) => (position > 0 || this.isShared(arg) ? this.accessesIn(arg) : arg));
    if (node.kind === "call" && node.args.some(isPointer)) return [node];
    const isAccess =
      node.kind === "index" ||
      (node.kind === "unary" && node.operator === "*") ||
      (node.kind === "member" && node.isArrow) ||
      (node.kind === "name" && variableNamed(this.facts, simpleName(node), node.span)?.type.kind === "reference");
    if (isAccess && !this.isShared(node) && !this.isPrivate(node)) return [node];
    return childrenOf(node).flatMap((child) => this.accessesIn(child));
  }

  /** In the order given. Where a thread works in shared memory does not count, unless its data decides that. */
  boundsOf(node: IrNode): Bound[] {
    const found = new Set<Bound>();
    const visit = (each: IrNode, isPlace: boolean): void => {
      const name = each.kind === "name" ? (simpleName(each) ?? "") : "";
      if (!isPlace || this.loaded.has(name)) for (const bound of this.bounds.get(name) ?? []) found.add(bound);
      const isInPlace = each.kind === "index" ? this.isShared(each) : isPlace;
      for (const child of childrenOf(each)) visit(child, isInPlace);
    };
    visit(node, false);
    return this.all.filter((bound) => found.has(bound));
  }

  isPooled(node: IrNode): boolean {
    return mentions(node, this.shared) || mentions(node, this.pooled);
  }
}
