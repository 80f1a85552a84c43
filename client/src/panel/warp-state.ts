// What the Warp page shows. Plain JSON.
import type { MeasuredCost, Picture } from "../../../server/src/api";
import type { SourcePlace } from "./protocol";

/** What ptxas reported for a kernel, from which the page works out occupancy over block size. */
export interface KernelResources {
  /** Such as `sm_90`. */
  readonly arch: string;
  readonly registers: number;
  /** Static and dynamic shared memory of a block, in bytes. */
  readonly sharedBytes: number;
  /** Threads a block in the picture, or in the program's launch, unless that is only a guess. */
  readonly blockSize?: number;
  /** Of a template. The figures are those of the one with the most registers. */
  readonly instantiations: number;
}

/** Always of the picture's kernel, where there is a picture. */
export interface OccupancyState {
  readonly kernel: string;
  /** The last that there were. */
  readonly resources?: KernelResources;
  /** The sources have changed since. */
  readonly isStale: boolean;
  /** Why there are no figures for the sources as they are. */
  readonly problem?: string;
}

export interface WarpState {
  /** The picture at the cursor, or the last good one. */
  readonly picture?: Picture;
  /** The code has moved on, and gave no new picture. */
  readonly isStale: boolean;
  /** Where the picture's access or launch is written. */
  readonly source?: SourcePlace;
  /** What the last run on the CPU counted, where the picture's address comes from data. */
  readonly measured?: MeasuredCost;
  /** Absent with no toolkit. */
  readonly occupancy?: OccupancyState;
  /** The user asked for the chart, so it comes first. It is another number each time. */
  readonly chartRequest?: number;
}
