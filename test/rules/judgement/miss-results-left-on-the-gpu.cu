__global__ void fill(float* v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) v[i] = i;
}

__global__ void one(int* answer) { *answer = 42; }

bool isRight(const float* v, int n);

void intoVariable() {
  int answer = 0;
  int* onDevice;
  cudaMalloc(&onDevice, sizeof(int));
  one<<<1, 1>>>(onDevice);  // expect: unused-result
  printf("%d\n", answer);
  cudaFree(onDevice);
}

int main() {
  intoVariable();
  const int n = 1000;
  float* v;
  float* host = (float*)malloc(n * sizeof(float));
  cudaMalloc(&v, n * sizeof(float));
  fill<<<4, 256>>>(v, n);  // expect: unused-result
  bool first = isRight(host, n);
  fill<<<8, 128>>>(v, n);
  cudaMemcpy(host, v, n * sizeof(float), cudaMemcpyDeviceToHost);
  cudaFree(v);
  return first && isRight(host, n);
}
