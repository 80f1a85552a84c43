// What the analysis tells editors and the command line about kernels and launches. Plain data, no wording.
import type { Location } from "../source/file";
import type { Damage } from "../syntax/damage";
import type { ByteRange } from "./values/ranges";

export type Dim3 = readonly [x: number, y: number, z: number];
export type MemorySpace = "global" | "shared" | "constant" | "local";
export type AccessOperation = "load" | "store" | "atomic";

/** A value that the program does not fix, and that the analysis chose. */
export interface Assumption {
  readonly name: string;
  readonly value: number;
}

export interface AccessSummary {
  readonly location: Location;
  readonly array: string;
  readonly space: MemorySpace;
  readonly op: AccessOperation;
  /** Per warp request: sectors for global memory, wavefronts for shared. Null where the address depends on data. */
  readonly transactions: number | null;
  readonly ideal: number | null;
}

export interface KernelSummary {
  readonly name: string;
  readonly nameLocation: Location;
  readonly location: Location;
  /** Why the kernel was not analysed, if it was not. */
  readonly skipped?: "unreadable" | "budget";
  /** Where it cannot be read, unless that is its head. */
  readonly damage?: Damage;
  /** The block that `accesses` were computed for. */
  readonly block: Dim3;
  /** No launch fixes the block's shape. */
  readonly isBlockAssumed: boolean;
  readonly assumptions: readonly Assumption[];
  readonly accesses: readonly AccessSummary[];
}

export interface LaunchSummary {
  readonly kernel: string;
  readonly location: Location;
  /** Absent where the program's own values do not fix them. */
  readonly grid?: Dim3;
  readonly block?: Dim3;
  readonly sharedBytes?: number;
}

/** What the user changed in the warp view. */
export interface InspectionOptions {
  readonly block?: Dim3;
  /** Which warp of the first block to show. */
  readonly warp?: number;
  /** Values for the kernel's integer parameters, by name. */
  readonly arguments?: Readonly<Record<string, number>>;
}

export interface Lane {
  readonly thread: Dim3;
  /** `absent` lanes lie past the end of the block; for `unknown` ones, data decides the address or whether they run. */
  readonly state: "active" | "idle" | "absent" | "unknown";
  /** Bytes from the start of the array, for an active lane. */
  readonly offset?: number;
}

export interface KernelArgument {
  readonly name: string;
  readonly value: number;
  readonly origin: "program" | "assumed" | "user";
}

/** One warp's request at one access. */
export interface AccessPicture {
  readonly kind: "access";
  readonly kernel: string;
  /** The access as written, such as `in[row * n + col]`. */
  readonly text: string;
  readonly array: string;
  readonly space: MemorySpace;
  readonly op: AccessOperation;
  readonly bytesPerLane: number;
  readonly block: Dim3;
  readonly blockOrigin: "program" | "assumed" | "user";
  readonly warp: number;
  readonly warpCount: number;
  readonly arguments: readonly KernelArgument[];
  /** Always 32. */
  readonly lanes: readonly Lane[];
  readonly transactions: number | null;
  readonly ideal: number | null;
}

/** What becomes of data past the end of the grid: no thread takes it, the threads loop over it, or it cannot be told. */
export type Remainder = "missed" | "looped" | "unknown";

export type { ByteRange };

/** Offsets from the pointer that the kernel is given. The ends are exclusive, and may lie outside the buffer. */
export interface ByteSet {
  readonly must: readonly ByteRange[];
  /** With those of `must`. Null where it may be any. */
  readonly may: readonly ByteRange[] | null;
}

/** What one launch finds in a buffer, and does to it, over its whole grid. */
export interface BufferPicture {
  /** The kernel's parameter. */
  readonly name: string;
  /** From the pointer to the buffer's end; null where that is not known. */
  readonly bytes: number | null;
  readonly elementBytes: number;
  readonly writtenBefore: ByteSet;
  readonly read: ByteSet;
  readonly written: ByteSet;
}

/** A grid laid over the data it works on. */
export interface LaunchPicture {
  readonly kind: "launch";
  readonly kernel: string;
  readonly grid: Dim3;
  readonly block: Dim3;
  /** Dynamic shared memory, where it is known. */
  readonly sharedBytes?: number;
  /** Along each axis, how many items there are to work on; null where the analysis cannot tell. */
  readonly data: readonly [x: number | null, y: number | null, z: number | null];
  /** Along each axis; null where the grid reaches the end of the data. */
  readonly remainder: readonly (Remainder | null)[];
  readonly buffers?: readonly BufferPicture[];
  readonly assumptions: readonly Assumption[];
}

export type Picture = AccessPicture | LaunchPicture;

/** The values that a variable has at one place, in the threads of one launch that come there. */
export interface LaunchRange {
  readonly min: number;
  readonly max: number;
  readonly grid: Dim3;
  readonly block: Dim3;
  readonly isLaunchAssumed: boolean;
  /** Not every block was evaluated. */
  readonly isSampled: boolean;
  readonly assumptions: readonly Assumption[];
}

export interface VariableRange {
  readonly name: string;
  readonly min: number;
  readonly max: number;
  /** Each different one that reaches the place. */
  readonly launches: readonly LaunchRange[];
  /** How many more there was no time for. */
  readonly untried: number;
}

/** The part of an analysed unit that features read. */
export interface ProgramSummary {
  /** Every kernel defined in the unit, headers included. */
  readonly kernels: readonly KernelSummary[];
  readonly launches: readonly LaunchSummary[];
  /** The picture for the access or launch at an offset of the unit's own file. */
  pictureAt(offset: number, options?: InspectionOptions): Picture | undefined;
  rangeAt(offset: number): VariableRange | undefined;
}
