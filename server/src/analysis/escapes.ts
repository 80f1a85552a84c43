// Whether code that is not run may free a pointer or keep it, judged from its text.
import type { Expression, FunctionDeclaration } from "../syntax/ir";
import { descendants, type IrNode } from "../syntax/walk";
import { namesIn, onceEach } from "./interpreter/shapes";
import type { LookUp } from "./declarations";
import { GUESS } from "./guesses";

const MAX_CALL_DEPTH = 6;

/** The variables that an expression's pointer may be taken from. */
function sourcesOf(expression: Expression): string[] {
  switch (expression.kind) {
    case "name":
      return [expression.name.at(-1)!.text];
    case "cast":
      return sourcesOf(expression.operand);
    case "unary":
      return expression.operator === "&" ? [...namesIn(expression)] : [];
    case "binary":
      return ["+", "-", ","].includes(expression.operator)
        ? [expression.left, expression.right].flatMap(sourcesOf)
        : [];
    case "conditional":
      return [expression.then, expression.otherwise].flatMap(sourcesOf);
    case "call":
      return expression.args.flatMap(sourcesOf);
    default:
      return [];
  }
}

/** What a node stores, returns or frees. */
function handedOnBy(node: IrNode): readonly (Expression | undefined)[] {
  switch (node.kind) {
    case "assign":
    case "return":
      return [node.value];
    case "delete":
      return [node.operand];
    case "list":
      return node.items.map(({ value }) => value);
    case "new":
      return [...node.args, ...node.placement];
    case "variable":
      return node.constructorArguments ?? [];
    default:
      return [];
  }
}

export function calleeName({ callee }: Extract<Expression, { kind: "call" }>): string {
  return callee.kind === "name" ? callee.name.at(-1)!.text : callee.kind === "member" ? callee.member.text : "";
}

/** Whether the function may free the plain pointer that it is given at a position, or keep it past its return. */
export function mayKeepArgument(named: LookUp, declaration: FunctionDeclaration, position: number): boolean {
  const seen = new Set<object>();

  function keeps({ parameters, body, isDamaged }: FunctionDeclaration, at: number, depth: number): boolean {
    const parameter = parameters[at];
    if (!parameter || !body || isDamaged || depth > MAX_CALL_DEPTH) return true;
    if (seen.has(parameter)) return false;
    seen.add(parameter);
    const aliases = new Set([parameter.name]);
    const isAlias = (expression: Expression | undefined): boolean =>
      expression !== undefined && sourcesOf(expression).some((name) => aliases.has(name));
    return descendants(body).some((node) => {
      if (node.kind === "unknown" || node.kind === "unreadable") return node.names.some((name) => aliases.has(name));
      if (node.kind === "call")
        return node.args.some((arg, i) => isAlias(arg) && callKeeps(calleeName(node), i, depth));
      if (node.kind === "variable" && isAlias(node.initialiser)) {
        aliases.add(node.name);
        return node.isStatic;
      }
      return handedOnBy(node).some(isAlias);
    });
  }

  function callKeeps(name: string, at: number, depth: number): boolean {
    const bodies = named(name).filter((other) => other.kind === "function" && other.body);
    if (bodies.length === 0) return !name || GUESS.takesOwnership(name);
    return bodies.some((other) => keeps(other as FunctionDeclaration, at, depth + 1));
  }

  return keeps(declaration, position, 0);
}

/** The variable or field that holds an argument: `b` in `a->b[i]`. */
function holdersOf(expression: Expression): readonly string[] {
  if (expression.kind === "member") return [expression.member.text];
  if (expression.kind === "index") return holdersOf(expression.base);
  return expression.kind === "cast" ? holdersOf(expression.operand) : [...namesIn(expression)];
}

/** The variables and fields that a function frees, or hands to something that may. */
export const namesReleasedBy: (declaration: FunctionDeclaration) => ReadonlySet<string> = onceEach(
  (declaration) =>
    new Set(
      descendants(declaration).flatMap((node) => {
        if (node.kind !== "call" || !GUESS.takesOwnership(calleeName(node))) return [];
        return [...namesIn(node.callee), ...node.args.flatMap(holdersOf)];
      }),
    ),
);
