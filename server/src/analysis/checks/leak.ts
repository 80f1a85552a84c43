// A leak, and whether the rest of the program leaves it one.
import type { FunctionDeclaration, Span } from "../../syntax/ir";
import type { TranslationUnit } from "../../syntax/unit";
import { descendants, type IrNode } from "../../syntax/walk";
import { definitionsOf, lookUpIn } from "../declarations";
import { fatesOfArgument, namesReleasedBy } from "../escapes";
import { GUESS } from "../guesses";
import { lastPartOf } from "../host/naming";
import { onceEach } from "../../source/remembering";
import { namesIn } from "../interpreter/shapes";
import type { Surroundings } from "./check";
import type { KernelUse } from "./custody";

export interface Leak {
  readonly kind: "leak";
  /** The allocation, or the call that led to it in the function that loses the buffer. */
  readonly span: Span;
  readonly allocation: Span;
  readonly name: string;
  readonly allocator: string;
  readonly bytes?: number;
  readonly function: string;
  readonly how: "return" | "throw" | "end" | "overwritten" | "destructor" | "reset";
  /** The `return` or `throw`, the next allocation, the reset of the device, or the function's body. */
  readonly exit: Span;
  /** It stays in a global or a member, so it leaks only if no code at all frees that. */
  readonly isStillOwned: boolean;
  /** The fields and globals that have held it. */
  readonly holders: readonly string[];
  /** Buffers allocated along with it. If these are given, it leaks only if some function frees them and not it. */
  readonly siblings?: readonly string[];
  /** Some paths to this exit do free it. */
  readonly isSometimesFreed: boolean;
  /** One of these kernels may have stored the pointer on the device. */
  readonly kernelUses: readonly KernelUse[];
  /** If so, the program goes on and may use it there, or may have fetched it back and freed it. */
  readonly mayComeBack: boolean;
  /** Code out of sight was given the pointer. */
  readonly isExposed: boolean;
  /** It is lost by a return that is taken when a call has failed. */
  readonly followsFailure?: boolean;
}

/** Whether a kernel that was given the buffer leaves a pointer to it in device memory. */
export function isStoredByKernel(unit: TranslationUnit, { kernelUses }: Leak): boolean {
  return kernelUses.some((use) =>
    definitionsOf(unit, use.kernel).some((kernel) =>
      fatesOfArgument(lookUpIn(unit), kernel, use.position).has("stored"),
    ),
  );
}

/** Some function frees most of the buffers that were allocated along with this one, and never mentions it. */
function isForgotten(functions: readonly FunctionDeclaration[], leak: Leak): boolean {
  const { holders, siblings = [] } = leak;
  // The function that allocates them frees some when it fails half-way.
  const cleaners = functions.filter(
    (declaration) =>
      declaration.name !== leak.function &&
      2 * siblings.filter((name) => namesReleasedBy(declaration).has(name)).length > siblings.length,
  );
  return cleaners.length > 0 && !cleaners.some((declaration) => holders.some((name) => namesIn(declaration).has(name)));
}

/** The names that a function mentions without calling them. */
const namesPassedBy = onceEach((declaration: FunctionDeclaration) => {
  const nodes = descendants(declaration);
  const callees = new Set<IrNode>(nodes.flatMap((node) => (node.kind === "call" ? node.callee : [])));
  return new Set(nodes.flatMap((node) => (node.kind === "name" && !callees.has(node) ? node.name.at(-1)!.text : [])));
});

/** Some function frees the field or global that holds it, and is handed to other code to be called later. */
function isFreedByCallback(functions: readonly FunctionDeclaration[], holders: readonly string[]): boolean {
  return functions.some(
    (cleaner) =>
      holders.some((holder) => namesReleasedBy(cleaner).has(holder)) &&
      functions.some((other) => namesPassedBy(other).has(cleaner.name)),
  );
}

export function isLeak(leak: Leak, { unit, functions }: Surroundings): boolean {
  const { holders, isStillOwned, siblings, span } = leak;
  const name = lastPartOf(leak.name);
  // A checking macro that throws is how the program gives up.
  if (leak.how === "throw" && !unit.isEditable(leak.exit)) return false;
  if (leak.mayComeBack && isStoredByKernel(unit, leak)) return false;
  const isReleased = (holder: string): boolean => functions.some((each) => namesReleasedBy(each).has(holder));
  if (isStillOwned && (!name || [name, ...holders].some(isReleased))) return false;
  if (isFreedByCallback(functions, holders)) return false;
  if (siblings && !isForgotten(functions, leak)) return false;
  // Code that an `#if` left out may be where it is freed.
  const { file, start } = unit.locate(span);
  const skipped = unit.namesInSkippedCode.filter(({ location }) => location.file === file && location.start > start);
  return !skipped.some(
    (entry, i) =>
      entry.name === name && skipped.slice(Math.max(0, i - 3), i).some((before) => GUESS.takesOwnership(before.name)),
  );
}
