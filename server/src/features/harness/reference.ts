// Matches a host function's parameters to a plan's inputs and outputs.
import * as l10n from "@vscode/l10n";
import { machineFor, signatureOf, type Code, type PointerSlot } from "../../analysis/harness/signature";
import type { TemplateValue } from "../../analysis/interpreter/scope";
import { resolveType } from "../../analysis/interpreter/type-resolution";
import { sizeOf, VOID, type Type } from "../../analysis/values/types";
import type { FunctionDeclaration } from "../../syntax/ir";
import { definitionsIn, launchesKernels } from "./entries";
import { holdsTheSame, pairNumbers, pairUp } from "./likeness";
import { HarnessRefusal, type HarnessPlan, type PlannedBuffer, type PlannedReference } from "./types";

function isVector(type: Type): type is Type & { element?: Type } {
  return type.kind === "foreign" && type.name === "vector";
}

function match(
  code: Code,
  declaration: FunctionDeclaration,
  plan: HarnessPlan,
  types: readonly TemplateValue[],
): PlannedReference {
  const { name, parameters } = declaration;
  const given = declaration.templateParameters?.length ? types.slice(0, 1) : [];
  const { inputs } = signatureOf(code, declaration, given);
  const arrays = inputs.flatMap((input, i): { path: string; isConst: boolean; size: number; slot?: PointerSlot }[] => {
    const [slot] = input.slots;
    const syntax = parameters[i]!.type;
    const isConst = syntax.kind !== "reference" || (syntax.to.kind === "named" && syntax.to.isConst);
    if (isVector(input.type)) return [{ path: input.name, isConst, size: sizeOf(input.type.element ?? VOID) }];
    return input.type.kind === "pointer" && slot?.kind === "pointer"
      ? [{ path: input.name, isConst: slot.isConst, size: slot.size, slot }]
      : [];
  });
  const hasConst = arrays.some(({ isConst }) => isConst);
  const buffers = pairUp(
    arrays,
    plan.buffers,
    ({ slot, size }, buffer) => (slot ? holdsTheSame(slot, buffer) : size === buffer.elementBytes),
    ({ isConst }, buffer) => !hasConst || isConst !== buffer.isWritten,
  );
  const numbers = inputs.flatMap(({ type, name: path }) =>
    type.kind === "number" ? [{ path, isFloat: type.isFloat }] : [],
  );
  const scalars = pairNumbers(numbers, plan.scalars);
  const structs = pairUp(
    inputs
      .filter(({ type, slots }) => type.kind === "record" && slots.every(({ kind }) => kind === "number"))
      .map((input) => ({ ...input, path: input.name })),
    plan.variables.map((variable) => ({ ...variable, path: variable.name })),
    (input, variable) => input.spelling === variable.type,
  );

  const lastNeeded = inputs.findLastIndex(({ name: path }, i) => !parameters[i]!.initialiser || scalars.has(path));
  const args = inputs.slice(0, lastNeeded + 1).map(({ name: path, type }) => {
    const buffer = buffers.get(path);
    const cast = arrays.find((each) => each.path === path)?.slot?.cast;
    const pointer = (each: PlannedBuffer): string => `${cast ? `(${cast})` : ""}${each.name}.onHost()`;
    const text = buffer
      ? isVector(type)
        ? `${buffer.name}.host`
        : pointer(buffer)
      : (scalars.get(path) ?? structs.get(path))?.name;
    if (text) return text;
    throw new HarnessRefusal(l10n.t("'{0}' takes {1}, and '{2}' has nothing to match it.", name, path, plan.name));
  });

  const passed = [...buffers.values()];
  const outputs = passed.filter(
    (buffer) => buffer.isWritten && !arrays.find(({ path }) => buffers.get(path) === buffer)!.isConst,
  );
  const returns = resolveType(machineFor(code.program, declaration, given), declaration.returns);
  const target = plan.buffers.find((buffer) => buffer.isWritten && !passed.includes(buffer));
  const isReturned = target && (isVector(returns) || (returns.kind === "number" && target.fields.length === 1));
  if (!isReturned && outputs.length === 0)
    throw new HarnessRefusal(l10n.t("'{0}' neither fills nor returns an output of '{1}'.", name, plan.name));
  const result = isReturned
    ? ({ buffer: target.path, kind: isVector(returns) ? "elements" : "total" } as const)
    : undefined;
  // A function that returns a sum does not mean to leave its input as the kernel does.
  const filled = result
    ? [result.buffer, ...outputs.filter(({ isRead }) => !isRead).map(({ path }) => path)]
    : outputs.map(({ path }) => path);
  const values = numbers.flatMap(({ path }) => (scalars.has(path) ? [{ path, value: scalars.get(path)!.value }] : []));
  return {
    name: [...declaration.scope.filter(Boolean), name].join("::"),
    arguments: args,
    values,
    result,
    outputs: filled,
  };
}

export function planReference(
  code: Code,
  name: string,
  plan: HarnessPlan,
  templateArguments: readonly TemplateValue[],
): PlannedReference {
  const candidates = definitionsIn(code.unit).filter(
    (each) => each.name === name.split("::").at(-1) && each.space.startsWith("host") && !launchesKernels(code, each),
  );
  const types = templateArguments.filter(({ kind }) => kind === "type");
  let refusal = new HarnessRefusal(l10n.t("There is no kernel or host function '{0}' to compare with.", name));
  for (const declaration of candidates) {
    try {
      return match(code, declaration, plan, types);
    } catch (error) {
      if (!(error instanceof HarnessRefusal)) throw error;
      refusal = error;
    }
  }
  throw refusal;
}
