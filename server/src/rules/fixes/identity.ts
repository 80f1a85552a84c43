// Finds what a thread with no data must put into a shared array or a shuffle, so that the result stays the same.
import type { ProgramFacts } from "../../analysis/facts";
import { namesIn, simpleName } from "../../analysis/interpreter/shapes";
import type { Expression, Span } from "../../syntax/ir";
import { descendants, type IrNode } from "../../syntax/walk";
import { ancestorsOf, isNull, isSameCode } from "../support/code";
import { addendsOf, rootOf, subscriptsOf, withoutCasts } from "./expressions";
import type { Fold } from "./folds";
import { Padding } from "./padding";
import { blockNames, mentions } from "./threads";

/** The elements of the array that are read after the store, each with the nodes round it. */
function readsAfter(
  facts: ProgramFacts,
  owner: IrNode,
  name: string,
  store: Span,
): { element: IrNode; around: IrNode[] }[] {
  return descendants(owner).flatMap((node) => {
    if (node.kind !== "name" || simpleName(node) !== name || node.span.first <= store.last) return [];
    const path = ancestorsOf(facts, node.span);
    const outer = path.findLastIndex((each) => each !== node && (each.kind !== "index" || rootOf(each) !== name));
    const [element, parent] = [path[outer + 1]!, path[outer]!];
    return parent.kind === "assign" && parent.target === element ? [] : { element, around: path.slice(0, outer + 1) };
  });
}

/**
 * Whether no thread with data takes the element of one with none: each reads its own, its mirror image in a transposed
 * tile, or one to its left. An array that only follows another, as the places of maxima do, is as right as that one.
 */
function staysUnread(facts: ProgramFacts, owner: IrNode, name: string, store: Span): boolean {
  const written = ancestorsOf(facts, store).findLast((node) => node.kind === "assign")?.target;
  const own = written ? subscriptsOf(written) : [];
  const isOwn = (subscript: Expression): boolean => {
    const [first, ...offsets] = addendsOf(subscript);
    const from = offsets.every(({ sign }) => sign < 0) ? [subscript, first!.value] : [subscript];
    return isNull(subscript) || own.some((each) => from.some(({ span }) => isSameCode(facts, span, each.span)));
  };
  return readsAfter(facts, owner, name, store).every(({ element, around }) => {
    const parent = around.at(-1)!;
    const follows =
      parent.kind === "assign" && rootOf(parent.target) === name && around.some(({ kind }) => kind === "if");
    return (
      follows || (own.length > 0 && subscriptsOf(element).length === own.length && subscriptsOf(element).every(isOwn))
    );
  });
}

/** A sum that is divided by the block's size counts the padding. */
function isAveraged(facts: ProgramFacts, owner: IrNode, name: string, store: Span): boolean {
  return readsAfter(facts, owner, name, store).some(({ element, around }) => {
    const parent = around.at(-1)!;
    if (parent.kind !== "binary" || parent.operator !== "/" || parent.left !== element) return false;
    return withoutCasts(parent.right).kind === "number" || namesIn(parent.right).has("blockDim");
  });
}

/**
 * How the values stored in `name` by the code at `store` are combined: "none" if the padding reaches no result, and
 * undefined if that cannot be told or no single value is neutral.
 */
export function foldOf(facts: ProgramFacts, owner: IrNode, name: string, store: Span): Fold | "none" | undefined {
  const uses = new Padding(facts, owner, new Map([[name, "kept"]])).follow(store.last);
  const [fold, other] = new Set(uses.map((use) => use.fold));
  if (!fold) return staysUnread(facts, owner, name, store) ? "none" : undefined;
  const isReduced = uses.some(({ isInPlace }) => isInPlace);
  return other || fold === "unknown" || (isReduced && isAveraged(facts, owner, name, store)) ? undefined : fold;
}

function isNeutral(value: Expression, fold: Fold): boolean {
  const size = withoutCasts(value.kind === "unary" && value.operator === "-" ? value.operand : value);
  if (fold === "sum") return isNull(value);
  if (fold === "product") return value.kind === "number" && value.value === 1;
  // A name such as FLT_MAX, or a number that no data is meant to pass.
  const isExtreme =
    size.kind === "number"
      ? size.value >= 1e9
      : /^(INFINITY|HUGE_VALF?|[A-Z]+_MAX|(INT|L?LONG)_MIN)$/.test(simpleName(size) ?? "");
  const isLow = size !== withoutCasts(value) || simpleName(size)?.endsWith("_MIN") === true;
  return isExtreme && isLow === (fold === "max");
}

/** Whether what `name` was last set to before `update` changes no result, or was itself guarded. */
export function startsNeutral(facts: ProgramFacts, owner: IrNode, name: string, update: Span): boolean {
  const starts = descendants(owner).flatMap((node) => {
    if (node.span.last >= update.first) return [];
    if (node.kind === "variable" && node.name === name) return node.initialiser ?? [];
    return node.kind === "assign" && !node.operator && rootOf(node.target) === name ? node.value : [];
  });
  const [start, fold] = [starts.at(-1), foldOf(facts, owner, name, update)];
  if (fold === undefined || fold === "none") return fold === "none";
  return start !== undefined && (isNeutral(start, fold) || mentions(start, blockNames(owner)));
}
