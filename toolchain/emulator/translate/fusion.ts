import {
  append,
  definitionsIn,
  readsOf,
  type Register,
  type Routine,
  type Step,
  type Value,
  writesOf,
} from "./routine";
import { bytesOf, cppType } from "./types";

const FUSED_TYPES = ["f32", "f64"];
const MOST_HOPS = 16;

/**
 * ptxas turns a `mul` and an `add` or `sub` into one `fma`, unless either names its rounding, or the product has any
 * other use. Results depend on it.
 */
export function fuseProducts(routine: Routine): void {
  if (!routine.steps.some((step) => step.opcode === "mul" && isFusable(step))) return;
  const definitions = definitionsIn(routine.steps);
  const before = new Map<Step, Step[]>();
  let count = 0;

  const readers = new Map<Register, Step[]>();
  for (const step of routine.steps) for (const register of readsOf(step)) append(readers, register, step);

  function isOnlyAdded(source: Step, hops = 0): boolean {
    const isPassedOn = (step: Step): boolean =>
      (step.opcode === "mov" || (step.opcode === "neg" && isFusable(step))) &&
      step.operands[0]?.kind === "register" &&
      hops < MOST_HOPS &&
      isOnlyAdded(step, hops + 1);
    return writesOf(source).every((register) =>
      (readers.get(register) ?? []).every((step) => isSum(step) || isPassedOn(step)),
    );
  }
  const products = new Set(
    routine.steps.filter((step) => step.opcode === "mul" && isFusable(step) && isOnlyAdded(step)),
  );

  function productBehind(start: Value | undefined): { product: Step; isNegated: boolean } | undefined {
    let isNegated = false;
    for (let value = start, hops = 0; value?.kind === "register" && hops < MOST_HOPS; hops++) {
      const [step, another] = definitions.get(value.register) ?? [];
      if (!step || another || step.guard || step.operands[0]?.kind !== "register") return undefined;
      if (step.opcode === "mul") return products.has(step) ? { product: step, isNegated } : undefined;
      if (step.opcode === "neg" && isFusable(step)) isNegated = !isNegated;
      else if (step.opcode !== "mov") return undefined;
      value = step.operands[1];
    }
    return undefined;
  }

  /** Computes `opcode value` into a new register, just before `step`. */
  function hold(step: Step, opcode: string, value: Value): Value {
    const type = step.modifiers.at(-1)!;
    const register: Register = { name: `h${count++}`, type: cppType(type), bytes: bytesOf(type), isBlob: false };
    const held: Value = { kind: "register", register };
    before.set(step, [...(before.get(step) ?? []), { ...step, opcode, modifiers: [type], operands: [held, value] }]);
    return held;
  }

  for (const step of routine.steps) {
    const [result, left, right] = step.operands;
    if (!isSum(step) || !result || !left || !right) continue;
    const onLeft = productBehind(left);
    const found = onLeft ?? productBehind(right);
    if (found?.product.modifiers.join() !== step.modifiers.join() || found.product.operands.length !== 3) continue;
    const subtracts = step.opcode === "sub";
    const isNegated = found.isNegated !== (subtracts && !onLeft);
    const a = hold(found.product, isNegated ? "neg" : "mov", found.product.operands[1]!);
    const b = hold(found.product, "mov", found.product.operands[2]!);
    const c = !onLeft ? left : subtracts ? hold(step, "neg", right) : right;
    Object.assign(step, { opcode: "fma", modifiers: ["rn", ...step.modifiers], operands: [result, a, b, c] });
  }
  const steps = routine.steps.flatMap((step) => [...(before.get(step) ?? []), step]);
  const read = new Set(steps.flatMap(readsOf));
  routine.steps = steps.filter(
    (step) => step.opcode !== "mul" || !before.has(step) || writesOf(step).some((product) => read.has(product)),
  );
}

function isSum(step: Step): boolean {
  return ["add", "sub"].includes(step.opcode) && isFusable(step);
}

function isFusable({ modifiers }: Step): boolean {
  return FUSED_TYPES.includes(modifiers.at(-1) ?? "") && modifiers.slice(0, -1).every((word) => word === "ftz");
}
