import type { CallGraph } from "./call-graph";
import { blocksOf, livenessOf } from "./flow";
import {
  append,
  definitionsIn,
  labelOf,
  readsOf,
  type Register,
  registersIn,
  type Routine,
  type Step,
  writesOf,
} from "./routine";
import { halvesOfPairs } from "./vectors";

/** What the code of one routine depends on, beyond each step itself. */
export interface Facts {
  /** What to save where a step waits. */
  liveBefore: Map<Step, Register[]>;
  /** Registers that may be read before they are written. */
  unset: Set<Register>;
  /** Those, and their copies. The first step that uses one becomes the origin of an unwritten value. */
  fresh: Set<Register>;
  /** Registers that may hold an unwritten value. No other needs a shadow. */
  shadowed: Set<Register>;
  /** Loads that an atomic follows and corrects. */
  tentative: Set<Step>;
  /** The loads and stores that a GPU makes two at a time. */
  halves: Set<Step>;
  /** The jumps that start another round of a loop. */
  backJumps: Set<Step>;
  /** What each store of the user's writes, where it is no part of a struct's copy. */
  stores: Map<Step, "computed" | "scalarCopy">;
}

export function factsOf(routine: Routine, calls: CallGraph): Facts {
  const { steps, parameters } = routine;
  const { atEntry, before } = livenessOf(steps, (step) => calls.does(step, "waits"));
  const unset = new Set([...atEntry].filter((register) => !parameters.includes(register)));
  const readers = new Map<Register, Step[]>();
  for (const step of steps) for (const register of readsOf(step)) append(readers, register, step);
  const spread = (seeds: Register[], through: (step: Step) => boolean): Set<Register> => {
    const reached = new Set(seeds);
    for (const register of reached)
      for (const step of readers.get(register)?.filter(through) ?? [])
        for (const next of writesOf(step)) reached.add(next);
    return reached;
  };
  const fresh = spread(
    [...unset].filter(({ name }) => name.startsWith("r")),
    isCopy,
  );
  const shadowed = spread([...fresh, ...parameters, ...steps.filter(bringsShadows).flatMap(writesOf)], () => true);
  return {
    liveBefore: before,
    unset,
    fresh,
    shadowed,
    tentative: tentativeLoads(steps, calls),
    halves: halvesOfPairs(steps),
    backJumps: backJumpsIn(steps),
    stores: classifyStores(steps),
  };
}

export function isCopy({ opcode, operands }: Step): boolean {
  return opcode === "mov" && operands.every((value) => value.kind !== "vector");
}

function bringsShadows({ opcode, operands: [, source] }: Step): boolean {
  if (opcode === "ld" || opcode === "ldu") return source?.kind !== "address" || source.base.kind !== "kernelParameter";
  return ["call", "shfl", "redux"].includes(opcode);
}

function backJumpsIn(steps: Step[]): Set<Step> {
  const passed = new Set<string | undefined>();
  const jumps = new Set<Step>();
  for (const step of steps) {
    if (step.opcode === "label") passed.add(labelOf(step.operands[0]));
    else if (step.opcode === "bra" && passed.has(labelOf(step.operands[0]))) jumps.add(step);
  }
  return jumps;
}

function tentativeLoads(steps: Step[], calls: CallGraph): Set<Step> {
  const tentative = new Set<Step>();
  let isCorrected = false;
  for (const step of steps.toReversed()) {
    if (calls.does(step, "barrier")) isCorrected = false;
    else if (calls.does(step, "corrects")) isCorrected = true;
    else if (isCorrected && step.opcode === "ld") tentative.add(step);
  }
  return tentative;
}

function classifyStores(steps: Step[]): Facts["stores"] {
  const stores: Facts["stores"] = new Map();
  const definitions = definitionsIn(steps);
  const isComputed = (register: Register, hops = 0): boolean =>
    (definitions.get(register) ?? []).some((step) =>
      step.opcode === "mov"
        ? hops < 4 && readsOf(step).some((source) => isComputed(source, hops + 1))
        : !["ld", "call"].includes(step.opcode),
    );
  for (const block of blocksOf(steps)) {
    const byBase = new Map<string, Step[]>();
    for (const step of block.steps)
      if (step.opcode === "st" && !step.inLibrary)
        append(byBase, `${step.site} ${registersIn(step.operands[0])[0]?.name}`, step);
    // The compiler copies a struct as several stores from one base, as a vector, or in a loop of one block.
    for (const group of byBase.values())
      for (const step of group) {
        const value = step.operands[1];
        if (registersIn(value).every((register) => isComputed(register))) stores.set(step, "computed");
        else if (group.length === 1 && value?.kind !== "vector" && !block.next.includes(block))
          stores.set(step, "scalarCopy");
      }
  }
  return stores;
}
