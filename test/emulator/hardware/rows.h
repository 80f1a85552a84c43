// Results printed as rows: a name, a tab, and one hexadecimal number for each thread.
#pragma once
#include <cstdio>
#include <cstring>

#include "operands.h"

#define OPERAND(pool, slot) in[((pool) * kSlots + (slot)) * kThreads + threadIdx.x + blockIdx.x * blockDim.x]
#define RESULT(row) out[(row) * kThreads + threadIdx.x + blockIdx.x * blockDim.x]

inline const u64* operands() {
  static u64* in = nullptr;
  if (in) return in;
  const std::vector<u64> host = allOperands();
  cudaMallocManaged(&in, host.size() * 8);
  std::memcpy(in, host.data(), host.size() * 8);
  return in;
}

template <typename... Extra>
void printRows(const std::vector<const char*>& names, void (*kernel)(const u64*, u64*, Extra...), Extra... extra) {
  std::vector<u64> results(names.size() * kThreads);
  u64* out;
  cudaMalloc(&out, results.size() * 8);
  kernel<<<kThreads / 32, 32>>>(operands(), out, extra...);
  const cudaError_t status = cudaMemcpy(results.data(), out, results.size() * 8, cudaMemcpyDeviceToHost);
  if (status) std::fprintf(stderr, "%s: %s\n", names[0], cudaGetErrorName(status));
  cudaFree(out);
  for (size_t row = 0; row < names.size(); row++) {
    std::printf("%s\t", names[row]);
    for (int i = 0; i < kThreads; i++) std::printf("%llx%c", results[row * kThreads + i], i + 1 < kThreads ? ' ' : '\n');
  }
}
