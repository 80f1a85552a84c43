import path from "node:path";
import { describe, expect, it } from "vitest";
import { describeGaps } from "../../toolchain/report/outcome-text";
import { kernelStatistics } from "../../toolchain/report/statistics";
import { MOST_EVENTS } from "../../toolchain/trace/assemble";
import { shortName } from "../../toolchain/trace/kernel-names";
import { userSite } from "../../toolchain/trace/sites";
import { filesOf, FILTER, recording, replay } from "./recorded";

const traceOf = (name: string, outcome?) => replay([filesOf(name)], recording(`${name}.addr2line`), outcome).trace!;

describe("a recorded trace", () => {
  it("puts each failed call on its line, with how often it failed", () => {
    expect(traceOf("failures").failures).toMatchObject([
      { kind: "launch", kernel: "fill", block: [2048, 1, 1], error: "cudaErrorInvalidValue", site: { line: 21 } },
      { kind: "call", call: "cudaMemcpy", count: 3, site: { file: "/src/failures.cu", line: 25 } },
      {
        kind: "out-of-memory",
        requestedBytes: 2 ** 42,
        held: [{ bytes: 12 << 20 }, { bytes: 4 << 20 }, { bytes: 1024 }],
      },
    ]);
  });

  it("finds the leak, but not what a global's destructor frees", () => {
    expect(traceOf("failures").leaks).toEqual([
      { memory: "device", bytes: 12 << 20, count: 1, site: { file: "/src/failures.cu", line: 19 } },
    ]);
  });

  it.each([{ kind: "exited", code: 1 }, { kind: "cancelled" }, { kind: "crashed", signal: "SIGSEGV" }])(
    "calls nothing a leak after %o",
    (outcome) => expect(traceOf("failures", outcome).leaks).toEqual([]),
  );

  it("lists every unfinished kernel of a fault when it is not known which had finished", () => {
    const { failures, leaks } = traceOf("fault");
    expect(failures).toMatchObject([{ kind: "fault", call: "cudaMemcpy", site: { line: 18 } }]);
    expect(failures[0].suspects.map(({ kernel, site }) => `${kernel}:${site.line}`)).toEqual([
      "scale<float>:15",
      "stray:16",
      "scale<float>:17",
    ]);
    expect(leaks).toEqual([]);
  });

  it("blames the first unfinished kernel of a stream when it is known", () => {
    const [trace, state] = filesOf("fault");
    const exact = state.replace(/"suspects":\[\{.*?\},/, '"areFinishedKnown":true,"suspects":[');
    expect(replay([[trace, exact]]).trace!.failures[0].suspects).toMatchObject([{ kernel: "stray" }]);
  });

  it("leaves alone what cuBLAS keeps or gets refused inside itself", () => {
    const [trace] = filesOf("cublas");
    const stateOf = (stack) =>
      `{"type":"memory","peakDevice":9,"peakPinned":0,"held":[{"stack":${stack},"memory":"device","bytes":9,"count":1}]}\n` +
      `{"type":"failure","call":"cudaMalloc","code":1,"stack":${stack},"order":0,"count":1}\n`;
    expect(replay([[trace, stateOf(14)]]).trace).toMatchObject({ leaks: [], failures: [] });
    expect(replay([[trace, stateOf(1)]]).trace).toMatchObject({ leaks: [{ bytes: 9 }], failures: [{ code: 1 }] });
  });

  it("has rows for ranges, the host and each stream, and events in order", () => {
    const { rows, events, operations, devices } = traceOf("streams");
    expect(rows.map((row) => row.kind + (row.isDefault ? "*" : ""))).toEqual([
      "ranges",
      "host",
      "stream*",
      "stream",
      "stream",
    ]);
    expect(events.startNs).toEqual([...events.startNs].sort((a, b) => a - b));
    expect(operations.find(({ kind }) => kind === "kernel")).toMatchObject({
      name: "smooth",
      occupancy: { fraction: 1 },
    });
    expect(devices).toMatchObject([{ arch: "sm_90", smCount: 132 }]);
  });

  it("keeps what came before a cut, and not a number that was cut short", () => {
    const [whole] = filesOf("streams");
    const lastEvent = [...whole.matchAll(/^\d.*\n/gm)].at(-1)!;
    const { trace } = replay([[whole.slice(0, lastEvent.index + lastEvent[0].length - 3)]]);
    expect(trace!.events.startNs).toHaveLength(traceOf("streams").events.startNs.length - 1);
    expect(describeGaps(trace!)).toEqual([expect.stringContaining("ended abruptly")]);
  });

  it("merges processes by their clocks, within one limit on events", () => {
    const process = (pid, epochUs) => [
      `{"type":"process","version":1,"pid":${pid},"epochUs":${epochUs}}\n` +
        `{"type":"row","id":0,"kind":"stream","index":7,"device":0}\n` +
        `{"type":"kernel","id":0,"stack":0,"name":"k()","device":0,"grid":[1,1,1],"block":[1,1,1],"registers":8,"sharedBytes":0}\n` +
        "0 0 10 5\n".repeat(MOST_EVENTS - 1),
    ];
    const { trace } = replay([process(2, 1003), process(1, 1000)]);
    expect(trace!.rows.map((row) => row.process)).toEqual([1, 2]);
    expect([trace!.events.startNs.length, trace!.events.startNs.at(-1)]).toEqual([MOST_EVENTS, 3010]);
    expect(kernelStatistics(trace!)).toMatchObject([{ count: 2 * MOST_EVENTS - 2, totalNs: 10 * MOST_EVENTS - 10 }]);
  });

  it("says why CUPTI gave nothing", () => {
    const refused = '{"type":"process","version":1,"pid":1,"epochUs":1}\n{"type":"refused","detail":"CUPTI_ERROR_X"}\n';
    expect(replay([[refused]])).toEqual({
      wallNs: 1e9,
      unavailable: { cause: "cupti-refused", detail: "CUPTI_ERROR_X" },
    });
  });
});

describe("source lines", () => {
  it("skips the toolkit's and the library's headers", () => {
    const frames = [
      { file: "/usr/local/cuda/bin/../targets/x86_64-linux/include/thrust/device_vector.h", line: 3 },
      { file: "/usr/include/c++/12/bits/unique_ptr.h", line: 9 },
      { file: "/home/me/include/buffer.h", line: 7 },
    ];
    expect(userSite(frames, FILTER)).toEqual({ file: "/home/me/include/buffer.h", line: 7 });
  });

  it("takes the constructor of a global, though generated code calls it", () => {
    const frames = [
      { function: "B::B()", file: "/home/me/a.cu", line: 3 },
      { function: "_GLOBAL__sub_I_m", file: "/tmp/tmpxft_1_a.cudafe1.stub.c", line: 14 },
    ];
    expect(userSite(frames, FILTER)).toEqual({ file: "/home/me/a.cu", line: 3 });
  });

  it("takes the launch and not the kernel's own line, on Windows too", () => {
    const frames = [
      { function: "__device_stub__Z3addPf", file: "C:\\Temp\\tmpxft_1_a.cudafe1.stub.c", line: 1 },
      { function: "add", file: "C:\\作业\\a.cu", line: 2 },
      { function: "main", file: "C:\\作业\\a.cu", line: 9 },
    ];
    const filter = { path: path.win32, headerFolders: [] };
    expect(userSite(frames, filter)).toEqual({ file: "C:\\作业\\a.cu", line: 9 });
    expect(userSite([frames[0], frames[2]], filter)?.line).toBe(9);
  });
});

it.each([
  ["add(float const*, int)", "add"],
  ["void ns::scale<float, 3>(float*, void (*)(int))", "ns::scale<float, 3>"],
  ["(anonymous namespace)::hidden(int)", "hidden"],
  ["void <unnamed>::tile<(int)32>(T1 *)", "tile<32>"],
  ["void apply<main::{lambda(int)#1}>(main::{lambda(int)#1})", "apply<main::{lambda(int)#1}>"],
  ["plain_c_name", "plain_c_name"],
  ["_ZN2ns5scaleIfEEvPT_", "ns::scale"],
  ["_ZN2nsL5scaleEPf", "ns::scale"],
  ["k<<b>>", "k<<b>>"],
])("shortens %s", (signature, name) => expect(shortName(signature)).toBe(name));
