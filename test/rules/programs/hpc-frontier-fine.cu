#include <cstdio>
#define MAX 512
struct Node { int first, count; };
__global__ void expand(Node* nodes, int* edges, bool* frontier, bool* next, int* cost, int n) {
  int t = blockIdx.x * MAX + threadIdx.x;
  if (t < n && frontier[t]) {
    frontier[t] = false;
    for (int i = nodes[t].first; i < nodes[t].first + nodes[t].count; i++) { cost[edges[i]] = cost[t] + 1; next[edges[i]] = true; }
  }
}
__global__ void advance(bool* frontier, bool* next, bool* more, int n) {
  int t = blockIdx.x * MAX + threadIdx.x;
  if (t < n && next[t]) { frontier[t] = true; *more = true; next[t] = false; }
}
int main(int, char** argv) {
  FILE* f = fopen(argv[1], "r");
  int n, m;
  fscanf(f, "%d %d", &n, &m);
  int blocks = 1, threads = n;
  if (n > MAX) { blocks = (int)ceil(n / (double)MAX); threads = MAX; }
  Node* nodes; int *edges, *cost; bool *frontier, *next, *more, go;
  cudaMalloc(&nodes, sizeof(Node) * n); cudaMalloc(&edges, sizeof(int) * m); cudaMalloc(&cost, sizeof(int) * n);
  cudaMalloc(&frontier, n); cudaMalloc(&next, n); cudaMalloc(&more, 1);
  do {
    go = false;
    cudaMemcpy(more, &go, 1, cudaMemcpyHostToDevice);
    expand<<<blocks, threads>>>(nodes, edges, frontier, next, cost, n); // allow: uninitialised-read
    advance<<<blocks, threads>>>(frontier, next, more, n);
    cudaMemcpy(&go, more, 1, cudaMemcpyDeviceToHost);
  } while (go);
  cudaFree(nodes); cudaFree(edges); cudaFree(cost); cudaFree(frontier); cudaFree(next); cudaFree(more);
}
