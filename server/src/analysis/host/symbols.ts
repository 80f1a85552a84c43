// What the host has copied into `__constant__` variables. Kernels read it as they would an argument.
import type { ForeignCall } from "../interpreter/machine";
import { contentsOf } from "../interpreter/places";
import { sizeOf, typeKey } from "../values/types";
import { valueFrom, type Value } from "../values/value";
import type { HostMachine } from "./machine";

/** On `cudaMemcpyToSymbol(symbol, source, size, offset)`. Only a copy of one whole variable is followed. */
export function setConstant(
  m: HostMachine,
  { args: [symbol] }: ForeignCall,
  [, source, size, offset]: readonly Value[],
): void {
  const name = symbol?.kind === "memory" && symbol.type.kind !== "array" ? symbol.pointer.memory?.name : undefined;
  const [declaration, ...others] = name ? m.program.variablesNamed(name) : [];
  if (!name || declaration?.space !== "constant" || others.length > 0) return;
  const { type } = symbol!;
  const isWhole =
    source?.kind === "address" &&
    typeKey(source.place.type) === typeKey(type) &&
    size?.kind === "number" &&
    size.scalar === sizeOf(type) &&
    (!offset || (offset.kind === "number" && offset.scalar === 0));
  const copy = m.constantCopies.get(name) ?? m.newHeapCell(name, type, valueFrom(m.unknown, type));
  m.constantCopies.set(name, copy);
  m.state.set(copy.cell, isWhole ? contentsOf(m, source.place) : valueFrom(m.unknown, type));
}

/** On `cudaGetSymbolAddress(&pointer, symbol)`, after which any copy may change it. */
export function exposeConstant(m: HostMachine, { args: [, symbol] }: ForeignCall): void {
  if (symbol?.kind === "memory" && symbol.pointer.memory) m.exposedConstants.add(symbol.pointer.memory.name);
}

export function constantsOf(m: HostMachine): [name: string, value: Value][] {
  return [...m.constantCopies]
    .filter(([name]) => !m.exposedConstants.has(name))
    .map(([name, copy]) => [name, contentsOf(m, copy)]);
}
