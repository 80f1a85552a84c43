// Frees a buffer where it leaks.
import * as l10n from "@vscode/l10n";
import type { ProgramFacts } from "../../analysis/facts";
import { GUESS } from "../../analysis/guesses";
import type { Leak } from "../../analysis/checks/leak";
import { namesIn } from "../../analysis/interpreter/shapes";
import type { Block, Span, VariableDeclaration } from "../../syntax/ir";
import { contains, descendants, type IrNode } from "../../syntax/walk";
import type { Fix } from "../finding";
import { allocatorNamed, deallocatorFor } from "../../analysis/models/allocators";
import { ancestorsOf, functionAt, isNull, sourceOf } from "../support/code";
import { mayBeKept } from "./aliases";
import { freedPointer } from "./deallocators";
import { appendTo, fixOf, type Edits } from "./editing";
import { beforeLeaving } from "./exits";
import { calledName, isAddressOf } from "./expressions";
import { assignedName, variableNamed, variablesOf, withoutAliases } from "./scope";
import { graphCapture, isInPlainSight } from "./unseen";

function localAt(path: readonly IrNode[], name: string): { variable: VariableDeclaration; block: Block } | undefined {
  for (const block of path.filter((node) => node.kind === "block").reverse()) {
    const variable = variablesOf(block).find((each) => each.name === name && each.span.first <= path.at(-1)!.span.last);
    if (variable) return { variable, block };
  }
  return undefined;
}

/** Whether the node runs the allocation exactly once whenever it runs itself. */
function alwaysRuns(node: IrNode, allocation: Span): boolean {
  if (node.kind === "if" || node.kind === "conditional") return contains(node.condition.span, allocation);
  if (node.kind === "binary") return !/&&|\|\|/.test(node.operator) || contains(node.left.span, allocation);
  // The `do { … } while (0)` of a checking macro.
  if (node.kind === "loop") return node.testsAfterBody && isNull(node.condition);
  return node.kind !== "switch" && node.kind !== "range-loop";
}

/** Whether the variable may come to hold something other than the allocation. */
function isMoved(block: Block, name: string, allocation: Span): boolean {
  return descendants(block).some(
    (node) =>
      (assignedName(node) === name &&
        !contains(node.span, allocation) &&
        !(node.kind === "assign" && isNull(node.value))) ||
      (node.kind === "call" && GUESS.swaps(calledName(node)) && namesIn(node).has(name)),
  );
}

/** A buffer from the stream-ordered allocator goes back on the stream that it came from, if that is still there. */
function freeingCode(
  path: readonly IrNode[],
  { name, allocator, allocation, span, exit }: Leak,
  facts: ProgramFacts,
): string | undefined {
  const free = deallocatorFor(allocator);
  const pointer = freedPointer(facts, name, variableNamed(facts, name, span));
  if (!allocatorNamed(allocator)?.isPooled) return `${free}(${pointer});`;
  const call = path.findLast((node) => node.kind === "call");
  const owner = path.findLast((node) => node.kind === "function");
  const stream = call?.span === allocation ? call.args.at(-1) : undefined;
  const isLasting =
    stream && owner && !namesIn(owner).has("cudaStreamDestroy") && (isNull(stream) || stream.kind === "name");
  const text = isLasting ? sourceOf(facts, stream.span) : undefined;
  // It must be the same stream at the end of the buffer's block, where an inner one is out of scope.
  const end = { ...exit, first: exit.last };
  const isSame = !text || isNull(stream) || variableNamed(facts, text, span) === variableNamed(facts, text, end);
  return text && isSame ? `${free}(${pointer}, ${text});` : undefined;
}

/** Frees it at one exit, if a variable certainly holds the buffer, or null, there. */
function freeAt(facts: ProgramFacts, leak: Leak): Edits {
  const { how, exit, name, span, isSometimesFreed } = leak;
  if (how === "overwritten" || how === "reset" || isSometimesFreed || !/^\w+$/.test(name)) return [undefined];
  const path = ancestorsOf(facts, span);
  const code = freeingCode(path, leak, facts);
  if (!code) return [undefined];
  const local = localAt(path, name);
  if (how === "destructor") {
    const body = functionAt(facts, exit)?.body;
    const isOwnField = path.some((node) => node.kind === "call" && node.args.some((arg) => isAddressOf(arg, name)));
    return [body && isOwnField && !local ? appendTo(facts, body, code) : undefined];
  }
  if (!local || local.variable.isStatic || isMoved(local.block, name, span)) return [undefined];
  // It outlives the function that allocates it.
  if (leak.isStillOwned && !contains(path[0]!.span, exit)) return [undefined];
  const { variable, block } = local;
  const inside = path.slice(path.indexOf(block));
  const isRepeated = inside.some((node) => node.kind.endsWith("loop") && !alwaysRuns(node, span));
  const isSet = inside.every((node) => alwaysRuns(node, span)) || isNull(variable.initialiser);
  const jumps = descendants(block).filter(({ kind }) => kind === "goto" || kind === "break" || kind === "continue");
  const leavesBlock = (jump: IrNode): boolean =>
    jump.kind === "goto" ||
    !ancestorsOf(facts, jump.span).some((node) => /loop|switch/.test(node.kind) && contains(block.span, node.span));
  const isPointer = /pointer|auto/.test(withoutAliases(facts, variable.type).kind);
  if (!isPointer || isRepeated || !isSet || jumps.some(leavesBlock)) return [undefined];
  const isReturnInScope = exit !== block.span && contains(block.span, exit);
  if (!isReturnInScope) return [appendTo(facts, block, code)];
  // An inner variable of the same name holds some other buffer.
  return variableNamed(facts, name, exit) === variable ? beforeLeaving(facts, leak, code) : [undefined];
}

export function freeOnEveryPath(leaks: readonly [Leak, ...Leak[]], facts: ProgramFacts): Fix | undefined {
  const [first] = leaks;
  const capture = graphCapture(facts, first.span);
  if (capture === "likely") return undefined;
  // Exits after an inner block all lead to the end of that block.
  const edits = leaks.flatMap((leak) => freeAt(facts, leak));
  const distinct = new Map(edits.map((edit) => [edit && `${edit.location.start} ${edit.text}`, edit]));
  const fix = fixOf(l10n.t("Free {0} on every path", first.name), false, ...distinct.values());
  // What is thrown may be read from the buffer.
  const isPlainExit = leaks.every(({ how }) => how === "return" || how === "end");
  const isSafe = (): boolean =>
    isPlainExit && !capture && !mayBeKept(facts, first) && isInPlainSight(facts, first.span);
  // A buffer that is now freed in every round could indeed be allocated once.
  return fix && { ...fix, isSafe: isSafe(), mayReveal: ["allocation-in-loop"] };
}
