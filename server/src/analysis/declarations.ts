// A unit's declarations by name, for questions that are answered from the text alone.
import { groupBy } from "../source/grouping";
import type { Declaration, FunctionDeclaration } from "../syntax/ir";
import type { TranslationUnit } from "../syntax/unit";
import { onceEach } from "../source/remembering";

export type LookUp = (name: string) => readonly Declaration[];

/** Finds a unit's declarations by name, methods included. */
export const lookUpIn: (unit: TranslationUnit) => LookUp = onceEach((unit) => {
  const all: Declaration[] = [];
  for (const top of unit.declarations) all.push(top, ...(top.kind === "record" ? top.members : []));
  const byName = groupBy(all, ({ name }) => name);
  return (name) => byName.get(name) ?? [];
});

export function definitionsOf(unit: TranslationUnit, name: string): FunctionDeclaration[] {
  return lookUpIn(unit)(name).filter((each): each is FunctionDeclaration => each.kind === "function" && !!each.body);
}
