// Breaks the context in the way that its argument names, after one kernel that does no harm.
#include <cassert>
#include <cstring>

__global__ void harmless(int* x) { *x = 0; }
__global__ void asserts(int* x) { assert(*x == 1); }
__global__ void misaligned(int* x) { *reinterpret_cast<int*>(reinterpret_cast<char*>(x) + 1 + *x) = 1; }
__global__ void traps(int*) { __trap(); }
__global__ void jumps(int* x) { reinterpret_cast<void (*)()>(size_t(*x) + 0x7770)(); }

int main(int, char** arguments) {
  int* x;
  cudaMalloc(&x, 64);
  harmless<<<1, 1>>>(x);
  if (!strcmp(arguments[1], "asserts")) asserts<<<1, 1>>>(x);        // asserts
  if (!strcmp(arguments[1], "misaligned")) misaligned<<<1, 1>>>(x);  // misaligned
  if (!strcmp(arguments[1], "traps")) traps<<<1, 1>>>(x);            // traps
  if (!strcmp(arguments[1], "jumps")) jumps<<<1, 1>>>(x);            // jumps
  cudaDeviceSynchronize();
  cudaMemset(x, 0, 4);
  cudaFree(x);
}
