// Loads of 2, 8 and 16 bytes from shared memory. wide-shared.tsv has the wavefronts that an H100 counted for each
// (ncu, l1tex__data_pipe_lsu_wavefronts_mem_shared_op_ld.sum).
#define PATTERN(name, Type, index)                                            \
  __global__ void name(Type* out) {                                           \
    __shared__ Type s[512];                                                   \
    const int t = threadIdx.x;                                                \
    for (int i = t; i < 512; i += 32) s[i] = out[i];                          \
    __syncthreads();                                                          \
    out[t] = s[index];                                                        \
  }
#define PATTERNS(X)                                                                                          \
  X(shorts, short, t) X(shortsApart, short, t * 8) X(doubles, double, t) X(doublesSame, double, blockIdx.x)  \
  X(doublesPaired, double, t / 2) X(doublesRepeated, double, t % 16) X(doublesApart, double, t * 2)          \
  X(quads, float4, t) X(quadsSame, float4, blockIdx.x) X(quadsPaired, float4, t / 2)                         \
  X(quadsAlternate, float4, t % 2) X(quadsRepeated, float4, t % 8) X(quadsApart, float4, t * 2)              \
  X(quadsByEight, float4, t / 8) X(quadsTwoRows, float4, t / 16 * 8) X(quadsHalfApart, float4, t % 16 * 2)
PATTERNS(PATTERN)

int main() {
  void* out;
  cudaMalloc(&out, 8192);
  cudaMemset(out, 0, 8192);
#define LAUNCH(name, Type, index) name<<<1, 32>>>((Type*)out);
  PATTERNS(LAUNCH)
  cudaFree(out);
}
