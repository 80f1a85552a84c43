// Works through more data than the GPU holds. Two small buffers take turns: while the GPU works on one,
// the CPU takes the result out of the other and fills it again.
//
// The first argument is the size of the data in MiB (256 by default). It may exceed GPU and host memory alike.
#include <algorithm>
#include <cstdio>
#include <cstdlib>

#define CUDA_CHECK(call)                                                              \
  do {                                                                                \
    cudaError_t status = (call);                                                      \
    if (status != cudaSuccess) {                                                      \
      fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, cudaGetErrorString(status)); \
      exit(EXIT_FAILURE);                                                             \
    }                                                                                 \
  } while (0)

constexpr int SLOTS = 2;
constexpr size_t MIB = 1 << 20;

struct Slot {
  float* host;
  float* device;
  cudaStream_t stream;
  size_t first;  // Where its chunk starts in the data. An int would overflow at 8 GiB.
  int count;
};

__global__ void transform(float* values, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) values[i] = 2.0f * values[i] + 1.0f;
}

float inputAt(size_t index) { return index % 4093; }

// Read your own data here.
void fill(Slot& slot) {
  for (int i = 0; i < slot.count; i++) slot.host[i] = inputAt(slot.first + i);
}

// Store your own results here. Returns how many differ from the CPU's.
size_t drain(Slot& slot) {
  CUDA_CHECK(cudaStreamSynchronize(slot.stream));
  size_t wrong = 0;
  for (int i = 0; i < slot.count; i++) wrong += slot.host[i] != 2.0f * inputAt(slot.first + i) + 1.0f;
  return wrong;
}

int main(int argc, char** argv) {
  const long long mebibytes = argc > 1 ? atoll(argv[1]) : 256;
  if (mebibytes <= 0) {
    fprintf(stderr, "Give the size of the data in MiB, such as 1024.\n");
    return 2;
  }
  const size_t n = mebibytes * MIB / sizeof(float);

  size_t freeBytes, totalBytes;
  CUDA_CHECK(cudaMemGetInfo(&freeBytes, &totalBytes));
  const size_t chunkBytes = std::min(24 * MIB, freeBytes / (2 * SLOTS));
  const size_t chunk = chunkBytes / sizeof(float);

  Slot slots[SLOTS] = {};
  for (int s = 0; s < SLOTS; s++) {
    CUDA_CHECK(cudaMallocHost(&slots[s].host, chunkBytes));
    CUDA_CHECK(cudaMalloc(&slots[s].device, chunkBytes));
    CUDA_CHECK(cudaStreamCreate(&slots[s].stream));
  }

  size_t wrong = 0, chunks = 0;
  for (size_t first = 0; first < n; first += chunk, chunks++) {
    Slot& slot = slots[chunks % SLOTS];
    wrong += drain(slot);

    slot.first = first;
    slot.count = static_cast<int>(std::min(chunk, n - first));  // The last chunk may be short.
    fill(slot);
    const size_t bytes = slot.count * sizeof(float);
    CUDA_CHECK(cudaMemcpyAsync(slot.device, slot.host, bytes, cudaMemcpyHostToDevice, slot.stream));
    transform<<<(slot.count + 255) / 256, 256, 0, slot.stream>>>(slot.device, slot.count);
    CUDA_CHECK(cudaGetLastError());
    CUDA_CHECK(cudaMemcpyAsync(slot.host, slot.device, bytes, cudaMemcpyDeviceToHost, slot.stream));
  }

  for (int s = 0; s < SLOTS; s++) {
    wrong += drain(slots[s]);
    CUDA_CHECK(cudaStreamDestroy(slots[s].stream));
    CUDA_CHECK(cudaFree(slots[s].device));
    CUDA_CHECK(cudaFreeHost(slots[s].host));
  }

  if (wrong > 0) {
    printf("FAIL: %zu of %zu values differ from the CPU's\n", wrong, n);
    return 1;
  }
  printf("PASS: %lld MiB in %zu chunks, with %zu MiB of GPU memory\n", mebibytes, chunks, SLOTS * chunkBytes / MIB);
  return 0;
}
