// Rows for what is reached through CUDA C++: libdevice, wmma, ldmatrix, textures and surfaces.
#include <mma.h>

#include <string>

#include "rows.h"

using namespace nvcuda;

#define SINGLE(X) X(expf(x)) X(logf(x)) X(sinf(x)) X(cosf(x)) X(tanf(x)) X(tanhf(x)) X(erff(x)) X(cbrtf(x)) X(powf(x, y)) \
  X(atan2f(x, y)) X(hypotf(x, y)) X(fmodf(x, y)) X(log1pf(x)) X(asinhf(x)) X(roundf(x)) X(rsqrtf(x))
#define DOUBLE(X) X(exp(x)) X(log(x)) X(sin(x)) X(tanh(x)) X(erfc(x)) X(cbrt(x)) X(pow(x, y)) X(atan2(x, y)) X(fmod(x, y)) X(rsqrt(x))
#define NAME_SINGLE(call) "libdevice.f32 " #call,
#define NAME_DOUBLE(call) "libdevice.f64 " #call,

__global__ void singles(const u64* in, u64* out) {
  const float x = __uint_as_float(OPERAND(f32, 0)), y = __uint_as_float(OPERAND(f32, 1));
  int row = 0;
#define COMPUTE_SINGLE(call) RESULT(row++) = __float_as_uint(call);
  SINGLE(COMPUTE_SINGLE)
}

__global__ void doubles(const u64* in, u64* out) {
  const double x = __longlong_as_double(OPERAND(f64, 0)), y = __longlong_as_double(OPERAND(f64, 1));
  int row = 0;
#define COMPUTE_DOUBLE(call) RESULT(row++) = __double_as_longlong(call);
  DOUBLE(COMPUTE_DOUBLE)
}

template <int m, int n, int k, typename Use, typename Stored, typename Sum, typename LayoutA, typename LayoutB>
__global__ void product(const u64* in, u64* out, int factors, int addends) {
  __shared__ __align__(32) unsigned a[512], b[512], c[1024];
  for (int i = 0; i < 32; i++) {
    if (i < 16) a[i * 32 + threadIdx.x] = OPERAND(factors, 2 + i), b[i * 32 + threadIdx.x] = OPERAND(factors, 8 + i);
    c[i * 32 + threadIdx.x] = OPERAND(addends, 2 + i % 22);
  }
  __syncwarp();
  wmma::fragment<wmma::matrix_a, m, n, k, Use, LayoutA> left;
  wmma::fragment<wmma::matrix_b, m, n, k, Use, LayoutB> right;
  wmma::fragment<wmma::accumulator, m, n, k, Sum> sum;
  wmma::load_matrix_sync(left, (const Stored*)a, 32);
  wmma::load_matrix_sync(right, (const Stored*)b, 32);
  wmma::load_matrix_sync(sum, (const Sum*)c, 32, wmma::mem_row_major);
  wmma::mma_sync(sum, left, right, sum);
  wmma::store_matrix_sync((Sum*)c, sum, 32, wmma::mem_col_major);
  __syncwarp();
  u64 hash = 0;
  for (int i = 0; i < 32; i++) hash = hash * 31 + c[i * 32 + threadIdx.x];
  RESULT(0) = hash;
}

// Programs that scale a row of the accumulator count on where its elements lie.
__global__ void accumulatorLayout(const u64*, u64* out) {
  __shared__ __align__(32) float c[256];
  for (int i = threadIdx.x; i < 256; i += 32) c[i] = i;
  __syncwarp();
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> sum;
  wmma::load_matrix_sync(sum, c, 16, wmma::mem_row_major);
  u64 places = 0;
  for (int i = 0; i < 8; i++) places = places << 8 | int(sum.x[i]);
  RESULT(0) = places;
}

__global__ void tiles(const u64* in, u64* out) {
  __shared__ __align__(16) unsigned words[128];
  for (int i = 0; i < 4; i++) words[i * 32 + threadIdx.x] = OPERAND(i32, 2 + i);
  __syncwarp();
  const unsigned at = __cvta_generic_to_shared(words + threadIdx.x * 5 % 32 * 4);
  unsigned r[4];
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];" : "=r"(r[0]), "=r"(r[1]), "=r"(r[2]), "=r"(r[3]) : "r"(at) : "memory");
  RESULT(0) = u64(r[0] ^ r[1] * 3) << 32 | (r[2] ^ r[3] * 3);
  asm volatile("ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 {%0, %1}, [%2];" : "=r"(r[0]), "=r"(r[1]) : "r"(at) : "memory");
  RESULT(1) = u64(r[0]) << 32 | r[1];
}

enum Shape { line, plane, volume, layers, cube, gathered };

// Coordinates from -1.5 to 2.5 times the size, many of them on the edge of a texel.
__global__ void fetch(const u64* in, u64* out, cudaTextureObject_t texture, Shape shape, float scale) {
  float at[3];
  for (int axis = 0; axis < 3; axis++) {
    const int bits = (OPERAND(tamef32, axis) >> 3) % 4096;
    at[axis] = ((blockIdx.x % 2 ? bits : bits & ~63) / 1024.0f - 1.5f) * scale;
  }
  float4 v;
  if (shape == line) v = tex1D<float4>(texture, at[0]);
  if (shape == plane) v = tex2D<float4>(texture, at[0], at[1]);
  if (shape == volume) v = tex3D<float4>(texture, at[0], at[1], at[2]);
  if (shape == layers) v = tex2DLayered<float4>(texture, at[0], at[1], threadIdx.x % 8);
  if (shape == cube) v = texCubemap<float4>(texture, at[0] + 0.003f, at[1] + 0.002f, at[2] + 0.001f);
  if (shape == gathered) v = tex2Dgather<float4>(texture, at[0], at[1], 1);
  RESULT(0) = __float_as_uint(v.x + 2 * v.y + 4 * v.z + 8 * v.w + 16);
}

template <typename Texel>
cudaArray_t makeArray(cudaExtent size, unsigned flags) {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<Texel>();
  cudaArray_t array;
  cudaMalloc3DArray(&array, &format, size, flags);
  std::vector<Texel> texels(8 * 8 * 8);
  const auto next = [] { return decltype(Texel::x)(sizeof(Texel) == 16 ? randomBits() % 256 / 256.0 : randomBits() % 256); };
  for (Texel& texel : texels) texel = {next(), next(), next(), next()};
  cudaMemcpy3DParms copy = {};
  copy.srcPtr = make_cudaPitchedPtr(texels.data(), 8 * sizeof(Texel), 8, size.height ? size.height : 1);
  copy.dstArray = array;
  copy.extent = make_cudaExtent(size.width, size.height ? size.height : 1, size.depth ? size.depth : 1);
  copy.kind = cudaMemcpyHostToDevice;
  cudaMemcpy3D(&copy);
  return array;
}

template <typename Texel>
void sampleAll(const char* title, Shape shape, cudaExtent size, unsigned flags) {
  cudaResourceDesc resource = {};
  resource.res.array.array = makeArray<Texel>(size, flags);
  for (int variant = 0; variant < 16; variant++) {
    cudaTextureDesc settings = {};
    for (auto& mode : settings.addressMode) mode = cudaTextureAddressMode(variant % 4);
    for (float& channel : settings.borderColor) channel = sizeof(Texel) == 16 ? 0.25f : 0;
    settings.normalizedCoords = variant / 4 % 2;
    settings.filterMode = cudaTextureFilterMode(variant / 8);
    settings.readMode = sizeof(Texel) == 16 ? cudaReadModeElementType : cudaReadModeNormalizedFloat;
    if (shape == cube && variant % 8 != 5) continue;
    cudaTextureObject_t texture;
    cudaCreateTextureObject(&texture, &resource, &settings, nullptr);
    const char* const modes[] = {" wrap", " clamp", " mirror", " border"};
    const std::string name = std::string(variant / 8 ? "tex.linear " : "tex.point ") + title + modes[variant % 4] + (settings.normalizedCoords ? " normalised" : "");
    printRows({name.c_str()}, fetch, texture, shape, settings.normalizedCoords ? 1.0f : 8.0f);
    cudaDestroyTextureObject(texture);
  }
  cudaFreeArray(resource.res.array.array);
}

__global__ void readSurface(const u64*, u64* out, cudaSurfaceObject_t surface) {
  const int x = (int(threadIdx.x) - 12) * 4, y = int(blockIdx.x) - 12;
  RESULT(0) = surf2Dread<unsigned>(surface, x, y, cudaBoundaryModeClamp);
  RESULT(1) = surf2Dread<unsigned>(surface, x, y, cudaBoundaryModeZero);
}

__global__ void writeSurface(cudaSurfaceObject_t surface) {
  surf2Dwrite(threadIdx.x * 77 + blockIdx.x, surface, threadIdx.x * 8, blockIdx.x, cudaBoundaryModeZero);
}

int main() {
  printRows({SINGLE(NAME_SINGLE)}, singles);
  printRows({DOUBLE(NAME_DOUBLE)}, doubles);
  using wmma::col_major, wmma::row_major, wmma::precision::tf32;
  printRows({"wmma 16x16x16 f16 f32"}, product<16, 16, 16, half, half, float, row_major, col_major>, int(tamef16x2), int(tamef32));
  printRows({"wmma 16x16x16 f16 f16"}, product<16, 16, 16, half, half, half, col_major, row_major>, int(tamef16x2), int(tamef16x2));
  printRows({"wmma 32x8x16 f16 f32"}, product<32, 8, 16, half, half, float, row_major, row_major>, int(tamef16x2), int(tamef32));
  printRows({"wmma 8x32x16 bf16 f32"}, product<8, 32, 16, __nv_bfloat16, __nv_bfloat16, float, col_major, col_major>, int(tamebf16x2), int(tamef32));
  printRows({"wmma 16x16x8 tf32 f32"}, product<16, 16, 8, tf32, float, float, row_major, col_major>, int(tamef32), int(tamef32));
  printRows({"wmma 16x16x16 s8 s32"}, product<16, 16, 16, signed char, signed char, int, row_major, row_major>, int(i32), int(i32));
  printRows({"wmma accumulator layout"}, accumulatorLayout);
  printRows({"ldmatrix.x4", "ldmatrix.x2.trans"}, tiles);

  sampleAll<float4>("1d", line, make_cudaExtent(8, 0, 0), 0);
  sampleAll<float4>("2d", plane, make_cudaExtent(8, 4, 0), 0);
  sampleAll<uchar4>("2d bytes", plane, make_cudaExtent(8, 8, 0), 0);
  sampleAll<float4>("3d", volume, make_cudaExtent(8, 4, 8), 0);
  sampleAll<float4>("layered", layers, make_cudaExtent(8, 8, 6), cudaArrayLayered);
  sampleAll<float4>("cube", cube, make_cudaExtent(8, 8, 6), cudaArrayCubemap);
  sampleAll<float4>("gather", gathered, make_cudaExtent(8, 8, 0), cudaArrayTextureGather);

  cudaResourceDesc resource = {};
  resource.res.array.array = makeArray<uchar4>(make_cudaExtent(8, 8, 0), cudaArraySurfaceLoadStore);
  cudaSurfaceObject_t surface;
  cudaCreateSurfaceObject(&surface, &resource);
  writeSurface<<<10, 6>>>(surface);
  printRows({"suld.clamp", "suld.zero"}, readSurface, surface);
  cudaDestroySurfaceObject(surface);
  cudaFreeArray(resource.res.array.array);
  cudaFree((void*)operands());
}
