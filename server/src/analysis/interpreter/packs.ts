// Argument lists, with parameter packs expanded.
import type { Expression, FunctionDeclaration, Span } from "../../syntax/ir";
import { descendants } from "../../syntax/walk";
import { placeOf } from "./expressions";
import type { Machine } from "./machine";
import type { Place } from "./places";
import { Scope } from "./scope";
import { onceEach } from "../../source/remembering";
import { namesIn } from "./shapes";

/** Whether the function uses its pack only in the argument lists of calls and launches. */
export const onlyExpands: (declaration: FunctionDeclaration) => boolean = onceEach((declaration) => {
  const nodes = descendants(declaration);
  const forwarded = nodes.flatMap((node) => (node.kind === "call" || node.kind === "launch" ? node.args : []));
  return nodes.every((node) =>
    node.kind === "expansion"
      ? forwarded.includes(node)
      : node.kind !== "unknown" || !node.names.includes(declaration.pack!),
  );
});

function expand(m: Machine, expression: Extract<Expression, { kind: "expansion" }>): Place[] {
  let owner: Scope | undefined = m.scope;
  while (owner && !(owner.pack && namesIn(expression).has(owner.pack.name))) owner = owner.parent;
  const { pack } = owner ?? {};
  if (!pack) return [placeOf(m, expression)];
  return pack.places.map((place) => {
    const scope = new Scope(m.scope);
    scope.bind(pack.name, place);
    return m.within(scope, () => placeOf(m, expression.operand));
  });
}

export function evaluateArguments(m: Machine, expressions: readonly Expression[]): { args: Place[]; argSpans: Span[] } {
  const args: Place[] = [];
  const argSpans: Span[] = [];
  for (const expression of expressions) {
    if (expression.kind === "expansion") args.push(...expand(m, expression));
    else args.push(placeOf(m, expression));
    while (argSpans.length < args.length) argSpans.push(expression.span);
  }
  return { args, argSpans };
}
