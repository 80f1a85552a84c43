// The spectrum of a real signal with cuFFT. By hand, build it with: nvcc main.cu -lcufft
#include <cufft.h>

#include <cmath>
#include <complex>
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

#define CUFFT_CHECK(call)                                                          \
  do {                                                                             \
    cufftResult status = (call);                                                   \
    if (status != CUFFT_SUCCESS) {                                                 \
      fprintf(stderr, "%s:%d: cuFFT error %d\n", __FILE__, __LINE__, (int)status); \
      exit(EXIT_FAILURE);                                                          \
    }                                                                              \
  } while (0)

constexpr double PI = 3.14159265358979323846;

// cuFFT does not normalise: a transform and its inverse multiply the data by n.
__global__ void normalise(cufftComplex* spectrum, int bins, float factor) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < bins) {
    cufftComplex value = spectrum[i];
    spectrum[i] = make_float2(value.x * factor, value.y * factor);
  }
}

int main() {
  // A real signal's spectrum is symmetric, so cuFFT stores only this much of it.
  const int n = 2048, bins = n / 2 + 1;
  std::vector<float> samples(n);
  for (int i = 0; i < n; i++) samples[i] = std::sin(2 * PI * 50 * i / n) + 0.5 * std::cos(2 * PI * 120.5 * i / n);

  float* deviceSamples;
  cufftComplex* deviceSpectrum;
  CUDA_CHECK(cudaMalloc(&deviceSamples, n * sizeof(float)));
  CUDA_CHECK(cudaMalloc(&deviceSpectrum, bins * sizeof(cufftComplex)));
  CUDA_CHECK(cudaMemcpy(deviceSamples, samples.data(), n * sizeof(float), cudaMemcpyHostToDevice));

  // Making a plan costs far more than using it, so keep it for every signal of this length.
  cufftHandle plan;
  CUFFT_CHECK(cufftPlan1d(&plan, n, CUFFT_R2C, 1));
  CUFFT_CHECK(cufftExecR2C(plan, deviceSamples, deviceSpectrum));
  normalise<<<(bins + 255) / 256, 256>>>(deviceSpectrum, bins, 1.0f / n);
  CUDA_CHECK(cudaGetLastError());

  std::vector<cufftComplex> spectrum(bins);
  CUDA_CHECK(cudaMemcpy(spectrum.data(), deviceSpectrum, bins * sizeof(cufftComplex), cudaMemcpyDeviceToHost));
  CUFFT_CHECK(cufftDestroy(plan));
  CUDA_CHECK(cudaFree(deviceSamples));
  CUDA_CHECK(cudaFree(deviceSpectrum));

  for (int bin = 0; bin < bins; bin++) {
    std::complex<double> expected = 0;
    for (int i = 0; i < n; i++) expected += std::polar(1.0 / n, -2 * PI * bin * i / n) * double(samples[i]);
    const double error = std::abs(expected - std::complex<double>(spectrum[bin].x, spectrum[bin].y));
    if (!(error < 1e-5)) {  // Written so that a NaN fails too.
      printf("FAIL: bin %d differs from the CPU's by %g\n", bin, error);
      return 1;
    }
  }
  printf("PASS: %d bins agree with the CPU's\n", bins);
  return 0;
}
