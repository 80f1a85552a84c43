// A PyTorch operator: silu(gate) * value in one kernel, where PyTorch takes two. main.py builds and checks it.
#include <c10/cuda/CUDAException.h>
#include <c10/cuda/CUDAGuard.h>
#include <c10/cuda/CUDAStream.h>
#include <torch/extension.h>

#include <vector>

constexpr int kBlock = 256;

template <typename T>
__global__ void swigluForward(const T* gate, const T* value, T* result, int64_t n) {
  // A tensor may have more elements than an int can count.
  int64_t i = static_cast<int64_t>(blockIdx.x) * blockDim.x + threadIdx.x;
  if (i < n) result[i] = gate[i] / (1 + exp(-gate[i])) * value[i];
}

template <typename T>
__global__ void swigluBackward(const T* grad, const T* gate, const T* value, T* gradGate, T* gradValue, int64_t n) {
  int64_t i = static_cast<int64_t>(blockIdx.x) * blockDim.x + threadIdx.x;
  if (i < n) {
    T sigmoid = 1 / (1 + exp(-gate[i]));
    gradGate[i] = grad[i] * value[i] * sigmoid * (1 + gate[i] * (1 - sigmoid));
    gradValue[i] = grad[i] * gate[i] * sigmoid;
  }
}

// The kernels take a tensor for one run of memory, which a transposed or sliced one is not.
torch::Tensor checked(const torch::Tensor& tensor, const torch::Tensor& like) {
  TORCH_CHECK(tensor.is_cuda() && tensor.device() == like.device(), "The tensors must be on one GPU.");
  TORCH_CHECK(tensor.sizes() == like.sizes(), "The tensors must have the same shape.");
  TORCH_CHECK(tensor.scalar_type() == like.scalar_type(), "The tensors must have the same type.");
  return tensor.contiguous();
}

torch::Tensor forward(torch::Tensor gate, torch::Tensor value) {
  gate = checked(gate, gate);
  value = checked(value, gate);
  const c10::cuda::CUDAGuard onItsGpu(gate.device());
  torch::Tensor result = torch::empty_like(gate);
  const int64_t n = gate.numel();
  if (n == 0) return result;

  AT_DISPATCH_FLOATING_TYPES(gate.scalar_type(), "swigluForward", [&] {
    // On PyTorch's current stream, so that it runs after whatever made the inputs.
    swigluForward<scalar_t><<<(n + kBlock - 1) / kBlock, kBlock, 0, c10::cuda::getCurrentCUDAStream()>>>(
        gate.data_ptr<scalar_t>(), value.data_ptr<scalar_t>(), result.data_ptr<scalar_t>(), n);
    C10_CUDA_KERNEL_LAUNCH_CHECK();
  });
  return result;
}

std::vector<torch::Tensor> backward(torch::Tensor grad, torch::Tensor gate, torch::Tensor value) {
  gate = checked(gate, gate);
  value = checked(value, gate);
  grad = checked(grad, gate);
  const c10::cuda::CUDAGuard onItsGpu(gate.device());
  torch::Tensor gradGate = torch::empty_like(gate);
  torch::Tensor gradValue = torch::empty_like(gate);
  const int64_t n = gate.numel();
  if (n == 0) return {gradGate, gradValue};

  AT_DISPATCH_FLOATING_TYPES(gate.scalar_type(), "swigluBackward", [&] {
    swigluBackward<scalar_t><<<(n + kBlock - 1) / kBlock, kBlock, 0, c10::cuda::getCurrentCUDAStream()>>>(
        grad.data_ptr<scalar_t>(), gate.data_ptr<scalar_t>(), value.data_ptr<scalar_t>(),
        gradGate.data_ptr<scalar_t>(), gradValue.data_ptr<scalar_t>(), n);
    C10_CUDA_KERNEL_LAUNCH_CHECK();
  });
  return {gradGate, gradValue};
}

PYBIND11_MODULE(TORCH_EXTENSION_NAME, module) {
  module.def("forward", &forward);
  module.def("backward", &backward);
}
