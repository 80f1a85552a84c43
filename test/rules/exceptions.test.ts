import { describe, expect, it } from "vitest";
import { expectMarkedFindings, findingsIn } from "./harness";

const PRELUDE = `
#include <stdexcept>
void check(cudaError_t e) { if (e != cudaSuccess) throw std::runtime_error(cudaGetErrorString(e)); }
void load(int step);
__global__ void fill(float* x, int n) { int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) x[i] = 1; }
`;

/** A launch that nothing checks is beside the point here. */
function verdictsOn(text: string) {
  return findingsIn(PRELUDE + text)
    .filter(({ rule }) => rule !== "unchecked-launch")
    .map(({ severity, message }) => `${severity}: ${message}`);
}

const FAULTY = {
  "a second free in the handler": `
int run(int n) {
  float* d = nullptr;
  try { check(cudaMalloc(&d, n * sizeof(float))); load(1); }
  catch (const std::exception& e) {
    cudaFree(d);
    fprintf(stderr, "%s", e.what());
    cudaFree(d); // expect: double-free
    return 1;
  }
  cudaFree(d);
  return 0;
}`,
  "a free in the handler and another after it": `
int main() {
  float* d;
  cudaMalloc(&d, 400);
  try { load(1); } catch (...) { cudaFree(d); }
  cudaFree(d); // expect: double-free
}`,
  "a use after the handler's free": `
void run(float* host) {
  float* d;
  cudaMalloc(&d, 400);
  try { load(1); } catch (...) {
    cudaFree(d);
    cudaMemcpy(host, d, 400, cudaMemcpyDeviceToHost); // expect: use-after-free
    throw;
  }
  cudaFree(d);
}`,
  "the wrong function in the second handler": `
int main() {
  float* d = nullptr;
  try { check(cudaMalloc(&d, 400)); load(1); cudaFree(d); }
  catch (const std::bad_alloc&) { return 2; }
  catch (...) {
    free(d); // expect: mismatched-free
    return 1;
  }
}`,
  "a handler that returns without freeing": `
bool run() {
  float* d;
  cudaMalloc(&d, 400); // expect: memory-leak
  try { check(cudaMemset(d, 0, 400)); } catch (...) { return false; }
  cudaFree(d);
  return true;
}`,
  "a buffer that only the handler frees": `
void run() {
  float* d = nullptr;
  try {
    check(cudaMalloc(&d, 400)); // expect: memory-leak
    load(1);
  } catch (...) { cudaFree(d); throw; }
}`,
  "a launch in the handler": `
int main() {
  float* d;
  cudaMalloc(&d, 8192);
  try { load(1); } catch (...) {
    fill<<<1, 2048>>>(d, 2048); // expect: invalid-launch
    check(cudaDeviceSynchronize());
  }
  cudaFree(d);
}`,
  "a launch that only a handler leads to": `
bool tryFast() { try { load(1); return true; } catch (...) { return false; } }
int main() {
  float* d;
  cudaMalloc(&d, 8192);
  if (!tryFast()) fill<<<1, 2048>>>(d, 2048); // expect: invalid-launch
  check(cudaDeviceSynchronize());
  cudaFree(d);
}`,
  "a constructor that is one try": `
struct Table {
  int n;
  Table() try : n(2048) {
    fill<<<1, n>>>(nullptr, 0); // expect: invalid-launch
    check(cudaDeviceSynchronize());
  } catch (...) { throw; }
};
int main() { Table table; }`,
};

const CORRECT = {
  "freeing at the end of the try and in the handler": `
int run(int n) {
  float *a = nullptr, *b = nullptr;
  try {
    check(cudaMalloc(&a, n * 4)); check(cudaMalloc(&b, n * 4));
    fill<<<(n + 255) / 256, 256>>>(a, n);
    check(cudaDeviceSynchronize());
    cudaFree(a); cudaFree(b);
  } catch (...) { if (a) cudaFree(a); if (b) cudaFree(b); return 1; }
  return 0;
}`,
  "a flag that says who has freed": `
int main() {
  float* d; bool isFreed = false; int done = 0;
  cudaMalloc(&d, 400);
  try { load(1); done = 1; } catch (...) { cudaFree(d); isFreed = true; }
  if (!isFreed && done) cudaFree(d);
}`,
  "a pointer that the handler clears": `
void run() {
  float* d = nullptr;
  try { check(cudaMalloc(&d, 400)); load(1); } catch (...) { cudaFree(d); d = nullptr; }
  cudaFree(d);
}`,
  "a try that frees before it may throw": `
int run() {
  float* d;
  cudaMalloc(&d, 400);
  try { cudaFree(d); load(1); } catch (...) { return 1; }
  return 0;
}`,
  "a buffer that the try replaces": `
void run() {
  float* d;
  cudaMalloc(&d, 400);
  cudaFree(d);
  d = nullptr;
  try { check(cudaMalloc(&d, 800)); cudaFree(d); d = nullptr; check(cudaMalloc(&d, 1600)); } catch (...) { cudaFree(d); return; }
  cudaFree(d);
}`,
  "a buffer that moves from one pointer to another": `
void run() {
  float *fresh = nullptr, *kept = nullptr;
  try { check(cudaMalloc(&fresh, 400)); load(1); kept = fresh; fresh = nullptr; load(2); }
  catch (...) { cudaFree(fresh); cudaFree(kept); return; }
  cudaFree(kept);
}`,
  "a guard in the try": `
struct Guard { float* p; Guard(float* p) : p(p) {} ~Guard() { cudaFree(p); } };
int main() {
  float* d;
  cudaMalloc(&d, 400);
  try { Guard guard(d); throw std::runtime_error("no"); } catch (...) { puts("caught"); }
}`,
  "a smart pointer in the try": `
int run() {
  float* d;
  cudaMalloc(&d, 400);
  try { std::unique_ptr<float, decltype(&cudaFree)> owner(d, cudaFree); load(1); } catch (...) { return 1; }
  return 0;
}`,
  "a constructor that tidies and throws again": `
struct Pair {
  float *a = nullptr, *b = nullptr;
  Pair() { try { check(cudaMalloc(&a, 400)); check(cudaMalloc(&b, 400)); } catch (...) { release(); throw; } }
  ~Pair() { release(); }
  void release() { cudaFree(a); cudaFree(b); }
};
int main() { try { Pair pair; load(1); } catch (const std::exception& e) { std::cerr << e.what(); return 1; } }`,
  "a caller that heeds the verdict": `
float* table;
bool setUp() {
  try { check(cudaMalloc(&table, 400)); load(1); return true; } catch (...) { cudaFree(table); return false; }
}
int main() {
  if (!setUp()) return 1;
  fill<<<1, 100>>>(table, 100);
  check(cudaDeviceSynchronize());
  cudaFree(table);
}`,
  "a size that the try sets": `
int main() {
  int threads = 0; float* d;
  cudaMalloc(&d, 400);
  try { threads = 100; load(1); } catch (...) { fill<<<1, threads>>>(d, 100); }
  check(cudaDeviceSynchronize());
  cudaFree(d);
}`,
  "host memory where the GPU's is not wanted": `
void run(float* host, bool onGpu) {
  float* p = host;
  try { if (onGpu) check(cudaMalloc(&p, 400)); load(1); }
  catch (...) { if (onGpu) cudaFree(p); else p[0] = 0; throw; }
  if (onGpu) cudaFree(p);
}`,
  "tries inside each other": `
int run() {
  float *a = nullptr, *b = nullptr;
  try {
    check(cudaMalloc(&a, 400));
    try { check(cudaMalloc(&b, 400)); load(1); } catch (...) { cudaFree(b); throw; }
    cudaFree(b);
  } catch (...) { cudaFree(a); return 1; }
  cudaFree(a);
  return 0;
}`,
  "a table of buffers": `
void run() {
  float* parts[3] = {};
  try { for (int i = 0; i < 3; i++) check(cudaMalloc(&parts[i], 400)); }
  catch (...) { for (int i = 0; i < 3; i++) cudaFree(parts[i]); return; }
  for (int i = 0; i < 3; i++) cudaFree(parts[i]);
}`,
  "a try in each round": `
void run(int rounds) {
  for (int i = 0; i < rounds; i++) {
    float* d = nullptr;
    try { check(cudaMalloc(&d, 400 * (i + 1))); load(i); } catch (...) { cudaFree(d); continue; }
    cudaFree(d);
  }
}`,
  "trying again": `
int main() {
  float* d = nullptr;
  for (int attempt = 0; attempt < 3; attempt++) {
    try { check(cudaMalloc(&d, 400)); load(1); break; } catch (...) { cudaFree(d); d = nullptr; }
  }
  cudaFree(d);
}`,
};

describe("handlers", () => {
  it.each(Object.entries(FAULTY))("finds %s", (_name, text) => expectMarkedFindings(PRELUDE + text));

  it.each(Object.entries(CORRECT))("says nothing of %s", (_name, text) => expect(verdictsOn(text)).toEqual([]));

  it("judges what follows under the values that the try gives", () => {
    const program = (setUp: string) => `
      __global__ void clear(float* x) { x[blockIdx.x * blockDim.x + threadIdx.x] = 0; }
      int main() {
        int n = 0; float* d = nullptr;
        ${setUp}
        clear<<<(n + 255) / 256, 256>>>(d);
        check(cudaDeviceSynchronize());
        cudaFree(d);
      }`;
    const body = "{ n = 1000; check(cudaMalloc(&d, n * sizeof(float))); }";
    const plain = verdictsOn(program(body));
    expect(plain).toEqual([expect.stringMatching(/^error: .* writes x\[1000\]/)]);
    for (const handler of ['puts("failed");', "return 1;", "throw;"])
      expect(verdictsOn(program(`try ${body} catch (...) { ${handler} }`))).toEqual(plain);
  });
});
