import type { CallGraph } from "./call-graph";
import { append, parameterOf, readsOf, type Register, registersIn, type Routine, type Step, writesOf } from "./routine";
import type { Sites } from "./sites";

const ARITHMETIC = new Set("mov cvt cvta add sub mul mad shl shr and or div rem min max".split(" "));

/**
 * Marks the user's lines whose atomics' results are dropped, or only make addresses. Any other result may be a ticket,
 * which tells its thread that the others' atomics on that word are over.
 */
export function markBlindAtomics(routines: Routine[], sites: Sites, calls: CallGraph): void {
  const isBlind = new Map<number, boolean>();
  for (const { steps } of routines) {
    const atomics = steps.filter((step) => !sites.isLibrary(step.site) && calls.does(step, "atomic"));
    if (!atomics.length) continue;
    const readers = new Map<Register, Step[]>();
    for (const step of steps) for (const register of readsOf(step)) append(readers, register, step);
    for (const step of atomics) {
      // The user's own functions have their own lines.
      if (calls.calleesOf(step).some(({ site }) => !sites.isLibrary(site))) continue;
      const hidesResult = step.opcode === "call" && !writesOf(step).length;
      isBlind.set(step.site, isBlind.get(step.site) !== false && !hidesResult && !mayDecide(step, readers));
    }
  }
  for (const [site, blind] of isBlind) sites.all[site]!.hasBlindAtomics = blind;
}

function mayDecide(atomic: Step, readers: Map<Register, Step[]>): boolean {
  const reached = new Set(writesOf(atomic));
  for (const register of reached)
    for (const step of readers.get(register) ?? []) {
      if (ARITHMETIC.has(step.opcode) || (step.opcode === "ld" && parameterOf(step)))
        for (const result of writesOf(step)) reached.add(result);
      else if (step.operands.some((value) => value.kind !== "address" && registersIn(value).includes(register)))
        return true;
    }
  return false;
}
