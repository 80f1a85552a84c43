__global__ void step(float *v) { v[threadIdx.x] += 1; }
cudaGraph_t record(cudaStream_t stream) {
  float *v;
  cudaMalloc(&v, 64 * sizeof(float));
  cudaGraph_t graph;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  step<<<1, 64, 0, stream>>>(v);
  cudaStreamEndCapture(stream, &graph);
  return graph;
}
