/** What the emulated device says of one launch, as data. The C++ in `device/` writes it as JSON. */

export type Index3 = [x: number, y: number, z: number];

/** The innermost line of the user's code; a library's line only where the user has none on the stack. */
export interface DevicePlace {
  file: string;
  line: number;
  isLibrary: boolean;
}

export interface DeviceThread {
  block: Index3;
  thread: Index3;
}

export type DeviceOperation = "load" | "store" | "atomic";

/** What an address points into, or is nearest to. */
export interface DeviceObject {
  space: "global" | "constant" | "shared" | "local";
  /** Of a variable. Local arrays and `cudaMalloc`'s blocks have none. */
  name?: string;
  /** `Allocation::id`, in global and constant memory. */
  allocation?: number;
  /** The first kernel parameter, from 0, that holds a pointer into it. */
  parameter?: number;
  /** Shared memory whose size the launch gave. */
  isDynamic?: boolean;
  bytes: number;
}

export interface DeviceAccess {
  operation: DeviceOperation;
  /** The width of the access. */
  bytes: number;
  /** In hexadecimal, with `0x`. */
  address: string;
  /** Absent where the address is near nothing that the device knows. */
  object?: DeviceObject;
  /** Bytes from the object's start; may be negative. */
  offset?: number;
}

/** Threads of one block that wait at one line for the same thing. `thread` is the first. */
export interface DeviceWait extends DeviceThread {
  place: DevicePlace;
  threads: number;
  waitsFor: "barrier" | "warp" | "memory";
  /** The lanes that a warp operation names. */
  mask?: number;
  /** What a spinning thread last read. */
  access?: DeviceAccess;
}

export type DeviceFault =
  | { kind: "out-of-bounds" | "freed" | "misaligned" | "read-only"; access: DeviceAccess }
  /** `null`: near address 0. `host`: anywhere else that the device cannot reach. `returned`: a finished call's local. */
  | { kind: "wild-pointer"; pointer: "null" | "host" | "returned"; access: DeviceAccess }
  /** The place is the read's. A scalar variable has no `access`. */
  | {
      kind: "unwritten";
      access?: DeviceAccess;
      use: "branch" | "address" | "store" | "atomic" | "print";
      usedAt: DevicePlace;
    }
  /** `access.object.space` tells a missing barrier from a race on global memory. */
  | {
      kind: "race";
      access: DeviceAccess;
      other: DeviceThread & { place: DevicePlace; operation: DeviceOperation };
      /** Every race that was met at this line is between lanes of one warp. */
      isWithinWarps?: boolean;
    }
  /** `arrived` of the block's `threads` wait here. `other` waits at another barrier, or has no place as it has ended. */
  | { kind: "divergent-barrier"; arrived: number; threads: number; other: DeviceThread & { place?: DevicePlace } }
  /**
   * `own-lane`: the mask leaves out the caller. `absent-lane`: it names `lane`, which went to `otherPlace` instead.
   * `source-lane`: a shuffle's result was used, and came from `lane`, which took no part.
   */
  | {
      kind: "warp-mask";
      problem: "own-lane" | "absent-lane" | "source-lane";
      mask: number;
      lane: number;
      otherPlace?: DevicePlace;
    }
  | { kind: "hang"; waits: DeviceWait[] }
  | { kind: "assertion"; condition: string }
  | {
      kind:
        | "trap"
        | "stack-overflow"
        | "bad-function-pointer"
        | "bad-texture"
        | "outside-surface"
        | "grid-sync-not-cooperative";
    }
  /** `free` in a kernel. */
  | { kind: "bad-free"; address: string; isFreed: boolean }
  /** An instruction with its modifiers, or a function's symbol. */
  | { kind: "not-emulated"; name: string };

/** The first thread at fault, and how often the launch met this fault at this line. */
export type DeviceFinding = DeviceFault & DeviceThread & { place: DevicePlace; count: number };

/** The cost of one line's accesses of one kind, summed over the warp requests of a sample of the blocks. */
export interface AccessCount {
  place: DevicePlace;
  space: "global" | "shared";
  operation: DeviceOperation;
  /** The width of each lane's access. */
  bytes: number;
  /** What the first request touched. */
  object: DeviceObject;
  requests: number;
  /** 32-byte sectors of global memory, or wavefronts of shared memory. */
  transactions: number;
  /** What the same bytes would take, side by side. */
  ideal: number;
}
