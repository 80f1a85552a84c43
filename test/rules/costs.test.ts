// The rules on costs: where each speaks, and the like cases in which its cure would gain little.
import { describe, expect, it } from "vitest";
import { RULES } from "../../server/src/rules";
import { applyFix, offersIn } from "./harness";

const INDEX = "int i = blockIdx.x * blockDim.x + threadIdx.x, t = threadIdx.x;";

function program(body: string, configuration = "1 << 14, 256") {
  return `__global__ void run(float* v, float* out, int* keys, int n) {\n${INDEX}\n${body}\n}
void start(float* v, float* out, int* keys, int blocks) { run<<<${configuration}>>>(v, out, keys, 1 << 22); }`;
}

function told(id: string, text: string, defines: Record<string, string> = {}) {
  return offersIn(text, { defines }).filter(({ rule }) => rule === id);
}

function itSpeaks(id: string, cases: Record<string, string>, quiet: Record<string, string>) {
  it.each(Object.entries(cases))("speaks of %s", (_name, text) => expect(told(id, text)).toHaveLength(1));
  it.each(Object.entries(quiet))("is quiet on %s", (_name, text) => expect(told(id, text)).toEqual([]));
}

describe("double-arithmetic", () => {
  itSpeaks(
    "double-arithmetic",
    {
      "a function of a double": program("v[i] = 1.0f / (1.0f + exp(-1.7 * v[i]));"),
      "a power": program("v[i] = pow(v[i], 2.0);"),
      "a loop": program("float x = v[i]; for (int k = 0; k < 100; k++) x *= 0.99; v[i] = x;"),
      "a helper": `__device__ float wave(float x) { return sin(2.0 * M_PI * x); }\n${program("v[i] = wave(v[i]);")}`,
    },
    {
      "what the compiler narrows": program("v[i] = v[i] / 2.0; out[i] = 1.0 / sqrtf(v[i]);"),
      constants: program("const float scale = sqrt(2.0 / M_PI) * 0.1; v[i] *= scale;"),
      "a function that says double": program("double sum = v[i]; v[i] = exp(0.1 * sum);"),
      "one thread's work": program("v[i] = 0; if (i == 0) out[0] = exp(0.1 * out[0]);"),
      "a little beside many loads": program(
        "float x = 0; for (int k = 0; k < 64; k++) x += v[k * n + i]; out[i] = 0.1 * x;",
      ),
    },
  );

  it("goes by the GPU that the code is for", () => {
    const text = program("v[i] = 0.9 * v[i] + 0.1;");
    const counts = ["860", "900"].map((number) => told("double-arithmetic", text, { __CUDA_ARCH__: number }).length);
    expect(counts).toEqual([1, 0]);
    expect(told("double-arithmetic", program("v[i] = pow(v[i], 2.2);"), { __CUDA_ARCH__: "900" })).toHaveLength(1);
  });

  it("mends every literal", () => {
    const { bad, good } = RULES.find(({ id }) => id === "double-arithmetic")!.doc();
    expect(applyFix(bad, told("double-arithmetic", bad)[0]!.fixes[0]!)).toBe(good);
    const named = program("v[i] = sin(2.0 * M_PI * v[i]) * 1e-3;");
    expect(applyFix(named, told("double-arithmetic", named)[0]!.fixes[0]!)).toContain(
      "sin(2.0f * float(M_PI) * v[i]) * 1e-3f",
    );
  });
});

describe("warp-divergence", () => {
  const tree = (load: string, test: string) =>
    program(`__shared__ float s[256]; ${load} __syncthreads();
      for (int d = 1; d < 256; d *= 2) { if (${test}) s[t] += s[t - d]; __syncthreads(); }
      if (t == 255) out[blockIdx.x] = s[t];`);
  const sum = (bound: string, threads: number, loads: number) =>
    program(
      `__shared__ float s[${threads}]; float own = 0;
      for (int k = 0; k < ${loads}; k++) own += v[k * n + i];
      s[t] = own; __syncthreads();
      for (int d = 1; d < ${bound}; d *= 2) { if (t % (2 * d) == 0) s[t] += s[t + d]; __syncthreads(); }
      if (t == 0) out[blockIdx.x] = s[0];`,
      `1 << 14, ${threads}`,
    );
  const sides = (test: string, rounds: number) =>
    program(`float x = v[i];
      if (${test}) for (int k = 0; k < ${rounds}; k++) x = x * x + 0.1f;
      else for (int k = 0; k < ${rounds}; k++) x = x * 0.7f - 0.2f;
      v[i] = x;`);

  itSpeaks(
    "warp-divergence",
    {
      "the tree of a scan": tree("s[t] = v[i];", "(t + 1) % (2 * d) == 0"),
      "odd and even": sides("i & 1", 200),
      "an unrolled tree of 1024 after two loads": sum("1024", 1024, 2),
      "a tree of 128 that divides, after eight loads": sum("blockDim.x", 128, 8),
    },
    {
      "an unrolled tree of 128": sum("128", 128, 1),
      "an unrolled tree after eight loads": sum("256", 256, 8),
      "a tree of 64 that divides": sum("blockDim.x", 64, 1),
      "a tree that divides, after 64 loads": sum("blockDim.x", 256, 64),
      "a tree after many loads": tree(
        "s[t] = 0; for (int k = 0; k < 256; k++) s[t] += v[k * 4096 + i];",
        "(t + 1) % (2 * d) == 0",
      ),
      "light sides": sides("i & 1", 2),
      "whole warps": sides("t / 32 % 2", 200),
      "a branch on data": sides("keys[i] & 1", 200),
      "the edge of the data": sides("t < 100", 200),
    },
  );
});

describe("local-memory", () => {
  const counts = (length: number, index: string) =>
    program(`float own[${length}] = {};
      for (int k = 0; k < 16; k++) own[${index}] += v[k * n + i];
      for (int k = 0; k < ${length}; k++) out[i] += own[k];`);

  itSpeaks(
    "local-memory",
    {
      "an index from data": counts(64, "keys[k * n + i] % 64"),
      "an index from the thread": counts(64, "(t + k) % 64"),
    },
    {
      "a loop's counter": counts(64, "k"),
      "an array that stays in registers": counts(4, "keys[k * n + i] % 4"),
      "a table": program("int steps[] = {1, 2, 3, 5, 8, 13, 21, 34}; v[i] = steps[keys[i] % 8];"),
    },
  );
});

describe("small-block", () => {
  const twice = (configuration: string) => program("v[i] *= 2;", configuration);

  itSpeaks(
    "small-block",
    { "a large grid": twice("1 << 20, 8"), "a grid that grows with the input": twice("(blocks + 3) / 4, 4") },
    { "a whole warp": twice("1 << 20, 32"), "a small grid": twice("8, 4") },
  );
});

describe("atomic-contention", () => {
  itSpeaks(
    "atomic-contention",
    {
      "one sum": program("atomicAdd(out, v[i]);"),
      "two, once": program("atomicAdd(out, v[i]);\natomicAdd(out + 1, v[i] * v[i]);"),
      "a sum for each block": program("atomicAdd(&out[blockIdx.x], v[i]);"),
    },
    {
      "one thread of each warp": program("if (t % 32 == 0) atomicAdd(out, v[i]);"),
      "a histogram": program("atomicAdd(&out[keys[i]], 1);"),
      "threads that data picks": program("if (v[i] > 0) atomicAdd(out, v[i]);"),
      tickets: program("out[atomicAdd(keys, 1)] = v[i];"),
      "integers for each block": program("atomicAdd(&keys[blockIdx.x], v[i] > 0);"),
      "integers after many loads": program(
        "int sum = 0; for (int k = 0; k < 256; k++) sum += v[k * n + i]; atomicAdd(keys, sum);",
      ),
      "a small grid": program("atomicAdd(out, v[i]);", "1, 64"),
    },
  );
});
