import { describe, expect, it } from "vitest";
import { adviceFor, describeAdvice } from "../../toolchain/report/advice";
import { timeBreakdown } from "../../toolchain/report/breakdown";
import { toChromeTrace } from "../../toolchain/report/chrome";
import { compareReports } from "../../toolchain/report/compare";
import { fingerprint } from "../../toolchain/report/fingerprint";
import { parseReport, serialiseReport } from "../../toolchain/report/parse";
import { problemsOf } from "../../toolchain/report/problems";
import { speedupOf } from "../../toolchain/report/speedup";
import { copyStatistics, kernelStatistics, sum } from "../../toolchain/report/statistics";
import { formatBytes, formatDuration } from "../../toolchain/report/units";
import { report, REPORT_NAMES, reportText } from "./recorded";

const kernel = (name = "k", blocks = 1000) => ({
  kind: "kernel",
  name,
  device: 0,
  grid: [blocks, 1, 1],
  block: [256, 1, 1],
  registers: 8,
  sharedBytes: 0,
});
const copy = { kind: "copy", direction: "host-to-device", bytes: 1000, hostMemory: "pinned" };
const call = (role) => ({ kind: "call", name: role, role });

/** A report whose events are [operation, start, duration]. */
function made(events, fields = {}, wallNs = 1000) {
  const base = report("vector-add");
  const operations = [...new Set(events.map(([operation]) => operation))];
  const columns = {
    operation: events.map(([operation]) => operations.indexOf(operation)),
    row: events.map(() => 0),
    startNs: events.map((event) => event[1]),
    durationNs: events.map((event) => event[2]),
  };
  return {
    ...base,
    wallNs,
    trace: { ...base.trace, operations, events: columns, cudaStartNs: 0, exitStartNs: undefined, ...fields },
  } as never;
}

describe("reading", () => {
  it.each(REPORT_NAMES)("%s survives being read and written", (name) =>
    expect(JSON.parse(serialiseReport(report(name)))).toEqual(JSON.parse(reportText(name))),
  );

  it("accepts a BOM, and fields added later", () => {
    const later = JSON.stringify({ ...report("fault"), added: 1 }, null, 2).replaceAll("\n", "\r\n");
    expect(parseReport(`\uFEFF${later}`)).toEqual(report("fault"));
  });

  it.each([
    [(text) => text.slice(0, 500), /damaged or was cut off/],
    [() => "[]", /not a Warpwise report/],
    [(text) => text.replace('"version":1', '"version":2'), /version 2.*Update Warpwise/],
    [(text) => text.replace(/"registers":\d+/, '"registers":"x"'), /'trace\.operations\[\d+\]\.registers'/],
    [(text) => text.replace('"row":[', '"row":[0,'), /'trace\.events'/],
    [(text) => text.replace(/"operation":\[\d+/, '"operation":[999'), /'trace\.events\.operation'/],
    [(text) => text.replace('"kind":"host"', '"kind":"constructor"'), /'trace\.rows\[0\]\.kind'/],
  ])("refuses damage %# with its cause", (damage, cause) =>
    expect(() => parseReport(damage(reportText("vector-add")))).toThrow(cause),
  );
});

describe("where the time went", () => {
  it("counts each moment once", () => {
    const events = [
      [call("startup"), 100, 200],
      [call("allocation"), 300, 50],
      [copy, 400, 200],
      [kernel(), 500, 200],
      [call("free"), 650, 100],
    ];
    expect(timeBreakdown(made(events, { cudaStartNs: 100, exitStartNs: 900 }))).toEqual({
      parts: {
        "before-cuda": 100,
        startup: 200,
        allocation: 100,
        copies: 100,
        kernels: 200,
        idle: 200,
        unplaced: 0,
        exit: 100,
      },
      totalNs: 1000,
      gpuUtilisation: 200 / 300,
    });
  });

  it("does not call idle what lies past a full timeline", () => {
    const full = made([[kernel(), 0, 100]], {
      omitted: [{ operation: 0, count: 3, totalNs: 300, minNs: 50, maxNs: 150 }],
    });
    expect(timeBreakdown(full)!.parts).toMatchObject({ kernels: 400, unplaced: 600, idle: 0 });
    expect(kernelStatistics(full.trace)).toMatchObject([
      { count: 4, totalNs: 400, minNs: 50, medianNs: 100, maxNs: 150 },
    ]);
  });

  it.each(["vector-add", "streams", "failures", "crash"])("adds up to the wall time of %s", (name) =>
    expect(sum(Object.values(timeBreakdown(report(name))!.parts))).toBe(report(name).wallNs),
  );

  it("gives a copy's speed", () =>
    expect(
      copyStatistics(
        made([
          [copy, 0, 100],
          [copy, 100, 400],
        ]).trace,
      ),
    ).toMatchObject([{ totalBytes: 2000, bytesPerSecond: 4e9 }]));
});

describe("advice", () => {
  const kinds = (of) => adviceFor(of).map(({ kind }) => kind);
  const repeated = (operation, count, ns) =>
    Array.from({ length: count }, (_, index) => [operation, index * 2 * ns, ns]);

  it("speaks of vector add's copies", () =>
    expect(kinds(report("vector-add"))).toEqual(["copies-outweigh-kernels", "pageable-copies"]));

  it("tells streams that overlap from streams that take turns", () => {
    expect(kinds(report("streams"))).not.toContain("no-overlap");
    expect(kinds(report("streams-serial"))).toContain("no-overlap");
  });

  it("speaks of many tiny launches, and not of a few", () => {
    expect(adviceFor(made(repeated(kernel(), 2000, 1500))).map(describeAdvice)).toEqual([
      expect.stringContaining("2,000 times for 1.5 µs"),
    ]);
    expect(kinds(made(repeated(kernel(), 20, 1500)))).toEqual([]);
  });

  it("speaks of a small grid only where it costs time", () => {
    expect(adviceFor(made([[kernel("k", 4), 0, 5e6]]))).toMatchObject([
      { kind: "small-grid", blocks: 4, smCount: 132 },
    ]);
    expect(kinds(made([[kernel("k", 4), 0, 3000]]))).toEqual([]);
  });
});

describe("comparison", () => {
  const benchmark = (medianNs) => ({
    ...made([]),
    benchmark: { wallNs: medianNs, kernelsNs: medianNs, copiesNs: [], kernels: [{ name: "k", medianNs }] },
  });
  const verdict = (before, after) => compareReports(before, after).kernels[0].verdict;

  it("shows the cost of swapping row and column", () => {
    const [change] = compareReports(report("swapped-before"), report("swapped-after")).kernels;
    expect(change).toMatchObject({ name: "addMatrices", verdict: "slower", isNoiseMeasured: true });
    expect(change.ratio).toBeGreaterThan(3);
  });

  it("judges one difference by the spread that was measured", () => {
    expect(verdict(benchmark([99.9e3, 100e3, 100.1e3]), benchmark([96.9e3, 97e3, 97.1e3]))).toBe("faster");
    expect(verdict(benchmark([95e3, 100e3, 105e3]), benchmark([92e3, 97e3, 102e3]))).toBe("same");
    expect(verdict(made([[kernel(), 0, 100e3]]), made([[kernel(), 0, 97e3]]))).toBe("same");
  });

  it("names kernels that came and went", () =>
    expect(compareReports(made([[kernel("old"), 0, 5]]), made([[kernel("new"), 0, 5]])).kernels).toMatchObject([
      { name: "new", verdict: "added" },
      { name: "old", verdict: "removed" },
    ]));
});

it("gives the speed-up with and without copies", () => {
  const run = {
    ...made([
      [copy, 0, 300],
      [kernel(), 300, 100],
    ]),
    baseline: { kind: "command", name: "cpu", totalNs: 2000 },
  };
  expect(speedupOf(run)).toMatchObject({ withoutCopies: 20, withCopies: 5, wholeProgram: 2 });
});

describe("problems", () => {
  const messages = (name) => problemsOf(report(name)).map(({ message }) => message);

  it("words each failure with its figures", () =>
    expect(messages("failures")).toEqual([
      expect.stringMatching(/'fill'.*2048 threads/),
      expect.stringMatching(/cudaMemcpy failed.*3 times/),
      expect.stringMatching(/asked for 4 TiB.*was free.*held 16 MiB/),
      expect.stringContaining("12 MiB"),
    ]));

  it("puts a fault on the launch, and points to the messenger", () =>
    expect(problemsOf(report("fault"))).toMatchObject([{ site: { line: 16 }, related: [{ site: { line: 18 } }] }]));

  it.each([
    [{ grid: [0, 1, 1] }, /no dimension may be zero/],
    [{ block: [1, 1, 128] }, /128 threads along z/],
    [{ grid: [1, 70000, 1] }, /limit is 2147483647×65535/],
    [{ sharedBytes: 65536 }, /64 KiB of shared memory/],
    [{ code: 701 }, /more registers/],
  ])("finds what is wrong with the launch %o", (change, cause) => {
    const failure = { ...report("failures").trace!.failures[0], block: [256, 1, 1], ...change };
    expect(problemsOf(made([], { failures: [failure] }))[0].message).toMatch(cause);
  });

  it("finds none in a sound run", () =>
    expect(["vector-add", "cublas", "sanitize-clean"].flatMap(messages)).toEqual([]));
});

it("exports every event for Perfetto, in microseconds, on a named track", () => {
  const { events } = report("streams").trace!;
  const { traceEvents } = JSON.parse(toChromeTrace(report("streams")));
  const spans = traceEvents.filter(({ ph }) => ph === "X");
  expect(spans.map(({ dur }) => dur)).toEqual(events.durationNs.map((ns) => ns / 1000));
  const tracks = traceEvents.filter(({ name }) => name === "thread_name").map(({ pid, tid }) => `${pid}/${tid}`);
  expect(new Set(spans.map(({ pid, tid }) => `${pid}/${tid}`))).toEqual(new Set(tracks));
});

it("fingerprints an edit, and not a file's line ends or BOM", () => {
  expect(fingerprint("\uFEFFint a;\r\nint b;\r\n")).toBe(fingerprint("int a;\nint b;\n"));
  expect(fingerprint("\nint a;\nint b;")).not.toBe(fingerprint("int a;\nint b;\n"));
});

it("rounds units without a jump", () => {
  expect([999, 999.7, 1234, 61e9].map(formatDuration)).toEqual(["999 ns", "1 µs", "1.23 µs", "61 s"]);
  expect([0, 1536, 2 ** 64].map(formatBytes)).toEqual(["0 B", "1.5 KiB", "16 EiB"]);
});
