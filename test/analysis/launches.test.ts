import { describe, expect, it } from "vitest";
import { factsOf } from "../rules/harness";

const KERNEL = `__global__ void fill(float* v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) v[2 * i] = 1;
}
`;

const launchWith = (blocks, before = "") =>
  factsOf(`${KERNEL}void run(float* v, int n) { ${before} fill<<<${blocks}, 256>>>(v, n); }`).trials[0].case.scenario;

describe("how a grid was rounded", () => {
  it.each([
    "(n + 255) / 256",
    "(n + 256 - 1) / 256",
    "(n - 1) / 256 + 1",
    "n / 256 + 1",
    "n / 256 + (n % 256 != 0)",
    "(int)ceil(n / 256.0)",
    "(n + 255) >> 8",
    "cuda::ceil_div(n, 256)",
  ])("%s is up", (blocks) => {
    expect(launchWith(blocks).rounding[0]).toMatchObject({ direction: "up", work: 1000, perBlock: 256 });
  });

  it.each(["n / 256", "(int)ceil(n / 256)"])("%s is down", (blocks) => {
    expect(launchWith(blocks).rounding[0]).toEqual({ direction: "down", work: 1000, perBlock: 256 });
  });

  it("keeps to sizes that the host code allows", () => {
    expect(launchWith("n / 256", "assert(n % 256 == 0);").rounding[0]?.work).toBe(1024);
  });
});

describe("what the editor is told", () => {
  const text = `${KERNEL}int main() { float* v; cudaMalloc(&v, 8000); fill<<<4, 256>>>(v, 1000); cudaFree(v); }`;
  const facts = factsOf(text);

  it("draws a warp's addresses, and follows the user's values", () => {
    const picture = facts.pictureAt(text.indexOf("v[2"));
    expect(picture).toMatchObject({ kind: "access", transactions: 8, ideal: 4, blockOrigin: "program" });
    expect(picture.lanes[3]).toEqual({ thread: [3, 0, 0], state: "active", offset: 24 });
    const short = facts.pictureAt(text.indexOf("v[2"), { arguments: { n: 4 } });
    expect(short.lanes.filter(({ state }) => state === "active")).toHaveLength(4);
    expect(short.transactions).toBe(1);
  });

  it("lays the grid over the data", () => {
    expect(facts.pictureAt(text.indexOf("<<<"))).toMatchObject({
      grid: [4, 1, 1],
      block: [256, 1, 1],
      data: [1000, 1, 1],
    });
  });

  it("gives the range of an index", () => {
    expect(facts.rangeAt(text.indexOf("i < n"))).toMatchObject({
      name: "i",
      min: 0,
      max: 1023,
      launches: [{ isLaunchAssumed: false }],
    });
  });
});
