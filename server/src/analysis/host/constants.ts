// What the host has copied into `__constant__` variables. Kernels read it as they would an argument.
import type { Machine } from "../interpreter/machine";
import { contentsOf } from "../interpreter/places";
import type { Type } from "../values/types";
import { valueFrom, type Value, type VariablePlace } from "../values/value";

export class Constants {
  private readonly copies = new Map<string, VariablePlace>();
  private readonly exposed = new Set<string>();

  constructor(private readonly m: Machine) {}

  /** @param value Undefined where the copy is not followed. */
  set(name: string, type: Type, value: Value | undefined): void {
    const { m } = this;
    const [declaration, ...others] = m.program.variablesNamed(name);
    if (declaration?.space !== "constant" || others.length > 0) return;
    const copy = this.copies.get(name) ?? m.newHeapCell(name, type, valueFrom(m.unknown, type));
    this.copies.set(name, copy);
    m.state.set(copy.cell, value ?? valueFrom(m.unknown, type));
  }

  /** Its address was taken, so any copy may change it. */
  expose(name: string): void {
    this.exposed.add(name);
  }

  known(): [name: string, value: Value][] {
    return [...this.copies]
      .filter(([name]) => !this.exposed.has(name))
      .map(([name, copy]) => [name, contentsOf(this.m, copy)]);
  }
}
