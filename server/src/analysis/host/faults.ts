// What can go wrong in host code, each with its witness.
import type { Span } from "../../syntax/ir";
import type { Launch } from "../scenario";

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
  readonly how: "return" | "end" | "overwritten" | "destructor";
  /** The `return`, the next allocation, or the function's body. */
  readonly exit: Span;
  /** It stays in a global or a member, so it leaks only if no code at all frees that. */
  readonly isStillOwned: boolean;
  /** The fields and globals that have held it. */
  readonly holders: readonly string[];
  /** Buffers allocated along with it. If these are given, it leaks only if some function frees them and not it. */
  readonly siblings?: readonly string[];
  /** Some paths to this exit do free it. */
  readonly isSometimesFreed: boolean;
}

export interface Misuse {
  readonly kind: "double-free" | "use-after-free";
  readonly span: Span;
  readonly name: string;
  readonly freed: Span;
}

export interface MismatchedFree {
  readonly kind: "mismatched-free";
  readonly span: Span;
  readonly name: string;
  /** Empty for an array or a variable. */
  readonly allocator: string;
  readonly allocation?: Span;
  readonly deallocator: string;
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
  | { readonly kind: "too-large"; readonly bytes: number; readonly capacity: number; readonly allocation?: Span };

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
}

export interface MissingSync {
  readonly kind: "missing-sync";
  readonly reason: "exit" | "managed" | "copy" | "timer";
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
  | WrongSize
  | SizeOverflow
  | DevicePointerOnHost
  | MissingSync
  | UncheckedLaunch
  | LoopWaste;
