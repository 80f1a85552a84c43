#include <vector>

struct Lane {
  float* data;
  cudaStream_t stream;
};

cudaStream_t streamOf(void* pool);

void drain(void* pool) {
  cudaStreamDestroy(streamOf(pool));
  cudaStreamSynchronize(streamOf(pool));
}

void run(int count) {
  std::vector<Lane> lanes(count);
  for (int i = 0; i < count; i++) cudaStreamCreate(&lanes[i].stream);
  for (int i = 0; i < count; i++) {
    cudaStreamSynchronize(lanes[i].stream);
    cudaStreamDestroy(lanes[i].stream);
    cudaFree(lanes[i].data);
  }
}
