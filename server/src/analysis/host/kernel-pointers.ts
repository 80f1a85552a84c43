// What a kernel does with a pointer that it is given, judged from its text.
import type { Expression, FunctionDeclaration } from "../../syntax/ir";
import { descendants, type IrNode } from "../../syntax/walk";
import { simpleName } from "../interpreter/shapes";
import { calleeName, type LookUp } from "./escapes";

const MAX_CALL_DEPTH = 6;

/** The variable that an element or a field belongs to. */
function baseOf(place: Expression): string | undefined {
  if (place.kind === "index" || place.kind === "member") return baseOf(place.base);
  return place.kind === "cast" || place.kind === "unary" ? baseOf(place.operand) : simpleName(place);
}

/** Whether the value points into what one of the variables points to. */
function pointsInto(value: Expression | undefined, aliases: ReadonlySet<string | undefined>): boolean {
  const any = (parts: readonly Expression[]): boolean => parts.some((part) => pointsInto(part, aliases));
  switch (value?.kind) {
    case "name":
      return aliases.has(value.name.at(-1)!.text);
    case "cast":
      return any([value.operand]);
    case "unary":
      return value.operator === "&" && aliases.has(baseOf(value.operand));
    case "binary":
      return value.operator === "+" ? any([value.left, value.right]) : value.operator === "-" && any([value.left]);
    case "conditional":
      return any([value.then, value.otherwise]);
    case "list":
      return any(value.items.map((item) => item.value));
    case "new":
      return any([...value.args, ...value.placement]);
    default:
      return false;
  }
}

/** Whether the function writes the pointer that it is given at a position to memory that outlives it. */
export function storesArgument(named: LookUp, owner: FunctionDeclaration, position: number, depth = 0): boolean {
  const parameter = owner.parameters[position];
  if (!parameter || !owner.body || depth > MAX_CALL_DEPTH) return false;
  const nodes = descendants(owner);
  const locals = new Map(nodes.flatMap((node) => (node.kind === "variable" ? [[node.name, node] as const] : [])));
  const aliases = new Set([parameter.name]);
  const isLocal = (target: Expression): boolean => {
    const { type, isStatic, space } = locals.get(baseOf(target) ?? "") ?? {};
    const isOwn = type !== undefined && type.kind !== "reference" && (!isStatic || space === "shared");
    return (
      isOwn &&
      (target.kind === "name" ||
        type.kind === "array" ||
        (target.kind === "member" && target.base.kind === "name" && !target.isArrow))
    );
  };
  const isStoredBy = (name: string, at: number): boolean =>
    named(name).some(
      (callee) => callee.kind === "function" && callee !== owner && storesArgument(named, callee, at, depth + 1),
    );
  const isKeptByObject = (name: string): boolean => named(name).some(({ kind }) => kind === "record");
  const carries = (value: Expression | undefined): boolean =>
    pointsInto(value, aliases) ||
    (value?.kind === "call" && isKeptByObject(calleeName(value)) && value.args.some((arg) => pointsInto(arg, aliases)));

  return nodes.some((node) => {
    if (node.kind === "variable" && [node.initialiser, ...(node.constructorArguments ?? [])].some(carries))
      aliases.add(node.name);
    if (node.kind === "call") return node.args.some((arg, i) => carries(arg) && isStoredBy(calleeName(node), i));
    if (node.kind !== "assign" || !carries(node.value)) return false;
    if (!isLocal(node.target)) return true;
    aliases.add(baseOf(node.target)!);
    return false;
  });
}

/** What an expression reads or writes through. */
function pointerUsedBy(node: IrNode): Expression | undefined {
  if (node.kind === "index" || (node.kind === "member" && node.isArrow)) return node.base;
  return node.kind === "unary" && node.operator === "*" ? node.operand : undefined;
}

/**
 * Where a kernel goes through a pointer that it loads from its argument, if it never replaces that pointer.
 * @param field Empty for the elements of a table.
 */
export function useOfInnerPointer(kernel: FunctionDeclaration, position: number, field: string): IrNode | undefined {
  const name = kernel.parameters[position]?.name;
  const isElement = (node: Expression): boolean => {
    const base = pointerUsedBy(node);
    return name !== undefined && base !== undefined && simpleName(base) === name;
  };
  const isInner = (node: Expression | undefined): boolean => {
    if (node?.kind !== "member") return node !== undefined && !field && isElement(node);
    return node.member.text === field && isElement(node.isArrow ? node : node.base);
  };
  const nodes = descendants(kernel);
  const isReplaced = nodes.some((node) => node.kind === "assign" && isInner(node.target));
  return isReplaced ? undefined : nodes.find((node) => isInner(pointerUsedBy(node)));
}
