// Each function has a fault that a quick fix mends. views.py calls them as they are, and mended.
#include <torch/extension.h>

__global__ void twice(const float* in, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = 2 * in[i];
}

torch::Tensor doubled(torch::Tensor x) {
  auto y = torch::empty(x.sizes(), x.options());
  const int n = x.numel();
  twice<<<(n + 255) / 256, 256>>>(x.data_ptr<float>(), y.data_ptr<float>(), n);
  return y;
}

torch::Tensor doubledTranspose(torch::Tensor x) {
  TORCH_CHECK(x.dim() == 2 && x.is_contiguous());
  auto turned = x.t();
  auto y = torch::empty({x.size(1), x.size(0)}, x.options());
  const int n = x.numel();
  twice<<<(n + 255) / 256, 256>>>(turned.data_ptr<float>(), y.data_ptr<float>(), n);
  return y;
}

PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) {
  m.def("doubled", &doubled);
  m.def("doubled_transpose", &doubledTranspose);
}
