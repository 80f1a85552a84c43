// Real programs under the real tracer. With no GPU here, what they record is NVTX ranges.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { PassThrough, Readable } from "node:stream";
import { beforeEach, describe, expect, it } from "vitest";
import { talliesOf } from "../../toolchain/report/statistics";
import { timeLimitMs } from "../../toolchain/run/start";
import { folderWith, MACHINE_TOOLKIT, needs } from "../toolchain/real-machine";
import { pathWith, run, scripts } from "./machine";
import { recording } from "./recorded";

const SOURCE = `#include <nvtx3/nvToolsExt.h>
#include <unistd.h>
#include <cstdio>
#include <cstdlib>
#include <string>
namespace cpu { template <typename T> static void rest(T time) { usleep(time); } }
int main(int argc, char** argv) {
  const std::string what = argv[1];
  if (what == "ask") { int n = 0; printf("n? "); if (scanf("%d", &n) != 1) return 3; printf("%d\\n", 2 * n); return 0; }
  nvtxRangePushA(argv[argc - 1]);
  for (int round = 0; round < 2; round++) {
    nvtxRangePushW(L"k<<b>> \\"内\\"");
    cpu::rest(20000);
    nvtxRangePop();
    nvtxRangeEnd(nvtxRangeStartA("other"));
  }
  printf("so far");
  if (what == "crash") *(volatile int*)0 = 1;
  if (what == "hang") sleep(600);
  if (what == "flood") for (int i = 0; i < 300000; i++) { nvtxRangePushA("tick"); nvtxRangePop(); }
  if (what == "fork" && fork() == 0) exit(0);
  nvtxRangePop();
}
`;
const file = folderWith({ "作业 1/a b.cu": SOURCE })("作业 1/a b.cu");
const INNER = 'k<<b>> "内"';

const rangesOf = ({ trace }) =>
  talliesOf(trace, "range")
    .map(({ operation: { name, depth, site }, count }) => `${count} × ${name} at depth ${depth}, line ${site?.line}`)
    .sort();
const expectedRanges = (outer: string) => [
  `1 × ${outer} at depth 0, line 10`,
  `2 × ${INNER} at depth 1, line 12`,
  "2 × other at depth 1, line 15",
];

beforeEach((context) => needs(context, MACHINE_TOOLKIT?.cupti, "needs nvcc and CUPTI on Linux"));

describe("a traced run", () => {
  it("records ranges with their lines, and keeps two runs at once apart", async () => {
    const [first, second] = await Promise.all([run(file, { args: ["one"] }), run(file, { args: ["fork"] })]);
    expect([rangesOf(first.report), rangesOf(second.report)]).toEqual([expectedRanges("one"), expectedRanges("fork")]);
    expect(first.report).toMatchObject({
      version: 1,
      outcome: { kind: "exited", code: 0 },
      trace: { isComplete: true },
    });
    expect(first.report.trace.operations[0].site.file).toBe(file);
  });

  it("shows a prompt before it is answered, and gives repeats the same answer", async () => {
    const input = new PassThrough();
    const onOutput = (soFar: string) => soFar === "n? " && input.write("21\n");
    const { output, report } = await run(file, {
      args: ["ask"],
      input,
      onOutput,
      mode: "benchmark",
      repeats: 3,
      timeLimitSeconds: 30,
    });
    expect(output).toBe("n? 42\n");
    expect(report).toMatchObject({ outcome: { code: 0 }, unavailable: { cause: "no-cuda-calls" } });
    expect(report.benchmark.wallNs).toHaveLength(3);
  });

  it("keeps output and records through a crash, and finds its line", async () => {
    const { output, report } = await run(file, { args: ["crash"] });
    expect([output, report.outcome]).toEqual(["so far", { kind: "crashed", signal: "SIGSEGV" }]);
    expect(report.trace.crashSite).toEqual({ file, line: 18 });
    expect(rangesOf(report)).toEqual(expectedRanges("crash"));
  });

  it("keeps records through a cancel", async () => {
    const stop = new AbortController();
    const { report } = await run(file, { args: ["hang"], signal: stop.signal, onOutput: () => stop.abort() });
    expect(report.outcome).toEqual({ kind: "cancelled" });
    expect(rangesOf(report)).toEqual(expectedRanges("hang"));
  });

  it("counts what does not fit on the timeline", async () => {
    const { report } = await run(file, { args: ["flood"] });
    expect(report.trace.events.startNs).toHaveLength(250_000);
    expect(rangesOf(report)).toContain("300000 × tick at depth 1, line 20");
  });

  it("goes through a launcher that clears the environment, and tidies the trace folder", async () => {
    const shared = folderWith({});
    const { report } = await run(file, { args: ["far"], launcher: "env -i", traceFolder: shared("traces") });
    expect(rangesOf(report)).toEqual(expectedRanges("far"));
    expect(readdirSync(shared("traces"))).toEqual([]);
  });

  it("still runs where the tracer cannot be had", async () => {
    const broken = folderWith({ "toolchain/tracer/tracer.cpp": "#error broken" });
    const { output, report } = await run(file, { args: ["x"], packageRoot: broken() });
    expect(output).toBe("so far");
    expect(report.unavailable).toEqual({ cause: "tracer-build-failed", detail: expect.stringContaining("broken") });
  });

  it("names a driver that is too old to start CUDA", async () => {
    const { report } = await run(file, { args: ["ask"], input: Readable.from(["1"]) }, pathWith({}, "11.4"));
    expect(report.unavailable.cause).toBe("driver-too-old");
  });
});

describe("a CPU baseline", () => {
  const baseline = async (kind: string, name: string) =>
    (await run(file, { args: ["x"], baseline: { kind, name } })).report.baseline;

  it.each([
    ["function", "rest", 2],
    ["range", INNER, 2],
    ["command", "sleep 0.04", 1],
  ])("can be a %s", async (kind, name, calls) => {
    const timed = await baseline(kind, name);
    expect(timed).toMatchObject({ kind, name, calls });
    expect(timed.totalNs).toBeGreaterThanOrEqual(40e6);
  });

  it("is not stopped at once by a time limit longer than a timer holds", async () => {
    const options = { baseline: { kind: "command", name: "sleep 0.1" }, timeLimitSeconds: 1e7 };
    expect((await run("/bin/true", options)).report.baseline).toMatchObject({ calls: 1 });
  });

  it.each([
    ["function", "absent", "not-found"],
    ["range", "absent", "not-found"],
    ["command", "false", "failed"],
  ])("says why the %s '%s' gave no time", async (kind, name, problem) =>
    expect(await baseline(kind, name)).toEqual({ kind, name, problem }),
  );
});

it("gives a time limit in whole milliseconds, as the editor's terminal on Windows needs", () => {
  expect(() => AbortSignal.timeout(timeLimitMs({ timeLimitSeconds: 2.007 })!)).not.toThrow();
});

describe("an executable", () => {
  it("gets its arguments, environment, folder and GPU", async () => {
    const at = scripts({ show: 'echo "$1|$2|$GREETING|$CUDA_VISIBLE_DEVICES|$(pwd)"' });
    const options = { args: ["a b", "$(x)"], env: { GREETING: "hi" }, gpu: "0", cwd: at(".git") };
    expect((await run(at("show"), options)).output).toBe(`a b|$(x)|hi|0|${at(".git")}\n`);
  });

  it("is stopped at its time limit with all that it started", async () => {
    const { output, report } = await run(scripts({ parent: "sleep 600 & echo $!; wait" })("parent"), {
      timeLimitSeconds: 1,
    });
    expect(report.outcome).toEqual({ kind: "timed-out", limitSeconds: 1 });
    const status = `/proc/${Number(output)}/status`;
    await expect.poll(() => !existsSync(status) || readFileSync(status, "utf8").includes("zombie")).toBe(true);
  });

  it.each([
    [{ cwd: "/no/such/folder" }, /working folder/],
    [{ launcher: "no-such-launcher" }, /not found on PATH/],
    [{ gpu: "7" }, /no GPU 7/],
    [{ mode: "benchmark", repeats: 0.5 }, /0\.5 repeats/],
  ])("is not started with %o", async (options, cause) => {
    const { status, explanation } = await run(scripts({ ok: "" })("ok"), options);
    expect([status, explanation.cause]).toEqual(["not-started", expect.stringMatching(cause)]);
  });
});

describe("NVIDIA's tools, played by scripts", () => {
  beforeEach((context) => {
    const { ncu, "compute-sanitizer": sanitizer } = MACHINE_TOOLKIT!.tools;
    needs(context, !ncu && !sanitizer, "the toolkit's own tools would be used");
  });
  const under = async (mode: string, tools: Record<string, string>) =>
    (await run(scripts({ ok: "" })("ok"), { mode }, pathWith(tools))).report;
  const writing = (flag: string, text: string) =>
    `previous=; for each; do [ "$previous" = ${flag} ] && cat > "$each" <<'END'\n${text}\nEND\nprevious=$each; done; true`;

  it("gathers the findings of the sanitizer's tools", async () => {
    const log = "========= Error: Race reported between two accesses\n========= RACECHECK SUMMARY: 1 hazard";
    const racecheck = `if [ "$2" = racecheck ]; then ${writing("--save", recording("racecheck.xml"))}; ${writing("--log-file", log)}; fi`;
    const { sanitizer } = await under("sanitize", {
      "compute-sanitizer": `${writing("--log-file", "========= ERROR SUMMARY: 0 errors")}\n${racecheck}`,
    });
    expect(sanitizer).toMatchObject({
      tools: ["memcheck", "racecheck", "synccheck", "initcheck"],
      findings: [{ kind: "race" }],
    });
  });

  it("does not take a sanitizer that failed for a clean result", async () => {
    const log = "========= Error: Device not supported.\n========= ERROR SUMMARY: 1 error";
    const report = await under("sanitize", { "compute-sanitizer": writing("--log-file", log) });
    expect([report.sanitizer, report.unavailable]).toEqual([
      undefined,
      { cause: "sanitizer-failed", detail: "Device not supported." },
    ]);
  });

  it("recognises a lack of rights to the counters", async () => {
    const report = await under("profile", { ncu: writing("--log-file", "==ERROR== ERR_NVGPUCTRPERM - no permission") });
    expect(report.unavailable).toEqual({ cause: "no-counter-rights" });
  });
});
