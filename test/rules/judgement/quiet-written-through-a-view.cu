__global__ void clear(float* v) {
  auto view = make_tensor(make_gmem_ptr(v), make_shape(256));
  fill(view, 0.f);
}

int main() {
  float host[256], *v;
  cudaMalloc(&v, sizeof host);
  clear<<<1, 1>>>(v);
  cudaMemcpy(host, v, sizeof host, cudaMemcpyDeviceToHost);
  printf("%f\n", host[0]);
  cudaFree(v);
}
