// Finds the kernels whose `__global__` is hidden in a macro that is not known, as in `KERNEL void add(…)`.
import type { Declaration, FunctionDeclaration } from "./ir";
import type { TranslationUnit } from "./unit";
import { holdsCode, nodesOfKind } from "./walk";
import { isKeyword, looksLikeMacro } from "./words";

type Lists = Pick<TranslationUnit, "declarations" | "hostDeclarations">;
type TokensOf = TranslationUnit["tokens"];

/** By the declaration as it was read, so that an unchanged one stays the same object. Null where it is no kernel. */
const kernelForms = new WeakMap<FunctionDeclaration, FunctionDeclaration | null>();
const launchedNames = new WeakMap<Declaration, readonly string[]>();

/** Only a kernel can be launched, so a launch tells what the macro stands for. */
export function markLaunchedKernels(lists: Lists, tokensOf: TokensOf, launchers: readonly Lists[] = []): Lists {
  const { declarations, hostDeclarations } = lists;
  if (!declarations.some((each) => asKernel(each, tokensOf))) return lists;
  const launched = new Set<string>();
  for (const list of [lists, ...launchers])
    for (const each of list.declarations.filter(holdsCode))
      for (const name of namesLaunchedIn(each)) launched.add(name);
  for (const each of declarations) if (each.kind === "function" && each.space === "global") launched.delete(each.name);
  const mark = (each: Declaration): Declaration => (launched.has(each.name) && asKernel(each, tokensOf)) || each;
  if (declarations.every((each) => mark(each) === each)) return lists;
  const marked = declarations.map(mark);
  return {
    declarations: marked,
    hostDeclarations: hostDeclarations === declarations ? marked : hostDeclarations.map(mark),
  };
}

/** The unit, with those kernels marked too that only the launchers launch. */
export function launchedFrom(unit: TranslationUnit, launchers: readonly TranslationUnit[]): TranslationUnit {
  const lists = launchers.length > 0 ? markLaunchedKernels(unit, (span) => unit.tokens(span), launchers) : unit;
  return lists === unit ? unit : { ...unit, ...lists };
}

/** The functions that would be kernels if something launched them. */
export function possibleKernelsIn(unit: TranslationUnit): FunctionDeclaration[] {
  const tokensOf: TokensOf = (span) => unit.tokens(span);
  return unit.declarations.map((each) => asKernel(each, tokensOf)).filter((each) => each !== null);
}

function asKernel(declaration: Declaration, tokensOf: TokensOf): FunctionDeclaration | null {
  if (declaration.kind !== "function" || declaration.space !== "host") return null;
  if (!kernelForms.has(declaration)) {
    const { name, nameSpan } = declaration;
    const head = tokensOf({ ...nameSpan, first: 0 }).slice(0, nameSpan.first);
    // One that launches its own name is the wrapper of a kernel that is out of sight.
    const mayBeKernel = hasUnknownQualifier(head) && !namesLaunchedIn(declaration).includes(name);
    kernelForms.set(declaration, mayBeKernel ? { ...declaration, space: "global" } : null);
  }
  return kernelForms.get(declaration)!;
}

/** A kernel returns `void`, so any other name before its own is a macro, which may hold the `void` too. */
function hasUnknownQualifier(head: readonly string[]): boolean {
  let depth = 0;
  const outside = head.filter((text, at) => {
    if (text === "<" || text === "(" || text === "[") depth++;
    else if (/^(?:>+|[)\]])$/.test(text)) depth -= text.length;
    return depth <= 0 && /^[A-Za-z_]\w*$/.test(text) && head[at + 1] !== "::";
  });
  return outside.some((word) => !isKeyword(word) && (outside.includes("void") || looksLikeMacro(word)));
}

function namesLaunchedIn(declaration: Declaration): readonly string[] {
  if (!launchedNames.has(declaration)) {
    const callees = nodesOfKind(declaration, "launch").map(({ callee }) => callee);
    const names = callees.flatMap((callee) => (callee.kind === "name" ? callee.name.at(-1)!.text : []));
    launchedNames.set(declaration, names);
  }
  return launchedNames.get(declaration)!;
}
