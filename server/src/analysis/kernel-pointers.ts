// What a kernel does with a pointer that it is given, judged from its text.
import type { Declaration, Expression, FunctionDeclaration, VariableDeclaration } from "../syntax/ir";
import { descendants, type IrNode } from "../syntax/walk";
import { simpleName } from "./interpreter/shapes";
import type { LookUp } from "./declarations";
import { calleeName } from "./escapes";

/** The variable that an element or a field belongs to. */
function baseOf(place: Expression): string | undefined {
  if (place.kind === "index" || place.kind === "member") return baseOf(place.base);
  return place.kind === "cast" || place.kind === "unary" ? baseOf(place.operand) : simpleName(place);
}

/** Follows a pointer parameter through the text of one function. */
class Aliases {
  private readonly locals: ReadonlyMap<string | undefined, VariableDeclaration>;
  private readonly names: Set<string | undefined>;

  constructor(
    private readonly named: LookUp,
    nodes: readonly IrNode[],
    parameter: string,
  ) {
    this.locals = new Map(nodes.flatMap((node) => (node.kind === "variable" ? [[node.name, node]] : [])));
    this.names = new Set([parameter]);
  }

  add(name: string | undefined): void {
    this.names.add(name);
  }

  /** Whether the value is one of the pointers, or holds one. */
  areIn(value: Expression | undefined): boolean {
    const any = (parts: readonly Expression[]): boolean => parts.some((part) => this.areIn(part));
    switch (value?.kind) {
      case "name":
        return this.names.has(value.name.at(-1)!.text);
      case "cast":
        return any([value.operand]);
      case "unary":
        return value.operator === "&" && this.names.has(baseOf(value.operand));
      case "binary":
        return value.operator === "+" ? any([value.left, value.right]) : value.operator === "-" && any([value.left]);
      case "conditional":
        return any([value.then, value.otherwise]);
      case "list":
        return any(value.items.map((item) => item.value));
      case "index":
        return any([value.base]) && isTable(this.locals.get(simpleName(value.base)));
      case "member":
        return this.names.has(baseOf(value)) && this.named(value.member.text).some(isPointer);
      case "call":
        return this.named(calleeName(value)).some(({ kind }) => kind === "record") && any(value.args);
      default:
        return false;
    }
  }

  /** Whether the place is a variable of the function, or a part of one. */
  isLocal(place: Expression): boolean {
    const { type, isStatic, space } = this.locals.get(baseOf(place)) ?? {};
    if (!type || type.kind === "reference" || (isStatic && space !== "shared")) return false;
    const isField = place.kind === "member" && place.base.kind === "name" && !place.isArrow;
    return place.kind === "name" || type.kind === "array" || isField;
  }
}

function isPointer(declaration: Declaration): boolean {
  return declaration.kind === "variable" && declaration.type.kind === "pointer";
}

function isTable(variable: VariableDeclaration | undefined): boolean {
  const type = variable?.type;
  return (type?.kind === "pointer" ? type.to : type?.kind === "array" ? type.of : undefined)?.kind === "pointer";
}

/** Whether the function writes the pointer that it is given at a position to memory that outlives it. */
export function storesArgument(named: LookUp, kernel: FunctionDeclaration, position: number): boolean {
  const seen = new Set<VariableDeclaration>();

  function stores(owner: Declaration, at: number): boolean {
    const parameter = owner.kind === "function" && owner.body ? owner.parameters[at] : undefined;
    if (!parameter || seen.has(parameter)) return false;
    seen.add(parameter);
    const nodes = descendants(owner);
    const aliases = new Aliases(named, nodes, parameter.name);
    const holdsAlias = (value: Expression | undefined): boolean => aliases.areIn(value);
    return nodes.some((node) => {
      if (node.kind === "variable" && [node.initialiser, ...(node.constructorArguments ?? [])].some(holdsAlias))
        aliases.add(node.name);
      if (node.kind === "new") return node.args.some(holdsAlias);
      if (node.kind === "call")
        return node.args.some((arg, i) => holdsAlias(arg) && named(calleeName(node)).some((each) => stores(each, i)));
      if (node.kind !== "assign" || !holdsAlias(node.value)) return false;
      if (!aliases.isLocal(node.target)) return true;
      aliases.add(baseOf(node.target));
      return false;
    });
  }

  return stores(kernel, position);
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
