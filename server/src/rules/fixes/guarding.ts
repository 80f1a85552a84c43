// Puts a statement, or one value, under a condition. Nothing in which threads may wait for each other can go there.
import type { ProgramFacts } from "../../analysis/facts";
import type { Expression, Statement, TypeSyntax } from "../../syntax/ir";
import { descendants } from "../../syntax/walk";
import { functionAt } from "../support/code";
import { statementAt, surround, type Edits } from "./editing";
import { rootOf } from "./expressions";
import { identityText, type Fold } from "./folds";
import { elementOf, plainName, variableNamed } from "./scope";
import { mayWait } from "./threads";

function bracketsFor(expression: Expression, operators: readonly string[]): [open: string, close: string] {
  const { kind } = expression;
  const isLoose =
    kind === "binary" ? operators.includes(expression.operator) : kind === "conditional" || kind === "assign";
  return isLoose ? ["(", ")"] : ["", ""];
}

export function guardStatement(facts: ProgramFacts, statement: Statement, condition: string): Edits {
  if (mayWait(facts, statement) || statement.kind === "declare") return [undefined];
  if (statement.kind === "if" && !statement.otherwise && !statement.init) {
    const [open, close] = bracketsFor(statement.condition, ["||", ","]);
    return surround(facts, statement.condition.span, `${condition} && ${open}`, close);
  }
  const [open, close] = statementAt(facts, statement.span)?.isBare ? ["{ ", " }"] : ["", ""];
  return surround(facts, statement.span, `${open}if (${condition}) `, close);
}

/** Where the condition fails, the variable or array `name` gets the fold's identity in place of the value. */
export function guardValue(
  facts: ProgramFacts,
  name: string,
  value: Expression,
  condition: string,
  fold: Fold | "none",
): Edits {
  const typeOf = (variable: string | undefined): TypeSyntax | undefined => {
    const type = variableNamed(facts, variable, value.span)?.type;
    return type && elementOf(type);
  };
  const type = typeOf(name)?.kind === "auto" && value.kind === "index" ? typeOf(rootOf(value)) : typeOf(name);
  const isTemplate = functionAt(facts, value.span)?.templateParameters?.some((each) => each.name === plainName(type));
  const identity = type && identityText(facts, fold, type, isTemplate ?? false);
  const changesState = descendants(value).some(({ kind }) => kind === "assign" || kind === "update");
  if (!identity || value.kind === "list" || changesState || mayWait(facts, value)) return [undefined];
  const [open, close] = bracketsFor(value, [","]);
  return surround(facts, value.span, `${condition} ? ${open}`, `${close} : ${identity}`);
}
