// Buffers as the host sees them, and finding them in values.
import type { Span } from "../../syntax/ir";
import type { Frame } from "../interpreter/machine";
import type { Path } from "../interpreter/state";
import type { Scalar } from "../values/scalar";
import { INT, type Type } from "../values/types";
import {
  alternativesOf,
  numberValue,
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
/** Freed along with all else by a reset of the device. */
export const RESET = -2;

/** The allocator of a Thrust vector on the device. */
export const DEVICE_VECTOR = "thrust::device_vector";

const ZERO = numberValue(INT, 0);
const STILL_ALLOCATED = numberValue(INT, ALLOCATED);

/** A number that the machine keeps in its state, so that it follows branches as a variable does. */
export function newLedger(owner: object, initial: NumberValue = ZERO): Cell {
  return { name: "", type: INT, slot: -1, initial, isLedger: true, owner };
}

export interface SizeArgument {
  readonly size: NumberValue;
  readonly span: Span;
}

export interface Allocation {
  readonly allocator: string;
  readonly span: Span;
  readonly frame?: Frame;
  readonly size?: NumberValue;
  readonly sizeSpan?: Span;
  /** The bytes in a row, for pitched memory. */
  readonly width?: SizeArgument;
}

/** A pointer in the hands of code that is not run. */
export interface Loan {
  /** The function, or the library. */
  readonly to: string;
  /** It may have freed the buffer; or keep it and free it later; or keep it and never free it. */
  readonly terms: "may-free" | "may-own" | "keeps";
  readonly path: Path;
}

/** A kernel's parameter, by position. */
export interface KernelUse {
  readonly kernel: string;
  readonly position: number;
}

/** Every unknown pointer has one and few are ever used, so its collections and ledgers are made on demand. */
export class Buffer implements Memory {
  /** The size of a `__device__`, `__constant__` or `__managed__` variable. */
  declaredBytes?: number;
  /** It is the host's stand-in for a `__device__` or `__constant__` variable. */
  symbol?: { holdsHostData: boolean };
  /** The fields and globals that have held it. */
  holders?: Set<string>;
  /** Structs and pointers stored in it, by offset. */
  cells?: Map<string, VariablePlace>;
  /**
   * For a table, the buffers whose pointers were stored anywhere in it. A pointer read from the table has the same
   * set, since it may be any of them.
   */
  contents?: Set<Buffer>;
  /** Pointers to ordinary host memory in it, by field; those of a table are under the empty name. */
  hostPointers?: Map<string, Buffer>;
  /** Numbers read from it since it was last written, so that two reads agree. */
  reads?: Map<string, Value>;
  /** Where a smart pointer whose deleter frees it took it over. */
  adoption?: Span;
  loans?: Loan[];
  kernelUses?: KernelUse[];
  /** A pointer to it went where it is not followed, so someone else may free it. */
  isLost = false;
  /** Code out of sight was given a pointer to it. */
  isExposed = false;
  isInArray = false;
  /** It is `argv`, or one of its strings. */
  isCommandLine = false;
  /** It is that of a vector to which nothing has given a size. */
  isEmpty = false;
  wasFreed = false;
  /** How deep in calls the variable is that it is named after. */
  namedAtDepth = Infinity;
  private statusLedger?: Cell;
  private useLedger?: Cell;

  /** @param owner The identity of its machine. */
  constructor(
    private readonly owner: object,
    readonly id: number,
    public name: string,
    readonly residence: Residence,
    public element: Type,
    readonly exists: Scalar,
    readonly allocation?: Allocation,
  ) {}

  get status(): Cell {
    return (this.statusLedger ??= newLedger(this.owner, this.allocation ? ZERO : STILL_ALLOCATED));
  }

  /** The number of the latest GPU work that uses it. */
  get lastUse(): Cell {
    return (this.useLedger ??= newLedger(this.owner));
  }
}

export interface Target {
  readonly when: Scalar;
  readonly buffer: Buffer;
  readonly pointer: PointerValue;
}

export function isBuffer(memory: Memory | undefined): memory is Buffer {
  return memory instanceof Buffer;
}

/** The buffers that a pointer may point into. */
export function targetsOf(value: Value): Target[] {
  const pointer = value.kind === "aggregate" ? value.parts.get("#pointer") : value;
  if (pointer?.kind === "pointer")
    return isBuffer(pointer.memory) ? [{ when: 1, buffer: pointer.memory, pointer }] : [];
  if (pointer?.kind !== "either") return [];
  return (alternativesOf(pointer) ?? []).flatMap(({ when, value }) =>
    value.kind === "pointer" && isBuffer(value.memory) ? [{ when, buffer: value.memory, pointer: value }] : [],
  );
}

/** The buffers in a table, and those in the tables among them. */
function allContents({ contents }: Buffer): Set<Buffer> {
  const all = new Set(contents);
  for (const buffer of all) buffer.contents?.forEach((inner) => all.add(inner));
  return all;
}

/** Whatever pointers the buffer holds may now be freed unseen. */
export function loseContents(table: Buffer): void {
  if (table.contents) for (const buffer of allContents(table)) buffer.isLost = true;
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
  let seen: Set<Value> | undefined;
  const waiting = "kind" in root ? [root] : [...root];
  for (let value = waiting.pop(); value; value = waiting.pop()) {
    if (value.kind === "number" || seen?.has(value)) continue;
    if (value.kind !== "pointer") (seen ??= new Set()).add(value);
    if (value.kind === "pointer" && isBuffer(value.memory)) {
      found.push(value.memory);
      if (value.memory.contents) found.push(...allContents(value.memory));
    } else if (value.kind === "aggregate") waiting.push(...value.parts.values());
    else if (value.kind === "either") waiting.push(value.then, value.otherwise);
    else if (value.kind === "function") onFunction?.(value);
    else if (value.kind === "address") {
      const inner = open?.(value.place.cell);
      if (inner) waiting.push(inner);
    }
  }
  return found;
}
