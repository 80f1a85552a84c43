// Puts a statement that frees a buffer before a `return` or a `throw`, without changing the value that leaves.
import type { ProgramFacts } from "../../analysis/facts";
import type { Leak } from "../../analysis/checks/leak";
import { isPlain, namesIn } from "../../analysis/interpreter/shapes";
import type { Expression, FunctionDeclaration, TypeSyntax } from "../../syntax/ir";
import { descendants } from "../../syntax/walk";
import { functionAt } from "../support/code";
import { mayBeKept } from "./aliases";
import { argumentText, insertBeside, replace, statementAt, type Edits } from "./editing";
import { calledName } from "./expressions";
import { isPlainData, plainName, variableNamed } from "./scope";

function spelling(type: TypeSyntax): string | undefined {
  if (type.kind === "pointer") return spelling(type.to)?.concat("*");
  if (type.kind !== "named" || type.name.some(({ templateArguments }) => templateArguments)) return undefined;
  return `${type.isConst ? "const " : ""}${type.isVolatile ? "volatile " : ""}${type.name.map(({ text }) => text).join("::")}`;
}

/** The type of a variable that can hold the value and be returned in its place. */
function holderType(facts: ProgramFacts, { returns }: FunctionDeclaration, value: Expression): string | undefined {
  if (plainName(returns) === "void") return undefined;
  // With `auto`, a proxy would be converted only after the memory behind it has gone.
  if (isPlainData(facts, returns) || plainName(returns) === "cudaError_t") return spelling(returns);
  const name = returns.kind === "named" ? returns.name.map(({ text }) => text) : [];
  // What the standard library returns can be moved.
  return name[0] === "std" && value.kind === "call" && calledName(value) === name.at(-1) ? "auto" : undefined;
}

export function beforeLeaving(facts: ProgramFacts, leak: Leak, code: string): Edits {
  const placed = statementAt(facts, leak.exit);
  const owner = functionAt(facts, leak.exit)!;
  const before = (): Edits => insertBeside(facts, placed, "before", code);
  if (placed?.statement.kind === "throw")
    return facts.unitOf(leak.exit).tokens(leak.exit).includes(leak.name) ? [undefined] : before();
  if (placed?.statement.kind !== "return") return [undefined];
  const { value, span } = placed.statement;
  const isReference = (name: string): boolean => variableNamed(facts, name, span)?.type.kind === "reference";
  if (!value || value.kind === "string" || (isPlain(value) && ![...namesIn(value)].some(isReference))) return before();

  // The value may need the buffer, so it is taken first.
  const type = holderType(facts, owner, value);
  const text = type && argumentText(facts, value);
  const taken = new Set(facts.unitOf(span).tokens(owner.span));
  let result = "result";
  while (taken.has(result)) result += "_";
  if (text) return [replace(facts, span, `{ ${type} ${result} = ${text}; ${code} return ${result}; }`)];
  const asksRuntime = descendants(value).some((node) => node.kind === "call" && calledName(node).startsWith("cuda"));
  return namesIn(value).has(leak.name) || asksRuntime || mayBeKept(facts, leak) ? [undefined] : before();
}
