// Buffers as the host sees them, and finding them in values.
import type { Span } from "../../syntax/ir";
import type { Frame } from "../interpreter/machine";
import type { Scalar } from "../values/scalar";
import type { Type } from "../values/types";
import {
  alternativesOf,
  type Cell,
  type FunctionValue,
  type Memory,
  type NumberValue,
  type PointerValue,
  type Value,
  type VariablePlace,
} from "../values/value";

/** `foreign` memory comes from code out of sight, and could be anywhere. */
export type Residence = "device" | "managed" | "pinned" | "host" | "foreign";

/** A buffer's status is one of these, or the number of the event that freed it. */
export const UNALLOCATED = 0;
export const ALLOCATED = -1;

/** The allocator of a Thrust vector on the device. */
export const DEVICE_VECTOR = "thrust::device_vector";

export interface Allocation {
  readonly allocator: string;
  readonly span: Span;
  readonly frame?: Frame;
  readonly size?: NumberValue;
  readonly sizeSpan?: Span;
}

export interface Buffer extends Memory {
  name: string;
  readonly id: number;
  readonly residence: Residence;
  readonly allocation?: Allocation;
  element: Type;
  /** The size of a `__device__`, `__constant__` or `__managed__` variable. */
  declaredBytes?: number;
  /** The fields and globals that have held it. */
  readonly holders: Set<string>;
  readonly status: Cell;
  /** The number of the latest GPU work that uses it. */
  readonly lastUse: Cell;
  /** Structs and pointers stored in it, by offset. */
  readonly cells: Map<string, VariablePlace>;
  /**
   * For a table on the host, the buffers whose pointers were stored anywhere in it. A pointer read from the table
   * has the same set, since it may be any of them.
   */
  contents?: Set<Buffer>;
  /** Numbers read from it since it was last written, so that two reads agree. */
  readonly reads: Map<string, Value>;
  /** A pointer to it went where it is not followed, so someone else may free it. */
  isLost: boolean;
  isInArray: boolean;
  wasFreed: boolean;
}

export interface Target {
  readonly when: Scalar;
  readonly buffer: Buffer;
  readonly pointer: PointerValue;
}

export function isBuffer(memory: Memory | undefined): memory is Buffer {
  return memory !== undefined && "residence" in memory;
}

/** The buffers that a pointer may point into. */
export function targetsOf(value: Value): Target[] {
  const pointer = value.kind === "aggregate" ? value.parts.get("#pointer") : value;
  return ((pointer && alternativesOf(pointer)) ?? []).flatMap(({ when, value }) =>
    value.kind === "pointer" && isBuffer(value.memory) ? [{ when, buffer: value.memory, pointer: value }] : [],
  );
}

/** Whatever pointers the buffer holds may now be freed unseen. */
export function loseContents({ contents }: Buffer): void {
  for (const buffer of contents ?? []) buffer.isLost = true;
}

export function onlyTarget(value: Value): Target | undefined {
  const targets = targetsOf(value);
  const isAlone =
    targets.length === 1 &&
    (value.kind !== "either" || alternativesOf(value)?.every(({ value }) => value.kind === "pointer"));
  return isAlone ? targets[0] : undefined;
}

/**
 * Every buffer that a value holds a pointer to.
 * @param open Gives what lies behind a pointer to a variable.
 * @param onFunction Hears of each function or lambda on the way.
 */
export function buffersIn(
  root: Value | readonly Value[],
  open?: (cell: Cell) => Value | undefined,
  onFunction?: (value: FunctionValue) => void,
): Buffer[] {
  const found: Buffer[] = [];
  const seen = new Set<Value>();
  const waiting = [root].flat();
  for (let value = waiting.pop(); value; value = waiting.pop()) {
    if (value.kind === "number" || seen.has(value)) continue;
    seen.add(value);
    if (value.kind === "pointer" && isBuffer(value.memory)) found.push(value.memory, ...(value.memory.contents ?? []));
    else if (value.kind === "aggregate") waiting.push(...value.parts.values());
    else if (value.kind === "either") waiting.push(value.then, value.otherwise);
    else if (value.kind === "function") onFunction?.(value);
    else if (value.kind === "address") {
      const inner = open?.(value.place.cell);
      if (inner) waiting.push(inner);
    }
  }
  return found;
}
