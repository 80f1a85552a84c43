// Which host functions to start from: those that use CUDA, callers before the functions they call.
import type { Declaration, FunctionDeclaration } from "../../syntax/ir";
import { holdsCode, nodesOfKind } from "../../syntax/walk";
import type { Program } from "../interpreter/program";
import { onceEach } from "../../source/remembering";
import { namesIn } from "../interpreter/shapes";

export interface HostRoot {
  readonly declaration: FunctionDeclaration;
  /** The namespaces and the class that hold it. */
  readonly scope: readonly string[];
}

const usesCudaItself = onceEach(
  (declaration: Declaration): boolean =>
    [...namesIn(declaration)].some((name) =>
      /^cuda(Malloc|Free|Mem|Launch|Host|StreamBeginCapture|EventElapsed)/.test(name),
    ) || nodesOfKind(declaration, "launch").length > 0,
);

/** It takes nothing from its caller and frees what it allocates, so it can be run, and kept, on its own. */
export function isSelfContained(program: Program, declaration: FunctionDeclaration): boolean {
  const { parameters, templateParameters, scope, returns } = declaration;
  if (parameters.length > 0 || templateParameters || scope.length > 0 || returns.kind !== "named") return false;
  const names = namesIn(declaration);
  const isMutableGlobal = (name: string): boolean =>
    program.variablesNamed(name).some(({ isConstant, space }) => !isConstant && !space);
  return names.has("cudaMalloc") && names.has("cudaFree") && ![...names].some(isMutableGlobal);
}

const signatureOf = onceEach(
  ({ space, returns, parameters, templateParameters, specialisation, scope, stated }: FunctionDeclaration) =>
    JSON.stringify(
      [space, returns, parameters, templateParameters, specialisation, scope, stated],
      (key, value: unknown) => (key === "span" || key === "nameSpan" ? undefined : value),
    ),
);

/** Host code that neither entered nor examined the old function would treat the new one just the same. */
export function isAlikeToCallers(program: Program, old: Declaration, now: Declaration): boolean {
  if (old.kind !== "function" || now.kind !== "function" || !old.body || !now.body) return false;
  const wouldEnter =
    now.space !== "global" &&
    (old.isDamaged !== now.isDamaged || isSelfContained(program, old) !== isSelfContained(program, now));
  return !wouldEnter && signatureOf(old) === signatureOf(now);
}

/** Code out of sight may call these, as a thread or a timer does. One that no run enters gets a run of its own. */
const lambdasIn = onceEach((declaration: Declaration) => {
  const isOnHost = declaration.kind === "variable" || (declaration.kind === "function" && declaration.space === "host");
  const lambdas = isOnHost && usesCudaItself(declaration) ? nodesOfKind(declaration, "lambda") : [];
  return lambdas.map((lambda) => lambda.function).filter(usesCudaItself);
});

export function functionsOf(declarations: readonly Declaration[], outer?: readonly string[]): HostRoot[] {
  const functions: HostRoot[] = [];
  for (const declaration of declarations) {
    const scope = outer ?? declaration.scope;
    if (declaration.kind === "record")
      functions.push(...functionsOf(declaration.members, [...scope, declaration.name]));
    else if (declaration.kind === "function" && declaration.body) functions.push({ declaration, scope });
    if (declaration.kind !== "record" && holdsCode(declaration))
      for (const lambda of lambdasIn(declaration)) functions.push({ declaration: lambda, scope: declaration.scope });
  }
  return functions;
}

export function hostRoots(functions: readonly HostRoot[]): HostRoot[] {
  const onHost = functions.filter(
    ({ declaration: { space, isDamaged } }) => space !== "device" && space !== "global" && !isDamaged,
  );
  const users = onHost.filter(({ declaration }) => usesCudaItself(declaration));
  if (users.length === 0) return [];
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
  const main = onHost.filter(({ declaration }) => declaration.name === "main");
  [...main, ...users].forEach(addAfterCallers);
  return [...ordered];
}
