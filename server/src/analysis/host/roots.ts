// Which host functions to start from: those that use CUDA, callers before the functions they call.
import type { Declaration, FunctionDeclaration } from "../../syntax/ir";
import { descendants } from "../../syntax/walk";
import type { Program } from "../interpreter/program";
import { namesIn, onceEach } from "../interpreter/shapes";
import type { HostRoot } from "./run";

const usesCudaItself = onceEach(
  (declaration: FunctionDeclaration): boolean =>
    [...namesIn(declaration)].some((name) => /^cuda(Malloc|Free|Mem|Launch|Host)/.test(name)) ||
    descendants(declaration).some(({ kind }) => kind === "launch"),
);

/** It takes nothing from its caller and frees what it allocates, so it can be run, and kept, on its own. */
export function isSelfContained(program: Program, declaration: FunctionDeclaration): boolean {
  const { parameters, templateParameters, scope, returns } = declaration;
  if (parameters.length > 0 || templateParameters || scope.length > 0 || returns.kind !== "named") return false;
  const names = namesIn(declaration);
  const isMutableGlobal = (name: string): boolean =>
    program.variablesNamed(name).some(({ isConstant, space }) => !isConstant && !space);
  return (
    program.named(declaration.name).includes(declaration) &&
    names.has("cudaMalloc") &&
    names.has("cudaFree") &&
    ![...names].some(isMutableGlobal)
  );
}

export function functionsOf(declarations: readonly Declaration[], outer?: readonly string[]): HostRoot[] {
  return declarations.flatMap((declaration): HostRoot[] => {
    const scope = outer ?? declaration.scope;
    if (declaration.kind === "record") return functionsOf(declaration.members, [...scope, declaration.name]);
    return declaration.kind === "function" && declaration.body ? [{ declaration, scope }] : [];
  });
}

export function hostRoots(functions: readonly HostRoot[]): HostRoot[] {
  const onHost = functions.filter(
    ({ declaration: { space, isDamaged } }) => space !== "device" && space !== "global" && !isDamaged,
  );
  const callersOf = new Map<string, HostRoot[]>(onHost.map(({ declaration }) => [declaration.name, []]));
  for (const root of onHost) {
    for (const name of namesIn(root.declaration)) if (name !== root.declaration.name) callersOf.get(name)?.push(root);
  }

  const ordered = new Set<HostRoot>();
  const seen = new Set<HostRoot>();
  const addAfterCallers = (root: HostRoot): void => {
    if (seen.has(root)) return;
    seen.add(root);
    callersOf.get(root.declaration.name)!.forEach(addAfterCallers);
    ordered.add(root);
  };
  // `main` goes first: it reaches constructors and destructors without naming them.
  const users = onHost.filter(({ declaration }) => usesCudaItself(declaration));
  const main = users.length > 0 ? onHost.filter(({ declaration }) => declaration.name === "main") : [];
  [...main, ...users].forEach(addAfterCallers);
  return [...ordered];
}
