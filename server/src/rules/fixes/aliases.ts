// Whether a buffer may still be in use after the place where a fix would free it.
import { definitionsOf, isStoredByKernel, lookUpIn } from "../../analysis/confirmation";
import type { ProgramFacts } from "../../analysis/facts";
import { calleeName, mayKeepArgument, type LookUp } from "../../analysis/host/escapes";
import type { Leak } from "../../analysis/host/faults";
import { namesIn, simpleName } from "../../analysis/interpreter/shapes";
import { BUILT_IN_TYPES } from "../../analysis/values/types";
import type { Call, Expression, VariableDeclaration } from "../../syntax/ir";
import { contains, descendants, type IrNode } from "../../syntax/walk";
import { ancestorsOf } from "../support/code";
import { isAddressOf } from "./expressions";

const KEEPS_NO_POINTER = /^(cuda(Mem(cpy|set|Prefetch|Advise)|Malloc|HostAlloc|Free)\w*|mem(cpy|set|cmp)|f?printf)$/;

/** Whether the value may be a pointer into the buffer. A field may be an array, and so stand for one. */
function leadsTo(value: Expression | undefined, name: string): boolean {
  const any = (parts: readonly Expression[]): boolean => parts.some((part) => leadsTo(part, name));
  switch (value?.kind) {
    case "name":
      return simpleName(value) === name;
    case "cast":
      return any([value.operand]);
    case "binary":
      return any([value.left, value.right]);
    case "conditional":
      return any([value.then, value.otherwise]);
    case "list":
      return any(value.items.map((item) => item.value));
    case "unary":
      return value.operator === "&" && namesIn(value).has(name);
    case "call":
      return !calleeName(value).startsWith("cuda") && namesIn(value).has(name);
    case "member":
    case "new":
    case "update":
    case "assign":
      return namesIn(value).has(name);
    default:
      return false;
  }
}

function isNumber({ type }: VariableDeclaration): boolean {
  return type.kind === "named" && BUILT_IN_TYPES.has(type.name.at(-1)!.text);
}

function isKeptBy(call: Call, name: string, named: LookUp): boolean {
  const callee = calleeName(call);
  const bodies = named(callee).filter((each) => each.kind === "function");
  return call.args.some((arg, position) => {
    if (isAddressOf(arg, name)) return true;
    const isByReference = bodies.some(({ parameters }) => parameters[position]?.type.kind === "reference");
    if (isByReference) return namesIn(arg).has(name);
    if (KEEPS_NO_POINTER.test(callee) || !leadsTo(arg, name)) return false;
    return (
      call.callee.kind !== "name" ||
      !bodies.some(({ body }) => body) ||
      bodies.some((each) => each.body && mayKeepArgument(named, each, position))
    );
  });
}

/** Whether the node makes a second way to the buffer: a pointer, a reference or a capture. */
function makesAlias(node: IrNode, { name, span }: Leak, named: LookUp): boolean {
  switch (node.kind) {
    case "assign":
      return !contains(node.span, span) && leadsTo(node.value, name);
    case "variable":
      if (node.type.kind === "reference" || node.type.kind === "pointer")
        return node.name !== name && namesIn(node).has(name);
      return (
        !isNumber(node) &&
        node.name !== name &&
        [node.initialiser, ...(node.constructorArguments ?? [])].some((value) => leadsTo(value, name))
      );
    case "call":
      return !contains(node.span, span) && isKeptBy(node, name, named);
    case "lambda":
    case "unknown":
    case "unreadable":
      return !contains(node.span, span) && namesIn(node).has(name);
    default:
      return false;
  }
}

export function mayBeKept(facts: ProgramFacts, leak: Leak): boolean {
  const unit = facts.unitOf(leak.span);
  // Another stream may still be using memory that goes back to a pool.
  if (leak.isExposed || leak.isStillOwned || leak.allocator.endsWith("Async")) return true;
  if (leak.kernelUses.some((use) => definitionsOf(unit, use.kernel).length === 0) || isStoredByKernel(unit, leak))
    return true;
  return descendants(ancestorsOf(facts, leak.span)[0]!).some((node) => makesAlias(node, leak, lookUpIn(unit)));
}
