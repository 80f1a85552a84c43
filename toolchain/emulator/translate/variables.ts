import type { Declaration, Operand } from "../ptx/tree";
import type { Routine, Value, Variable } from "./routine";
import { alignmentOf, bytesOf, sizeOf } from "./types";

/** `baseOf(functionWindow)` in thread.h. */
const FUNCTION_BASE = (4n << 48n) | (1n << 47n);

export function addressOfFunction(routine: Routine): bigint {
  return FUNCTION_BASE + BigInt(routine.index) * 16n;
}

export function declareVariable(declaration: Declaration, variables: Variable[]): Variable {
  const { name, space, isManaged, extents, initial } = declaration;
  const isUnsized = extents[0] === 0;
  const variable: Variable = {
    index: variables.length,
    symbol: name,
    space: space === "shared" ? space : space === "const" ? "constant" : "global",
    isManaged,
    isDynamic: space === "shared" && isUnsized,
    bytes: isUnsized && initial ? leavesOf(initial).length * bytesOf(declaration.type) : sizeOf(declaration),
    align: alignmentOf(declaration),
    initial: new Uint8Array(),
    relocations: [],
  };
  variables.push(variable);
  return variable;
}

export function initialise(variable: Variable, { initial, type }: Declaration, resolve: (name: string) => Value): void {
  if (!initial) return;
  const leaves = leavesOf(initial);
  const width = bytesOf(type);
  const bytes = new Uint8Array(leaves.length * width);
  const valueOf = (leaf: Operand, offset: number | undefined): bigint => {
    if (leaf.kind === "integer") return type[0] === "f" ? floatBits(Number(leaf.value), width) : leaf.value;
    if (leaf.kind === "float") return leaf.width === width * 8 ? leaf.bits : floatBits(numberOf(leaf), width);
    if (leaf.kind === "generic") return valueOf(leaf.of, offset);
    if (leaf.kind === "masked") {
      const lowest = leaf.mask & -leaf.mask || 1n;
      return (valueOf(leaf.of, lowest === 1n ? offset : undefined) & leaf.mask) / lowest;
    }
    if (leaf.kind !== "name") return 0n;
    const target = resolve(leaf.name);
    if (target.kind === "function") return addressOfFunction(target.routine);
    if (target.kind === "variable" && offset !== undefined)
      variable.relocations.push({ offset, variable: target.variable });
    return leaf.offset;
  };
  leaves.forEach((leaf, index) => {
    let value = valueOf(leaf, index * width);
    for (let byte = 0; byte < width; byte++, value >>= 8n) bytes[index * width + byte] = Number(value & 255n);
  });
  variable.initial = bytes.subarray(0, Math.min(variable.bytes, bytes.findLastIndex(Boolean) + 1));
}

function leavesOf(operand: Operand): Operand[] {
  return operand.kind === "vector" ? operand.items.flatMap(leavesOf) : [operand];
}

export function numberOf({ width, bits }: { width: 32 | 64; bits: bigint }): number {
  const { buffer } = BigUint64Array.of(bits);
  return (width === 32 ? new Float32Array(buffer) : new Float64Array(buffer))[0]!;
}

function floatBits(value: number, bytes: number): bigint {
  return new BigUint64Array((bytes === 4 ? Float32Array.of(value, 0) : Float64Array.of(value)).buffer)[0]!;
}

/** The name in the source: the last part of a mangled one, such as `tile` of `_ZZ3addPfE4tile_0`. */
export function sourceName(symbol: string): string {
  if (!symbol.startsWith("_Z")) return symbol.replace(/^__nv_static_.*__/, "");
  for (const stem of [symbol, symbol.replace(/(E|_\d|__\d+_)$/, "")])
    for (let length = 1; length < stem.length; length++) {
      const name = stem.slice(-length);
      if (/^\D/.test(name) && stem.endsWith(`${length}${name}`)) return name;
    }
  return symbol;
}
