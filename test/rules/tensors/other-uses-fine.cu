#include <ATen/cuda/CUDAContext.h>
#include <torch/extension.h>

__global__ void accumulate(const float* x, const float* weight, float* sum, int n, int64_t stride) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(sum + i % 64, x[i * stride] * weight[0]);
}

void start(torch::Tensor x, torch::Tensor weight, torch::Tensor sum) {
  accumulate<<<(x.size(0) + 255) / 256, 256, 0, at::cuda::getCurrentCUDAStream()>>>(
      x.data_ptr<float>(), weight.data_ptr<float>(), sum.data_ptr<float>(), x.size(0), x.stride(0));
}

// Each of these is filled by something other than a kernel.
std::vector<torch::Tensor> sums(torch::Tensor x, torch::Tensor weight, c10::optional<torch::Tensor> first) {
  auto a = torch::empty({64}, x.options()).zero_();
  auto b = torch::empty({64}, x.options());
  auto c = torch::empty({64}, x.options());
  auto d = torch::empty({64}, x.options());
  auto e = torch::empty({64}, x.options());
  if (first.has_value()) b.copy_(first.value());
  else b.fill_(0);
  for (int i = 0; i < 64; i++) c[i] = 0;
  at::mul_out(d, a, b);
  e.index_put_({torch::indexing::Slice()}, 0);
  for (auto sum : {a, b, c, d, e}) start(x, weight, sum);
  return {a, b, c, d, e};
}

__global__ void negate(float* v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) v[i] = -v[i];
}

void negate_(torch::Tensor x) {
  if (!x.is_contiguous()) x = x.contiguous();
  const int n = x.numel();
  if (x.is_cuda()) negate<<<(n + 255) / 256, 256, 0, at::cuda::getCurrentCUDAStream()>>>(x.data_ptr<float>(), n);
  else for (int i = 0; i < n; i++) x.data_ptr<float>()[i] *= -1;
}

void on_each_device() {
  auto moved = torch::ones({1000}).to(torch::kCUDA);
  auto named = torch::ones({1000}, torch::device(torch::Device("cuda:0")));
  auto indexed = torch::ones({1000}, torch::Device(torch::kCUDA, 0));
  auto pinned = torch::ones({1000}, torch::TensorOptions().pinned_memory(true));
  torch::Device gpu(torch::kCUDA);
  auto declared = torch::ones({10, 100}, gpu);
  auto later = torch::ones({1000});
  later = later.cuda();
  auto stream = at::cuda::getCurrentCUDAStream();
  for (auto each : {moved, named, indexed, pinned, declared, later})
    negate<<<4, 256, 0, stream>>>(each.data_ptr<float>(), 1000);
}
