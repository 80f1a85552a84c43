// A scenario is one launch with a value for everything. Host analysis writes them; device analysis runs them.
import type { FunctionDeclaration, Span } from "../syntax/ir";
import { identityOf } from "./interpreter/program";
import type { TemplateValue } from "./interpreter/scope";
import { templateKey } from "./interpreter/templates";
import type { Assumption, Dim3, MemorySpace } from "./summary";
import type { Basis } from "./values/basis";
import type { Scalar } from "./values/scalar";
import { typeKey, type Type } from "./values/types";
import type { Memory, Value } from "./values/value";

export interface Quantity {
  readonly value: number;
  readonly basis: Basis;
}

export interface DeviceMemory extends Memory {
  /** The same in every block of a launch. Empty for memory that cannot be told from other memory. */
  readonly key: string;
  readonly space: MemorySpace;
  /** In bytes. */
  readonly extent?: Quantity;
  /** What it was declared to hold, for an array of the kernel's own. */
  readonly element?: Type;
  readonly declared?: Type;
  /** It stands for whatever a launch or a caller out of sight passes. */
  readonly isGuessed?: boolean;
}

/** A grid dimension that the host got by dividing `work` items among blocks of `perBlock`. */
export interface Rounding {
  readonly direction: "up" | "down";
  readonly work: number;
  readonly perBlock: number;
  /** As in `n / 256 + 1`, there is always a thread for one item more. */
  readonly hasSpare?: boolean;
}

export interface Scenario {
  readonly templateArguments: readonly TemplateValue[];
  /** Each is absent where it is not known. */
  readonly grid: readonly (Quantity | undefined)[];
  readonly block?: { readonly size: Dim3; readonly basis: Basis };
  readonly sharedBytes?: Quantity;
  readonly rounding: readonly (Rounding | undefined)[];
  /** Its sizes may break rules that the code does not state, such as fitting a vector load. */
  readonly isForSurplusOnly?: boolean;
  /** All that was chosen are sides of one array, which no unstated rule ties to each other. */
  readonly isOfOneArray?: boolean;
  /** Parts that are left out are guessed. */
  readonly args: readonly (Value | undefined)[];
  /** The `__constant__` variables that the host has set, by name. */
  readonly constants?: ReadonlyMap<string, Value | undefined>;
}

/** What the host knows of a buffer that a launch passes. */
export interface PassedBuffer {
  readonly id: number;
  readonly name: string;
  readonly allocation?: Span;
  /** The launch argument that carries it. */
  readonly argument: Span;
  /** It is ordinary host memory, from this function or from a declaration (empty). */
  readonly hostAllocator?: string;
  /** Its size in bytes is an argument of the kernel, and has no `sizeof` in it. */
  readonly countedSize?: { readonly span: Span; readonly element: Type };
}

export interface Launch {
  /** The function that the run began with. Its parameters are open. */
  readonly root: FunctionDeclaration;
  readonly isCooperative: boolean;
  readonly span: Span;
  readonly kernel: readonly string[];
  readonly namespace: readonly string[];
  /** Grid, block, shared bytes and stream, as far as they are written. */
  readonly configuration: readonly Span[];
  readonly argumentTypes: readonly Type[];
  readonly cases: readonly LaunchCase[];
  /** The dynamic shared memory that the program was seen to allow its kernel. */
  readonly sharedLimit?: number;
  /** The function that makes it takes a remainder, so it may well see to the tail itself. */
  readonly hasRemainder: boolean;
}

export interface LaunchCase {
  readonly scenario: Scenario;
  readonly assumptions: readonly Assumption[];
  /** By the key of their device memory. */
  readonly buffers: ReadonlyMap<string, PassedBuffer>;
  /** The value that an amount of the host's code has in this case, if it has one. */
  readonly amountOf?: (amount: Scalar) => number | undefined;
  /** The division behind each rounding. */
  readonly divisions: readonly (Span | undefined)[];
  /** Set where the block, not the grid, is this amount of work divided by the other. */
  readonly blockIsQuotientOf?: number;
}

export const UNKNOWN_LAUNCH: Scenario = { templateArguments: [], grid: [], rounding: [], args: [] };

function valueKey(value: Value | undefined): string {
  switch (value?.kind) {
    case "number":
      return value.type.isFloat ? "f" : `${value.scalar as number}/${value.basis}`;
    case "pointer": {
      const memory = value.memory as DeviceMemory | undefined;
      return `${typeKey(value.type)}${memory?.key}+${value.offset as number}/${value.basis}<${memory?.extent?.value}/${memory?.extent?.basis}${memory?.isGuessed}`;
    }
    case "aggregate":
      return `${typeKey(value.type)}{${[...value.parts].map(([key, part]) => `${key}:${valueKey(part)}`).join()}}`;
    case "function":
      return value.closure
        ? `lambda ${identityOf(value.closure.declaration)}`
        : templateKey([{ kind: "value", value }]);
    default:
      return "?";
  }
}

/** Scenarios with the same key make a kernel do the same. */
export function scenarioKey({ templateArguments, args, constants, ...shape }: Scenario): string {
  const named = [...(constants ?? [])].map(([name, value]) => `${name}=${valueKey(value)}`);
  return `<${templateKey(templateArguments)}>${JSON.stringify(shape)}(${args.map(valueKey).join()})${named.join()}`;
}

export function volume([x, y, z]: Dim3): number {
  return x * y * z;
}
