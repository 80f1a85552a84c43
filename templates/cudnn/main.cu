// A convolution with cuDNN. By hand, build it with: nvcc main.cu -lcudnn
#include <cudnn.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

#define CUDA_CHECK(call)                                                              \
  do {                                                                                \
    cudaError_t status = (call);                                                      \
    if (status != cudaSuccess) {                                                      \
      fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, cudaGetErrorString(status)); \
      exit(EXIT_FAILURE);                                                             \
    }                                                                                 \
  } while (0)

#define CUDNN_CHECK(call)                                                              \
  do {                                                                                 \
    cudnnStatus_t status = (call);                                                     \
    if (status != CUDNN_STATUS_SUCCESS) {                                              \
      fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, cudnnGetErrorString(status)); \
      exit(EXIT_FAILURE);                                                              \
    }                                                                                  \
  } while (0)

// One image of 3 channels goes through 8 filters of 3 x 3. A border of zeros keeps its height and width.
const int channels = 3, height = 96, width = 128, filters = 8, side = 3, border = side / 2;

// NCHW order: channel by channel, and each channel row by row.
float onCpu(const std::vector<float>& image, const std::vector<float>& weights, int filter, int row, int col) {
  float sum = 0;
  for (int channel = 0; channel < channels; channel++) {
    for (int i = 0; i < side; i++) {
      for (int j = 0; j < side; j++) {
        const int y = row + i - border, x = col + j - border;
        if (y < 0 || y >= height || x < 0 || x >= width) continue;
        sum += image[(channel * height + y) * width + x] * weights[((filter * channels + channel) * side + i) * side + j];
      }
    }
  }
  return sum;
}

int main() {
  std::vector<float> image(channels * height * width), weights(filters * channels * side * side);
  std::vector<float> result(filters * height * width);
  for (int i = 0; i < channels * height * width; i++) image[i] = i % 7 - 3;
  for (int i = 0; i < filters * channels * side * side; i++) weights[i] = i % 5 - 2;

  float *deviceImage, *deviceWeights, *deviceResult;
  CUDA_CHECK(cudaMalloc(&deviceImage, image.size() * sizeof(float)));
  CUDA_CHECK(cudaMalloc(&deviceWeights, weights.size() * sizeof(float)));
  CUDA_CHECK(cudaMalloc(&deviceResult, result.size() * sizeof(float)));
  CUDA_CHECK(cudaMemcpy(deviceImage, image.data(), image.size() * sizeof(float), cudaMemcpyHostToDevice));
  CUDA_CHECK(cudaMemcpy(deviceWeights, weights.data(), weights.size() * sizeof(float), cudaMemcpyHostToDevice));

  // A descriptor holds a shape and a type, and no data.
  cudnnHandle_t handle;
  cudnnTensorDescriptor_t input, output;
  cudnnFilterDescriptor_t kernel;
  cudnnConvolutionDescriptor_t convolution;
  CUDNN_CHECK(cudnnCreate(&handle));
  CUDNN_CHECK(cudnnCreateTensorDescriptor(&input));
  CUDNN_CHECK(cudnnCreateTensorDescriptor(&output));
  CUDNN_CHECK(cudnnCreateFilterDescriptor(&kernel));
  CUDNN_CHECK(cudnnCreateConvolutionDescriptor(&convolution));
  CUDNN_CHECK(cudnnSetTensor4dDescriptor(input, CUDNN_TENSOR_NCHW, CUDNN_DATA_FLOAT, 1, channels, height, width));
  CUDNN_CHECK(cudnnSetTensor4dDescriptor(output, CUDNN_TENSOR_NCHW, CUDNN_DATA_FLOAT, 1, filters, height, width));
  CUDNN_CHECK(cudnnSetFilter4dDescriptor(kernel, CUDNN_DATA_FLOAT, CUDNN_TENSOR_NCHW, filters, channels, side, side));
  // Stride 1 and dilation 1. What neural networks call a convolution does not flip the filter: a cross-correlation.
  CUDNN_CHECK(cudnnSetConvolution2dDescriptor(convolution, border, border, 1, 1, 1, 1, CUDNN_CROSS_CORRELATION,
                                              CUDNN_DATA_FLOAT));

  // cuDNN names the algorithm that it expects to be fastest, and that one may need memory to work in.
  cudnnConvolutionFwdAlgoPerf_t best;
  int found = 0;
  CUDNN_CHECK(cudnnGetConvolutionForwardAlgorithm_v7(handle, input, kernel, convolution, output, 1, &found, &best));
  CUDNN_CHECK(found == 1 ? best.status : CUDNN_STATUS_NOT_SUPPORTED);
  size_t workspaceBytes = 0;
  CUDNN_CHECK(
      cudnnGetConvolutionForwardWorkspaceSize(handle, input, kernel, convolution, output, best.algo, &workspaceBytes));
  void* workspace;
  CUDA_CHECK(cudaMalloc(&workspace, workspaceBytes));

  // result = alpha * convolution + beta * result
  const float alpha = 1.0f, beta = 0.0f;
  CUDNN_CHECK(cudnnConvolutionForward(handle, &alpha, input, deviceImage, kernel, deviceWeights, convolution, best.algo,
                                      workspace, workspaceBytes, &beta, output, deviceResult));
  CUDA_CHECK(cudaMemcpy(result.data(), deviceResult, result.size() * sizeof(float), cudaMemcpyDeviceToHost));

  CUDNN_CHECK(cudnnDestroyConvolutionDescriptor(convolution));
  CUDNN_CHECK(cudnnDestroyFilterDescriptor(kernel));
  CUDNN_CHECK(cudnnDestroyTensorDescriptor(output));
  CUDNN_CHECK(cudnnDestroyTensorDescriptor(input));
  CUDNN_CHECK(cudnnDestroy(handle));
  CUDA_CHECK(cudaFree(workspace));
  CUDA_CHECK(cudaFree(deviceImage));
  CUDA_CHECK(cudaFree(deviceWeights));
  CUDA_CHECK(cudaFree(deviceResult));

  // Some algorithms round differently, so the two results are close rather than equal.
  for (int i = 0; i < filters * height * width; i++) {
    const float expected = onCpu(image, weights, i / (height * width), i / width % height, i % width);
    if (!(std::fabs(result[i] - expected) <= 0.05f)) {
      printf("FAIL: element %d is %g on the GPU and %g on the CPU\n", i, result[i], expected);
      return 1;
    }
  }
  printf("PASS: all %d filtered images match the CPU's\n", filters);
  return 0;
}
