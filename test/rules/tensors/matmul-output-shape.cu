#include <ATen/cuda/CUDAContext.h>
#include <torch/extension.h>

__global__ void matmul_kernel(const float* A, const float* B, float* C, int M, int K, int N) {
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  int col = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= M || col >= N) return;
  float sum = 0;
  for (int k = 0; k < K; ++k) sum += A[row * K + k] * B[k * N + col];
  C[row * N + col] = sum; // expect: out-of-bounds
}

inline unsigned cdiv(unsigned a, unsigned b) { return (a + b - 1) / b; }

torch::Tensor matmul(torch::Tensor a, torch::Tensor b) {
  TORCH_CHECK(a.is_contiguous() && b.is_contiguous());
  TORCH_CHECK(a.dim() == 2 && b.dim() == 2);
  int M = a.size(0), K = a.size(1), N = b.size(1);
  TORCH_CHECK(K == b.size(0), "inner sizes differ");
  auto c = torch::zeros({M, /*{*/K/*|N}*/}, a.options());
  dim3 threads(16, 16), blocks(cdiv(N, 16), cdiv(M, 16));
  matmul_kernel<<<blocks, threads, 0, at::cuda::getCurrentCUDAStream()>>>(
      a.data_ptr<float>(), b.data_ptr<float>(), c.data_ptr<float>(), M, K, N);
  return c;
}
