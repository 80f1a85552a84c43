// Follows the value that a thread with no data would store, to the operations that combine it with others.
import { definitionsOf } from "../../analysis/declarations";
import type { ProgramFacts } from "../../analysis/facts";
import { simpleName } from "../../analysis/interpreter/shapes";
import type { Assignment, Binary, Call, Expression, Span } from "../../syntax/ir";
import { contains, descendants, type IrNode } from "../../syntax/walk";
import { ancestorsOf, isSameCode } from "../support/code";
import { calledName, isAtomic, rootOf, variablesIn } from "./expressions";
import { foldOfCall, foldOfChoice, FOLDS, type Fold } from "./folds";
import { mayWait } from "./threads";

/** What has been done to the padding. Scaling keeps a zero, and nothing else. */
type State = "kept" | "scaled" | "changed";

/** Where a read of the padding ends. */
interface Use {
  readonly fold: Fold | "unknown";
  /** The result goes back into what holds the padding, so that later reads see results. */
  readonly isInPlace: boolean;
}

const UNKNOWN: Use = { fold: "unknown", isInPlace: false };
const MAX_CALL_DEPTH = 4;

function scaled(state: State): State {
  return state === "kept" ? "scaled" : state;
}

export class Padding {
  readonly uses: Use[] = [];

  /** @param holders The variables that hold it. More join as it is copied. */
  constructor(
    private readonly facts: ProgramFacts,
    private readonly owner: IrNode,
    private readonly holders: Map<string, State>,
    private readonly depth = 0,
  ) {}

  /** Follows it from a token on, until its first holder is filled afresh. */
  follow(from: number): Use[] {
    const [first] = this.holders.keys();
    for (const node of descendants(this.owner)) {
      if (node.span.first <= from) continue;
      const isRefill = node.kind === "assign" && !node.operator && rootOf(node.target) === first;
      if (isRefill && this.uses.length > 0 && !this.isHeldIn(node.value) && !this.isChosen(node)) break;
      const state = node.kind === "name" ? this.holders.get(simpleName(node) ?? "") : undefined;
      if (state) this.climb(ancestorsOf(this.facts, node.span), state);
    }
    const last = this.uses.findLastIndex(({ isInPlace }) => isInPlace);
    return last < 0 ? this.uses : this.uses.slice(0, last + 1);
  }

  private isChosen({ span }: Assignment): boolean {
    return ancestorsOf(this.facts, span).some((node) => node.kind === "if" && this.isHeldIn(node.condition));
  }

  private isHeldIn(node: IrNode): boolean {
    return [...variablesIn(node)].some((name) => this.holders.has(name));
  }

  private record(fold: Fold | undefined, state: State, target: Expression | undefined): void {
    const survives = state === "kept" || (state === "scaled" && fold === "sum");
    const isInPlace = target !== undefined && this.holders.has(rootOf(target) ?? "");
    this.uses.push({ fold: fold && survives ? fold : "unknown", isInPlace });
  }

  /** From a read up through the expression round it. */
  private climb(path: readonly IrNode[], initial: State): void {
    const target = path.findLast((node) => node.kind === "assign")?.target;
    let state: State | undefined = initial;
    for (let i = path.length - 1; state && i > 0; i--) state = this.step(path, i, state, target);
  }

  /** Undefined once the value has arrived somewhere. */
  private step(path: readonly IrNode[], i: number, state: State, target: Expression | undefined): State | undefined {
    const [parent, node] = [path[i - 1]!, path[i]!];
    switch (parent.kind) {
      case "index":
        if (parent.base !== node) return void this.uses.push(UNKNOWN);
        // One fixed element is a result, or where a fold starts.
        return parent.index.kind === "number" && path[i - 2]?.kind !== "index" ? undefined : state;
      case "cast":
        return state;
      case "unary":
        return parent.operator === "&" || parent.operator === "*" ? state : "changed";
      case "member":
        return "changed";
      case "conditional":
        return parent.condition === node ? void this.uses.push(UNKNOWN) : state;
      case "binary":
        return this.operate(parent, node, path.slice(0, i - 1), state, target);
      case "call":
        return this.call(parent, node, state, target);
      case "assign":
        return void this.assign(parent, node, state);
      case "variable":
        return void this.holders.set(parent.name, state);
      case "return":
      case "expression":
      case "sizeof":
        return undefined;
      default:
        return void this.uses.push(UNKNOWN);
    }
  }

  /** Whether the other operand is another thread's value, or the running result. */
  private isPartner(other: Expression, own: Span, target: Expression | undefined): boolean {
    const isResult = target !== undefined && isSameCode(this.facts, other.span, target.span);
    return !isSameCode(this.facts, other.span, own) && (isResult || this.isHeldIn(other));
  }

  private operate(
    operation: Binary,
    node: IrNode,
    around: readonly IrNode[],
    state: State,
    target: Expression | undefined,
  ): State | undefined {
    const { operator, left, right } = operation;
    if (/^[<>]=?$/.test(operator)) {
      const choice = foldOfChoice(this.facts, operation, around);
      return void this.record(choice?.fold, state, choice?.target ?? target);
    }
    const hasPartner = this.isPartner(left === node ? right : left, node.span, target);
    const feedsItself = [left, right].some(({ span }) => target && isSameCode(this.facts, span, target.span));
    if (operator === "*" && !(hasPartner && feedsItself)) return scaled(state);
    if (operator === "/" && left === node && !hasPartner) return scaled(state);
    // The mean of each pair, say, has no identity.
    const above = around.slice(around.findLastIndex(({ kind }) => kind === "assign") + 1);
    const isMixed = feedsItself && above.some((each) => each.kind === "binary" && each.operator !== operator);
    if (hasPartner && FOLDS.has(operator))
      return void this.record(isMixed ? undefined : FOLDS.get(operator), state, target);
    return /^[=!]=$/.test(operator) ? void this.uses.push(UNKNOWN) : "changed";
  }

  private call(call: Call, node: IrNode, state: State, target: Expression | undefined): State | undefined {
    const name = calledName(call);
    if (name.startsWith("__shfl")) return state;
    const [callee, overload] = definitionsOf(this.facts.unitOf(call.span), name);
    const position = call.args.indexOf(node as Expression);
    const hasPartner = call.args.some((other) => this.isPartner(other, node.span, target));
    if (callee && !overload && this.depth < MAX_CALL_DEPTH) {
      const held = callee.parameters.filter(
        (_, each) => each === position || (call.args[each] && this.isPartner(call.args[each], node.span, target)),
      );
      const holders = new Map(held.map((parameter) => [parameter.name, state]));
      const uses = new Padding(this.facts, callee, holders, this.depth + 1).follow(callee.body!.span.first);
      const isInPlace = mayWait(this.facts, callee) || this.holders.has((target && rootOf(target)) ?? "");
      this.uses.push(...uses.map((use) => ({ ...use, isInPlace: use.isInPlace || isInPlace })));
      return uses.length > 0 ? undefined : "changed";
    }
    const fold = foldOfCall(name);
    if (isAtomic(call)) return position > 0 ? void this.record(fold, state, undefined) : undefined;
    if (mayWait(this.facts, call) && !hasPartner) return void this.record(fold, state, node as Expression);
    return fold && hasPartner ? void this.record(fold, state, target) : "changed";
  }

  private assign({ operator, target, value }: Assignment, node: IrNode, state: State): void {
    const name = rootOf(target) ?? "";
    if (contains(target.span, node.span)) {
      if (operator && !this.isHeldIn(value)) this.holders.set(name, /[*/]/.test(operator) ? scaled(state) : "changed");
      return;
    }
    if (operator) return this.record(FOLDS.get(operator), state, target);
    // Something that is not understood combines it with the running result.
    if (state === "changed" && variablesIn(value).has(name)) return void this.uses.push(UNKNOWN);
    const isParameter = this.owner.kind === "function" && this.owner.parameters.some((each) => each.name === name);
    if (!isParameter || this.holders.has(name)) this.holders.set(name, state);
  }
}
