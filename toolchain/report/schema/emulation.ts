// What a run on the CPU found and counted. It holds no time, since none would be a GPU's.
import * as v from "valibot";
import { amount, dim3, flag, integer, site, text } from "./fields";
import { COPY_DIRECTIONS } from "./trace";

const operation = v.picklist(["load", "store", "atomic"]);
const direction = v.picklist(COPY_DIRECTIONS);
const thread = { block: dim3, thread: dim3 };

/** A block of memory or a variable. */
const object = v.object({
  space: v.picklist(["global", "constant", "shared", "local"]),
  memory: v.optional(v.picklist(["device", "constant", "managed", "pinned", "registered", "heap", "array"])),
  /** The variable, or the kernel parameter that points into it. */
  name: v.optional(text),
  isDynamic: v.optional(flag),
  bytes: amount,
  /** Where the source declares it with a type whose size is known. */
  elementBytes: v.optional(amount),
  /** Of a variable whose declaration gives them. A scalar has none. */
  extents: v.optional(v.array(amount)),
  allocatedAt: site,
  freedAt: site,
});

/** `offset` counts bytes from the object's start. */
const location = { object: v.optional(object), offset: v.optional(integer) };
const access = v.object({ operation, bytes: amount, address: text, ...location });
/** A kernel, or a call such as cudaMemcpyAsync, and the line that put it in its stream. */
const work = v.object({ name: text, operation, site, launchSite: site });

/** `count` is how often the line met this fault. The other fields are those of the first time. */
const common = { site, count: amount };
const inKernel = { ...common, ...thread, kernel: text, launchSite: site };
const failed = { ...common, call: text, code: integer, error: text };

const kernelFindings = [
  v.object({ kind: v.picklist(["out-of-bounds", "freed", "misaligned", "read-only"]), ...inKernel, access }),
  v.object({ kind: v.literal("wild-pointer"), ...inKernel, pointer: v.picklist(["null", "host", "returned"]), access }),
  v.object({
    kind: v.literal("unwritten"),
    ...inKernel,
    access: v.optional(access),
    use: v.picklist(["branch", "address", "store", "atomic", "print"]),
    usedAt: site,
  }),
  v.object({
    kind: v.literal("race"),
    ...inKernel,
    access,
    other: v.object({ ...thread, site, operation }),
    /** Every race that was met at this line is between lanes of one warp. */
    isWithinWarps: v.optional(flag),
  }),
  v.object({
    kind: v.literal("divergent-barrier"),
    ...inKernel,
    arrived: amount,
    threads: amount,
    other: v.object({ ...thread, site }),
  }),
  v.object({
    kind: v.literal("warp-mask"),
    ...inKernel,
    problem: v.picklist(["own-lane", "absent-lane", "source-lane"]),
    mask: amount,
    lane: amount,
    otherSite: site,
  }),
  v.object({
    kind: v.literal("hang"),
    ...inKernel,
    waits: v.array(
      v.object({
        ...thread,
        site,
        threads: amount,
        waitsFor: v.picklist(["barrier", "warp", "memory"]),
        mask: v.optional(amount),
        access: v.optional(access),
      }),
    ),
  }),
  v.object({ kind: v.literal("assertion"), ...inKernel, condition: text }),
  v.object({
    kind: v.picklist([
      "trap",
      "stack-overflow",
      "bad-function-pointer",
      "bad-texture",
      "outside-surface",
      "grid-sync-not-cooperative",
    ]),
    ...inKernel,
  }),
  v.object({ kind: v.literal("bad-free"), ...inKernel, address: text, isFreed: flag }),
] as const;

const hostFindings = [
  v.object({
    kind: v.literal("failed-call"),
    ...failed,
    problem: v.optional(
      v.picklist([
        "freed",
        "inside",
        "other-kind",
        "not-allocated",
        "overrun",
        "direction",
        "null",
        "not-a-symbol",
        "memory-limit",
      ]),
    ),
    ...location,
    /** How many bytes the call asked for. */
    bytes: v.optional(amount),
    /** Which way the copy's pointers go. */
    direction: v.optional(direction),
  }),
  v.object({
    kind: v.literal("failed-launch"),
    ...failed,
    kernel: text,
    grid: dim3,
    block: dim3,
    sharedBytes: amount,
    /** From the kernel's __launch_bounds__, where the block exceeds them. */
    maxThreads: v.optional(amount),
  }),
  // The runtime lets this copy pass, though its kind is not the way that its pointers go.
  v.object({ kind: v.literal("wrong-direction"), ...common, call: text, direction }),
  v.object({ kind: v.picklist(["host-access", "host-free"]), ...common, ...location }),
  v.object({ kind: v.literal("unfinished-work"), ...common, ...location, other: work }),
  v.object({ kind: v.literal("stream-race"), ...common, ...location, work, other: work }),
  v.object({ kind: v.literal("unawaited-output"), ...common, kernel: text }),
  v.object({ kind: v.literal("leak"), ...common, object, bytes: amount }),
  v.object({ kind: v.literal("host-crash"), ...common }),
  // These two end the run with no verdict on the program.
  v.object({ kind: v.literal("not-emulated"), ...common, name: text }),
  v.object({ kind: v.literal("emulator-failed"), ...common, detail: text }),
] as const;

export const emulatedFindingSchema = v.variant("kind", [...kernelFindings, ...hostFindings]);

export const emulatedKernelSchema = v.object({
  name: text,
  site,
  /** The line and the shape of its first launch. */
  launchSite: site,
  grid: dim3,
  block: dim3,
  /** Over all launches. A block counts once it has finished. */
  launches: amount,
  blocks: amount,
  threads: amount,
});

export const emulatedCopySchema = v.object({ direction, count: amount, bytes: amount, site });

/** One line's accesses of one kind, summed over the warp requests of a sample of the blocks and launches. */
export const emulatedAccessSchema = v.object({
  kernel: text,
  site,
  space: v.picklist(["global", "shared"]),
  operation,
  /** The array, where its name is known. */
  name: v.optional(text),
  requests: amount,
  /** 32-byte sectors of global memory, or wavefronts of shared memory. */
  transactions: amount,
  /** What the same bytes would take, side by side. */
  ideal: amount,
});

export const emulationSchema = v.object({
  kernels: v.array(emulatedKernelSchema),
  copies: v.array(emulatedCopySchema),
  accesses: v.array(emulatedAccessSchema),
  findings: v.array(emulatedFindingSchema),
  /** The most that the program's allocations held at once, and the most that they may. */
  peakBytes: amount,
  limitBytes: amount,
  /** The kernel that was running when the program was stopped, and the loop or barrier that it was in. */
  interrupted: v.optional(v.object({ kernel: text, blocksDone: amount, blocks: amount, site })),
  /** False where the process ended abruptly, so that its last launches may be missing from the counts. */
  isComplete: flag,
});
