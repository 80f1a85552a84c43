__global__ void fill(float* v) { v[threadIdx.x] = 1; }

struct Trial {
  std::string name;
  std::function<void()> run;
};

int main() {
  float host[64], *v;
  cudaMalloc(&v, sizeof host);
  std::vector<Trial> trials;
  trials.push_back({"fill", [&]() { fill<<<1, 64>>>(v); }});
  for (auto& trial : trials) {
    trial.run();
    cudaMemcpy(host, v, sizeof host, cudaMemcpyDeviceToHost);
    printf("%f\n", host[0]);
  }
  cudaFree(v);
}
