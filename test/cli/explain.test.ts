import { expect, it } from "vitest";
import { launching } from "../workspace/project";
import { inProject } from "./warpwise";

const KERNELS = `__global__ void gather(const float* in, const int* map, float* out, int stride) {
  __shared__ float tile[32][32];
  int i = threadIdx.x;
  out[i] = in[2 * i];
  tile[i % 32][0] = in[i * stride];
  out[i] += in[map[i]];
}
`;

const explain = (...args: string[]) => inProject({ "a.cu": KERNELS }).run("explain", "a.cu", ...args);

it("gives the contract's JSON", async () => {
  const { kernels } = JSON.parse((await explain("--format", "json")).stdout);
  expect(kernels).toMatchObject([{ name: "gather", line: 1, blockAssumed: true }]);
  for (const access of [
    { line: 4, column: 12, array: "in", space: "global", op: "load", transactions: 8, ideal: 4 },
    { line: 5, array: "tile", space: "shared", op: "store", transactions: 32, ideal: 1 },
    { line: 6, array: "in", transactions: null },
  ])
    expect(kernels[0].accesses).toContainEqual(expect.objectContaining(access));
});

it("draws used and wasted bytes, and says what is assumed and predicted", async () => {
  const { stdout } = await explain("--line", "4");
  expect(stdout).toMatch(/^ +7 {2}(####\.\.\.\.){4} {2}28-31$/m);
  expect(stdout).toContain("Transactions a request: 8. The ideal is 4.");
  expect(stdout).toMatch(/assumed block[^]*predictions/);
});

it("draws banks, and follows --block and --arg", async () => {
  const { stdout } = await explain("--line", "5", "--block", "16", "--arg", "stride=8");
  expect(stdout).toContain(`${"#".repeat(16)}${"-".repeat(16)}`);
  expect(stdout).toMatch(/^ +0 {2}#{16} +0-15$/m);
  expect(stdout).toContain("Transactions a request: 16.");
});

it("does not guess an address that depends on data", async () => {
  expect((await explain()).stdout).toMatch(/in\[map\[i\]\].*depends on data/);
});

it("lays a launch's grid over its data", async () => {
  const kernel =
    "__global__ void scale(float* v, int n) { int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) v[i] = 0; }\n";
  const { stdout } = await inProject({ "a.cu": kernel + launching(1000, "d, n") }).run(
    "explain",
    "a.cu",
    "--line",
    "6",
  );
  expect(stdout).toContain("4 blocks × 256 = 1024 threads");
  expect(stdout).toContain("[########][########][########][#######.]");
  expect(stdout).toContain("Surplus: 24.");
});

it.each([
  ["--line 2", "Line 2"],
  ["--block 64x64", "1024"],
  ["--arg stride", "--arg"],
  ["--arg step=2", "'step'"],
  ["--block 64 --warp 2", "no warp 2"],
])("refuses %s", async (flags, cause) => {
  expect(await explain(...flags.split(" "))).toMatchObject({
    exitCode: 2,
    stdout: "",
    stderr: expect.stringContaining(cause),
  });
});
