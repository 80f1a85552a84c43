struct Node { int first, count; };
__global__ void expand(const Node *nodes, const int *edges, bool *frontier, bool *next, const bool *seen, int *cost, int n) {
  int t = blockIdx.x * 512 + threadIdx.x;
  if (t < n && frontier[t]) {
    frontier[t] = false;
    for (int e = nodes[t].first; e < nodes[t].first + nodes[t].count; e++) {
      int to = edges[e];
      if (!seen[to]) { cost[to] = cost[t] + 1; next[to] = true; }
    }
  }
}
__global__ void advance(bool *frontier, bool *next, bool *seen, bool *again, int n) {
  int t = blockIdx.x * 512 + threadIdx.x;
  if (t < n && next[t]) { frontier[t] = seen[t] = *again = true; next[t] = false; }
}
void search(Node *nodes, int *edges, bool *frontier, bool *next, bool *seen, int *cost, int n) {
  bool again, *flag;
  cudaMalloc(&flag, sizeof(bool));
  int blocks = 1, threads = n;
  if (n > 512) { blocks = (int)ceil(n / (double)512); threads = 512; }
  do {
    again = false;
    cudaMemcpy(flag, &again, sizeof(bool), cudaMemcpyHostToDevice);
    expand<<<blocks, threads>>>(nodes, edges, frontier, next, seen, cost, n);
    advance<<<blocks, threads>>>(frontier, next, seen, flag, n);
    cudaMemcpy(&again, flag, sizeof(bool), cudaMemcpyDeviceToHost);
  } while (again);
  cudaFree(flag);
}
