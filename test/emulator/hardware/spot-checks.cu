// Single values and calls that were tried on an H200, with CUDA 13.0. spot-checks.out and spot-checks.tsv hold what it gave.
#include <cassert>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#define SHOW(...) show(#__VA_ARGS__, (__VA_ARGS__))

void show(const char *call, cudaError_t status) {
  printf("%s: %s\n", call, cudaGetErrorName(status));
  cudaGetLastError();
}

// A row of spot-checks.tsv each: the form's number, and three operands.
__global__ void compute(const unsigned *row) {
  unsigned result = 0, a = row[1], b = row[2], c = row[3];
  if (row[0] == 0) asm("fma.rn.ftz.f32 %0, %1, %2, %3;" : "=r"(result) : "r"(a), "r"(b), "r"(c));
  if (row[0] == 1) asm("fma.rp.ftz.f32 %0, %1, %2, %3;" : "=r"(result) : "r"(a), "r"(b), "r"(c));
  if (row[0] == 2) asm("fma.rn.ftz.f16x2 %0, %1, %2, %3;" : "=r"(result) : "r"(a), "r"(b), "r"(c));
  if (row[0] == 3) asm("rcp.rp.ftz.f32 %0, %1;" : "=r"(result) : "r"(a));
  if (row[0] == 4) asm("div.rn.ftz.f32 %0, %1, %2;" : "=r"(result) : "r"(a), "r"(b));
  if (row[0] == 5) asm("cos.approx.f32 %0, %1;" : "=r"(result) : "r"(a));
  if (row[0] == 6) {
    unsigned short half;
    asm("fma.rn.ftz.f16 %0, %1, %2, %3;" : "=h"(half) : "h"((unsigned short)a), "h"((unsigned short)b), "h"((unsigned short)c));
    result = half;
  }
  if (row[0] == 7) result = __float_as_uint(powf(__uint_as_float(a), __uint_as_float(b)));
  printf("%x\n", result);
}

__global__ void sample(cudaTextureObject_t line) { printf("%g %g\n", tex1D<float>(line, 1.5f), tex1D<float>(line, 0.25f)); }
__global__ void misaligned(int *out) { ((int4 *)(out + 1))[threadIdx.x] = make_int4(1, 2, 3, 4); }
__global__ void asserts(int n) { assert(n == 0); }
__global__ void traps() { __trap(); }
__global__ void store(int *p) { *p = 1; }

__global__ void pastShared(int *out, int i) {
  __shared__ int s[8];
  s[threadIdx.x] = 1;
  __syncthreads();
  s[i] = 2;
  __syncthreads();
  *out = s[*out & 7];
}

__global__ void pastLocal(int *out, int i) {
  int s[8];
  for (int k = 0; k < 8; k++) s[(k + *out) & 7] = k;
  s[i] = 2;
  *out = s[*out & 7];
}

void wrongCalls(int *d) {
  int n, *m, *p;
  cudaStream_t s, side;
  cudaEvent_t e;
  cudaGraph_t g;
  cudaMallocManaged(&m, 256), cudaMallocHost(&p, 256);
  cudaStreamCreate(&s), cudaStreamCreateWithFlags(&side, cudaStreamNonBlocking);
  cudaEventCreate(&e), cudaEventRecord(e, side), cudaDeviceSynchronize();
#define SPOIL(...) cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal), SHOW(__VA_ARGS__), SHOW(cudaStreamEndCapture(s, &g))
  SPOIL(cudaStreamQuery(side));
  SPOIL(cudaEventQuery(e));
  SPOIL(cudaEventSynchronize(e));
  SPOIL(cudaStreamSynchronize(side));
  SPOIL(cudaStreamSynchronize(0));
  SPOIL(cudaMemcpyAsync(&n, d, 4, cudaMemcpyDeviceToHost, side));
  SPOIL(cudaMemset(d, 0, 4));
  SPOIL(cudaMallocHost(&p, 4));
  SPOIL(cudaMallocManaged(&m, 4));
  SHOW(cudaDeviceEnablePeerAccess(5, 0));
  SHOW(cudaDeviceDisablePeerAccess(0));
  SHOW(cudaFree(p));
  SHOW(cudaFreeHost(d));
  SHOW(cudaFreeHost(m));
  SHOW(cudaFree(d + 1));
  SHOW(cudaFree(&n));
  SHOW(cudaMemcpy(&n, d, 4, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(d, &n, 4, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(d, d + 8, 4, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(d, &n, 4, cudaMemcpyDeviceToDevice));
  SHOW(cudaMemcpy(d, &n, 4, cudaMemcpyHostToHost));
}

// A line is a plane of height 1, so the second axis's border is mixed in.
void borders() {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  const float values[] = {8, 16, 32, 64};
  cudaResourceDesc resource = {};
  cudaMallocArray(&resource.res.array.array, &format, 4);
  cudaMemcpy2DToArray(resource.res.array.array, 0, 0, values, 16, 16, 1, cudaMemcpyHostToDevice);
  for (int k = 0; k < 4; k++) {
    cudaTextureDesc sampling = {};
    sampling.filterMode = cudaFilterModeLinear;
    sampling.addressMode[0] = k & 1 ? cudaAddressModeBorder : cudaAddressModeClamp;
    sampling.addressMode[1] = k & 2 ? cudaAddressModeBorder : cudaAddressModeWrap;
    cudaTextureObject_t line;
    cudaCreateTextureObject(&line, &resource, &sampling, nullptr);
    sample<<<1, 1>>>(line);
    cudaDeviceSynchronize();
  }
}

int main(int count, char **words) {
  const auto is = [&](const char *name) { return !strcmp(words[1], name); };
  int *d, n;
  cudaMalloc(&d, 256), cudaMemset(d, 0, 256);
  if (is("compute")) {
    for (int word = 2; word < count; word += 4) {
      unsigned row[4];
      for (int i = 0; i < 4; i++) row[i] = strtoul(words[word + i], nullptr, 16);
      cudaMemcpy(d, row, sizeof row, cudaMemcpyHostToDevice);
      compute<<<1, 1>>>((unsigned *)d);
    }
    return cudaDeviceSynchronize(), cudaFree(d);
  }
  if (is("calls")) wrongCalls(d), borders();
  if (is("misaligned")) misaligned<<<1, 2>>>(d);
  if (is("asserts")) asserts<<<1, 1>>>(1);
  if (is("traps")) traps<<<1, 1>>>();
  if (is("pastShared")) pastShared<<<1, 8>>>(d, 100000);
  if (is("pastLocal")) pastLocal<<<1, 1>>>(d, 1 << 20);
  if (is("hostPointer")) store<<<1, 1>>>(&n);
  if (is("nullPointer")) {
    store<<<1, 1>>>(nullptr);
    cudaDeviceSynchronize();
    printf("%d", cudaGetLastError());
    printf(" %d\n", cudaGetLastError());
  }
  SHOW(cudaDeviceSynchronize());
  SHOW(cudaMemset(d, 0, 4));
  SHOW(cudaDeviceReset());
  SHOW(cudaMalloc(&d, 4));
  SHOW(cudaMalloc(&d, 4));
  SHOW(cudaDeviceSynchronize());
}
