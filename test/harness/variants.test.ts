import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import type { Planner } from "../../server/src/api";
import { choicesFor } from "../../toolchain/harness/tune";
import { brief, plannerIn, plannerOf, program } from "./planning";

const usual = (planner: Planner, name?: string) =>
  planner.tuning({ name }).knobs.flatMap((knob) => (knob.isUsual ? knob.name : []));

function applied(planner: Planner, choices: Record<string, string>, name?: string) {
  const { edits, remark } = planner.application({ name }, choices);
  let text = readFileSync(planner.tuning({ name }).plan.file, "utf8");
  for (const { start, end, text: inserted } of edits.toSorted((a, b) => b.start - a.start))
    text = text.slice(0, start) + inserted + text.slice(end);
  return { text, remark };
}

const ADD = `__global__ void add(float* v, int n) { int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) v[i] += 1; }`;

describe("a sweep", () => {
  it("takes the block where it is free, and else the constant that sets it", async () => {
    expect(usual(await plannerOf(program("transpose")), "transpose")).toEqual(["block"]);
    expect(usual(await plannerOf(program("reduction")))).toEqual(["BLOCK"]);
    expect(usual(await plannerOf(program("product")))).toEqual(["TILE"]);
  });

  it("starts with the code as it stands, and refuses what it cannot sweep", async () => {
    const { knobs } = (await plannerOf(program("product"))).tuning({});
    expect(choicesFor("k", knobs, { sweeps: { TILE: ["16", "8"] } })).toEqual([{ TILE: "8" }, { TILE: "16" }]);
    expect(() => choicesFor("k", knobs, { sweeps: { WIDTH: [] } })).toThrow(/nothing called WIDTH.*block, TILE, STEP/);
    const many = Array.from({ length: 600 }, (_, i) => String(i));
    expect(() => choicesFor("k", knobs, { sweeps: { TILE: many } })).toThrow(/600 variants/);
  });

  it("gives each variant its own grid, block and partial results", async () => {
    const { plan, texts } = (await plannerOf(program("reduction"))).variant({}, { BLOCK: "128", ITEMS: "4" });
    expect(brief(plan!)).toBe("<<<(n + 511) / 512 | 128>>> in[16777216] sums[32768]");
    expect(Object.values(texts!)[0]).toContain("#define BLOCK 128\n#define ITEMS 4\n");
  });

  it("tells partial sums from partial maxima", async () => {
    const sums = readFileSync(program("reduction"), "utf8");
    const maxima = sums.replace(
      "s[threadIdx.x] += s[threadIdx.x + step]",
      "s[threadIdx.x] = fmaxf(s[threadIdx.x], s[threadIdx.x + step])",
    );
    const planners = await Promise.all([sums, maxima].map((text) => plannerIn(text)));
    expect(planners.map((planner) => planner.plan({}).buffers[1].mayHoldExtremes)).toEqual([false, true]);
  });

  it("finds the grid of a block so large that far blocks' indices overflow", async () => {
    const { plan } = (await plannerOf(program("reduction"))).variant({}, { BLOCK: "1024", ITEMS: "16" });
    expect(brief(plan!)).toBe("<<<(n + 16383) / 16384 | 1024>>> in[16777216] sums[1024]");
  });

  it("drops the variants that could not launch, or would leave an array", async () => {
    const planner = await plannerIn(`#define WIDTH 256
__global__ void __launch_bounds__(512) k(float* v, int n) {
  static_assert(WIDTH % 32 == 0);
  __shared__ float s[WIDTH];
  s[threadIdx.x] = v[blockIdx.x * blockDim.x + threadIdx.x];
  v[blockIdx.x * blockDim.x + threadIdx.x] = 2 * s[threadIdx.x];
}`);
    const why = (WIDTH: number, block: number) => planner.variant({}, { WIDTH: `${WIDTH}`, block: `${block}` }).dropped;
    expect(why(256, 128)).toBeUndefined();
    expect(why(256, 512)).toMatch(/leaves the array s/);
    expect(why(256, 96)).toMatch(/reaches v\[/);
    expect(why(1024, 1024)).toMatch(/__launch_bounds__/);
    expect(why(2048, 2048)).toMatch(/No GPU/);
    expect(why(100, 64)).toMatch(/assertion/);
    expect(why(16384, 64)).toMatch(/65536 bytes of shared/);
  });
});

describe("applying a variant", () => {
  it("changes the block together with the numbers of its grid", async () => {
    const { text } = applied(await plannerOf(program("transpose")), { block: "8x32" }, "transpose");
    expect(text).toContain("dim3 block(8, 32);\n  dim3 grid((cols + 7) / 8, (rows + 31) / 32);");
  });

  it("changes only the variable that both follow from", async () => {
    const planner = await plannerIn(
      `${ADD}\nvoid go(float* v, int n) { int threads = 256; add<<<(n + threads - 1) / threads, threads>>>(v, n); }`,
    );
    expect(applied(planner, { block: "512" }).text).toContain(
      "int threads = 512; add<<<(n + threads - 1) / threads, threads>>>",
    );
  });

  it("rewrites the launch where its variable serves another kernel too", async () => {
    const planner = await plannerIn(`${ADD}\n${ADD.replace("add", "other")}
void go(float* v, int count) { int t = 256, b = (count + t - 1) / t; add<<<b, t>>>(v, count); other<<<b, t>>>(v, count); }`);
    expect(applied(planner, { block: "64" }, "add").text).toContain(
      "t = 256, b = (count + t - 1) / t; add<<<(count + 63) / 64, 64>>>",
    );
  });

  it("changes a launch that repeats the tuned one, and names one that differs", async () => {
    const planner = await plannerIn(`${ADD}
void go(float* v) { int n = 1 << 20; add<<<(n + 255) / 256, 256>>>(v, n); add<<<(n + 255) / 256, 256>>>(v, n);
  add<<<1, 32>>>(v, 32); }`);
    const { text, remark } = applied(planner, { block: "64" });
    expect([text.split("<<<(n + 63) / 64, 64>>>").length - 1, remark]).toEqual([2, expect.stringContaining("a.cu:3")]);
  });

  it("changes a template argument where the launch gets it from", async () => {
    const planner = await plannerIn(`template <int EACH> __global__ void k(float* v, int n) {
  for (int j = 0; j < EACH; j++) { int i = (blockIdx.x * EACH + j) * blockDim.x + threadIdx.x; if (i < n) v[i]++; }
}
void go(float* v, int n) { const int each = 2; k<each><<<(n + 128 * each - 1) / (128 * each), 128>>>(v, n); }`);
    expect(applied(planner, { EACH: "8" }).text).toContain("const int each = 8; k<each><<<(n + 128 * each - 1)");
  });

  it("changes nothing where the host would go on counting the old blocks", async () => {
    const planner = await plannerIn(`__global__ void k(const float* v, float* sums, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(&sums[blockIdx.x], v[i]);
}
void go(const float* v, int n) { float* sums; int blocks = (n + (1 << 8) - 1) >> 8; cudaMalloc(&sums, 4 * blocks); k<<<blocks, 1 << 8>>>(v, sums, n); cudaFree(sums); }`);
    expect(planner.application({}, { block: "64" })).toEqual({
      edits: [],
      remark: expect.stringContaining("nothing was changed"),
    });
  });
});
