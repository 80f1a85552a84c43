// Made-up reports, for what a recording cannot be made to order: exact figures, hostile names, any number of events.
import type { RunState } from "../../../client/src/panel/protocol";
import { compareReports, totalsOf } from "../../../toolchain/report/compare";
import type { KernelOperation, Operation, Report, Row, Trace } from "../../../toolchain/report/types";
import type { Scene } from "../harness/panel";

export const FILE = "/home/user/向量 加法/add.cu";
export const MS = 1_000_000;

export function kernel(name: string, line = 30): KernelOperation {
  const occupancy = { fraction: 0.75, blocksPerSm: 6, limiter: "registers" } as const;
  return {
    kind: "kernel",
    name,
    device: 0,
    grid: [4096, 1, 1],
    block: [256, 1, 1],
    registers: 40,
    sharedBytes: 8192,
    occupancy,
    site: { file: FILE, line },
  };
}

export type Event = [operation: Operation, row: number, startNs: number, durationNs: number];

/** Row 0 is the host, 1 its ranges, and the others are streams. */
export function traceOf(unsorted: Event[], rest: Partial<Trace> = {}): Trace {
  const events = unsorted.toSorted((a, b) => a[2] - b[2]);
  const operations = [...new Set(events.map(([operation]) => operation))];
  const streams = events.reduce((most, [, row]) => Math.max(most, row - 1), 0);
  return {
    devices: [{ id: 0, name: "Sample GPU", arch: "sm_90", smCount: 132, memoryBytes: 2 ** 36 }],
    rows: [
      { kind: "host", process: 1, thread: 1 },
      { kind: "ranges", process: 1, thread: 1 },
      ...Array.from({ length: streams }, (_, index): Row => ({
        kind: "stream",
        process: 1,
        device: 0,
        stream: 7 + index,
        isDefault: index === 0,
      })),
    ],
    operations,
    events: {
      operation: events.map(([operation]) => operations.indexOf(operation)),
      row: events.map((event) => event[1]),
      startNs: events.map((event) => event[2]),
      durationNs: events.map((event) => event[3]),
    },
    omitted: [],
    lostEvents: 0,
    isComplete: true,
    cudaStartNs: 20 * MS,
    peakDeviceBytes: 3 * 2 ** 26,
    peakPinnedBytes: 0,
    failures: [],
    leaks: [],
    unawaited: [],
    ...rest,
  };
}

export function reportOf(rest: Partial<Report>): Report {
  return {
    format: "warpwise-report",
    version: 1,
    id: "now",
    createdAt: "2024-03-05T10:20:30Z",
    mode: "trace",
    program: { path: FILE, args: [], sources: [] },
    outcome: { kind: "exited", code: 0 },
    wallNs: 250 * MS,
    ...rest,
  };
}

/** From 200 ms to 210 ms: a copy in, a memset, two kernels on two streams, and a copy out. */
export function pipeline(addNs = 2 * MS, name = "add"): Event[] {
  const site = (line: number) => ({ file: FILE, line });
  return [
    [{ kind: "call", name: "cuInit", role: "startup" }, 0, 20 * MS, 170 * MS],
    [{ kind: "call", name: "cudaMalloc", role: "allocation", bytes: 2 ** 26, site: site(20) }, 0, 195 * MS, 4 * MS],
    [{ kind: "range", name: "step", depth: 0 }, 1, 200 * MS, 10 * MS],
    [{ kind: "range", name: "compute", depth: 1 }, 1, 204 * MS, 3 * MS],
    [{ kind: "call", name: "cudaMemcpy", role: "copy", site: site(25) }, 0, 200 * MS, 4 * MS],
    [
      { kind: "copy", direction: "host-to-device", bytes: 2 ** 26, hostMemory: "pageable", site: site(25) },
      2,
      200 * MS,
      4 * MS,
    ],
    [{ kind: "memset", bytes: 2 ** 26 }, 3, 203 * MS, MS / 2],
    [kernel(name), 2, 204.5 * MS, addNs],
    [kernel("scale<float>", 31), 3, 205 * MS, MS],
    [{ kind: "call", name: "cudaDeviceSynchronize", role: "wait", site: site(32) }, 0, 204.5 * MS, 2.4 * MS],
    [
      { kind: "copy", direction: "device-to-host", bytes: 2 ** 26, hostMemory: "pinned", site: site(33) },
      2,
      207 * MS,
      3 * MS,
    ],
  ];
}

/** Launch calls on the host and their kernels on four streams, `count` events in all. */
export function manyLaunches(count: number): Report {
  const call: Operation = { kind: "call", name: "cudaLaunchKernel", role: "launch" };
  const step = kernel("step");
  const events = Array.from({ length: count }, (_, index): Event => {
    const launch = index >> 1;
    const startNs = 200 * MS + launch * 5000;
    return index % 2 ? [step, 2 + (launch % 4), startNs + 4000, 1500 + (launch % 7) * 100] : [call, 0, startNs, 3000];
  });
  return reportOf({ trace: traceOf(events), wallNs: 250 * MS + count * 2500 });
}

export function runScene(report?: Report, state: Partial<RunState> = {}): Scene {
  return {
    page: "run",
    messages: [
      { type: "report", report },
      { type: "run", state: { isTrusted: true, activity: { kind: "idle" }, isStale: false, history: [], ...state } },
    ],
  };
}

export function comparedScene(before: Report, after: Report, state: Partial<RunState> = {}): Scene {
  const history = [after, before].map((report) => {
    const { id, createdAt, mode, outcome } = report;
    return { id, createdAt, mode, outcome, ...totalsOf(report) };
  });
  return runScene(after, {
    history,
    historyOf: "add.cu",
    comparison: {
      against: { kind: state.pinnedId ? "pinned" : "previous", createdAt: before.createdAt },
      result: compareReports(before, after),
    },
    ...state,
  });
}

export const PLAIN = reportOf({ trace: traceOf(pipeline()) });
export const EARLIER = reportOf({ id: "before", createdAt: "2024-03-05T10:15:00Z", trace: traceOf(pipeline(MS / 2)) });

export const FAILING = reportOf({
  trace: traceOf(pipeline(), {
    failures: [
      {
        kind: "launch",
        call: "cudaLaunchKernel",
        code: 9,
        error: "cudaErrorInvalidConfiguration",
        count: 1,
        kernel: "add",
        grid: [1, 1, 1],
        block: [2048, 1, 1],
        sharedBytes: 0,
        site: { file: FILE, line: 41 },
      },
    ],
    leaks: [{ memory: "device", bytes: 2 ** 26, count: 1, site: { file: FILE, line: 20 } }],
  }),
});

const FP32 = { precision: "fp32", peakFlopsPerSecond: 50e12 } as const;
export const PROFILED = reportOf({
  mode: "profile",
  profile: {
    kernels: [
      {
        name: "add",
        launches: 1,
        durationNs: 200_000,
        dramBytes: 5e8,
        peakBytesPerSecond: 3e12,
        achievedOccupancy: 0.8,
        theoreticalOccupancy: 1,
        loads: { sectors: 3200, requests: 100, predicted: { min: 4, max: 32 } },
        stores: { sectors: 400, requests: 100 },
        arithmetic: { ...FP32, flops: 4e7 },
      },
      {
        name: "matmul<32>",
        launches: 4,
        durationNs: 4 * MS,
        dramBytes: 2e8,
        peakBytesPerSecond: 3e12,
        arithmetic: { ...FP32, flops: 3e10 },
      },
    ],
  },
});

export const BENCHMARKED = reportOf({
  ...PLAIN,
  mode: "benchmark",
  benchmark: {
    wallNs: [250, 262, 241, 255, 290].map((ms) => ms * MS),
    kernelsNs: [2, 2.02, 1.99, 2.01, 2].map((ms) => ms * MS),
    copiesNs: [7.5, 7.1, 7.9, 7.4, 7.5].map((ms) => ms * MS),
    kernels: [{ name: "add", medianNs: [2, 2.02, 1.99, 2.01, 2].map((ms) => ms * MS) }],
  },
  baseline: { kind: "function", name: "addOnCpu", totalNs: 76 * MS, calls: 1 },
});

const at = (line: number) => ({ file: FILE, line });
const inAdd = {
  kernel: "add",
  block: [3, 0, 0],
  thread: [232, 0, 0],
  count: 24,
  site: at(4),
  launchSite: at(30),
} as const;
const pastTheEnd = {
  bytes: 4,
  address: "0x1000",
  offset: 4000,
  object: { space: "global", name: "y", bytes: 4000, elementBytes: 4 },
} as const;
export const EMULATED = reportOf({
  mode: "emulate",
  emulation: {
    kernels: [
      { name: "add", launchSite: at(30), grid: [4, 1, 1], block: [256, 1, 1], launches: 2, blocks: 8, threads: 2048 },
    ],
    copies: [{ direction: "host-to-device", count: 2, bytes: 8000, site: at(25) }],
    accesses: [
      {
        kernel: "add",
        site: at(4),
        space: "global",
        operation: "store",
        name: "y",
        requests: 64,
        transactions: 256,
        ideal: 256,
      },
      { kernel: "add", site: at(5), space: "shared", operation: "load", requests: 64, transactions: 2048, ideal: 64 },
    ],
    findings: [
      { kind: "out-of-bounds", ...inAdd, access: { operation: "store", ...pastTheEnd } },
      { kind: "leak", site: at(20), count: 1, bytes: 4000, object: pastTheEnd.object },
      { kind: "unwritten", ...inAdd, use: "branch" },
    ],
    peakBytes: 8000,
    limitBytes: 2 ** 30,
    isComplete: true,
  },
});

export const RUN_SCENES = {
  "run-empty": runScene(undefined, { program: "add.cu" }),
  "run-empty-no-gpu": runScene(undefined, { program: "add.cu", hasNoGpu: true }),
  "run-untrusted": runScene(undefined, { isTrusted: false }),
  "run-running": runScene(PLAIN, {
    activity: { kind: "running", program: "add.cu", mode: "benchmark", progress: { done: 2, total: 5 } },
  }),
  "run-build-failed": runScene(undefined, {
    activity: {
      kind: "build-failed",
      program: "add.cu",
      diagnostics: [
        {
          severity: "error",
          tool: "nvcc",
          file: FILE,
          line: 7,
          column: 3,
          message: 'identifier "blockidx" is undefined',
        },
      ],
    },
  }),
  "run-refused": runScene(undefined, {
    activity: {
      kind: "refused",
      explanation: {
        cause: "No NVIDIA driver was found.",
        cure: "Install it, then reboot.",
        command: "sudo apt install nvidia-driver",
      },
    },
  }),
  "run-untraced": runScene(
    reportOf({ unavailable: { cause: "tracer-build-failed", detail: "cupti.h: No such file" } }),
  ),
  "run-compared": comparedScene(EARLIER, PLAIN, { isStale: true }),
  "run-unchecked": runScene(reportOf({ mode: "sanitize", unavailable: { cause: "no-sanitizer" } })),
  "run-emulated": runScene(EMULATED, { hasNoGpu: true, history: [{ ...EMULATED, problems: 3 }], historyOf: "add.cu" }),
  "run-emulating": runScene(undefined, {
    hasNoGpu: true,
    activity: {
      kind: "running",
      program: "add.cu",
      mode: "emulate",
      progress: { kernel: "add", done: 1200, total: 4096 },
    },
  }),
  "run-failing": runScene(FAILING),
  "run-profiled": runScene(PROFILED),
  "run-benchmarked": runScene(BENCHMARKED),
  "run-crowded": runScene(manyLaunches(20_000)),
};
