// What can go wrong in host code, each with its witness.
import type { Span } from "../../syntax/ir";
import type { Launch } from "../scenario";
import type { Assumption } from "../summary";
import type { KernelUse } from "./buffers";

/** A launch's use of a buffer. Whether the kernel writes it is known only once the kernel has been run. */
export interface BufferUse {
  readonly launch: Launch;
  /** A buffer's id, or the name of a `__managed__` variable. */
  readonly buffer: number | string;
}

export interface Leak {
  readonly kind: "leak";
  /** The allocation, or the call that led to it in the function that loses the buffer. */
  readonly span: Span;
  readonly allocation: Span;
  readonly name: string;
  readonly allocator: string;
  readonly bytes?: number;
  readonly function: string;
  readonly how: "return" | "throw" | "end" | "overwritten" | "destructor" | "reset";
  /** The `return` or `throw`, the next allocation, the reset of the device, or the function's body. */
  readonly exit: Span;
  /** It stays in a global or a member, so it leaks only if no code at all frees that. */
  readonly isStillOwned: boolean;
  /** The fields and globals that have held it. */
  readonly holders: readonly string[];
  /** Buffers allocated along with it. If these are given, it leaks only if some function frees them and not it. */
  readonly siblings?: readonly string[];
  /** Some paths to this exit do free it. */
  readonly isSometimesFreed: boolean;
  /** One of these kernels may have stored the pointer on the device. */
  readonly kernelUses: readonly KernelUse[];
  /** If so, the program goes on and may use it there, or may have fetched it back and freed it. */
  readonly mayComeBack: boolean;
  /** Code out of sight was given the pointer. */
  readonly isExposed: boolean;
}

export interface Misuse {
  readonly kind: "double-free" | "use-after-free";
  readonly span: Span;
  readonly name: string;
  readonly freed: Span;
  /** A smart pointer has yet to free it; `freed` is where that took it over. */
  readonly isOwned?: boolean;
}

export interface MismatchedFree {
  readonly kind: "mismatched-free";
  readonly span: Span;
  readonly name: string;
  /** Empty for an array or a variable. */
  readonly allocator: string;
  readonly allocation?: Span;
  readonly deallocator: string;
  /** The pointer is not the start of its buffer. */
  readonly isInterior?: boolean;
}

export type Side = "Host" | "Device";

export interface WrongDirection {
  readonly kind: "wrong-direction";
  /** The direction argument. */
  readonly span: Span;
  readonly given: string;
  /** The argument that contradicts it, and where that really is. */
  readonly name: string;
  readonly role: "source" | "destination";
  readonly side: Side;
  readonly wanted: string;
  readonly allocation?: Span;
}

/** An end of a copy that is not the memory that its author had in mind. */
export interface WrongEnd {
  readonly kind: "wrong-end";
  /** The argument. */
  readonly span: Span;
  readonly name: string;
  /** The address of a pointer or of a vector, or a variable on the device as the host names it. */
  readonly what: "pointer" | "vector" | "symbol";
  /** What gives it away. */
  readonly shownBy: "direction" | "size";
}

export type SizeProblem =
  | { readonly kind: "count"; readonly element: string; readonly elementSize: number }
  | {
      readonly kind: "pointer" | "type";
      readonly sizeof: Span;
      readonly measured: string;
      readonly measuredSize: number;
      readonly element: string;
      readonly elementSize: number;
    }
  | {
      readonly kind: "too-large" | "pitch";
      readonly bytes: number;
      readonly capacity: number;
      readonly allocation?: Span;
      readonly assumptions: readonly Assumption[];
    }
  | { readonly kind: "empty" | "table" }
  | { readonly kind: "swapped"; readonly value: Span };

export interface WrongSize {
  readonly kind: "wrong-size";
  /** The size argument. */
  readonly span: Span;
  readonly name: string;
  readonly problem: SizeProblem;
  readonly isOwn: boolean;
  /** An allocation that is larger than it need be does no other harm. */
  readonly isOnlyWaste?: boolean;
}

export interface SizeOverflow {
  readonly kind: "size-overflow";
  readonly span: Span;
  readonly type: string;
  readonly wanted: number;
}

export interface DevicePointerOnHost {
  readonly kind: "device-pointer-on-host";
  readonly span: Span;
  readonly name: string;
  readonly allocation?: Span;
  /** It is a `__device__` or `__constant__` variable. */
  readonly isSymbol: boolean;
}

/** A struct or a table went to the device with a pointer to host memory in it, and a kernel is given it. */
export interface InnerHostPointer extends KernelUse {
  readonly kind: "inner-host-pointer";
  /** The launch's argument. */
  readonly span: Span;
  readonly name: string;
  /** Empty for the elements of a table. */
  readonly field: string;
  readonly allocation?: Span;
}

export interface MissingSync {
  readonly kind: "missing-sync";
  readonly reason: "exit" | "managed" | "copy" | "stream" | "timer" | "event";
  readonly span: Span;
  /** The launch or copy that may still be running. */
  readonly work: Span;
  readonly name: string;
  readonly ifWritten?: BufferUse;
}

export interface UncheckedLaunch {
  readonly kind: "unchecked-launch";
  readonly span: Span;
}

export interface LoopWaste {
  readonly kind: "loop-waste";
  readonly what: "same-upload" | "round-trip" | "unread-download" | "tiny-copies" | "allocation" | "sync" | "launches";
  readonly span: Span;
  readonly loop: Span;
  readonly name: string;
  readonly bytes?: number;
  /** It is waste only if none of these launches writes the buffer. */
  readonly unlessWritten?: readonly BufferUse[];
  /** It is waste only if these two rounds' launches leave each other's data alone. */
  readonly ifIndependent?: readonly [Launch, Launch];
}

export type HostFault =
  | Leak
  | Misuse
  | MismatchedFree
  | WrongDirection
  | WrongEnd
  | WrongSize
  | SizeOverflow
  | DevicePointerOnHost
  | InnerHostPointer
  | MissingSync
  | UncheckedLaunch
  | LoopWaste;

/** A loop or a second caller meets a fault again. */
export function isSameFault(a: HostFault, b: HostFault): boolean {
  if (a.span !== b.span || a.kind !== b.kind) return false;
  if (a.kind === "leak" && b.kind === "leak") return a.exit === b.exit && a.name === b.name;
  return a.kind !== "inner-host-pointer" || b.kind !== "inner-host-pointer" || a.field === b.field;
}
