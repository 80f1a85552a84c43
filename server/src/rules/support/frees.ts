// Edits that free a buffer where it leaks.
import type { ProgramFacts } from "../../analysis/facts";
import type { Leak } from "../../analysis/host/faults";
import { isPlain, namesIn, simpleName } from "../../analysis/interpreter/shapes";
import type { Block, Expression, Span, VariableDeclaration } from "../../syntax/ir";
import { contains, descendants, type IrNode } from "../../syntax/walk";
import type { Edit } from "../finding";
import { deallocatorFor } from "./allocators";
import { ancestorsOf, appendTo, insertBeside, replace, sourceOf, statementAt } from "./editing";
import { assignedName } from "./threads";

export function isNull(value: Expression | undefined): boolean {
  if (value?.kind === "cast") return isNull(value.operand);
  if (value?.kind === "list") return value.items.every((item) => isNull(item.value));
  return value?.kind === "null" || (value?.kind === "number" && value.value === 0);
}

function localAt(path: readonly IrNode[], name: string): { variable: VariableDeclaration; block: Block } | undefined {
  for (const block of path.filter((node) => node.kind === "block").reverse()) {
    const declarations = block.statements.flatMap((each) => (each.kind === "declare" ? each.declarations : []));
    const variable = declarations.find(
      (each): each is VariableDeclaration => each.kind === "variable" && each.name === name,
    );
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
      (node.kind === "call" && /swap/i.test([...namesIn(node.callee)].join()) && namesIn(node).has(name)),
  );
}

function freeBeforeLeaving(facts: ProgramFacts, exit: Span, code: string): (Edit | undefined)[] {
  const placed = statementAt(facts, exit);
  if (placed?.statement.kind === "throw") return insertBeside(facts, placed, "before", code);
  if (placed?.statement.kind !== "return") return [undefined];
  const { value, span } = placed.statement;
  const owner = ancestorsOf(facts, exit).findLast((node) => node.kind === "function")!;
  const isReference = (node: IrNode): boolean =>
    node.kind === "variable" && node.type.kind === "reference" && !!node.initialiser && namesIn(value!).has(node.name);
  if (!value || value.kind === "string" || (isPlain(value) && !descendants(owner).some(isReference)))
    return insertBeside(facts, placed, "before", code);
  // The value may need the buffer, so it is taken first.
  const isVoid = owner.returns.kind === "named" && owner.returns.name[0]?.text === "void";
  const text =
    isVoid || value.kind === "list" || owner.returns.kind === "reference" ? undefined : sourceOf(facts, value.span);
  let result = "result";
  while (namesIn(owner).has(result)) result += "_";
  return [replace(facts, span, text && `{ auto ${result} = ${text}; ${code} return ${result}; }`)];
}

/** A buffer from the stream-ordered allocator goes back on the stream that it came from, if that is still there. */
function freeingCode(
  path: readonly IrNode[],
  { name, allocator, allocation }: Leak,
  facts: ProgramFacts,
): string | undefined {
  const free = deallocatorFor(allocator);
  if (!free.endsWith("Async")) return `${free}(${name});`;
  const call = path.findLast((node) => node.kind === "call");
  const owner = path.findLast((node) => node.kind === "function");
  const stream = call?.span === allocation ? call.args.at(-1) : undefined;
  const isLasting =
    stream && owner && !namesIn(owner).has("cudaStreamDestroy") && (isNull(stream) || stream.kind === "name");
  const text = isLasting ? sourceOf(facts, stream.span) : undefined;
  return text && `${free}(${name}, ${text});`;
}

/** Frees it at one exit, if a variable certainly holds the buffer, or null, there. */
export function freeAt(facts: ProgramFacts, leak: Leak): (Edit | undefined)[] {
  const { how, exit, name, span, isSometimesFreed } = leak;
  if (how === "overwritten" || how === "reset" || isSometimesFreed || !/^\w+$/.test(name)) return [undefined];
  const path = ancestorsOf(facts, span);
  const code = freeingCode(path, leak, facts);
  if (!code) return [undefined];
  const local = localAt(path, name);
  if (how === "destructor") {
    const body = ancestorsOf(facts, exit).findLast((node) => node.kind === "function")?.body;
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
  const isPointer = variable.type.kind === "pointer" || variable.type.kind === "auto";
  if (!isPointer || isRepeated || !isSet || jumps.some(leavesBlock)) return [undefined];
  const isReturnInScope = exit !== block.span && contains(block.span, exit);
  return isReturnInScope ? freeBeforeLeaving(facts, exit, code) : [appendTo(facts, block, code)];
}

export function isAddressOf(expression: Expression, name: string): boolean {
  if (expression.kind === "cast") return isAddressOf(expression.operand, name);
  return expression.kind === "unary" && expression.operator === "&" && simpleName(expression.operand) === name;
}

/** Whether the function that loses the buffer frees it somewhere, which is then on another path. */
export function isFreedElsewhere(facts: ProgramFacts, { span, name, allocator }: Leak): boolean {
  const owner = ancestorsOf(facts, span).findLast((node) => node.kind === "function");
  const frees = (node: IrNode): boolean =>
    node.kind === "call" && simpleName(node.callee) === deallocatorFor(allocator) && namesIn(node).has(name);
  return owner !== undefined && descendants(owner).some((node) => node.span.first > span.last && frees(node));
}
