// These have the GPU to themselves, one at a time.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { before, describe, it } from "node:test";
import {
  eventsOf,
  template,
  execute,
  lineOf,
  median,
  noGpu,
  noProfiler,
  program,
  run,
  scratch,
  warpwise,
} from "./harness.mjs";

// The template is small enough for the CPU, and so too brief to time.
const vectorAdd = path.join(scratch, "vector-add.cu");
fs.writeFileSync(vectorAdd, fs.readFileSync(template("vector-add"), "utf8").replace(/\bn = \d+;/, "n = 50000000;"));
const matrixAdd = program("matrix-add");
const timed = {
  "vector-add": vectorAdd,
  "tiled-matmul": template("tiled-matmul"),
  "matrix-add": matrixAdd,
};
const executableOf = (name) => path.join(scratch, name + (process.platform === "win32" ? ".exe" : ""));
const percent = (ratio) => `${ratio >= 1 ? "+" : ""}${((ratio - 1) * 100).toFixed(1)}%`;

/** Straight from ncu, with none of our code between. */
async function profilerNs(executable) {
  const flags = ["--clock-control", "none", "--metrics", "gpu__time_duration.sum", "--print-units", "base"];
  const { stdout } = await execute("ncu", [...flags, executable]);
  return Number(/gpu__time_duration\.sum\s+\S+\s+([\d,]+)/.exec(stdout)?.[1].replaceAll(",", ""));
}

/** Traced over untraced, taking turns so that a drift of the machine hits both. */
async function overhead(name, file) {
  const walls = { traced: [], untraced: [] };
  for (let round = 0; round < 3; round++)
    for (const [side, ...flags] of [["traced"], ["untraced", "--no-trace"]]) {
      const { report } = await run(`${name}-${side}`, file, "--repeats", "3", "--no-history", ...flags);
      walls[side].push(...report.benchmark.wallNs);
    }
  return median(walls.traced) / median(walls.untraced);
}

describe("timings", { skip: noGpu }, () => {
  before(() =>
    Promise.all([
      ...Object.entries(timed).map(([name, file]) => warpwise("build", file, "-o", executableOf(name))),
      ...["streams", "many-launches"].map((name) => warpwise("build", program(name))),
    ]),
  );

  for (const name of Object.keys(timed))
    it(`${name}: the kernel's time is within 3% of Nsight Compute's`, { skip: noProfiler }, async (test) => {
      const { report } = await run(`${name}-executable`, executableOf(name), "--repeats", "3");
      const [ours, theirs] = [median(report.benchmark.kernels[0].medianNs), await profilerNs(executableOf(name))];
      test.diagnostic(`${ours / 1000} µs against ${theirs / 1000} µs: ${percent(ours / theirs)}`);
      assert.ok(Math.abs(ours / theirs - 1) < 0.03);
    });

  for (const [name, file, limit] of [
    ["vector-add", vectorAdd, 1.05],
    ["many-launches", program("many-launches"), 1.3],
  ])
    it(`${name}: tracing adds less than ${percent(limit)}`, async (test) => {
      const ratio = await overhead(name, file);
      test.diagnostic(percent(ratio));
      assert.ok(ratio < limit);
    });

  it("vector add has its kernel and its three copies", async () => {
    const { report } = await run("vector-add", vectorAdd, "--no-history");
    assert.deepEqual(
      eventsOf(report, "kernel").map(({ name, block }) => [name, block]),
      [["vectorAdd", [256, 1, 1]]],
    );
    assert.deepEqual(
      eventsOf(report, "copy").map(({ direction, hostMemory }) => `${hostMemory} ${direction}`),
      ["pageable host-to-device", "pageable host-to-device", "pageable device-to-host"],
    );
  });

  it("each of 100,000 launches is recorded with its line", async () => {
    const { stderr, report } = await run("many-launches", program("many-launches"));
    const kernels = eventsOf(report, "kernel");
    assert.equal(kernels.length, 100_000);
    assert.deepEqual([...new Set(kernels.map(({ site }) => site.line))], [lineOf(program("many-launches"), "launch")]);
    assert.match(stderr, /launched 100,000 times/);
  });

  it("two streams overlap, inside NVTX ranges", async () => {
    const { stderr, report } = await run("streams", program("streams"), "--no-history");
    const copies = eventsOf(report, "copy");
    const overlaps = (a, b) => a.row !== b.row && a.startNs < b.startNs + b.ns && b.startNs < a.startNs + a.ns;
    assert.ok(eventsOf(report, "kernel").some((kernel) => copies.some((copy) => overlaps(kernel, copy))));
    assert.ok(copies.every(({ hostMemory }) => hostMemory === "pinned"));
    const ranges = eventsOf(report, "range");
    assert.equal(ranges.find(({ name }) => name === "pipeline").site.line, lineOf(program("streams"), "range"));
    assert.equal(ranges.filter(({ name, depth }) => name === "chunk" && depth === 1).length, 8);
    assert.doesNotMatch(stderr, /never overlapped/);
  });

  it("streams that take turns are pointed out", async () => {
    const { stderr } = await run("streams-serial", program("streams"), "--no-history", "--", "serial");
    assert.match(stderr, /2 streams took turns/);
  });

  it("Compare shows the slowdown of swapping row and column", async (test) => {
    await run("swapped-before", matrixAdd, "--repeats", "5");
    const { stderr } = await run("swapped-after", matrixAdd, "--repeats", "5", "-D", "SWAPPED");
    const slowdown = Number(/^addMatrices .* ([\d.]+)× slower$/m.exec(stderr)?.[1]);
    test.diagnostic(`${slowdown}× slower`);
    assert.ok(slowdown > 1.5, stderr);
  });

  it("gives the speed-up over a function", { skip: process.platform === "win32" && "needs gcc" }, async () => {
    const { stderr, report } = await run("speed-up", matrixAdd, "--baseline-function", "addOnCpu", "--no-history");
    assert.equal(report.baseline.calls, 1);
    assert.match(stderr, /× for the kernels alone.*\n.*× with the copies/);
  });

  it("a profile measures the sectors that were predicted", { skip: noProfiler }, async () => {
    for (const [name, sectors, ...flags] of [
      ["profile", 4],
      ["profile-swapped", 32, "-D", "SWAPPED"],
    ]) {
      const [{ loads, dramBytes, peakBytesPerSecond, durationNs }] = (await run(name, matrixAdd, "--profile", ...flags))
        .report.profile.kernels;
      assert.equal(loads.sectors / loads.requests, sectors);
      assert.ok((dramBytes / durationNs) * 1e9 < peakBytesPerSecond);
      assert.deepEqual(loads.predicted, { min: sectors, max: sectors });
    }
  });

  it("a profile places a kernel that arithmetic bounds", { skip: noProfiler }, async () => {
    const { stderr, report } = await run("profile-matmul", template("tiled-matmul"), "--profile");
    assert.ok(report.profile.kernels[0].arithmetic.flops >= 2 * 1000 ** 3);
    assert.match(stderr, /of the roof that arithmetic sets/);
  });

  it("a profile takes only the first launches of a kernel", { skip: noProfiler }, async () => {
    const { profile } = (await run("profile-streams", program("streams"), "--profile", "--time-limit", "30")).report;
    assert.ok(profile.kernels[0].launches < 8 && profile.launchLimit === 3);
  });
});
