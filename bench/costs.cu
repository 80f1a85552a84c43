// What the cure of each rule on costs gains: nvcc -O3 -std=c++17 -arch=native bench/costs.cu -o costs && ./costs
// Each row is a slow kernel and its cure, as the best of several launches.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <type_traits>

constexpr int N = 1 << 24;
constexpr int BLOCK = 256;
constexpr int LAUNCHES = 5;

static float *input, *output;
static int* keys;

static void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  fprintf(stderr, "%s\n", cudaGetErrorString(status));
  exit(1);
}

template <typename Launch>
static float microseconds(Launch launch) {
  cudaEvent_t start, stop;
  check(cudaEventCreate(&start));
  check(cudaEventCreate(&stop));
  float best = 1e30f;
  for (int i = 0; i <= LAUNCHES; i++) {
    cudaEventRecord(start);
    launch();
    cudaEventRecord(stop);
    check(cudaGetLastError());
    check(cudaEventSynchronize(stop));
    float milliseconds;
    check(cudaEventElapsedTime(&milliseconds, start, stop));
    if (i > 0) best = std::min(best, milliseconds * 1000);
  }
  cudaEventDestroy(start);
  cudaEventDestroy(stop);
  return best;
}

template <typename Slow, typename Cured>
static void compare(const char* rule, const std::string& variant, Slow slow, Cured cured) {
  const float before = microseconds(slow), after = microseconds(cured);
  printf("%s\t%s\t%.1f\t%.1f\t%.2f\n", rule, variant.c_str(), before, after, before / after);
}

template <int... Values, typename Run>
static void forEach(Run run) {
  (run(std::integral_constant<int, Values>()), ...);
}

static std::string text(int number) { return std::to_string(number); }

__device__ int position() { return blockIdx.x * blockDim.x + threadIdx.x; }

__global__ void fill(float* values, int* keys) {
  unsigned hash = position() * 2654435761u;
  hash = (hash ^ (hash >> 15)) * 2246822519u;
  keys[position()] = hash >> 8;
  values[position()] = (hash >> 8) / 8388608.0f - 1.0f;
}

// double-arithmetic. Literal is the type of the literals.

template <typename Literal, int Statements>
__global__ void statements(const float* in, float* out) {
  float x = in[position()];
#pragma unroll
  for (int k = 0; k < Statements; k++) x = Literal(0.9) * x + Literal(0.1);
  out[position()] = x;
}

enum Formula { DIVISION, SIGMOID, GELU, POWER, WAVES };

template <typename Literal, Formula formula>
__global__ void evaluate(const float* in, float* out) {
  const float x = in[position()];
  float y;
  if (formula == DIVISION) y = x / Literal(255.1);
  if (formula == SIGMOID) y = Literal(1) / (Literal(1) + exp(Literal(-1.7) * x));
  if (formula == GELU) y = Literal(0.5) * x * (Literal(1) + tanh(Literal(0.79788) * x));
  if (formula == POWER) y = pow(Literal(1.5) + x, Literal(2.2));
  if (formula == WAVES) y = sin(Literal(3.1) * x) * exp(Literal(0.3) * x) + log(Literal(1.5) + x);
  out[position()] = y;
}

static void doubleArithmetic() {
  forEach<1, 2, 4, 8, 16, 64>([](auto count) {
    constexpr int C = decltype(count)::value;
    compare(
        "double-arithmetic", text(C) + " times x = 0.9 * x + 0.1", [] { statements<double, C><<<N / BLOCK, BLOCK>>>(input, output); },
        [] { statements<float, C><<<N / BLOCK, BLOCK>>>(input, output); });
  });
  forEach<DIVISION, SIGMOID, GELU, POWER, WAVES>([](auto which) {
    constexpr Formula F = Formula(decltype(which)::value);
    const char* names[] = {"a division", "sigmoid", "GELU", "pow", "sin, exp and log"};
    compare(
        "double-arithmetic", names[F], [] { evaluate<double, F><<<N / BLOCK, BLOCK>>>(input, output); },
        [] { evaluate<float, F><<<N / BLOCK, BLOCK>>>(input, output); });
  });
}

// warp-divergence

enum Tree { MODULO, PACKED, SHUFFLES };

// Where Threads is 0 the bound is blockDim.x, so the compiler cannot unroll the tree.
template <Tree tree, int Threads>
__global__ void reduce(const float* in, float* out, int itemsEach) {
  __shared__ float partial[1024];
  const int t = threadIdx.x, threads = Threads ? Threads : blockDim.x;
  float sum = 0;
  for (int k = 0; k < itemsEach; k++) sum += in[(blockIdx.x * itemsEach + k) * threads + t];
  if constexpr (tree == SHUFFLES) {
    for (int d = 16; d > 0; d /= 2) sum += __shfl_down_sync(0xffffffff, sum, d);
    if (t % 32 == 0) partial[t / 32] = sum;
    __syncthreads();
    if (t >= 32) return;
    sum = t < threads / 32 ? partial[t] : 0;
    for (int d = 16; d > 0; d /= 2) sum += __shfl_down_sync(0xffffffff, sum, d);
    if (t == 0) out[blockIdx.x] = sum;
  } else {
    partial[t] = sum;
    __syncthreads();
    if constexpr (tree == PACKED) {
      for (int d = threads / 2; d > 0; d /= 2) {
        if (t < d) partial[t] += partial[t + d];
        __syncthreads();
      }
    } else {
      for (int d = 1; d < threads; d *= 2) {
        if (t % (2 * d) == 0) partial[t] += partial[t + d];
        __syncthreads();
      }
    }
    if (t == 0) out[blockIdx.x] = partial[0];
  }
}

template <int Bound>
static void trees(int threads) {
  for (int items : {1, 2, 4, 8, 16, 64}) {
    const std::string variant =
        "tree of " + text(threads) + (Bound ? " (constant), " : " (blockDim.x), ") + text(items) + " items each, to ";
    const int blocks = N / threads / items;
    const auto slow = [=] { reduce<MODULO, Bound><<<blocks, threads>>>(input, output, items); };
    compare("warp-divergence", variant + "the first threads", slow,
            [=] { reduce<PACKED, Bound><<<blocks, threads>>>(input, output, items); });
    compare("warp-divergence", variant + "shuffles", slow,
            [=] { reduce<SHUFFLES, Bound><<<blocks, threads>>>(input, output, items); });
  }
}

// Even elements get one polynomial and odd ones another. The cure gives each kind to whole warps.
template <bool IsPacked, int Operations>
__global__ void alternate(const float* in, float* out) {
  const int t = threadIdx.x;
  const int i = blockIdx.x * BLOCK + (IsPacked ? t / 64 * 64 + t % 32 * 2 + t / 32 % 2 : t);
  float x = in[i];
  if (i % 2 == 0) {
#pragma unroll
    for (int k = 0; k < Operations / 2; k++) x = x * x + 0.1f;
  } else {
#pragma unroll
    for (int k = 0; k < Operations / 2; k++) x = x * 0.7f - 0.2f;
  }
  out[i] = x;
}

static void warpDivergence() {
  forEach<64, 128, 256, 1024>([](auto threads) {
    constexpr int T = decltype(threads)::value;
    trees<T>(T);
    trees<0>(T);
  });
  forEach<2, 16, 32, 64, 128, 256, 1024>([](auto operations) {
    constexpr int O = decltype(operations)::value;
    compare(
        "warp-divergence", "odd and even, " + text(O) + " operations each", [] { alternate<false, O><<<N / BLOCK, BLOCK>>>(input, output); },
        [] { alternate<true, O><<<N / BLOCK, BLOCK>>>(input, output); });
  });
}

// local-memory

template <int Bins>
__global__ void countInLocal(const int* in, int* out, int n, int rounds) {
  int counts[Bins] = {};
  for (int k = 0; k < rounds; k++) counts[in[k * n + position()] % Bins]++;
  out[position()] = counts[in[position()] % Bins];
}

template <int Bins, int Threads>
__global__ void countInShared(const int* in, int* out, int n, int rounds) {
  __shared__ int counts[Bins][Threads];
  for (int bin = 0; bin < Bins; bin++) counts[bin][threadIdx.x] = 0;
  for (int k = 0; k < rounds; k++) counts[in[k * n + position()] % Bins][threadIdx.x]++;
  out[position()] = counts[in[position()] % Bins][threadIdx.x];
}

template <int Bins>
__global__ void countInRegisters(const int* in, int* out, int n, int rounds) {
  int counts[Bins] = {}, count = 0;
  for (int k = 0; k < rounds; k++) {
    const int key = in[k * n + position()] % Bins;
#pragma unroll
    for (int bin = 0; bin < Bins; bin++) counts[bin] += bin == key;
  }
  const int first = in[position()] % Bins;
#pragma unroll
  for (int bin = 0; bin < Bins; bin++) count += bin == first ? counts[bin] : 0;
  out[position()] = count;
}

#define PRIMES {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53}

__global__ void ownTable(const int* in, int* out) {
  const int table[] = PRIMES;
  out[position()] = table[in[position()] % 16];
}

__global__ void staticTable(const int* in, int* out) {
  static const int table[] = PRIMES;
  out[position()] = table[in[position()] % 16];
}

static void localMemory() {
  int* out = reinterpret_cast<int*>(output);
  compare(
      "local-memory", "a table of 16 ints, to static", [=] { ownTable<<<N / BLOCK, BLOCK>>>(keys, out); },
      [=] { staticTable<<<N / BLOCK, BLOCK>>>(keys, out); });
  forEach<4, 8, 16, 32, 64, 256>([=](auto bins) {
    constexpr int B = decltype(bins)::value, T = B <= 32 ? 256 : B <= 64 ? 128 : 32;
    for (int rounds : {1, 4, 16, 64}) {
      const int n = N / rounds;
      const auto slow = [=] { countInLocal<B><<<n / BLOCK, BLOCK>>>(keys, out, n, rounds); };
      const std::string variant = text(B) + " ints, " + text(rounds) + " updates, to ";
      compare("local-memory", variant + "shared memory", slow, [=] { countInShared<B, T><<<n / T, T>>>(keys, out, n, rounds); });
      if constexpr (B <= 16)
        compare("local-memory", variant + "registers", slow, [=] { countInRegisters<B><<<n / BLOCK, BLOCK>>>(keys, out, n, rounds); });
    }
  });
}

// small-block

static void smallBlock() {
  for (int n : {1 << 8, 1 << 10, 1 << 12, 1 << 14, 1 << 16, 1 << 18, 1 << 22})
    for (int threads : {1, 4, 16, 32, 64, 128})
      compare(
          "small-block", text(n) + " threads in blocks of " + text(threads),
          [=] { statements<float, 1><<<n / threads, threads>>>(input, output); },
          [=] { statements<float, 1><<<n / BLOCK, BLOCK>>>(input, output); });
}

// atomic-contention

enum Atomic { ADD_VALUE, ADD_ONE, MAXIMUM };

template <typename T, Atomic atomic>
__device__ T operand(const int* in, int itemsEach) {
  T value = 0;
  for (int k = 0; k < itemsEach; k++) value += in[k * gridDim.x * blockDim.x + position()] & 255;
  return atomic == ADD_ONE ? 1 : value;
}

template <typename T, Atomic atomic>
__device__ void apply(T* to, T value) {
  if constexpr (atomic == MAXIMUM) atomicMax(to, value);
  else atomicAdd(to, value);
}

template <typename T, Atomic atomic>
__device__ T acrossWarp(T value) {
  for (int offset = 16; offset > 0; offset /= 2) {
    const T other = __shfl_down_sync(0xffffffff, value, offset);
    value = atomic == MAXIMUM ? (other > value ? other : value) : value + other;
  }
  return value;
}

template <typename T, Atomic atomic>
__global__ void eachThread(const int* in, T* total, int itemsEach, int step) {
  apply<T, atomic>(total + blockIdx.x * step, operand<T, atomic>(in, itemsEach));
}

template <typename T, Atomic atomic>
__global__ void eachThreadInShared(const int* in, T* total, int itemsEach, int step) {
  __shared__ T own;
  if (threadIdx.x == 0) own = 0;
  __syncthreads();
  apply<T, atomic>(&own, operand<T, atomic>(in, itemsEach));
  __syncthreads();
  if (threadIdx.x == 0) apply<T, atomic>(total + blockIdx.x * step, own);
}

template <typename T, Atomic atomic>
__global__ void eachWarp(const int* in, T* total) {
  const T value = acrossWarp<T, atomic>(operand<T, atomic>(in, 1));
  if (threadIdx.x % 32 == 0) apply<T, atomic>(total, value);
}

template <typename T, Atomic atomic>
__global__ void eachBlock(const int* in, T* total, int itemsEach, int step) {
  __shared__ T ofWarps[BLOCK / 32];
  T value = acrossWarp<T, atomic>(operand<T, atomic>(in, itemsEach));
  if (threadIdx.x % 32 == 0) ofWarps[threadIdx.x / 32] = value;
  __syncthreads();
  if (threadIdx.x >= 32) return;
  value = acrossWarp<T, atomic>(threadIdx.x < BLOCK / 32 ? ofWarps[threadIdx.x] : 0);
  if (threadIdx.x == 0) apply<T, atomic>(total + blockIdx.x * step, value);
}

template <typename T, Atomic atomic>
static void contend(const std::string& name) {
  T* total = reinterpret_cast<T*>(output);
  // With a step of 1, each block has a total of its own.
  const auto run = [&](int n, int items, bool isShared, int step) {
    const std::string where = std::string(isShared ? " in shared memory" : "") + (step ? " for each block, " : ", ");
    compare(
        "atomic-contention", name + where + text(n) + " threads, " + text(items) + " items each",
        [=] { (isShared ? eachThreadInShared<T, atomic> : eachThread<T, atomic>)<<<n / BLOCK, BLOCK>>>(keys, total, items, step); },
        [=] { eachBlock<T, atomic><<<n / BLOCK, BLOCK>>>(keys, total, items, step); });
  };
  for (int n : {1 << 8, 1 << 10, 1 << 12, 1 << 14, 1 << 16, 1 << 18, 1 << 22}) run(n, 1, false, 0);
  for (int items : {16, 256, 1024}) run(N / items, items, false, 0);
  compare(
      "atomic-contention", name + ", 4194304 threads, to one for each warp",
      [=] { eachThread<T, atomic><<<N / 4 / BLOCK, BLOCK>>>(keys, total, 1, 0); },
      [=] { eachWarp<T, atomic><<<N / 4 / BLOCK, BLOCK>>>(keys, total); });
  for (bool isShared : {false, true}) {
    for (int n : {1 << 10, 1 << 14, 1 << 18, 1 << 22}) run(n, 1, isShared, 1);
    for (int items : {16, 64, 256}) run(N / items, items, isShared, 1);
  }
}

int main() {
  cudaDeviceProp gpu;
  check(cudaGetDeviceProperties(&gpu, 0));
  printf("# %s\nrule\tvariant\tslow us\tcured us\tgain\n", gpu.name);
  check(cudaMalloc(&input, N * sizeof(float)));
  check(cudaMalloc(&output, N * sizeof(float)));
  check(cudaMalloc(&keys, N * sizeof(int)));
  fill<<<N / BLOCK, BLOCK>>>(input, keys);
  doubleArithmetic();
  warpDivergence();
  localMemory();
  smallBlock();
  contend<float, ADD_VALUE>("float sum");
  contend<double, ADD_VALUE>("double sum");
  contend<int, ADD_VALUE>("int sum");
  contend<int, ADD_ONE>("int count");
  contend<int, MAXIMUM>("int maximum");
  cudaFree(input);
  cudaFree(output);
  cudaFree(keys);
}
