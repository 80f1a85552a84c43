// Buffers as the host sees them, and finding them in values.
import type { Span } from "../../syntax/ir";
import type { Frame } from "../interpreter/machine";
import { onceEach } from "../../source/remembering";
import { or, type Scalar } from "../values/scalar";
import { pointerTo, type Type } from "../values/types";
import {
  alternativesOf,
  NULL,
  pointerValue,
  type Aggregate,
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

export interface Deallocator {
  /** For messages only. */
  readonly name: string;
  readonly isForGpu: boolean;
}

export interface Allocator extends Deallocator {
  /** The usual one comes first. */
  readonly freedBy: readonly Deallocator[];
  /** What it gives holds no values yet. */
  readonly isUninitialised?: boolean;
  /** It keeps what is freed for the next allocation. */
  readonly isPooled?: boolean;
  /** The buffer holds the elements of an object that frees it. */
  readonly isContainer?: boolean;
  /** Using its elements on the host, or freeing them, waits for the GPU. */
  readonly waits?: boolean;
}

export interface SizeArgument {
  readonly size: NumberValue;
  readonly span: Span;
}

export interface Allocation {
  readonly allocator: Allocator;
  readonly span: Span;
  readonly frame?: Frame;
  readonly size?: NumberValue;
  readonly sizeSpan?: Span;
  /** The bytes in a row, for pitched memory. */
  readonly width?: SizeArgument;
  readonly pitch?: Scalar;
}

/** A `__device__`, `__constant__` or `__managed__` variable. */
export interface DeviceVariable {
  readonly bytes?: number;
  /** The host has only a stand-in of its own under that name. */
  readonly isSymbol: boolean;
  /** The stand-in starts with the same values, as that of a table of constants does. */
  readonly isMirrored: boolean;
}

/** What memory is and holds. What has happened to it is for the checks to remember. */
const ADDRESS_GAP = 2 ** 36;

export class Buffer implements Memory {
  variable?: DeviceVariable;
  /** In bytes. A model may learn it later than the allocation, or know it of memory that a caller gave. */
  size?: NumberValue;
  /** Structs and pointers stored in it, by offset. */
  cells?: Map<string, VariablePlace>;
  /**
   * For a table, the buffers whose pointers were stored anywhere in it. A pointer read from the table has the same
   * set, since it may be any of them.
   */
  contents?: Set<Buffer>;
  /** Numbers read from it since it was last written, so that two reads agree. */
  reads?: Map<string, Value>;
  /** It is `argv`, or one of its strings. */
  isCommandLine = false;
  /** The checks have been told that it is in the hands of unseen code. */
  isExposed = false;
  /** For `argv`, the strings that the user gave. */
  words?: readonly string[];
  text?: string;
  /** How deep in calls the variable is that it is named after. */
  namedAtDepth = Infinity;

  constructor(
    readonly id: number,
    public name: string,
    readonly residence: Residence,
    public element: Type,
    readonly exists: Scalar,
    readonly allocation?: Allocation,
  ) {
    this.size = allocation?.size;
  }

  get address(): number | undefined {
    return this.allocation?.allocator.isForGpu ? (this.id + 1) * ADDRESS_GAP : undefined;
  }
}

export interface Target {
  readonly when: Scalar;
  readonly buffer: Buffer;
  readonly pointer: PointerValue;
}

export function pointerInto(buffer: Buffer): PointerValue {
  return pointerValue(pointerTo(buffer.element), buffer, 0);
}

export function isBuffer(memory: Memory | undefined): memory is Buffer {
  return memory instanceof Buffer;
}

/** It stands for what a pointer points to, or for a caller's object, and so may lie in managed memory. */
export function isStandIn({ origin, cell }: VariablePlace): boolean {
  return origin !== undefined || !cell.name;
}

/** The buffers that a pointer may point into. */
export function targetsOf(value: Value): Target[] {
  const pointer = value.kind === "aggregate" ? value.parts.get("#pointer") : value;
  if (pointer?.kind === "pointer")
    return isBuffer(pointer.memory) ? [{ when: 1, buffer: pointer.memory, pointer }] : [];
  if (pointer?.kind !== "either") return [];
  const targets: Target[] = [];
  for (const { when, value } of alternativesOf(pointer) ?? []) {
    if (value.kind !== "pointer" || !isBuffer(value.memory)) continue;
    // Several ways may lead to one pointer, and it is then used once.
    const i = targets.findIndex(({ pointer: other }) => other.memory === value.memory && other.offset === value.offset);
    if (i < 0) targets.push({ when, buffer: value.memory, pointer: value });
    else targets[i] = { ...targets[i]!, when: or(targets[i]!.when, when) };
  }
  return targets;
}

/** The buffers in a table, and those in the tables among them. */
export function allContents({ contents }: Buffer): Set<Buffer> {
  const all = new Set(contents);
  for (const buffer of all) buffer.contents?.forEach((inner) => all.add(inner));
  return all;
}

export function onlyTarget(value: Value): Target | undefined {
  const targets = targetsOf(value);
  const isAlone =
    targets.length === 1 &&
    (value.kind !== "either" || alternativesOf(value)?.every(({ value }) => value.kind === "pointer"));
  return isAlone ? targets[0] : undefined;
}

/** Below this many parts, looking through them is quicker than remembering. */
const MANY_PARTS = 8;

function mayHoldPointer(value: Value): boolean {
  if (value.kind !== "aggregate") return value.kind !== "number";
  return value.parts.size >= MANY_PARTS ? holdersAmong(value.parts).length > 0 : value.parts.size > 0;
}

const holdersAmong: (parts: Aggregate["parts"]) => Value[] = onceEach((parts) =>
  [...parts.values()].filter(mayHoldPointer),
);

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
  let seen: Set<object> | undefined;
  const waiting = "kind" in root ? [root] : [...root];
  for (let value = waiting.pop(); value; value = waiting.pop()) {
    if (value.kind === "pointer") {
      if (!isBuffer(value.memory)) continue;
      found.push(value.memory);
      if (value.memory.contents) found.push(...allContents(value.memory));
    } else if (value.kind === "either") waiting.push(value.then, value.otherwise);
    else if (value.kind === "number" || !mayHoldPointer(value) || seen?.has(value)) continue;
    else {
      (seen ??= new Set()).add(value);
      if (value.kind === "aggregate")
        waiting.push(...(value.parts.size >= MANY_PARTS ? holdersAmong(value.parts) : value.parts.values()));
      else if (value.kind === "function") onFunction?.(value);
      else waiting.push(open?.(value.place.cell) ?? NULL);
    }
  }
  return found;
}
