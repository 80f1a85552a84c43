import { parameterOf, type Step } from "./routine";

/** What a step may do, itself or through the functions that it calls. */
export type Trait =
  /** Lets other threads run. */
  | "waits"
  | "barrier"
  /** Names a variable in shared memory. */
  | "shared"
  /** Reads something that another thread, or time, may change. */
  | "polls"
  /** Has a loop that does so. */
  | "spins"
  | "atomic"
  /** An atomic that looks at the old value before it decides: CAS, min, max and the like. */
  | "corrects";

const WAITING = new Set("bar barrier shfl vote match redux activemask wmma mma ldmatrix movmatrix poll".split(" "));
const STRONG = ["volatile", "relaxed", "acquire", "mmio", "cv"];

export function reachesMemory(step: Step): boolean {
  const address = step.operands[step.opcode === "st" ? 0 : 1];
  const isFixed = address?.kind === "address" && ["local", "kernelParameter"].includes(address.base.kind);
  return ["ld", "ldu", "st"].includes(step.opcode) && !isFixed && !parameterOf(step);
}

/** The lanes of a warp print together, and code from before Volta counts on the same of volatile accesses. */
export function keepsLockstep(step: Step): boolean {
  const callee = step.opcode === "call" ? step.operands[1] : undefined;
  if (callee?.kind === "name") return callee.name === "vprintf";
  return !step.inLibrary && step.modifiers.includes("volatile") && reachesMemory(step);
}

export function traitsOf(step: Step): Trait[] {
  const { opcode, modifiers, operands } = step;
  const traits: Trait[] = [];
  if (WAITING.has(opcode) || keepsLockstep(step)) traits.push("waits");
  if (operands.some((value) => value.kind === "variable" && value.variable.space === "shared")) traits.push("shared");
  if (opcode === "poll") traits.push("spins");
  if (opcode.startsWith("bar") && !modifiers.includes("warp")) traits.push("barrier");
  if (opcode === "atom" || opcode === "red") traits.push("atomic");
  if (opcode === "atom" && !modifiers.some((word) => ["add", "inc", "dec"].includes(word))) traits.push("corrects");
  const readsClock = operands.some((value) => value.kind === "name" && /^%(clock|globaltimer)/.test(value.name));
  const loadsStrongly = opcode === "ld" && modifiers.some((word) => STRONG.includes(word));
  if (["atom", "mbarrier", "nanosleep"].includes(opcode) || readsClock || loadsStrongly) traits.push("polls");
  return traits;
}
