#include <ATen/cuda/CUDAContext.h>
#include <torch/extension.h>

#define STREAM 0, at::cuda::getCurrentCUDAStream()
#define DENSE(x) TORCH_CHECK(x.is_contiguous())

__global__ void pool_backward(const float* grad, float* in, int planes, int h, int w, int oh, int ow) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= planes * oh * ow) return;
  int x = i % ow, y = i / ow % oh, p = i / ow / oh;
  in[(p * h + 2 * y) * w + 2 * x] = grad[i]; // allow: uncoalesced-access
}

// The gradient is half as large as the input, and nothing says so.
torch::Tensor unpool(torch::Tensor grad, torch::Tensor input) {
  DENSE(grad); DENSE(input);
  TORCH_CHECK(grad.dim() == 3 && input.dim() == 3 && grad.size(0) == input.size(0));
  auto result = torch::zeros_like(input);
  pool_backward<<<(grad.numel() + 255) / 256, 256, STREAM>>>(grad.data_ptr<float>(), result.data_ptr<float>(),
      input.size(0), input.size(1), input.size(2), grad.size(1), grad.size(2));
  return result;
}

__global__ void lengths(const float* points, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = norm3df(points[3 * i], points[3 * i + 1], points[3 * i + 2]);
}

// Each point has three coordinates.
torch::Tensor point_lengths(torch::Tensor points) {
  DENSE(points);
  TORCH_CHECK(points.numel() > 0);
  int n = points.size(0);
  auto out = torch::empty({n}, points.options());
  lengths<<<(n + 255) / 256, 256, STREAM>>>(points.data_ptr<float>(), out.data_ptr<float>(), n);
  return out;
}

__global__ void product(const float* a, const float* b, float* c, int ar, int ac, int br, int bc) {
  int col = blockIdx.x * 16 + threadIdx.x, row = blockIdx.y * 16 + threadIdx.y;
  if (row >= ar || col >= bc) return;
  float sum = 0;
  for (int k = 0; k < br; k++) sum += a[row * ac + k] * b[k * bc + col];
  c[row * bc + col] = sum;
}

// The inner sizes agree.
torch::Tensor times(torch::Tensor a, torch::Tensor b) {
  DENSE(a); DENSE(b);
  TORCH_CHECK(a.dim() == 2 && b.dim() == 2);
  auto c = torch::empty({a.size(0), b.size(1)}, a.options());
  product<<<dim3((b.size(1) + 15) / 16, (a.size(0) + 15) / 16), dim3(16, 16), STREAM>>>(
      a.data_ptr<float>(), b.data_ptr<float>(), c.data_ptr<float>(), a.size(0), a.size(1), b.size(0), b.size(1));
  return c;
}

__global__ void channel_scale(const float* x, const float* scale, float* y, int total, int channels, int area) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < total) y[i] = x[i] * scale[i / area % channels];
}

// The count is read before the sides.
torch::Tensor scaled(torch::Tensor x, torch::Tensor scale) {
  DENSE(x); DENSE(scale);
  const int total = x.numel(), batch = x.size(0), channels = x.size(1);
  TORCH_CHECK(scale.numel() == channels);
  auto shape = x.sizes().vec();
  auto y = torch::empty(shape, x.options());
  channel_scale<<<(total + 255) / 256, 256, STREAM>>>(
      x.data_ptr<float>(), scale.data_ptr<float>(), y.data_ptr<float>(), total, channels, total / batch / channels);
  return y;
}
