#include <cstdlib>
struct Graph {
  int *degrees;
  char *title;
};
__global__ void count(Graph *graph) { graph->degrees[threadIdx.x]++; }
__global__ void point(Graph *graph, int *degrees) { graph->degrees = degrees; }
int main() {
  Graph host, *byCopy, *byKernel, *byField;
  host.degrees = (int *)calloc(64, sizeof(int));
  host.title = (char *)malloc(16);
  int *degrees;
  cudaMalloc(&degrees, 64 * sizeof(int));
  cudaMalloc(&byCopy, sizeof(Graph));
  cudaMalloc(&byKernel, sizeof(Graph));
  cudaMalloc(&byField, sizeof(Graph));

  cudaMemcpy(byCopy, &host, sizeof(Graph), cudaMemcpyHostToDevice);
  cudaMemcpy(&byCopy->degrees, &degrees, sizeof degrees, cudaMemcpyHostToDevice);
  count<<<1, 64>>>(byCopy);

  cudaMemcpy(byKernel, &host, sizeof(Graph), cudaMemcpyHostToDevice);
  point<<<1, 1>>>(byKernel, degrees);
  count<<<1, 64>>>(byKernel);

  host.degrees = degrees;
  cudaMemcpy(byField, &host, sizeof(Graph), cudaMemcpyHostToDevice);
  count<<<1, 64>>>(byField);
  cudaFree(byCopy);
  cudaFree(byKernel);
  cudaFree(byField);
  cudaFree(degrees);
}
