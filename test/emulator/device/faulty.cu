// One fault in each kernel, marked with the kind of finding. The argument names a kernel that ends the process's GPU
// work, as such errors are sticky; with none, all the others run.
#include <assert.h>
#include <cuda_pipeline.h>

#include <cstring>

__global__ void pastGlobal(int* in, int* out) {
  out[blockIdx.x * blockDim.x + threadIdx.x + 1] = in[0];  // expect: out-of-bounds
}

__constant__ int weights[4];
__global__ void pastConstant(int*, int* out) {
  out[threadIdx.x] = weights[threadIdx.x % 5];  // expect: out-of-bounds
}

__global__ void beforeShared(int* in, int* out) {
  __shared__ int first[32], second[32];
  first[threadIdx.x] = second[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = first[0] + second[threadIdx.x - 1];  // expect: out-of-bounds
}

__global__ void noDynamicShared(int*, int*) {
  extern __shared__ int staged[];
  staged[threadIdx.x] = 1;  // expect: out-of-bounds
}

__device__ void fill(int* values, int n) {
  for (int i = 0; i <= n; i++) values[i] = i;  // expect: out-of-bounds
}
__global__ void pastLocal(int* in, int* out) {
  int first[4], second[4] = {};
  fill(first, 4);
  out[threadIdx.x] = first[in[1]] + second[in[2]];
}

__global__ void afterFree(int*, int* out) {
  int* own = (int*)malloc(16);
  own[0] = 1;
  free(own);
  out[0] = own[0];  // expect: freed
  free(own);        // expect: bad-free
}

__global__ void unsetSum(int* in, int* out) {
  int sum;
  for (int i = 0; i < 3; i++)
    sum += in[i];  // expect: unwritten
  out[threadIdx.x] = sum;
}

__global__ void unsetHistogram(int* in, int*) {
  __shared__ int bins[8];
  atomicAdd(&bins[in[threadIdx.x] % 8], 1);  // expect: unwritten
}

__global__ void unsetThroughShared(int* in, int* out) {
  __shared__ float staged[32];
  float parts[2];
  parts[0] = in[0];
  staged[threadIdx.x] = parts[threadIdx.x % 2];  // expect: unwritten
  __syncthreads();
  if (sqrtf(staged[31 - threadIdx.x]) > 1) out[threadIdx.x] = 1;
}

__global__ void readAhead(int* in, int* out) {
  __shared__ int staged[65];
  if (threadIdx.x == 0) staged[64] = 0;
  __syncthreads();
  staged[threadIdx.x] = in[threadIdx.x];
  out[threadIdx.x] = staged[threadIdx.x + 1];  // expect: race
}

__global__ void overwrittenTooSoon(int* in, int* out) {
  __shared__ int pivot;
  int sum = 0;
  if (threadIdx.x == 63) pivot = in[0];
  __syncthreads();
  sum += pivot;
  if (threadIdx.x == 63) pivot = in[1];  // expect: race
  __syncthreads();
  out[threadIdx.x] = sum + pivot;
}

__global__ void warpSyncAcrossWarps(int* in, int* out) {
  __shared__ int staged[64];
  staged[threadIdx.x] = in[threadIdx.x];
  __syncwarp();
  out[threadIdx.x] = staged[threadIdx.x ^ 32];  // expect: race
}

__global__ void sumAcrossBlocks(int* in, int* out) {
  if (threadIdx.x == 0) *out += in[blockIdx.x + 1];  // expect: race
}

__global__ void shiftInPlace(int* in, int*) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const int next = i + 1 < 2048 ? in[i + 1] : 0;
  __syncthreads();
  in[i] = next;  // expect: race
}

__device__ unsigned finished;
__global__ void lastBlockWithoutFence(int*, int* out) {
  out[blockIdx.x] = blockIdx.x;
  if (atomicAdd(&finished, 1) == gridDim.x - 1)
    out[100] = out[0] + out[1];  // expect: race
}

__global__ void readsAtomicSum(int* in, int* out) {
  atomicAdd(out, in[threadIdx.x] + 1);
  out[1 + threadIdx.x] = *out;  // expect: race
}

__global__ void copyNotAwaited(int* in, int* out) {
  __shared__ int staged[32];
  __pipeline_memcpy_async(staged + threadIdx.x, in + threadIdx.x, 4);
  __pipeline_commit();
  __syncthreads();
  out[threadIdx.x] = staged[threadIdx.x] + 1;  // expect: unwritten
}

__global__ void guardedBarrier(int* in, int* out) {
  __shared__ int staged[64];
  if (threadIdx.x < 40) {
    staged[threadIdx.x] = in[threadIdx.x];
    __syncthreads();  // expect: divergent-barrier
    out[threadIdx.x] = staged[39 - threadIdx.x];
  }
}

__global__ void unevenLoop(int* in, int* out) {
  int sum = 0;
  for (int i = threadIdx.x; i < 100; i += blockDim.x) {
    sum += in[i];
    __syncthreads();  // expect: divergent-barrier
  }
  out[threadIdx.x] = sum;
}

__device__ void meet() {
  __syncthreads();  // expect: divergent-barrier
}
__global__ void oneBarrierByTwoCalls(int*, int* out) {
  if (threadIdx.x < 32) meet();
  else out[threadIdx.x] = 1, meet();
}

__global__ void maskLeavesOutCaller(int*, int* out) {
  out[threadIdx.x] = __ballot_sync(0xffff, threadIdx.x % 2);  // expect: warp-mask
}

__global__ void maskNamesAbsent(int*, int* out) {
  if (threadIdx.x < 16) __syncwarp();  // expect: warp-mask
  __syncthreads();
  out[threadIdx.x] = 1;
}

__global__ void shuffleFromAbsent(int* in, int* out) {
  if (threadIdx.x >= 20) return;
  int sum = in[threadIdx.x];
  for (int step = 16; step; step /= 2) sum += __shfl_down_sync(~0u, sum, step);  // expect: warp-mask
  if (threadIdx.x == 0) *out = sum;
}

__global__ void misaligned(int* in, int* out) {
  *(int4*)out = *(int4*)(in + 1);  // ends misaligned: misaligned
}

__global__ void null(int*, int* out) {
  *(int*)(size_t)out[0] = 1;  // ends null: wild-pointer
}

__global__ void waitsForEver(int*, int* out) {
  if (threadIdx.x == 0) while (!*(volatile int*)out);  // ends waitsForEver: hang
  __syncthreads();
  *out = 1;
}

__global__ void waitsAndCounts(int*, int* out) {
  int rounds = 0;
  while (!atomicOr(out, 0)) rounds++;  // ends waitsAndCounts: hang
  out[1] = rounds;
}

__global__ void clearedInKernel(int*, int* out) {
  if (blockIdx.x == 0) *out = 0;
  atomicAdd(out, 1);  // expect: race
}

__global__ void clearedWithoutBarrier(int*, int*) {
  __shared__ int bins[8];
  if (threadIdx.x < 8) bins[threadIdx.x] = 0;
  atomicAdd(&bins[threadIdx.x % 8], 1);  // expect: race
}

// In each of these, another access comes between the two that race.
__global__ void lastReadsSharedSum(int*, int* out) {
  __shared__ int sum;
  if (threadIdx.x == 0) sum = 0;
  __syncthreads();
  atomicAdd(&sum, 1);
  __syncwarp();
  if (threadIdx.x == 63) *out = sum;  // expect: race
}

__global__ void lastReadsCount(int* in, int* out) {
  const int slot = atomicAdd(out, 1);
  in[slot] = 1;
  __syncthreads();
  if (blockIdx.x == 15 && threadIdx.x == 0) out[1] = *out;  // expect: race
}

__global__ void overwritesNeighboursShort(int* in, int* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = ((short*)in)[i];
  if (i == 2047) ((short*)in)[i - 1] = -1;  // expect: race
}

__global__ void overwritesOtherBlocksByte(int* in, int* out) {
  if (threadIdx.x == 0) out[blockIdx.x] = ((char*)in)[blockIdx.x];
  if (threadIdx.x == 0 && blockIdx.x == 31) ((char*)in)[29] = 99;  // expect: race
}

__global__ void readsNeighboursByte(int*, int* out) {
  __shared__ __align__(4) char bytes[64];
  bytes[threadIdx.x] = threadIdx.x + 1;
  if (threadIdx.x == 63) *out = bytes[61];  // expect: race
}

__global__ void allClearAndLastSets(int*, int* out) {
  *out = 0;
  if (blockIdx.x == 15 && threadIdx.x == 127) *out = 1;  // expect: race
}

__global__ void halfWarpSync(int* in, int* out) {
  const int seen = *in;
  __syncwarp(0xffffu << (threadIdx.x & 16));
  if (threadIdx.x == 0) *in = 7;  // expect: race
  out[threadIdx.x] = seen;
}

__global__ void twoNamedBarriers(int*, int* out) {
  __shared__ int pivot;
  if (threadIdx.x == 0) pivot = 1;
  __syncthreads();
  out[threadIdx.x] = pivot;
  asm volatile("bar.sync %0, 64;" ::"r"(1 + threadIdx.x / 64) : "memory");
  if (threadIdx.x == 64) pivot = 2;  // expect: race
}

__global__ void readersHaveEnded(int* in, int* out) {
  out[threadIdx.x] = *in;
  if (threadIdx.x < 32) return;
  asm volatile("bar.sync 1, 64;" ::: "memory");
  if (threadIdx.x == 32) *in = 7;  // expect: race
}

__global__ void lanesHaveEnded(int* in, int* out) {
  out[threadIdx.x] = *in;
  if (threadIdx.x >= 16) return;
  __syncwarp(0xffff);
  if (threadIdx.x == 0) *in = 7;  // expect: race
}

__global__ void pastAlloca(int* in, int*) {
  int* own = (int*)alloca(in[3] * sizeof(int));
  for (int i = 0; i <= in[3]; i++) own[i] = i;  // expect: out-of-bounds
}

__global__ void storesMadeVector(int*, int* out) {
  ((int4*)(out + 1))[threadIdx.x] = make_int4(1, 2, 3, 4);  // ends storesMadeVector: misaligned
}

__device__ int sumOf(int2 pair) { return pair.x + pair.y; }
__global__ void passesVector(int* in, int* out) {
  out[threadIdx.x] = sumOf(*(int2*)(in + 1));  // ends passesVector: misaligned
}

__global__ void asserts(int* in, int*) {
  assert(in[threadIdx.x] < 7);  // ends asserts: assertion
}

__device__ int descend(int depth) { return depth < 0 ? 0 : descend(depth + 1) + 1; }  // ends recurses: stack-overflow
__global__ void recurses(int*, int* out) { *out = descend(0); }

__global__ void unknown(int* in, int* out) {
  if (in[threadIdx.x] == 5) asm volatile("vshl.u32.u32.u32.clamp %0, %0, %0;" : "+r"(*out));  // ends unknown: not-emulated
}

int main(int count, char** arguments) {
  static int host[2048];
  for (int i = 0; i < 2048; i++) host[i] = i;
  int *in, *out;
  cudaMalloc(&in, sizeof host);
  cudaMalloc(&out, sizeof host);
#define RUN(kernel, blocks, threads)                         \
  cudaMemcpy(in, host, sizeof host, cudaMemcpyHostToDevice), \
      cudaMemset(out, 0, sizeof host), kernel<<<blocks, threads>>>(in, out)
#define ENDING(kernel) if (!strcmp(arguments[1], #kernel)) RUN(kernel, 1, 32)
  if (count > 1) {
    ENDING(misaligned);
    ENDING(storesMadeVector);
    ENDING(passesVector);
    ENDING(null);
    ENDING(waitsForEver);
    ENDING(waitsAndCounts);
    ENDING(asserts);
    ENDING(recurses);
    ENDING(unknown);
    return cudaDeviceSynchronize() != cudaSuccess;
  }
  RUN(pastGlobal, 16, 128);
  RUN(pastConstant, 1, 32);
  RUN(beforeShared, 1, 32);
  RUN(noDynamicShared, 1, 32);
  RUN(pastLocal, 1, 1);
  RUN(afterFree, 1, 1);
  RUN(unsetSum, 1, 32);
  RUN(unsetHistogram, 1, 32);
  RUN(unsetThroughShared, 1, 32);
  RUN(readAhead, 1, 64);
  RUN(overwrittenTooSoon, 1, 64);
  RUN(warpSyncAcrossWarps, 1, 64);
  RUN(sumAcrossBlocks, 64, 64);
  RUN(shiftInPlace, 16, 128);
  RUN(lastBlockWithoutFence, 4, 1);
  RUN(readsAtomicSum, 1, 64);
  RUN(clearedInKernel, 4, 1);
  RUN(clearedWithoutBarrier, 1, 64);
  RUN(lastReadsSharedSum, 1, 64);
  RUN(lastReadsCount, 16, 128);
  RUN(overwritesNeighboursShort, 16, 128);
  RUN(overwritesOtherBlocksByte, 32, 64);
  RUN(readsNeighboursByte, 1, 64);
  RUN(allClearAndLastSets, 16, 128);
  RUN(halfWarpSync, 1, 32);
  RUN(twoNamedBarriers, 1, 128);
  RUN(readersHaveEnded, 1, 96);
  RUN(lanesHaveEnded, 1, 32);
  RUN(pastAlloca, 1, 1);
  RUN(copyNotAwaited, 1, 32);
  RUN(guardedBarrier, 1, 64);
  RUN(unevenLoop, 1, 64);
  RUN(oneBarrierByTwoCalls, 1, 64);
  RUN(maskLeavesOutCaller, 1, 32);
  RUN(maskNamesAbsent, 1, 32);
  RUN(shuffleFromAbsent, 1, 32);
  cudaFree(in);
  cudaFree(out);
}
