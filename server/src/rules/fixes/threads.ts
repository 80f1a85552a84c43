// What the text of a kernel says about its threads. A fix must hold for every launch, not only for those that were tried.
import { definitionsOf, lookUpIn } from "../../analysis/declarations";
import { runsAlone } from "../../analysis/device/functions";
import { likelyReachOf } from "../../analysis/device/waiting";
import type { ProgramFacts } from "../../analysis/facts";
import { onceEach } from "../../source/remembering";
import { JUMPS, namesIn } from "../../analysis/interpreter/shapes";
import { BUILT_IN_TYPES } from "../../analysis/values/types";
import { childrenOf, contains, descendants, type IrNode } from "../../syntax/walk";
import { functionAt } from "../support/code";
import { calledName, variablesIn } from "./expressions";
import { assignedName } from "./scope";

const THREAD_INDICES = ["threadIdx", "thread_rank", "thread_index"];

/** The code, and every function in sight that it may lead to. */
export function withCallees(facts: ProgramFacts, node: IrNode): IrNode[] {
  const unit = facts.unitOf(node.span);
  const reached = new Set([node]);
  for (const each of reached)
    for (const name of namesIn(each)) for (const callee of definitionsOf(unit, name)) reached.add(callee);
  return [...reached];
}

/** A call of a function that has no body in sight, and is not known to work alone. */
function isOutOfSight(facts: ProgramFacts, node: IrNode): boolean {
  if (node.kind !== "call") return false;
  const name = calledName(node);
  const meanings = lookUpIn(facts.unitOf(node.span))(name);
  const isType =
    BUILT_IN_TYPES.has(name) || functionAt(facts, node.span)?.templateParameters?.some((each) => each.name === name);
  return !isType && !runsAlone(name) && meanings.every((each) => each.kind === "function" && !each.body);
}

/** Whether the code, or a function that it calls, may wait for other threads. */
export function mayWait(facts: ProgramFacts, node: IrNode): boolean {
  return withCallees(facts, node).some(
    (each) =>
      descendants(each).some((part) => part.kind === "asm" || isOutOfSight(facts, part)) ||
      [...namesIn(each)].some((name) => likelyReachOf(name)),
  );
}

/** The given names, and every variable of the function that is computed from them. */
export function derivedFrom(owner: IrNode, origins: Iterable<string>): Set<string> {
  const flows = descendants(owner).flatMap((node) => {
    const target = node.kind === "variable" ? node.name : assignedName(node);
    return target ? [{ target, node }] : [];
  });
  const names = new Set(origins);
  for (let size = -1; size < names.size;) {
    size = names.size;
    for (const { target, node } of flows) if (mentions(node, names)) names.add(target);
  }
  return names;
}

export function mentions(node: IrNode | undefined, names: ReadonlySet<string>): boolean {
  return node !== undefined && [...variablesIn(node)].some((name) => names.has(name));
}

export const varyingNames = onceEach((owner: IrNode) => derivedFrom(owner, THREAD_INDICES));

export const blockNames = onceEach((owner: IrNode) => derivedFrom(owner, ["blockIdx"]));

function divides(node: IrNode, varying: ReadonlySet<string>): boolean {
  if (node.kind === "if" || node.kind === "loop") return mentions(node.condition, varying);
  return node.kind === "switch" && mentions(node.value, varying);
}

/** Whether all threads that enter the outermost node of the path come to `place`, as far as their indices decide. */
export function isReachedByAll(path: readonly IrNode[], place: IrNode): boolean {
  const varying = varyingNames(path[0]!);
  const around = path.filter((node) => node !== place && contains(node.span, place.span));
  const loop = around.find(({ kind }) => kind === "loop");
  const skips = (node: IrNode, isDivided: boolean, inner?: IrNode): boolean => {
    if (node.span.first > (loop ?? place).span.last || node.kind === "lambda") return false;
    if (JUMPS.has(node.kind)) {
      const staysInside = (node.kind === "break" || node.kind === "continue") && inner && !around.includes(inner);
      return isDivided && !staysInside;
    }
    const target = node.kind === "loop" || node.kind === "switch" ? node : inner;
    return childrenOf(node).some((child) => skips(child, isDivided || divides(node, varying), target));
  };
  return !around.some((node) => divides(node, varying)) && !skips(path[0]!, false);
}
