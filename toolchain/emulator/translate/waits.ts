// Where a routine keeps its registers while it waits. Each has one slot, so it is saved only when it has changed.
import type { CallGraph } from "./call-graph";
import { shadowName } from "./coder";
import type { Facts } from "./facts";
import { changesBefore } from "./flow";
import { append, type Register, type Routine, type Step } from "./routine";

export interface Room {
  bytes: number;
  /** The statements that fill `room` before the step waits, and those that read it afterwards. */
  save: (step: Step) => string;
  restore: (step: Step) => string;
}

/** A room starts with the number of the place that waits. */
const POINT_BYTES = 4;
const FRAME: Register = { name: "frame", type: "Frame", bytes: 8, isBlob: false };

export function roomOf(routine: Routine, { liveBefore, shadowed, fresh }: Facts, calls: CallGraph): Room {
  const hasShadow = (register: Register): boolean => !register.isBlob && shadowed.has(register);
  // A blob holds a shadow for each of its bytes.
  const bytesOf = (register: Register): number =>
    register.isBlob ? 2 * register.bytes : register.bytes + Number(hasShadow(register));
  const keptAt = (step: Step): Register[] => [...liveBefore.get(step)!, ...(routine.locals.length ? [FRAME] : [])];

  const waitsOf = new Map<Register, Step[]>();
  for (const step of liveBefore.keys()) for (const register of keptAt(step)) append(waitsOf, register, step);
  // Registers that are never kept at one wait may share bytes. The longest lived go first.
  const ends = new Map<Step, number>();
  const offsets = new Map<Register, number>();
  let bytes = POINT_BYTES;
  for (const [register, waits] of [...waitsOf].sort(([, a], [, b]) => b.length - a.length)) {
    const offset = waits.reduce((end, step) => Math.max(end, ends.get(step) ?? 0), POINT_BYTES);
    for (const step of waits) ends.set(step, offset + bytesOf(register));
    offsets.set(register, offset);
    bytes = Math.max(bytes, offset + bytesOf(register));
  }

  const slotsOf = (register: Register): { name: string; slot: string }[] => {
    const offset = offsets.get(register)!;
    const value = { name: register.name, slot: `*(${register.type}*)(room + ${offset})` };
    const shadow = { name: shadowName(register), slot: `*(u8*)(room + ${offset + register.bytes})` };
    return hasShadow(register) ? [value, shadow] : [value];
  };
  const changes = changesBefore(
    routine.steps,
    new Set(offsets.keys()),
    (step) => liveBefore.has(step),
    (step) => calls.alwaysWaits(step),
  );
  return {
    bytes,
    save: (step) =>
      keptAt(step)
        // A fresh register's shadow changes when it is read.
        .filter((register) => changes.get(step)!.has(register) || fresh.has(register))
        .flatMap(slotsOf)
        .map(({ name, slot }) => `${slot} = ${name};`)
        .join(" "),
    restore: (step) =>
      keptAt(step)
        .flatMap(slotsOf)
        .map(({ name, slot }) => `${name} = ${slot};`)
        .join(" "),
  };
}
