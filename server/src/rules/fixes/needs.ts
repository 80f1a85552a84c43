// Tells which comparisons a piece of a kernel needs, given those that the branches round it have made.
import type { ProgramFacts } from "../../analysis/facts";
import type { Expression, FunctionDeclaration, If, Loop, Span } from "../../syntax/ir";
import { childrenOf, contains, descendants, type IrNode } from "../../syntax/walk";
import { sourceOf } from "../support/code";
import { isAtomic, variablesIn } from "./expressions";
import type { Bound, Reach } from "./reach";
import { blockNames, mentions, varyingNames } from "./threads";
import { tileBound } from "./tiles";

export interface Passage {
  readonly kernel: FunctionDeclaration;
  readonly bounds: readonly Bound[];
  /** The code that a guard kept those threads out of until now. Without it, they already run all of the kernel. */
  readonly skipped?: Span;
}

export class Needs {
  /** The bounds that the branches round the current statement have tested. */
  private tested: readonly Bound[] = [];
  private conditions: readonly Expression[] = [];

  /** @param refuse Called for an access whose bound cannot be told. */
  constructor(
    private readonly facts: ProgramFacts,
    private readonly passage: Passage,
    private readonly reach: Reach,
    private readonly refuse: () => void,
  ) {}

  within(statement: If | Loop, visit: () => void): void {
    const { tested, conditions } = this;
    const { condition } = statement;
    const isTested = (bound: Bound): boolean =>
      condition !== undefined &&
      this.tests(condition, {
        ...bound,
        names: [...variablesIn(condition)].filter((name) => this.reach.dependsOn(name, bound)),
      });
    this.tested = [...tested, ...this.passage.bounds.filter(isTested)];
    const isGuardItself = this.passage.skipped && contains(statement.span, this.passage.skipped);
    this.conditions = condition && !isGuardItself ? [...conditions, condition] : conditions;
    visit();
    [this.tested, this.conditions] = [tested, conditions];
  }

  /** Whether the code compares an index with its limit itself. */
  private tests(condition: IrNode, { names, limit }: Bound): boolean {
    const isLimit = ({ span }: Expression): boolean => sourceOf(this.facts, span) === limit;
    const compares = (node: IrNode): boolean =>
      node.kind === "binary" &&
      /^[<>]=?$/.test(node.operator) &&
      mentions(node, new Set(names)) &&
      isLimit(node.left) !== isLimit(node.right);
    return limit !== undefined && descendants(condition).some(compares);
  }

  untested(node: IrNode): Bound[] {
    return this.reach.boundsOf(node).filter((bound) => !this.tested.includes(bound) && !this.tests(node, bound));
  }

  /** The comparisons without which the code would touch global memory past its end. */
  neededBy(node: IrNode): string[] {
    const { kernel } = this.passage;
    const open = this.untested(node);
    const texts = this.reach.accessesIn(node).flatMap((access) => {
      const own = this.reach.boundsOf(access);
      const tile = tileBound(this.facts, kernel, access);
      const isByThread = mentions(access, blockNames(kernel)) && mentions(access, varyingNames(kernel));
      const hasOwnGuard = this.conditions.some((each) => mentions(each, blockNames(kernel)));
      // Such an access has an index that none of the bounds speaks of.
      if (tile === undefined || (own.length === 0 && !tile && isByThread && !hasOwnGuard)) this.refuse();
      return [...own.filter((bound) => open.includes(bound)).map(({ text }) => text), ...(tile ? [tile] : [])];
    });
    return [...new Set(texts)];
  }

  conditionFor(node: IrNode): string[] {
    return [...new Set([...this.untested(node).map(({ text }) => text), ...this.neededBy(node)])];
  }

  allBounds(): string[] {
    return this.passage.bounds.map(({ text }) => text);
  }

  /** Under which a statement that changes memory may run. What the block made together is still to be written. */
  effectCondition(code: IrNode): string[] {
    const condition = this.conditionFor(code);
    const operands = isAtomic(code) ? childrenOf(code).slice(2) : [code];
    const isResult = condition.length === 0 && operands.some((each) => this.reach.isPooled(each));
    return this.passage.skipped && !isResult ? [...new Set([...this.allBounds(), ...condition])] : condition;
  }
}
