import { type LocalObject, registersIn, type Routine, type Step, type Value } from "./routine";
import { roundUp } from "./types";

export function endOf(objects: LocalObject[]): number {
  const last = objects.at(-1);
  return last ? last.offset + last.bytes : 0;
}

export function addLocal({ locals }: Routine, bytes: number): number {
  return locals.push({ offset: roundUp(endOf(locals), 8), bytes }) - 1;
}

/** A parameter whose address is taken is copied to local memory on entry, and lives there. */
export function homeParameters(routine: Routine): void {
  for (const register of routine.parameters.filter(({ name }) => name.startsWith("p"))) {
    const isIt = (value: Value | undefined): boolean => value?.kind === "register" && value.register === register;
    if (!routine.steps.some(({ opcode, operands }) => ["mov", "cvta"].includes(opcode) && isIt(operands[1]))) continue;
    const home: Value = { kind: "local", object: addLocal(routine, register.bytes), offset: 0n };
    for (const step of routine.steps)
      step.operands = step.operands.map((value) =>
        isIt(value) ? home : value.kind === "address" && isIt(value.base) ? { ...value, base: home } : value,
      );
    const operands: Value[] = [{ kind: "list", items: [] }, home, { kind: "register", register }];
    routine.steps.unshift({ opcode: "home", modifiers: [], operands, site: routine.site, inLibrary: true });
  }
}

/**
 * nvcc puts all of a function's local variables in one depot, and takes the address of each as `%SP + offset`. Those
 * offsets part the depot into objects, so that an index that runs from one array into the next is seen.
 */
export function splitDepot(routine: Routine): void {
  const setUp = routine.steps.filter(({ operands }) => isDepotPointer(operands[0]));
  const depot = setUp[0]?.operands[1];
  if (depot?.kind !== "local" || depot.object !== 0) return;
  const steps = routine.steps.filter((step) => !setUp.includes(step));
  const isUnderstood = (step: Step): boolean =>
    offsetTaken(step) !== undefined ||
    step.operands.every((value) => value.kind === "address" || !registersIn(value).some(({ name }) => name[0] === "S"));
  if (!steps.every(isUnderstood)) return;

  const { bytes } = routine.locals[0]!;
  const taken = steps.flatMap((step) => offsetTaken(step) ?? []).filter((offset) => offset > 0 && offset < bytes);
  const starts = [...new Set([0, ...taken])].sort((a, b) => a - b);
  const locate = (offset: number): Value => {
    const object = Math.max(
      starts.findLastIndex((start) => start <= offset),
      0,
    );
    return { kind: "local", object, offset: BigInt(offset - starts[object]!) };
  };
  const rewrite = (value: Value): Value => {
    if (value.kind === "local") return value.object ? { ...value, object: value.object + starts.length - 1 } : value;
    if (value.kind !== "address") return value;
    if (isDepotPointer(value.base)) return { ...value, base: locate(Number(value.offset)), offset: 0n };
    return { ...value, base: rewrite(value.base) };
  };

  routine.locals.splice(
    0,
    1,
    ...starts.map((offset, index) => ({ offset, bytes: (starts[index + 1] ?? bytes) - offset })),
  );
  routine.steps = steps.map((step) => {
    const offset = offsetTaken(step);
    if (offset === undefined) return { ...step, operands: step.operands.map(rewrite) };
    return { ...step, opcode: "mov", operands: [step.operands[0]!, locate(offset)] };
  });
}

function isDepotPointer(value: Value | undefined): boolean {
  return value?.kind === "register" && value.register.name[0] === "S";
}

function offsetTaken({ opcode, operands: [, base, offset] }: Step): number | undefined {
  return opcode === "add" && isDepotPointer(base) && offset?.kind === "integer" ? Number(offset.value) : undefined;
}
