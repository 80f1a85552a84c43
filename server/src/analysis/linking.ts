// Finds the kernel that a launch means, and the functions that another file's calls mean.
import { calleeName } from "./escapes";
import type { HostRoot } from "./host/roots";
import { onceEach } from "../source/remembering";
import { namesIn, simpleName } from "./interpreter/shapes";
import { nodesOfKind } from "../syntax/walk";
import type { FunctionDeclaration } from "../syntax/ir";
import type { TranslationUnit } from "../syntax/unit";
import { HostMachine } from "./host/machine";
import { chooseOverload } from "./interpreter/overloads";
import type { Program } from "./interpreter/program";
import { MODELS } from "./models";
import type { Launch } from "./scenario";

export function kernelOf(
  program: Program,
  { kernel, namespace, argumentTypes, cases }: Launch,
): FunctionDeclaration | undefined {
  const declarations = program
    .resolve(kernel.at(-1)!, kernel.slice(0, -1).filter(Boolean), namespace)
    .filter((declaration) => declaration.kind === "function");
  const defined = declarations.filter(({ body, space }) => body && space === "global");
  const first = defined[0];
  if (!first || (defined.length === 1 && first.parameters.length === argumentTypes.length)) return first;
  const templateArguments = cases[0]?.scenario.templateArguments ?? [];
  const chosen = chooseOverload(
    new HostMachine(program, first, MODELS),
    { kind: "declared", declarations },
    templateArguments,
    argumentTypes,
  )?.declaration;
  return chosen?.body && chosen.space === "global" ? chosen : undefined;
}

function ownFunctionsOf(unit: TranslationUnit): FunctionDeclaration[] {
  return unit.hostDeclarations.filter(
    (each): each is FunctionDeclaration =>
      each.kind === "function" && !!each.body && unit.locate(each.nameSpan).file === unit.file,
  );
}

/** Two units that define the same function are not parts of one program. */
function areApart(a: TranslationUnit, b: TranslationUnit): boolean {
  const keysOf = (unit: TranslationUnit): string[] =>
    ownFunctionsOf(unit).flatMap(({ scope, name, parameters, isStatic }) =>
      isStatic ? [] : `${scope.join()} ${name} ${name === "main" ? 0 : parameters.length}`,
    );
  const taken = new Set(keysOf(a));
  return a.headers.some(({ path }) => path === b.file.path) || keysOf(b).some((key) => taken.has(key));
}

/** The programs that the unit makes up with its callers, so that each caller is in at least one. */
export function programsAmong(unit: TranslationUnit, callers: readonly TranslationUnit[]): TranslationUnit[][] {
  const programs: TranslationUnit[][] = [];
  for (const first of callers) {
    if (programs.some((units) => units.includes(first))) continue;
    const units = [unit];
    for (const caller of new Set([first, ...callers]))
      if (!units.some((other) => areApart(caller, other))) units.push(caller);
    if (units.includes(first)) programs.push(units);
  }
  return programs;
}

/** The functions that have one of these names or lead to one, going by the names that they mention. */
export function leadingTo(names: Iterable<string>, functions: readonly HostRoot[]): HostRoot[] {
  const wanted = new Set(names);
  for (const name of wanted)
    for (const { declaration } of functions) if (namesIn(declaration).has(name)) wanted.add(declaration.name);
  return functions.filter(({ declaration: { name } }) => wanted.has(name));
}

/** With those that it puts in a variable, to call later. */
export const calleesOf: (caller: FunctionDeclaration) => ReadonlySet<string> = onceEach(
  (caller) =>
    new Set([
      ...nodesOfKind(caller, "call").map(calleeName),
      ...nodesOfKind(caller, "assign").flatMap(({ value }) => simpleName(value) ?? []),
    ]),
);
