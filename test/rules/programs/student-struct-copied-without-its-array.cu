#include <cstdlib>
struct Graph {
  int size;
  int *degrees;
};
__global__ void count(Graph *graph) { graph->degrees[threadIdx.x]++; }
__global__ void clear(float **rows) { rows[blockIdx.x][threadIdx.x] = 0; }
int main() {
  Graph host, *graph;
  host.size = 64;
  host.degrees = (int *)calloc(64, sizeof(int));
  cudaMalloc(&graph, sizeof(Graph));
  cudaMemcpy(graph, &host, sizeof(Graph), cudaMemcpyHostToDevice);
  count<<<1, 64>>>(graph);  // expect: host-pointer-on-device

  float **rows = new float *[8], **table;
  for (int r = 0; r < 8; r++) rows[r] = new float[32];
  cudaMalloc(&table, 8 * sizeof(float *));
  cudaMemcpy(table, rows, 8 * sizeof(float *), cudaMemcpyHostToDevice);
  clear<<<8, 32>>>(table);  // expect: host-pointer-on-device
  cudaFree(graph);
  cudaFree(table);
}
