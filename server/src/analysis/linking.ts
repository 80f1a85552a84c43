// Finds the kernel that a launch means, and the functions that another file's calls mean.
import type { Declaration, FunctionDeclaration } from "../syntax/ir";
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

/** The host code of both as one program. Undefined where they define the same function, and so are not one. */
export function linked(caller: TranslationUnit, unit: TranslationUnit): Declaration[] | undefined {
  const keyOf = ({ scope, name, parameters }: FunctionDeclaration): string =>
    `${scope.join()} ${name} ${parameters.length}`;
  const taken = new Set(ownFunctionsOf(caller).map(keyOf));
  const isApart =
    caller.headers.some(({ path }) => path === unit.file.path) ||
    ownFunctionsOf(unit).some((each) => taken.has(keyOf(each)));
  return isApart ? undefined : [...new Set([...caller.hostDeclarations, ...unit.hostDeclarations])];
}
