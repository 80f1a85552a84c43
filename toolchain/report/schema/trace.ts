import * as v from "valibot";
import { amount, amounts, dim3, flag, integer, site, text } from "./fields";

export const COPY_DIRECTIONS = [
  "host-to-device",
  "device-to-host",
  "device-to-device",
  "host-to-host",
  "peer",
] as const;
export const CALL_ROLES = ["startup", "allocation", "free", "launch", "copy", "memset", "wait", "other"] as const;

export const MIGRATION_CAUSES = ["demand", "prefetch", "eviction"] as const;

// These four stand in the tracer's records too.
export const kernelFields = {
  /** Demangled, without return type and parameters: `scale<float>`. */
  name: text,
  device: amount,
  grid: dim3,
  block: dim3,
  registers: amount,
  /** Static and dynamic, per block. */
  sharedBytes: amount,
};
export const copyFields = {
  direction: v.picklist(COPY_DIRECTIONS),
  bytes: amount,
  /** The host's side of the copy; absent where it has none. */
  hostMemory: v.optional(v.picklist(["pinned", "pageable", "managed"])),
};
export const heldFields = { memory: v.picklist(["device", "managed", "pinned"]), bytes: amount, count: amount };
export const omittedFields = { operation: amount, count: amount, totalNs: amount, minNs: amount, maxNs: amount };

const occupancy = v.object({
  /** From 0 to 1. */
  fraction: amount,
  blocksPerSm: amount,
  limiter: v.picklist(["registers", "shared", "warps", "blocks"]),
});

/** A burst of them, which the driver served in a call of its own. */
const pageFaults = v.object({
  side: v.picklist(["device", "host"]),
  count: amount,
  /** How much of the burst went on serving them. Not known of the host's. */
  busyNs: amount,
  allocation: site,
});

const operation = v.variant("kind", [
  v.object({
    kind: v.literal("kernel"),
    ...kernelFields,
    /** Theoretical: computed from the figures above. Absent for a GPU whose limits are unknown. */
    occupancy: v.optional(occupancy),
    /** A library or a framework wrote it. */
    isLibrary: v.optional(flag),
    /** In a script's run, where the user wrote it. */
    definition: site,
    site,
  }),
  // With `migration`, a burst of managed pages that the driver moved; `site` is then their allocation.
  v.object({ kind: v.literal("copy"), ...copyFields, migration: v.optional(v.picklist(MIGRATION_CAUSES)), site }),
  v.object({ kind: v.literal("memset"), bytes: amount, site }),
  // Time that the host spent inside a CUDA function; `bytes` is for an allocation.
  v.object({
    kind: v.literal("call"),
    name: text,
    role: v.picklist(CALL_ROLES),
    bytes: v.optional(amount),
    faults: v.optional(pageFaults),
    site,
  }),
  // An outermost range has depth 0.
  v.object({ kind: v.literal("range"), name: text, depth: amount, site }),
]);

const row = v.variant("kind", [
  v.object({ kind: v.literal("host"), process: amount, thread: amount }),
  // A thread's NVTX ranges; nested ranges overlap.
  v.object({ kind: v.literal("ranges"), process: amount, thread: amount }),
  v.object({
    kind: v.literal("stream"),
    process: amount,
    device: amount,
    stream: amount,
    isDefault: flag,
    /** The driver's own work on managed memory, which is in none of the program's streams. */
    paging: v.optional(v.picklist(["faults", "migrations"])),
  }),
]);

const launch = v.object({ kernel: text, site });
/** The blocks that one line allocated. */
const allocations = v.object({ ...heldFields, site });

const failedCall = {
  /** The CUDA function that returned the error. */
  call: text,
  code: integer,
  /** Such as cudaErrorInvalidValue. */
  error: text,
  count: amount,
  site,
};

const failure = v.variant("kind", [
  v.object({ kind: v.literal("call"), ...failedCall }),
  v.object({ kind: v.literal("launch"), ...failedCall, kernel: text, grid: dim3, block: dim3, sharedBytes: amount }),
  v.object({
    kind: v.literal("out-of-memory"),
    ...failedCall,
    requestedBytes: amount,
    /** Absent where the driver could not be asked. */
    freeBytes: v.optional(amount),
    totalBytes: v.optional(amount),
    /** What the program itself held then, largest first. */
    held: v.array(allocations),
    otherProcesses: v.array(v.object({ pid: amount, name: text, bytes: amount })),
  }),
  // A kernel went wrong on the GPU; `call` only brought the news. One suspect is a certainty.
  v.object({ kind: v.literal("fault"), ...failedCall, suspects: v.array(launch) }),
]);

export const traceSchema = v.object({
  /** `arch` is such as sm_90. */
  devices: v.array(v.object({ id: amount, name: text, arch: text, smCount: amount, memoryBytes: amount })),
  /** Host rows first, then the streams of each GPU. */
  rows: v.array(row),
  /** Each distinct thing that happened, once; events point here. */
  operations: v.array(operation),
  /**
   * Four columns of equal length, sorted by start. Event i is operations[operation[i]] on rows[row[i]], and starts
   * startNs[i] after the process did.
   */
  events: v.object({ operation: amounts, row: amounts, startNs: amounts, durationNs: amounts }),
  /** What happened after the timeline was full: counted and summed, but not placed in time. */
  omitted: v.array(v.object(omittedFields)),
  /** Events that were neither kept nor summed. */
  lostEvents: amount,
  /** False where the process ended without closing the trace, so that its last moments may be missing. */
  isComplete: flag,
  /** The program used managed memory, and the driver would not tell of its pages. */
  isPagingUnknown: v.optional(flag),
  /** When the CUDA driver loaded the tracer, and when the program began to exit. */
  cudaStartNs: amount,
  exitStartNs: v.optional(amount),
  /** The most that the program's own allocations held at once. */
  peakDeviceBytes: amount,
  peakPinnedBytes: amount,
  failures: v.array(failure),
  leaks: v.array(allocations),
  /** The last kernel, if the program exited without waiting for it, or was stopped while it ran. */
  unawaited: v.array(launch),
  /** Where host code crashed. */
  crashSite: site,
});
