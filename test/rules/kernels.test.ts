// Faults inside one kernel, each beside the nearest correct code.
import { describe, expect, it } from "vitest";
import { expectMarkedFindings, findingsIn, lineOf } from "./harness";

const INDEX = "int i = blockIdx.x * blockDim.x + threadIdx.x;";

/** A kernel `k` on a buffer `v` of floats. */
function launched(kernel: string, count: number | string, launch: string) {
  return `${kernel}
    int main() {
      float* v;
      cudaMalloc(&v, (${count}) * sizeof(float));
      ${launch}
      cudaFree(v);
    }`;
}

function messagesOf(text: string, rule: string) {
  return findingsIn(text).flatMap((finding) => (finding.rule === rule ? [finding.message] : []));
}

describe("bounds", () => {
  it("finds the last item of a strided loop in a middle block", () => {
    const kernel = (test: string) => `__global__ void k(float* v, int n) {
      for (int i = blockIdx.x * blockDim.x + threadIdx.x; ${test}; i += blockDim.x * gridDim.x) v[i] = 1;
    }`;
    const program = (test: string) => launched(kernel(test), "1 << 20", "k<<<349, 256>>>(v, 1 << 20);");
    expect(messagesOf(program("i <= n"), "out-of-bounds")).toEqual([
      expect.stringContaining("Thread 0 of block 257 writes v[1048576]"),
    ]);
    expectMarkedFindings(program("i < n"));
  });

  it("names the row that an index leaves, and lets a table be walked flat from row 0", () => {
    const program = (read: string) => `__global__ void k(float* v) {
      __shared__ float t[8][32];
      t[threadIdx.x / 32][threadIdx.x % 32] = v[threadIdx.x];
      __syncthreads();
      v[threadIdx.x] = ${read};
    }
    void run(float* v) { k<<<1, 256>>>(v); }`;
    expect(messagesOf(program("t[1][threadIdx.x % 32 + 1]"), "out-of-bounds")).toEqual([
      "Thread 31 of block 0 reads t[1][32], but a row of t holds 32 elements. Keep the last index below 32.",
    ]);
    expect(messagesOf(program("t[threadIdx.x / 32 + 1][0]"), "out-of-bounds")).toEqual([
      "Thread 224 of block 0 reads t[8][0], but t has 8 rows. Keep the first index below 8.",
    ]);
    expectMarkedFindings(program("t[0][255 - threadIdx.x]"));
  });

  it("counts from where a parameter points", () => {
    const program = launched("__global__ void k(float* b) { b[threadIdx.x] = 0; }", 1064, "k<<<1, 128>>>(v + 1000);");
    expect(findingsIn(program)[0]!.message).toContain("Thread 64 of block 0 writes b[64], but b holds 64 elements");
  });

  it("follows sizes that were copied to constant memory", () => {
    const program = (size: number, marker: string) =>
      launched(
        `struct Sizes { int n; float step; };
        __constant__ Sizes sizes;
        __global__ void k(float* v) {
          ${INDEX}
          if (i < sizes.n) v[i] = sizes.step; ${marker}
        }`,
        1000,
        `Sizes own = {${size}, 0.5f}; cudaMemcpyToSymbol(sizes, &own, sizeof(own)); k<<<4, 256>>>(v);`,
      );
    expectMarkedFindings(program(1001, "// expect: out-of-bounds"));
    expectMarkedFindings(program(1000, ""));
  });

  it("stops following a constant whose address is taken", () =>
    expectMarkedFindings(
      launched(
        `__constant__ int n;
        __global__ void k(float* v) { ${INDEX} if (i < n) v[i] = 0; }`,
        300,
        `int size = 1000; void* at;
        cudaMemcpyToSymbol(n, &size, sizeof(int));
        cudaGetSymbolAddress(&at, n);
        size = 300;
        cudaMemcpy(at, &size, sizeof(int), cudaMemcpyHostToDevice);
        k<<<2, 256>>>(v);`,
      ),
    ));

  it("sees cuRAND write a generator's state", () =>
    expectMarkedFindings(`
      __global__ void seed(curandState* states) {
        ${INDEX}
        curand_init(1, i, 0, &states[i]); // expect: missing-bounds-check
      }
      int main() {
        curandState* states;
        cudaMalloc(&states, 1000 * sizeof(curandState));
        seed<<<4, 256>>>(states);
        cudaFree(states);
      }`));
});

describe("races", () => {
  const inBlocks = (body: string) => launched(`__global__ void k(float* v) {\n${body}\n}`, 1024, "k<<<4, 256>>>(v);");

  it("wants a barrier on both sides of a shared counter that data decides on", () => {
    const program = (after: string, marker: string) =>
      inBlocks(`__shared__ int count;
        if (threadIdx.x == 0) count = 0;
        __syncthreads();
        if (v[blockIdx.x * 256 + threadIdx.x] < 0.5f) atomicAdd(&count, 1);
        ${after}
        if (threadIdx.x == 0) printf("%d", count); ${marker}`);
    expectMarkedFindings(program("", "// expect: missing-barrier"));
    expectMarkedFindings(program("__syncthreads();", ""));
  });

  it("knows that only lane 0 has the sum after shuffling down, and that all do after a butterfly", () => {
    const program = (shuffle: string, marker: string) =>
      inBlocks(`__shared__ float sums[8];
        float x = v[blockIdx.x * 256 + threadIdx.x];
        for (int d = 16; d > 0; d /= 2) x += ${shuffle}(~0u, x, d);
        sums[threadIdx.x / 32] = x; ${marker}`);
    expectMarkedFindings(program("__shfl_down_sync", "// expect: missing-barrier"));
    expectMarkedFindings(program("__shfl_xor_sync", ""));
  });

  it("finds a flag that one thread clears while others set it", () => {
    const program = (clearing: string) => `__global__ void k(const bool* changed, bool* again, int n) {
      ${INDEX}
      ${clearing}
      if (i < n && changed[i]) *again = true;
    }`;
    expectMarkedFindings(program("if (i == 0) *again = false; // expect: global-race"));
    expectMarkedFindings(program(""));
  });

  it("lets every thread set the same bit, but not add to a count", () => {
    const program = (update: string) => `__global__ void k(const float* v, int* seen) {
      if (v[threadIdx.x] > 0) ${update}
    }`;
    expectMarkedFindings(program("*seen |= 1;"));
    expectMarkedFindings(program("*seen += 1; // expect: global-race"));
  });

  it("finds a count of the threads whose element differs from something unknown", () =>
    expectMarkedFindings(`__global__ void k(const int* was, int* moved, int n) {
      ${INDEX}
      if (i < n && was[i] != __shfl_xor_sync(~0u, was[i], 1)) (*moved)++; // expect: global-race
    }`));

  it("follows the steps of a tree that come from __powf", () =>
    expectMarkedFindings(
      inBlocks(`__shared__ float s[256];
        s[threadIdx.x] = v[threadIdx.x];
        __syncthreads();
        for (int level = 1; level <= __log2f(256); level++) {
          int step = __powf(2, level);
          if (threadIdx.x % step == 0) s[threadIdx.x] += s[threadIdx.x + step / 2]; // expect: missing-barrier
        }`),
    ));

  it("tells of the race between warps, on a line that also has one within a warp", () => {
    const messages = messagesOf(
      `__global__ void k(float* v) {
        __shared__ float a[32][32], b[32][32];
        int x = threadIdx.x, y = threadIdx.y;
        a[y][x] = b[y][x] = v[y * 32 + x];
        v[y * 32 + x] = a[y][0] * b[0][x];
      }`,
      "missing-barrier",
    );
    expect(messages).toEqual([expect.stringContaining("Put __syncthreads() between.")]);
  });
});

describe("swapped axes", () => {
  const program = (type: string, side: number, value = "in[y * n + x]") => `
    __global__ void k(const ${type}* in, ${type}* out, int n) {
      int y = blockIdx.x * blockDim.x + threadIdx.x + 1, x = blockIdx.y * blockDim.y + threadIdx.y + 8;
      if (x < n - 1 && y < n - 1) { ${type} v = ${value}; if (v > 0) out[y * n + x] = v; }
    }
    void run(const ${type}* in, ${type}* out) { k<<<dim3(64, 64), dim3(${side}, ${side})>>>(in, out, 512); }`;
  const told = (text: string) =>
    findingsIn(text).flatMap(({ rule, severity }) => (rule === "uncoalesced-access" ? [severity] : []));

  it("are a warning at four times the ideal, and information where data picks the threads", () =>
    expect(told(program("float", 16))).toEqual(["warning", "info"]));

  it("are information at twice the ideal", () => {
    expect(told(program("double", 16))).toEqual(["info", "info"]);
    expect(told(program("float", 8))).toEqual(["info", "info"]);
  });

  it("are nothing where a warp still fills its sectors", () => expect(told(program("double", 8))).toEqual([]));

  it("are not excused by a stencil's neighbours", () =>
    expect(told(program("float", 16, "in[y * n + x - 1] + in[y * n + x] + in[y * n + x + 1]"))).toContain("warning"));

  it("show in an asynchronous copy", () =>
    expectMarkedFindings(`
      __global__ void k(const float* in, int n) {
        __shared__ float t[32][33];
        __pipeline_memcpy_async(&t[threadIdx.x][threadIdx.y], &in[threadIdx.x * n + threadIdx.y], 4); // expect: uncoalesced-access
      }
      void run(const float* in) { k<<<1, dim3(32, 32)>>>(in, 1024); }`));
});

it("tells the uncoalesced reads of one array together", () => {
  const findings = findingsIn(`__global__ void edge(const float* in, float* out, int n) {
  int row = blockIdx.x * blockDim.x + threadIdx.x, col = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= n - 1 || col >= n) return;
  float here = in[row * n + col];
  float below = in[(row + 1) * n + col];
  out[row * n + col] = below - here;
}`);
  const lines = findings.map(({ location, related }) =>
    [location, ...related.map((note) => note.location)].map(lineOf),
  );
  expect(lines).toEqual([[4, 5], [6]]);
});
