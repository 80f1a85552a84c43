import { describe, expect, it } from "vitest";
import { inProject } from "../cli/warpwise";
import { findingsIn, show } from "../rules/harness";

const KERNEL = "__global__ void bump(float* v, int n) { v[blockIdx.x * TILE + threadIdx.x] += 1; }";
const LAUNCHER = "void bumpAll(float* v, int n) { bump<<<(n + TILE - 1) / TILE, TILE>>>(v, n); }";
const spoken = (...lines: string[]) =>
  findingsIn(["#define TILE 64", ...lines].join("\n"))
    .filter(({ severity }) => severity === "error" || severity === "warning")
    .map(show);

describe("warpwise-assume", () => {
  const WHOLE = "// warpwise-assume n % TILE == 0 -- the caller pads";

  it("narrows what is chosen for a launcher, a template or a kernel", () => {
    expect(spoken(KERNEL, LAUNCHER)).toHaveLength(1);
    expect(spoken(KERNEL, WHOLE, LAUNCHER)).toEqual([]);
    expect(spoken(KERNEL, WHOLE, "template <class T>", LAUNCHER)).toEqual([]);
    expect(spoken(WHOLE, KERNEL, LAUNCHER)).toEqual([]);
    const alone = KERNEL.replace("TILE", "blockDim.x");
    expect(spoken(alone)).toEqual([expect.stringContaining("missing-bounds-check")]);
    expect(spoken(WHOLE, alone)).toEqual([]);
    expect(spoken(KERNEL)).toEqual([]);
  });

  it("takes several comments, and still finds what they allow", () => {
    const [finding] = spoken(KERNEL, "// warpwise-assume n > 0", "// warpwise-assume n < 100 && n % 32 == 0", LAUNCHER);
    expect(finding).toContain("With n = 96");
  });

  it("does not hide a caller that breaks it", () => {
    const main = "int main() { float* v; cudaMalloc(&v, 400); bumpAll(v, 100); cudaFree(v); }";
    expect(spoken(KERNEL, WHOLE, LAUNCHER, main)).toEqual([expect.stringContaining("error missing-bounds-check")]);
  });

  it.each(["(n % 64 == 0", "n is a multiple of 64", "n > 0; }"])("says that %s has no effect", async (text) => {
    const file = ["#define TILE 64", KERNEL, `// warpwise-assume ${text}`, LAUNCHER].join("\r\n");
    const { spoken, problems } = await inProject({ "bump.cu": file }).check(".");
    expect(spoken).toEqual(["bump.cu:2 missing-bounds-check"]);
    expect(JSON.stringify(problems)).toContain("has no effect");
  });
});

describe("warpwise-arguments", () => {
  const MAIN = `int main(int argc, char** argv) {
    int n = 64, rounds = 1;
    for (int i = 1; i < argc; i++)
      if (!strcmp(argv[i], "-n")) n = atoi(argv[++i]);
      else if (strncmp(argv[i], "-r", 2) == 0) rounds = std::stoi(argv[i] + 2);
    float* v; cudaMalloc(&v, n * sizeof(float));
    while (rounds--) bumpAll(v, n);
    cudaFree(v);
  }`;

  it("makes the arguments the program's own values", () => {
    expect(spoken(KERNEL, LAUNCHER, "// warpwise-arguments -r3 -n 640", MAIN)).toEqual([]);
    expect(spoken(KERNEL, LAUNCHER, "// warpwise-arguments", MAIN)).toEqual([]);
    expect(spoken(KERNEL, LAUNCHER, "// warpwise-arguments -r3 -n 70", MAIN)).toEqual([
      expect.stringMatching(/error missing-bounds-check: Thread 6 of block 1 reads v\[70\]/),
    ]);
  });
});

describe("open sizes", () => {
  const product = (pitch: string) => `__global__ void multiply(float* a, float* b, float* c, int m, int n, int k) {
      int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
      if (x < n && y < m) for (int i = 0; i < k; i++) c[y * n + x] += a[y * ${pitch} + i] * b[i * n + x];
    }
    int main(int argc, char** argv) {
      int m = atoi(argv[1]), n = atoi(argv[2]), k = atoi(argv[3]);
      float *a, *b, *c;
      cudaMalloc(&a, m * k * sizeof(float)); cudaMalloc(&b, k * n * sizeof(float)); cudaMalloc(&c, m * n * sizeof(float));
      upload(a, b, c, 1);
      multiply<<<dim3((n + 15) / 16, (m + 15) / 16), dim3(16, 16)>>>(a, b, c, m, n, k);
      download(c, 1);
      cudaFree(a); cudaFree(b); cudaFree(c);
    }`;

  it("are odd and differ, so that the wrong pitch shows", () => {
    expect(spoken(product("k"))).toEqual([]);
    expect(spoken(product("n"))).toEqual([expect.stringMatching(/out-of-bounds.*n = 1001, m = 603, k = 407/)]);
  });
});
