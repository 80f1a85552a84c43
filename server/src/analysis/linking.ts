// Finds the kernel that a launch means.
import type { FunctionDeclaration } from "../syntax/ir";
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
