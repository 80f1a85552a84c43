// What the Warp page shows. Plain JSON.
import type { Picture } from "../../../server/src/api";
import type { SourcePlace } from "./protocol";

/** What ptxas reported for a kernel, from which the page works out occupancy over block size. */
export interface KernelResources {
  readonly kernel: string;
  /** Such as `sm_90`. */
  readonly arch: string;
  readonly registers: number;
  /** Static and dynamic shared memory of a block, in bytes. */
  readonly sharedBytes: number;
  /** Threads a block in the program's launch, where it fixes them. */
  readonly blockSize?: number;
}

export interface WarpState {
  /** The picture at the cursor, or the last good one. */
  readonly picture?: Picture;
  /** The code or the cursor has moved on, and gave no new picture. */
  readonly isStale: boolean;
  /** Where the picture's access or launch is written. */
  readonly source?: SourcePlace;
  /** For the kernel at the cursor. Absent with no toolkit. */
  readonly resources?: KernelResources;
}
