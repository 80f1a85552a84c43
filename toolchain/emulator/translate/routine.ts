/** A function with its scopes flattened and its names resolved: what the passes work on. */

export interface Register {
  /** Its C++ name. */
  name: string;
  /** Its C++ type. */
  type: string;
  bytes: number;
  /** A struct that is passed or returned, which carries its own shadows. */
  isBlob: boolean;
}

export interface Variable {
  index: number;
  symbol: string;
  space: "global" | "constant" | "shared";
  isManaged: boolean;
  isDynamic: boolean;
  bytes: number;
  align: number;
  initial: Uint8Array;
  relocations: { offset: number; variable: Variable }[];
}

export type Value =
  | { kind: "register"; register: Register; isNegated?: boolean }
  | { kind: "integer"; value: bigint }
  | { kind: "float"; width: 32 | 64; bits: bigint }
  | { kind: "variable"; variable: Variable; offset: bigint }
  | { kind: "local"; object: number; offset: bigint }
  | { kind: "kernelParameter"; offset: bigint }
  | { kind: "function"; routine: Routine }
  | { kind: "label"; name: string }
  | { kind: "vector" | "list" | "pair"; items: Value[] }
  | { kind: "address"; base: Value; offset: bigint; rest: Value[] }
  /** A special register, `_`, or something that no text defines. */
  | { kind: "name"; name: string };

/** An instruction, or one of the translator's own: `label`, `poll` and `returnEarly`. */
export interface Step {
  opcode: string;
  modifiers: string[];
  operands: Value[];
  guard?: Value;
  /** The innermost user's line that it was inlined into, or else its own. */
  site: number;
  /** Whether the instruction itself is a library's. */
  inLibrary: boolean;
}

export interface LocalObject {
  offset: number;
  bytes: number;
}

export interface Routine {
  index: number;
  symbol: string;
  isKernel: boolean;
  isAddressTaken: boolean;
  site: number;
  parameters: Register[];
  result?: Register;
  /** Of a kernel. */
  layout: LocalObject[];
  maxThreads: number;
  locals: LocalObject[];
  steps: Step[];
}

const WITHOUT_RESULT = new Set(
  "st red bra brx label cp sust prefetch prefetchu nanosleep applypriority discard".split(" "),
);

export function registersIn(value: Value | undefined): Register[] {
  if (value?.kind === "register") return [value.register];
  if (value?.kind === "address") return [value.base, ...value.rest].flatMap(registersIn);
  return value && "items" in value ? value.items.flatMap(registersIn) : [];
}

/** The register behind `st.param [name]` or `ld.param [name]`. */
export function parameterOf(step: Step): Register | undefined {
  const address = step.operands[step.opcode === "st" ? 0 : 1];
  if (!step.modifiers.some((word) => word.startsWith("param")) || address?.kind !== "address") return undefined;
  return address.base.kind === "register" && address.base.register.name.startsWith("p")
    ? address.base.register
    : undefined;
}

function hasResult(step: Step): boolean {
  if (step.opcode === "st") return parameterOf(step) !== undefined;
  if (step.opcode === "bar" || step.opcode === "barrier") return step.modifiers.includes("red");
  return !WITHOUT_RESULT.has(step.opcode) && step.operands[0]?.kind !== "address";
}

export function writesOf(step: Step): Register[] {
  return hasResult(step) ? registersIn(step.operands[0]) : [];
}

export function readsOf(step: Step): Register[] {
  return [step.guard, ...step.operands.slice(hasResult(step) ? 1 : 0)].flatMap(registersIn);
}

export function labelOf(value: Value | undefined): string | undefined {
  return value?.kind === "label" ? value.name : undefined;
}

export function targetsOf(step: Step): string[] {
  const table = step.operands[1];
  const targets =
    step.opcode === "brx" && table?.kind === "list" ? table.items : step.opcode === "bra" ? step.operands : [];
  return targets.flatMap((target) => labelOf(target) ?? []);
}

export function append<K, V>(groups: Map<K, V[]>, key: K, value: V): void {
  const group = groups.get(key);
  if (group) group.push(value);
  else groups.set(key, [value]);
}

export function definitionsIn(steps: Step[]): Map<Register, Step[]> {
  const definitions = new Map<Register, Step[]>();
  for (const step of steps) for (const register of writesOf(step)) append(definitions, register, step);
  return definitions;
}
