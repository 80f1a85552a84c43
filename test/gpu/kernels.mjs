// One kernel at a time: run alone, compared, and tuned. These have the GPU to themselves.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { describe, it } from "node:test";
import { execute, keep, noGpu, reportOf, root, scratch, warpwise } from "./harness.mjs";

const source = (name) => path.join(root, "test", "harness", "programs", `${name}.cu`);
const range = (count) => Array.from({ length: count }, (_, i) => i + 1);
const MINUTE_MS = 60_000;

async function report(name, ...args) {
  const { report, ...result } = await reportOf(name, ...args);
  return { ...result, ...report };
}

/** Times every variant in one program of its own, which shares no code with the tuner. Gives microseconds by label. */
async function sweepExhaustively(name, variants) {
  const text = fs.readFileSync(source(name), "utf8").replace(/^#(include|define).*/gm, "");
  const [kernel] = /__global__[^]*?\n}/.exec(text);
  const spaces = new Map(
    variants.map(({ constants }) => [constants, `space${variants.findIndex((v) => v.constants === constants)}`]),
  );
  const program = `#include <algorithm>
#include <cstdio>
${[...spaces].map(([constants, space]) => `namespace ${space} { ${constants}\n${kernel} }`).join("\n")}
__global__ void fill(float* x) { unsigned i = blockIdx.x * 256 + threadIdx.x; x[i] = i * 2654435761u / 4e9f; }
float *a, *b, *c, *flush;
template <class Launch> void time(const char* label, Launch launch) {
  const int rounds = 101;
  cudaEvent_t events[2 * rounds];
  float ms[rounds];
  for (auto& event : events) cudaEventCreate(&event);
  for (int i = -3; i < rounds; i++) {
    cudaMemsetAsync(flush, 0, 64 << 20);
    if (i >= 0) cudaEventRecord(events[2 * i]);
    launch();
    if (i >= 0) cudaEventRecord(events[2 * i + 1]);
  }
  if (cudaDeviceSynchronize() || cudaGetLastError()) exit(1);
  for (int i = 0; i < rounds; i++) cudaEventElapsedTime(&ms[i], events[2 * i], events[2 * i + 1]);
  std::sort(ms, ms + rounds);
  printf("%s\\t%f\\n", label, ms[rounds / 2] * 1000);
}
int main() {
  for (float** each : {&a, &b, &c, &flush}) cudaMalloc(each, 64 << 20), fill<<<1 << 16, 256>>>(*each);
${variants.map(({ label, constants, launch }) => `  time("${label}", [] { ${spaces.get(constants)}::${launch}; });`).join("\n")}
}`;
  const file = path.join(scratch, `every-${name}.cu`);
  fs.writeFileSync(file, program);
  const built = await warpwise("build", file);
  assert.equal(built.status, 0, built.stderr);
  const { status, stdout } = await execute(built.stdout.trim(), []);
  assert.equal(status, 0);
  keep(`every-${name}.tsv`, stdout);
  return new Map(
    stdout
      .trim()
      .split("\n")
      .map((line) => [line.split("\t")[0], Number(line.split("\t")[1])]),
  );
}

const blocksFor = (work, each) => Math.ceil(work / each);
const SIDES = [1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192, 256, 512, 1024];
const CASES = {
  transpose: {
    kernel: ["--kernel", "transpose"],
    every: ({ rows, cols }) =>
      SIDES.flatMap((x) => SIDES.map((y) => [x, y]))
        .filter(([x, y]) => x * y >= 32 && x * y <= 1024)
        .map(([x, y]) => ({
          label: y > 1 ? `${x}x${y}` : `${x}`,
          constants: "",
          launch: `transpose<<<dim3(${blocksFor(cols, x)}, ${blocksFor(rows, y)}), dim3(${x}, ${y})>>>(a, b, ${rows}, ${cols})`,
        })),
  },
  reduction: {
    flags: ["--sweep", "BLOCK", "--sweep", "ITEMS"],
    every: ({ n }) =>
      [32, 64, 128, 256, 512, 1024].flatMap((block) =>
        [...range(16), 24, 32].map((items) => ({
          label: `${block},${items}`,
          constants: `const int BLOCK = ${block}, ITEMS = ${items};`,
          launch: `partialSums<<<${blocksFor(n, block * items)}, ${block}>>>(a, b, ${n})`,
        })),
      ),
  },
  product: {
    kernel: ["--kernel", "product"],
    every: ({ M, N, K }) =>
      range(32)
        .slice(3)
        .map((tile) => ({
          label: `${tile}`,
          constants: `const int TILE = ${tile}, STEP = 1;`,
          launch: `product<<<dim3(${blocksFor(N, tile)}, ${blocksFor(M, tile)}), dim3(${tile}, ${tile})>>>(a, b, c, ${M}, ${N}, ${K})`,
        })),
  },
};

describe("one kernel", { skip: noGpu }, () => {
  for (const [name, { kernel = [], flags = [], every }] of Object.entries(CASES))
    it(`tunes the ${name} to within 3% of an exhaustive sweep in a minute, and applies that`, async (t) => {
      const copy = path.join(scratch, `${name}.cu`);
      fs.copyFileSync(source(name), copy);
      const before = await report(`before-${name}`, "harness", copy, ...kernel, "--large", "--pin");
      const started = performance.now();
      const tuning = await report(`tuning-${name}`, "tune", copy, ...kernel, ...flags, "--apply");
      const tookMs = performance.now() - started;
      assert.deepEqual(
        tuning.variants.filter(({ status }) => status !== "right"),
        [],
      );
      const sizes = Object.fromEntries(tuning.values.map(({ name, text }) => [name, Number(text)]));
      const times = await sweepExhaustively(name, every(sizes));
      const chosen = Object.values(tuning.variants[tuning.best].choices).join();
      const [best, least] = [...times].sort((a, b) => a[1] - b[1])[0];
      t.diagnostic(
        `${tuning.variants.length} variants in ${(tookMs / 1000).toFixed(1)} s, speed-up ${tuning.speedup.toFixed(2)}. ` +
          `Of ${times.size} in the sweep, its ${chosen} takes ${times.get(chosen)} µs and the best, ${best}, ${least} µs.`,
      );

      const after = await report(`after-${name}`, "harness", copy, ...kernel, "--run");
      t.diagnostic(`As applied: ${before.timing.medianNs / 1000} µs before, ${after.timing.medianNs / 1000} µs after.`);
      assert.deepEqual(after.launch, tuning.variants[tuning.best].launch);
      assert.deepEqual(
        after.checks.map(({ against, outputs }) => [against, outputs[0].wrong]),
        [["pinned", 0]],
      );
      assert.ok(after.timing.medianNs < before.timing.medianNs);
      assert.ok(times.get(chosen) <= 1.03 * least);
      assert.ok(tookMs < MINUTE_MS);
    });

  it("rejects a faster variant whose output is wrong", async () => {
    const { variants, best } = await report(
      "tuning-planted",
      "tune",
      source("product"),
      "--sweep",
      "TILE=32,64",
      "--sweep",
      "STEP=1,20",
    );
    const statuses = variants.map(({ choices, status }) => `${Object.values(choices)} ${status}`);
    assert.deepEqual(statuses, ["8,1 right", "32,1 right", "32,20 wrong", "64,1 dropped", "64,20 dropped"]);
    assert.ok(variants[2].timing.medianNs < variants[best].timing.medianNs);
  });

  it("loses only the variant that faults, hangs or does not build", async () => {
    const { variants } = await report(
      "tuning-mishaps",
      "tune",
      source("mishaps"),
      "--sweep",
      "MISHAP=1,2,3,4,5",
      "--time-limit",
      "2",
    );
    assert.deepEqual(
      variants.map(({ status }) => status),
      ["right", "failed", "hung", "not-built", "wrong", "right"],
    );
  });

  it("runs the files that have no main", async () => {
    for (const name of ["solve", "kernel-alone"]) {
      const { status, gpu, timing } = await report(`kernel-${name}`, "harness", source(name), "--run");
      assert.equal(status, 0);
      assert.ok(gpu.peakBytesPerSecond > 0 && timing.medianNs > 0);
    }
  });

  it("maps the wrong elements, and calls no wrong output faster", async () => {
    const sizes = ["--set", "rows=3000", "--set", "cols=2000"];
    const args = ["harness", source("transpose"), "--kernel", "transposeTiled", ...sizes, "--reference", "transpose"];
    const { status, stdout, stderr, checks } = await report("kernel-wrong", ...args);
    assert.equal(status, 1);
    const [{ wrong, first }] = checks[0].outputs;
    // The last 16 rows are zero, which a few of the right values are within the tolerance of.
    assert.ok(wrong > 0.999 * 16 * 3000 && wrong <= 16 * 3000);
    assert.deepEqual([first.position, first.writer.block], [{ row: 1984, column: 0 }, [62, 0, 0]]);
    assert.doesNotMatch(stdout + stderr, /as fast/);
  });

  it("compares with a host function and with the pinned run", async () => {
    const args = ["harness", source("transpose"), "--kernel", "transpose", "--set", "rows=3000", "--set", "cols=2000"];
    await report("kernel-first", ...args, "--pin");
    const { status, checks, timing } = await report(
      "kernel-faster",
      ...args,
      "--block",
      "8x32",
      "--reference",
      "transposeOnHost",
    );
    assert.equal(status, 0);
    assert.deepEqual(
      checks.map(({ against, outputs }) => [against, outputs[0].wrong]),
      [
        ["host", 0],
        ["pinned", 0],
      ],
    );
    assert.ok(timing.medianNs < checks[1].timing.medianNs);
  });
});
