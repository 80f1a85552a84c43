// Mends a copy whose direction and pointers disagree, where the code round it shows which of the two was meant.
import * as l10n from "@vscode/l10n";
import type { ProgramFacts } from "../../analysis/facts";
import { allocatorNamed, CUDA_DEALLOCATORS, FREE } from "../../analysis/models/allocators";
import type { WrongDirection, WrongEnd } from "../../analysis/checks/transfers";
import { namesIn } from "../../analysis/interpreter/shapes";
import type { Call, Expression, Span } from "../../syntax/ir";
import { contains, descendants, type IrNode } from "../../syntax/walk";
import type { Fix } from "../finding";
import { ancestorsOf, expressionAt, sourceOf } from "../support/code";
import { fixOf, replace, swap } from "./editing";
import { calledName, rootOf } from "./expressions";
import { elementOf, variableNamed } from "./scope";

const [UP, DOWN] = ["cudaMemcpyHostToDevice", "cudaMemcpyDeviceToHost"];

function callAt(facts: ProgramFacts, direction: Span): Call | undefined {
  return ancestorsOf(facts, direction).findLast((node) => node.kind === "call");
}

function isReadOnly(facts: ProgramFacts, pointer: Expression): boolean {
  const variable = variableNamed(facts, rootOf(pointer), pointer.span);
  const element = variable && elementOf(variable.type);
  return pointer.kind === "string" || (element?.kind === "named" && element.isConst);
}

function managesMemory(name: string): boolean {
  const frees = [FREE, ...CUDA_DEALLOCATORS].some((each) => each.name === name);
  return frees || allocatorNamed(name) !== undefined || /^cudaHost(Register|Unregister)$/.test(name);
}

/** Whether the code does something with the data behind the variable. */
function usesData(node: IrNode, name: string): boolean {
  if (node.kind === "launch") return node.args.some((arg) => namesIn(arg).has(name));
  if (node.kind === "call") return !managesMemory(calledName(node)) && node.args.some((arg) => rootOf(arg) === name);
  if (node.kind === "range-loop") return rootOf(node.range) === name;
  return (node.kind === "index" || (node.kind === "unary" && node.operator === "*")) && rootOf(node) === name;
}

/** The direction in which the data must go. */
function flowOf(facts: ProgramFacts, copy: Call, host: Expression, device: Expression): string | undefined {
  if (isReadOnly(facts, host) !== isReadOnly(facts, device)) return isReadOnly(facts, host) ? UP : DOWN;
  const path = ancestorsOf(facts, copy.span);
  const nodes = descendants(path[0]!).filter(({ span }) => !contains(copy.span, span) && !contains(span, copy.span));
  const [onHost, onDevice] = [host, device].map((pointer) => {
    const name = rootOf(pointer) ?? "";
    const uses = nodes.filter((node) => usesData(node, name));
    const before = uses.findLast(({ span }) => span.first < copy.span.first)?.span.first;
    const after = uses.find(({ span }) => span.first > copy.span.first)?.span.first;
    return { before, after, variable: variableNamed(facts, name, copy.span) };
  });
  const owner = path.findLast((node) => node.kind === "function");
  const isFresh =
    onDevice!.before === undefined &&
    owner?.body &&
    onDevice!.variable &&
    contains(owner.body.span, onDevice!.variable.span);
  const isRepeated = path.some((node) => node.kind === "loop" && !node.testsAfterBody);
  // Device memory that nothing has written holds nothing to fetch.
  if (isFresh && !(isRepeated && onDevice!.after !== undefined && onHost!.before === undefined)) {
    const isFilled = onHost!.before !== undefined || onHost!.variable?.initialiser?.kind === "list";
    return onDevice!.after !== undefined || (isFilled && onHost!.after === undefined) ? UP : undefined;
  }
  // Otherwise the data comes from the side that used it last, and goes to the side that uses it next.
  const comesFromDevice = (onDevice!.before ?? -1) - (onHost!.before ?? -1);
  const goesToHost = (onDevice!.after ?? Number.MAX_SAFE_INTEGER) - (onHost!.after ?? Number.MAX_SAFE_INTEGER);
  const votes = Math.sign(comesFromDevice) + Math.sign(goesToHost);
  return votes > 0 ? DOWN : votes < 0 ? UP : undefined;
}

/** Which is wrong: the order of the pointers, or the direction. Undefined where only the author knows. */
export function mistakeIn(
  facts: ProgramFacts,
  { span, given, wanted }: WrongDirection,
): "order" | "direction" | undefined {
  const call = callAt(facts, span);
  if (![UP, DOWN].includes(wanted) || ![UP, DOWN].includes(given)) return "direction";
  const name = call ? calledName(call) : "";
  // These name their direction themselves.
  if (/(To|From)(Symbol|Array)/.test(name)) return "direction";
  const [to, from] = /^cudaMemcpy(Async)?$/.test(name)
    ? call!.args
    : name.startsWith("cudaMemcpy2D")
      ? [call!.args[0], call!.args[2]]
      : [];
  const flow = to && from && (wanted === UP ? flowOf(facts, call!, from, to) : flowOf(facts, call!, to, from));
  return flow ? (flow === wanted ? "direction" : "order") : undefined;
}

/** Drops the `&` before a pointer, or takes a vector's elements. */
export function mendEnd({ span, what }: WrongEnd, facts: ProgramFacts): Fix | undefined {
  const argument = what === "symbol" ? undefined : expressionAt(facts, span);
  const address = argument && descendants(argument).find((node) => node.kind === "unary");
  const name = address?.operator === "&" && address.operand.kind === "name" && sourceOf(facts, address.operand.span);
  if (!name) return undefined;
  const text = what === "vector" ? `${name}.data()` : name;
  return fixOf(l10n.t("Use {0}", text), false, replace(facts, span, text));
}

export function mendCopy(fault: WrongDirection | WrongEnd, facts: ProgramFacts): Fix | undefined {
  if (fault.kind === "wrong-end") return mendEnd(fault, facts);
  const { span, wanted } = fault;
  const mistake = mistakeIn(facts, fault);
  if (mistake === "direction") return fixOf(l10n.t("Use {0}", wanted), false, replace(facts, span, wanted));
  const call = callAt(facts, span);
  if (!mistake || !call) return undefined;
  // Each end of a 2D copy has its own pitch.
  const pairs = calledName(call).startsWith("cudaMemcpy2D")
    ? [
        [0, 2],
        [1, 3],
      ]
    : [[0, 1]];
  const edits = pairs.flatMap(([a, b]) => swap(facts, call.args[a!]?.span, call.args[b!]?.span));
  return fixOf(l10n.t("Swap source and destination"), false, ...edits);
}
