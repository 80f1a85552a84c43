// Reads the specifiers and attributes that the parser was not shown.
import type { Expression, FunctionDeclaration, VariableDeclaration } from "../ir";
import { parseArguments, type Context, type TokenRange } from "./context";
import { lowerExpression } from "./expressions";

/** Each word with the index of its token. */
export type Specifiers = ReadonlyMap<string, number>;

const NONE: Specifiers = new Map();

/** The words left out of a range, but for those inside its brackets, which belong to something else. */
export function specifiersIn({ draft }: Context, { first, last }: TokenRange): Specifiers {
  let found: Map<string, number> | undefined;
  for (let index = first; index <= last; index++) {
    if (draft.isLeftOut(index)) (found ??= new Map()).set(draft.text(index), index);
    else index = Math.max(index, draft.partnerOf(index));
  }
  return found ?? NONE;
}

/** The first argument of whichever of these attributes is there. */
export function attributeArgument(
  context: Context,
  specifiers: Specifiers,
  names: readonly string[],
): Expression | undefined {
  const index = names.map((name) => specifiers.get(name)).find((found) => found !== undefined);
  const isCalled = index !== undefined && context.draft.text(index + 1) === "(";
  const argument = isCalled ? parseArguments(context, index + 1)?.[0] : undefined;
  return argument && lowerExpression(context, argument);
}

/** The argument of each `__warpwise_assume` in a function's head, or before its template header. */
export function statedBefore(context: Context, { first, last }: TokenRange): Expression[] | undefined {
  const stated: Expression[] = [];
  let start = first;
  while (!["", ";", "{", "}"].includes(context.draft.text(start - 1))) start--;
  for (let index = start; index < last; index++) {
    const [argument] = (context.draft.text(index) === "__warpwise_assume" && parseArguments(context, index + 1)) || [];
    if (argument) stated.push(lowerExpression(context, argument));
  }
  return stated.length > 0 ? stated : undefined;
}

export function memorySpace(specifiers: Specifiers): VariableDeclaration["space"] {
  if (specifiers.has("__shared__")) return "shared";
  if (specifiers.has("__constant__")) return "constant";
  if (specifiers.has("__managed__")) return "managed";
  return specifiers.has("__device__") ? "device" : undefined;
}

export function executionSpace(specifiers: Specifiers): FunctionDeclaration["space"] | undefined {
  if (specifiers.has("__global__")) return "global";
  if (specifiers.has("__device__")) return specifiers.has("__host__") ? "host-device" : "device";
  return specifiers.has("__host__") ? "host" : undefined;
}
