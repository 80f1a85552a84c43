import { describe, expect, it } from "vitest";
import { factsOf, findingsIn } from "../rules/harness";

describe("the budget", () => {
  it("counts a kernel that is too much work as skipped, and still checks the others", () => {
    const helpers = Array.from(
      { length: 20 },
      (_, i) => `__device__ int f${i + 1}(int x) { return f${i}(x) + f${i}(x + 1); }`,
    );
    const { kernels } = factsOf(`__device__ int f0(int x) { return x; }
${helpers.join("\n")}
__global__ void heavy(int* v) { v[0] = f20(1); }
__global__ void light(int* v) { v[threadIdx.x] = 0; }`);
    expect(kernels.map(({ skipped }) => skipped)).toEqual(["budget", undefined]);
  });

  it("stops at a kernel with thousands of accesses, and tells a repeated fault only so often", () => {
    const stores = Array.from({ length: 5000 }, (_, i) => `v[threadIdx.x * 64 + ${i * 4096}] = 0;`);
    const { kernels, trials } = factsOf(`__global__ void k(int* v) {\n${stores.join("\n")}\n}
void run(int* v) { k<<<1, 32>>>(v); }`);
    expect(kernels[0].skipped).toBe("budget");
    expect(trials[0].run.faults).toHaveLength(100);
  });

  it("reaches the last round of a long loop without running the others", () => {
    const [finding] = findingsIn(`__global__ void sum(float* v) { for (int i = 0; i <= 50000000; i++) v[i] = 0; }
int main() { float* v; cudaMalloc(&v, 50000000 * sizeof(float)); sum<<<1, 1>>>(v); cudaFree(v); }`);
    expect(finding.message).toContain("v[50000000]");
  });

  it("finishes on a type that is defined through its own name", () => {
    const { kernels } = factsOf(`struct Config { using Tile = Pair<Tile, Tile, Tile>; };
__global__ void k(Config::Tile* v, int* out) { out[threadIdx.x] = 0; }`);
    expect(kernels[0].accesses).toMatchObject([{ array: "out", transactions: 4 }]);
  });

  it("finishes on a pointer that many branches reassign", () => {
    const branches = Array.from(
      { length: 60 },
      (_, i) => `if (flags[${i}]) std::swap(a, b); if (flags[${i + 60}]) a += 1;`,
    );
    expect(
      findingsIn(`void f(int* flags, float* a, float* b) { ${branches.join("\n")} a[0] = 1; cudaFree(b); }`),
    ).toEqual([]);
  });
});

it("takes a comparison that lacks its right side for unknown", () => {
  expect(findingsIn("int main(int argc, char** argv) { if (argc > && argv[1]) cudaFree(0); }")).toEqual([]);
});
