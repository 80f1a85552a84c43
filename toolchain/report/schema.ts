import {
  amount,
  amounts,
  flag,
  integer,
  list,
  object,
  oneOf,
  optional,
  text,
  triple,
  union,
  type Shape,
} from "./shape";
import {
  BASELINE_PROBLEMS,
  CALL_ROLES,
  COPY_DIRECTIONS,
  REPORT_FORMAT,
  REPORT_VERSION,
  SANITIZER_KINDS,
  SANITIZER_TOOLS,
  UNAVAILABLE_CAUSES,
  type Outcome,
  type Report,
  type RunMode,
} from "./types";

// These fields stand in the tracer's records too.
export const kernelFields = {
  name: text,
  device: amount,
  grid: triple,
  block: triple,
  registers: amount,
  sharedBytes: amount,
};
export const copyFields = {
  direction: oneOf(...COPY_DIRECTIONS),
  bytes: amount,
  hostMemory: optional(oneOf("pinned", "pageable", "managed")),
};
export const heldFields = { memory: oneOf("device", "managed", "pinned"), bytes: amount, count: amount };
export const omittedShape = object({ operation: amount, count: amount, totalNs: amount, minNs: amount, maxNs: amount });

const site = optional(object({ file: text, line: amount }));
const launch = object({ kernel: text, site });
const allocations = object({ ...heldFields, site });
const failedCall = { call: text, code: integer, error: text, count: amount, site };
const thread = object({ process: amount, thread: amount });

export const modeShape: Shape<RunMode> = oneOf("trace", "benchmark", "sanitize", "profile");

export const outcomeShape: Shape<Outcome> = union("kind", {
  exited: object({ code: integer }),
  crashed: object({ signal: text }),
  cancelled: object({}),
  "timed-out": object({ limitSeconds: amount }),
});

const operation = union("kind", {
  kernel: object({
    ...kernelFields,
    occupancy: optional(
      object({ fraction: amount, blocksPerSm: amount, limiter: oneOf("registers", "shared", "warps", "blocks") }),
    ),
    site,
  }),
  copy: object({ ...copyFields, site }),
  memset: object({ bytes: amount, site }),
  call: object({ name: text, role: oneOf(...CALL_ROLES), bytes: optional(amount), site }),
  range: object({ name: text, depth: amount, site }),
});

const failure = union("kind", {
  call: object(failedCall),
  launch: object({ ...failedCall, kernel: text, grid: triple, block: triple, sharedBytes: amount }),
  "out-of-memory": object({
    ...failedCall,
    requestedBytes: amount,
    freeBytes: optional(amount),
    totalBytes: optional(amount),
    held: list(allocations),
    otherProcesses: list(object({ pid: amount, name: text, bytes: amount })),
  }),
  fault: object({ ...failedCall, suspects: list(launch) }),
});

const trace = object({
  devices: list(object({ id: amount, name: text, arch: text, smCount: amount, memoryBytes: amount })),
  rows: list(
    union("kind", {
      host: thread,
      ranges: thread,
      stream: object({ process: amount, device: amount, stream: amount, isDefault: flag }),
    }),
  ),
  operations: list(operation),
  events: object({ operation: amounts, row: amounts, startNs: amounts, durationNs: amounts }),
  omitted: list(omittedShape),
  lostEvents: amount,
  isComplete: flag,
  cudaStartNs: amount,
  exitStartNs: optional(amount),
  peakDeviceBytes: amount,
  peakPinnedBytes: amount,
  failures: list(failure),
  leaks: list(allocations),
  unawaited: list(launch),
  crashSite: site,
});

const sanitizerFinding = object({
  tool: oneOf(...SANITIZER_TOOLS),
  kind: oneOf(...SANITIZER_KINDS),
  severity: oneOf("error", "warning"),
  count: amount,
  detail: text,
  kernel: optional(text),
  access: optional(oneOf("read", "write")),
  bytes: optional(amount),
  thread: optional(triple),
  block: optional(triple),
  site,
  otherSite: site,
  launchSite: site,
});

const traffic = optional(
  object({ sectors: amount, requests: amount, predicted: optional(object({ min: amount, max: amount })) }),
);

const kernelProfile = object({
  name: text,
  launches: amount,
  durationNs: amount,
  dramBytes: optional(amount),
  peakBytesPerSecond: optional(amount),
  achievedOccupancy: optional(amount),
  theoreticalOccupancy: optional(amount),
  loads: traffic,
  stores: traffic,
  arithmetic: optional(object({ precision: oneOf("fp32", "fp64"), flops: amount, peakFlopsPerSecond: amount })),
});

export const reportShape: Shape<Report> = object({
  format: oneOf(REPORT_FORMAT),
  version: oneOf(REPORT_VERSION),
  id: text,
  createdAt: text,
  mode: modeShape,
  program: object({ path: text, args: list(text), sources: list(object({ file: text, fingerprint: text })) }),
  outcome: outcomeShape,
  wallNs: amount,
  trace: optional(trace),
  unavailable: optional(object({ cause: oneOf(...UNAVAILABLE_CAUSES), detail: optional(text) })),
  benchmark: optional(
    object({
      wallNs: amounts,
      kernelsNs: amounts,
      copiesNs: amounts,
      kernels: list(object({ name: text, medianNs: amounts })),
    }),
  ),
  sanitizer: optional(
    object({ tools: list(oneOf(...SANITIZER_TOOLS)), findings: list(sanitizerFinding), isTruncated: flag }),
  ),
  profile: optional(object({ kernels: list(kernelProfile), launchLimit: optional(amount) })),
  baseline: optional(
    object({
      kind: oneOf("function", "range", "command"),
      name: text,
      totalNs: optional(amount),
      calls: optional(amount),
      problem: optional(oneOf(...BASELINE_PROBLEMS)),
    }),
  ),
});
