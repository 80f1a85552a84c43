// Correct kernels that tempt the checks. correct-results.ts computes their results.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cuda_pipeline.h>

#include <cstdio>
#include <cuda/barrier>

namespace cg = cooperative_groups;
constexpr int kSize = 4096;

__global__ void volatileWarpSum(const int* in, int* out) {
  __shared__ int sums[64];
  const int t = threadIdx.x;
  sums[t] = in[blockIdx.x * 64 + t];
  __syncthreads();
  if (t < 32) {
    volatile int* s = sums;
    for (int step = 32; step; step /= 2) s[t] += s[t + step];
  }
  if (t == 0) out[blockIdx.x] = sums[0];
}

__global__ void lockedSum(const int* in, int* out) {
  __shared__ int lock, sum;
  if (threadIdx.x == 0) lock = sum = 0;
  __syncthreads();
  while (atomicCAS(&lock, 0, 1));
  __threadfence_block();
  sum += in[threadIdx.x];
  __threadfence_block();
  atomicExch(&lock, 0);
  __syncthreads();
  if (threadIdx.x) return;
  while (atomicCAS(out, 0, 1));
  __threadfence();
  out[1] += sum;
  __threadfence();
  atomicExch(out, 0);
}

// Each block waits for the one after it.
__global__ void chain(const int* in, int* out) {
  const int b = blockIdx.x;
  if (threadIdx.x) return;
  if (b + 1 < gridDim.x) while (!((volatile int*)out)[b + 1]);
  __threadfence();
  out[100 + b] = in[b] + (b + 1 < gridDim.x ? out[101 + b] : 0);
  __threadfence();
  ((volatile int*)out)[b] = 1;
}

__global__ void casMaximum(const int* in, int* out) {
  const int mine = in[blockIdx.x * blockDim.x + threadIdx.x];
  int old = *out, assumed;
  do old = atomicCAS(out, assumed = old, max(old, mine));
  while (old != assumed);
  if (mine > out[1]) atomicMax(out + 1, mine);
  if (mine % 7 == 0) out[2] = 1;
}

// The last block reads the sum, and resets both it and the tickets.
__global__ void lastBlockSums(const int* in, int* out) {
  __shared__ int ticket;
  atomicAdd(out, in[blockIdx.x * blockDim.x + threadIdx.x]);
  out[3] = 1;
  __syncthreads();
  if (threadIdx.x == 0) __threadfence(), ticket = atomicAdd(out + 1, 1), __threadfence();
  __syncthreads();
  if (ticket != gridDim.x - 1 || threadIdx.x != 5) return;
  out[2] = out[0] + out[1] + out[3];
  out[0] = out[1] = out[3] = 0;
}

// Thread 0 learns of each other reader at second hand: by halves of a warp, by two barriers, and by a flag.
__global__ void relayedReaders(const int* in, int* out) {
  __shared__ int pivot, flag;
  const int t = threadIdx.x;
  if (t == 0) pivot = in[1], flag = 0;
  __syncthreads();
  out[t] = pivot;
  if (t >= 96) asm volatile("bar.arrive 1, 64;" ::: "memory");
  else if (t >= 64) asm volatile("bar.sync 1, 64; bar.arrive 2, 64;" ::: "memory");
  else if (t >= 32) asm volatile("bar.sync 2, 64;" ::: "memory");
  else __syncwarp(0xffffu << (t & 16));
  if (t == 32) __threadfence_block(), atomicExch(&flag, 1);
  if (t == 0 || t == 16) __syncwarp(0x10001);
  if (t) return;
  while (!atomicAdd(&flag, 0));
  __threadfence_block();
  out[128] = ++pivot;
}

// Starts on all cores, and must be undone when its last block turns out to need an order.
__global__ void startsAgain(const int* in, int* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int round = 0; round < 50; round++) out[i] += in[i] + round;
  if (i == gridDim.x * blockDim.x - 1) atomicAdd(out + i + 1, 1);
}

__global__ void neighbouringBytes(const int* in, int* out) {
  __shared__ char bytes[64];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  bytes[threadIdx.x] = in[i];
  __syncthreads();
  ((char*)out)[i] = bytes[blockDim.x - 1 - threadIdx.x];
}

struct Fields {
  unsigned low : 3, high : 9;
  char letter;
  double weight;
  int spare[6];
};

__global__ void partlyWrittenStructs(const int* in, int* out) {
  __shared__ Fields staged[32];
  Fields mine;
  mine.low = in[threadIdx.x], mine.high = threadIdx.x, mine.weight = 2;
  staged[threadIdx.x] = mine;
  __syncwarp();
  const Fields theirs = staged[threadIdx.x ^ 1];
  out[threadIdx.x] = theirs.low + theirs.high * theirs.weight;
}

__global__ void idleLanes(const int* in, int* out) {
  int value;
  if (threadIdx.x < 5) value = in[threadIdx.x];
  const int doubled = __shfl_sync(~0u, value * 2, threadIdx.x % 5);
  if (threadIdx.x % 2) out[threadIdx.x] = __popc(__activemask()) + doubled;
  else out[threadIdx.x] = __ballot_sync(0x55555555, doubled > 300);
  __syncwarp();
  out[32 + threadIdx.x] = __activemask();
}

__device__ void reverseSome(const int* in, int* out, int n) {
  __shared__ int staged[128];
  if (threadIdx.x >= n) return;
  staged[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = staged[n - 1 - threadIdx.x];
}
__global__ void returnsInHelper(const int* in, int* out) { reverseSome(in, out, 45); }

__global__ void returnsInLoop(const int* in, int* out) {
  __shared__ int sums[128];
  sums[threadIdx.x] = in[threadIdx.x];
  for (int step = 64; step; step /= 2) {
    __syncthreads();
    if (threadIdx.x >= step) return;
    sums[threadIdx.x] += sums[threadIdx.x + step];
  }
  *out = sums[0];
}

__global__ void producerAndConsumer(const int* in, int* out) {
  __shared__ int slot[32];
  const int lane = threadIdx.x % 32;
  for (int round = 0; round < 4; round++)
    if (threadIdx.x >= 32) {
      if (round) asm volatile("bar.sync 2, 64;" ::: "memory");
      slot[lane] = in[round * 32 + lane];
      asm volatile("bar.arrive 1, 64;" ::: "memory");
    } else {
      asm volatile("bar.sync 1, 64;" ::: "memory");
      out[round * 32 + lane] = slot[31 - lane];
      if (round < 3) asm volatile("bar.arrive 2, 64;" ::: "memory");
    }
}

__global__ void pipelined(const int* in, int* out) {
  __shared__ __align__(16) int stages[2][256];
  int sum = 0;
  for (int stage = 0; stage <= 8; stage++) {
    if (stage < 8) __pipeline_memcpy_async(&stages[stage % 2][threadIdx.x * 4], in + stage * 256 + threadIdx.x * 4, 16);
    __pipeline_commit();
    __pipeline_wait_prior(1);
    __syncthreads();
    if (stage) sum += stages[(stage - 1) % 2][255 - threadIdx.x];
    __syncthreads();
  }
  out[threadIdx.x] = sum;
}

__global__ void arriveAndWait(const int* in, int* out) {
#pragma nv_diag_suppress static_var_with_dynamic_init
  __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
  __shared__ int staged[64];
  const auto block = cg::this_thread_block();
  if (threadIdx.x == 0) init(&barrier, 64);
  block.sync();
  cuda::memcpy_async(block, staged, in, sizeof staged, barrier);
  barrier.arrive_and_wait();
  const int value = staged[63 - threadIdx.x];
  barrier.arrive_and_wait();
  staged[threadIdx.x] = value * 3;
  barrier.arrive_and_wait();
  out[threadIdx.x] = staged[threadIdx.x ^ 33];
}

__global__ void acrossTheGrid(const int* in, int* out) {
  const cg::grid_group grid = cg::this_grid();
  const int i = grid.thread_rank(), n = grid.size();
  int value = in[i];
  for (int round = 0; round < 3; round++) {
    out[i] = value;
    grid.sync();
    value += out[(i + 100) % n];
    grid.sync();
  }
  out[i] = cg::reduce(cg::tiled_partition<64>(cg::this_thread_block()), value, cg::plus<int>());
}

struct Span {
  int first, count, step, spare[5];
};
__device__ int sumAfterBarrier(Span span, const int* values, int bias, cg::thread_block block) {
  cg::sync(block);
  for (int i = 0; i < span.count; i++) bias += values[span.first + i * span.step];
  return bias;
}

// Structs that are passed by value must last while their thread waits.
__global__ void structsAcrossBarriers(const int* in, int* out) {
  out[threadIdx.x] = sumAfterBarrier({int(threadIdx.x), 3, 1}, in, in[0] + 5, cg::this_thread_block());
}

struct Shape {
  __device__ virtual int area() const = 0;
  __device__ virtual ~Shape() {}
};
struct Square : Shape {
  int side;
  __device__ Square(int of) : side(of) {}
  __device__ int area() const override { return side * side; }
};
struct Strip : Shape {
  __device__ int area() const override { return __shfl_sync(0x55555555, int(threadIdx.x), 6); }
};
__device__ int sumDown(int* scratch, int depth) {
  int mine[2] = {depth, scratch[(threadIdx.x + depth) % 32]};
  __syncthreads();
  return depth ? sumDown(scratch, depth - 1) + mine[depth % 2] : 0;
}
__device__ int table[] = {5, 6, 7};
__device__ int* intoTable = table + 1;

__global__ void heapAndCalls(const int* in, int* out) {
  __shared__ int scratch[32];
  Shape* shape = threadIdx.x % 2 ? (Shape*)new Square(in[threadIdx.x]) : new Strip;
  scratch[threadIdx.x] = shape->area();
  delete shape;
  __syncthreads();
  out[threadIdx.x] = sumDown(scratch, 5) + intoTable[1];
}

struct Loose {
  int a, b, c, d;
};
__device__ Loose reversed(Loose x) { return {x.d, x.c, x.b, x.a}; }
__device__ int4 operator+(int4 a, int4 b) { return make_int4(a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w); }

// A vector moves whole. A struct of the same fields needs no alignment.
__global__ void passedByValue(const int* in, int* out) {
  ((int4*)out)[threadIdx.x] = ((const int4*)in)[threadIdx.x] + ((const int4*)in)[32];
  ((Loose*)(out + 129))[threadIdx.x] = reversed(((const Loose*)(in + 1))[threadIdx.x]);
}

__global__ void wideDivision(const int* in, int* out) {
  const __int128 x = (__int128(in[threadIdx.x] - 500) << 100) + in[threadIdx.x + 1], y = (__int128(in[threadIdx.x + 2] + 1) << threadIdx.x * 3) + 1;
  out[2 * threadIdx.x] = int(x / y), out[2 * threadIdx.x + 1] = int(x % y);
}

__device__ int afterBarrierIf(bool waits, int value) {
  if (waits) __syncthreads();
  return value + 1;
}

__device__ int swapped(int value, int depth) { return depth ? swapped(__shfl_xor_sync(~0u, value, 1) + depth, depth - 1) + value : 0; }

// Each value changes on only some of the paths from one wait to the next.
__global__ void changesBetweenWaits(const int* in, int* out) {
  int a = in[threadIdx.x], b = 1, c = 2;
  for (int k = 0; k < 6; k++) {
    if (k % 2) a += b;
    b = afterBarrierIf(k % 3 == 0, b + c);
    if (k == 4) c = swapped(a, 2);
    __syncthreads();
  }
  out[threadIdx.x] = a + 3 * b + 5 * c;
}

__global__ void printing(const int* in, int*) {
  printf("first %d\n", threadIdx.x);
  if (threadIdx.x) printf("%5.2f|%-6s|%c|%08x|%lld|%lu|%e|%g|%%|%+d|%hd|%.2s\n", 1.5f, "ab", 'z', 255, -1ll << 40, 7ul, 1e-9, 0.1f, 3, short(-2), "xyz");
  printf("last %f %f\n", sqrtf(-1.0f - in[0]), 1.0f / in[0]);
}

int *in, *out;

void show(const char* name, void (*kernel)(const int*, int*), int blocks, int threads, bool isCooperative = false) {
  cudaMemset(out, 0, kSize * sizeof(int));
  void* arguments[] = {&in, &out};
  if (isCooperative) cudaLaunchCooperativeKernel((void*)kernel, blocks, threads, arguments);
  else kernel<<<blocks, threads>>>(in, out);
  static int host[kSize];
  const cudaError_t status = cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);
  unsigned hash = 0;
  for (int value : host) hash = hash * 31 + value;
  printf("%s %u %s\n", name, hash, cudaGetErrorName(status));
}
#define SHOW(kernel, ...) show(#kernel, kernel, __VA_ARGS__)

int main() {
  static int host[kSize];
  for (int i = 0; i < kSize; i++) host[i] = i * 7919 % 1000;
  cudaMalloc(&in, sizeof host);
  cudaMalloc(&out, sizeof host);
  cudaMemcpy(in, host, sizeof host, cudaMemcpyHostToDevice);
  SHOW(volatileWarpSum, 32, 64);
  SHOW(lockedSum, 5, 96);
  SHOW(chain, 20, 32);
  SHOW(casMaximum, 16, 128);
  SHOW(lastBlockSums, 16, 128);
  SHOW(relayedReaders, 1, 128);
  SHOW(startsAgain, 60, 64);
  SHOW(neighbouringBytes, 60, 63);
  SHOW(partlyWrittenStructs, 1, 32);
  SHOW(idleLanes, 1, 32);
  SHOW(returnsInHelper, 1, 128);
  SHOW(returnsInLoop, 1, 128);
  SHOW(producerAndConsumer, 1, 64);
  SHOW(pipelined, 1, 64);
  SHOW(arriveAndWait, 1, 64);
  SHOW(acrossTheGrid, 4, 128, true);
  SHOW(structsAcrossBarriers, 1, 64);
  SHOW(heapAndCalls, 1, 32);
  SHOW(passedByValue, 1, 32);
  SHOW(wideDivision, 1, 32);
  SHOW(changesBetweenWaits, 1, 64);
  SHOW(printing, 1, 2);
  cudaFree(in);
  cudaFree(out);
}
