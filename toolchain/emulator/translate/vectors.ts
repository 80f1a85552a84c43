import {
  append,
  definitionsIn,
  readsOf,
  type Register,
  registersIn,
  type Routine,
  type Step,
  type Value,
  writesOf,
} from "./routine";
import { bytesOf } from "./types";

/** Some compilers pass any struct as a vector, so the callee's symbol must also name one of CUDA's vector types. */
const VECTOR_TYPE = /(?:char|short|int|long|float|double)[24]/;
/** What may stand between the parts of one access. */
const PURE = ["ld", "add", "mov"];

/**
 * Unoptimised, a `float4` on its way to or from a call, as in `p[i] = make_float4(…)`, moves one field at a time. A GPU
 * moves it whole, which needs its alignment and takes fewer transactions. This joins the fields again.
 */
export function rejoinVectors(routine: Routine): void {
  const { steps } = routine;
  const passed = new Set(steps.filter(callsWithVectors).flatMap(({ operands }) => operands.flatMap(registersIn)));
  if (!passed.size) return;
  const definitions = definitionsIn(steps);
  const readers = new Map<Register, Step[]>();
  for (const step of steps) for (const register of readsOf(step)) append(readers, register, step);
  const places = new Map(steps.map((step, index) => [step, index]));
  const dropped = new Set<Step>();

  /** Through `add base, other, constant`. */
  function rootOf(address: Value | undefined, hops = 0): { root: Register; offset: bigint } | undefined {
    if (address?.kind !== "address" || address.base.kind !== "register") return undefined;
    const [step, another] = definitions.get(address.base.register) ?? [];
    const [, other, constant] = step?.opcode === "add" && !step.guard && !another ? step.operands : [];
    if (other?.kind !== "register" || constant?.kind !== "integer")
      return { root: address.base.register, offset: address.offset };
    const inner = hops < 8 ? rootOf({ ...address, base: other }, hops + 1) : undefined;
    return inner && { ...inner, offset: inner.offset + constant.value };
  }

  function join(whole: Step, vector: Value, opcode: "ld" | "st"): void {
    const [valueAt, addressAt] = opcode === "ld" ? [0, 1] : [1, 0];
    const width = bytesOf(whole.modifiers.at(-1)!);
    const lanes = "items" in vector ? vector.items.length : 0;
    const parts = registersIn(vector).flatMap((register) => {
      const [part, another] = (opcode === "ld" ? definitions : readers).get(register) ?? [];
      const isField = part?.opcode === opcode && !another && !part.guard && part.modifiers.length === 1;
      return isField && bytesOf(part.modifiers[0]!) === width && !dropped.has(part) ? [part] : [];
    });
    if (lanes < 2 || parts.length !== lanes) return;
    const addresses = parts.map(({ operands }) => rootOf(operands[addressAt]));
    const [start] = addresses;
    const isNext = (at: typeof start, lane: number): boolean =>
      at?.root === start!.root && at.offset === start!.offset + BigInt(lane * width);
    if (!start || !addresses.every(isNext)) return;
    const indices = parts.map((part) => places.get(part)!);
    const stretch = steps.slice(Math.min(...indices), Math.max(...indices) + 1);
    if (!stretch.every((step) => parts.includes(step) || PURE.includes(step.opcode))) return;

    const kept = opcode === "ld" ? stretch[0]! : stretch.at(-1)!;
    const address = kept.operands[addressAt] as Value & { kind: "address" };
    for (const part of parts) if (part !== kept) dropped.add(part);
    kept.modifiers = [`v${lanes}`, ...kept.modifiers];
    kept.operands[addressAt] = { ...address, offset: address.offset - BigInt(parts.indexOf(kept) * width) };
    kept.operands[valueAt] = vector;
  }

  for (const step of steps) {
    const [first, second] = step.operands;
    if (!first || !second || !step.modifiers.includes("param")) continue;
    if (step.opcode === "st" && passed.has(registersIn(first)[0]!)) join(step, second, "ld");
    if (step.opcode === "ld" && passed.has(registersIn(second)[0]!)) join(step, first, "st");
  }
  routine.steps = steps.filter((step) => !dropped.has(step));
}

function callsWithVectors({ opcode, operands: [, callee] }: Step): boolean {
  return opcode === "call" && callee?.kind === "function" && VECTOR_TYPE.test(callee.routine.symbol);
}

/**
 * Unoptimised, a copy of a `float2` or another aligned 8 bytes is two loads of words and then two stores, the upper
 * first. A GPU moves it whole. A struct of two `int`s looks the same and needs no alignment, so the halves stay apart,
 * and are only counted as one.
 */
export function halvesOfPairs(steps: Step[]): Set<Step> {
  const isWord = (step: Step | undefined, opcode: string): step is Step =>
    step?.opcode === opcode && !step.guard && step.modifiers.join() === "u32";
  const follows = (low: Value | undefined, high: Value | undefined): boolean =>
    low?.kind === "address" &&
    high?.kind === "address" &&
    high.offset === low.offset + 4n &&
    registersIn(low)[0] === registersIn(high)[0];
  const carries = (load: Step, store: Step): boolean => writesOf(load)[0] === registersIn(store.operands[1])[0];
  const halves = new Set<Step>();
  steps.forEach((low, index) => {
    if (!isWord(low, "ld")) return;
    const [high, toHigh, toLow] = steps.slice(index + 1, index + 4);
    if (!isWord(high, "ld") || !isWord(toHigh, "st") || !isWord(toLow, "st")) return;
    // A longer struct's copy has the same four steps in its middle.
    const isPart = steps[index - 1]?.opcode === "ld" && steps[index + 4]?.opcode === "st";
    if (isPart || !carries(low, toLow) || !carries(high, toHigh)) return;
    if (follows(low.operands[1], high.operands[1])) halves.add(low).add(high);
    if (follows(toLow.operands[0], toHigh.operands[0])) halves.add(toLow).add(toHigh);
  });
  return halves;
}
