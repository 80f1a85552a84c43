// The saved result of a run; docs/report-format.md describes it. Data only: wording is added where it is shown.
// Nothing in this folder imports Node, so the panel can use all of it. Times are nanoseconds.

export const REPORT_FORMAT = "warpwise-report";
export const REPORT_VERSION = 1;

export type Dim3 = readonly [x: number, y: number, z: number];
export type RunMode = "trace" | "benchmark" | "sanitize" | "profile";

export interface Report {
  readonly format: typeof REPORT_FORMAT;
  readonly version: typeof REPORT_VERSION;
  /** Unique, and sorts by time. */
  readonly id: string;
  /** ISO 8601. */
  readonly createdAt: string;
  readonly mode: RunMode;
  readonly program: Program;
  readonly outcome: Outcome;
  /** From the start of the process to its end. */
  readonly wallNs: number;
  readonly trace?: Trace;
  /** Why the mode's own part (trace, sanitizer or profile) is absent. */
  readonly unavailable?: Unavailable;
  readonly benchmark?: Benchmark;
  readonly sanitizer?: SanitizerResult;
  readonly profile?: Profile;
  readonly baseline?: Baseline;
}

export interface Program {
  /** The source file that was built, or the executable where one was run as it is. History is kept by this path. */
  readonly path: string;
  readonly args: readonly string[];
  /** The source files as they were at the run, to tell when its figures have gone stale. */
  readonly sources: readonly { readonly file: string; readonly fingerprint: string }[];
}

export type Outcome =
  | { readonly kind: "exited"; readonly code: number }
  /** `signal` is a name such as SIGSEGV, or a Windows status such as 0xC0000005. */
  | { readonly kind: "crashed"; readonly signal: string }
  | { readonly kind: "cancelled" }
  | { readonly kind: "timed-out"; readonly limitSeconds: number };

export const UNAVAILABLE_CAUSES = [
  "turned-off",
  "no-toolkit",
  "no-cupti",
  "tracer-build-failed",
  "cupti-refused",
  "other-profiler",
  "no-cuda-calls",
  "driver-too-old",
  "no-trace-from-launcher",
  "no-sanitizer",
  "sanitizer-failed",
  "no-profiler",
  "no-counter-rights",
  "no-kernels",
  "profiler-failed",
] as const;

export interface Unavailable {
  readonly cause: (typeof UNAVAILABLE_CAUSES)[number];
  /** The tool's own words. */
  readonly detail?: string;
}

/** A line of the user's program. */
export interface Site {
  readonly file: string;
  readonly line: number;
}

export interface Trace {
  readonly devices: readonly Device[];
  /** Host rows first, then the streams of each GPU. */
  readonly rows: readonly Row[];
  /** Each distinct thing that happened, once; events point here. */
  readonly operations: readonly Operation[];
  readonly events: Events;
  /** What happened after the timeline was full: counted and summed, but not placed in time. */
  readonly omitted: readonly OmittedEvents[];
  /** Events that were neither kept nor summed. */
  readonly lostEvents: number;
  /** False where the process ended without closing the trace, so that its last moments may be missing. */
  readonly isComplete: boolean;
  /** When the CUDA driver loaded the tracer, and when the program began to exit. */
  readonly cudaStartNs: number;
  readonly exitStartNs?: number;
  /** The most that the program's own allocations held at once. */
  readonly peakDeviceBytes: number;
  readonly peakPinnedBytes: number;
  readonly failures: readonly Failure[];
  readonly leaks: readonly Allocations[];
  /** The last kernel, if the program exited without waiting for it, or was stopped while it ran. */
  readonly unawaited: readonly Launch[];
  /** Where host code crashed. */
  readonly crashSite?: Site;
}

export interface Device {
  readonly id: number;
  readonly name: string;
  /** Such as sm_90. */
  readonly arch: string;
  readonly smCount: number;
  readonly memoryBytes: number;
}

export type Row =
  | { readonly kind: "host"; readonly process: number; readonly thread: number }
  /** A thread's NVTX ranges; nested ranges overlap, and `depth` of the operation says how deep each lies. */
  | { readonly kind: "ranges"; readonly process: number; readonly thread: number }
  | {
      readonly kind: "stream";
      readonly process: number;
      readonly device: number;
      readonly stream: number;
      readonly isDefault: boolean;
    };

/** Four columns of equal length, sorted by start. Event i is operations[operation[i]] on rows[row[i]]. */
export interface Events {
  readonly operation: readonly number[];
  readonly row: readonly number[];
  /** Since the process started. */
  readonly startNs: readonly number[];
  readonly durationNs: readonly number[];
}

export interface OmittedEvents {
  readonly operation: number;
  readonly count: number;
  readonly totalNs: number;
  readonly minNs: number;
  readonly maxNs: number;
}

export type Operation = KernelOperation | CopyOperation | MemsetOperation | CallOperation | RangeOperation;

export interface KernelOperation {
  readonly kind: "kernel";
  /** Demangled, without return type and parameters: `scale<float>`. */
  readonly name: string;
  readonly device: number;
  readonly grid: Dim3;
  readonly block: Dim3;
  readonly registers: number;
  /** Static and dynamic, per block. */
  readonly sharedBytes: number;
  /** Theoretical: computed from the figures above. Absent for a GPU whose limits are unknown. */
  readonly occupancy?: Occupancy;
  /** The launch. */
  readonly site?: Site;
}

export interface Occupancy {
  /** From 0 to 1. */
  readonly fraction: number;
  readonly blocksPerSm: number;
  readonly limiter: "registers" | "shared" | "warps" | "blocks";
}

export const COPY_DIRECTIONS = [
  "host-to-device",
  "device-to-host",
  "device-to-device",
  "host-to-host",
  "peer",
] as const;
export type CopyDirection = (typeof COPY_DIRECTIONS)[number];

export interface CopyOperation {
  readonly kind: "copy";
  readonly direction: CopyDirection;
  readonly bytes: number;
  /** The host's side of the copy; absent where it has none. */
  readonly hostMemory?: "pinned" | "pageable" | "managed";
  readonly site?: Site;
}

export interface MemsetOperation {
  readonly kind: "memset";
  readonly bytes: number;
  readonly site?: Site;
}

export const CALL_ROLES = ["startup", "allocation", "free", "launch", "copy", "memset", "wait", "other"] as const;
export type CallRole = (typeof CALL_ROLES)[number];

/** Time that the host spent inside a CUDA function. */
export interface CallOperation {
  readonly kind: "call";
  /** Such as cudaMalloc. */
  readonly name: string;
  readonly role: CallRole;
  /** For an allocation. */
  readonly bytes?: number;
  readonly site?: Site;
}

export interface RangeOperation {
  readonly kind: "range";
  readonly name: string;
  /** 0 for an outermost range. */
  readonly depth: number;
  readonly site?: Site;
}

export interface Launch {
  readonly kernel: string;
  readonly site?: Site;
}

/** The blocks that one line allocated. */
export interface Allocations {
  readonly memory: "device" | "managed" | "pinned";
  readonly bytes: number;
  readonly count: number;
  readonly site?: Site;
}

interface FailedCall {
  /** The CUDA function that returned the error. */
  readonly call: string;
  readonly code: number;
  /** Such as cudaErrorInvalidValue. */
  readonly error: string;
  readonly count: number;
  readonly site?: Site;
}

export type Failure =
  | (FailedCall & { readonly kind: "call" })
  | (FailedCall & {
      readonly kind: "launch";
      readonly kernel: string;
      readonly grid: Dim3;
      readonly block: Dim3;
      readonly sharedBytes: number;
    })
  | (FailedCall & {
      readonly kind: "out-of-memory";
      readonly requestedBytes: number;
      /** Absent where the driver could not be asked. */
      readonly freeBytes?: number;
      readonly totalBytes?: number;
      /** What the program itself held then, largest first. */
      readonly held: readonly Allocations[];
      readonly otherProcesses: readonly { readonly pid: number; readonly name: string; readonly bytes: number }[];
    })
  /** A kernel went wrong on the GPU; `call` only brought the news. One suspect is a certainty. */
  | (FailedCall & { readonly kind: "fault"; readonly suspects: readonly Launch[] });

/** One value for each repeat of the program. The report's trace is that of the first. */
export interface Benchmark {
  readonly wallNs: readonly number[];
  readonly kernelsNs: readonly number[];
  readonly copiesNs: readonly number[];
  /** `medianNs` is the kernel's median launch in each repeat. */
  readonly kernels: readonly { readonly name: string; readonly medianNs: readonly number[] }[];
}

export const SANITIZER_TOOLS = ["memcheck", "racecheck", "synccheck", "initcheck"] as const;
export type SanitizerTool = (typeof SANITIZER_TOOLS)[number];

export interface SanitizerResult {
  /** The tools that ran to their end. */
  readonly tools: readonly SanitizerTool[];
  readonly findings: readonly SanitizerFinding[];
  /** A tool found more than it was allowed to list. */
  readonly isTruncated: boolean;
}

export const SANITIZER_KINDS = [
  "invalid-access",
  "misaligned-access",
  "race",
  "divergent-barrier",
  "uninitialised-read",
  "failed-call",
  "other",
] as const;

/** Records of one tool about one line, merged; the thread and address are those of the first. */
export interface SanitizerFinding {
  readonly tool: SanitizerTool;
  readonly kind: (typeof SANITIZER_KINDS)[number];
  readonly severity: "error" | "warning";
  readonly count: number;
  /** The sanitizer's own words. */
  readonly detail: string;
  readonly kernel?: string;
  readonly access?: "read" | "write";
  readonly bytes?: number;
  readonly thread?: Dim3;
  readonly block?: Dim3;
  readonly site?: Site;
  /** The other access of a race. */
  readonly otherSite?: Site;
  readonly launchSite?: Site;
}

export interface Profile {
  readonly kernels: readonly KernelProfile[];
  /** Only the first so many launches of each kernel were measured. Absent where none reached the limit. */
  readonly launchLimit?: number;
}

/** Counts and times are sums over the measured launches of one kernel. */
export interface KernelProfile {
  readonly name: string;
  readonly launches: number;
  readonly durationNs: number;
  readonly dramBytes?: number;
  readonly peakBytesPerSecond?: number;
  /** From 0 to 1. */
  readonly achievedOccupancy?: number;
  readonly theoreticalOccupancy?: number;
  readonly loads?: GlobalTraffic;
  readonly stores?: GlobalTraffic;
  /** In whichever precision the kernel uses most. Tensor cores are not counted. */
  readonly arithmetic?: {
    readonly precision: "fp32" | "fp64";
    readonly flops: number;
    readonly peakFlopsPerSecond: number;
  };
}

export interface GlobalTraffic {
  readonly sectors: number;
  readonly requests: number;
  /** The analyser's prediction of sectors per request: the least and greatest over the kernel's accesses. */
  readonly predicted?: { readonly min: number; readonly max: number };
}

export interface BaselineChoice {
  readonly kind: "function" | "range" | "command";
  /** The function's or range's name, or the command line. */
  readonly name: string;
}

export const BASELINE_PROBLEMS = ["not-found", "never-ran", "unsupported", "failed"] as const;

/** The CPU time that the GPU's is set against: `totalNs` over `calls`, or else a `problem`. */
export interface Baseline extends BaselineChoice {
  readonly totalNs?: number;
  readonly calls?: number;
  readonly problem?: (typeof BASELINE_PROBLEMS)[number];
}
