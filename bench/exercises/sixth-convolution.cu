#include <cuda_runtime.h>
#include <array>
#include <iostream>
#include <memory>
#include <vector>

constexpr int R = 2, OUT = 12, IN = OUT + 2 * R;

struct CudaDeleter {
    void operator()(float *p) const { cudaFree(p); }
};
using DevicePtr = std::unique_ptr<float, CudaDeleter>;

DevicePtr deviceFloats(size_t count) {
    float *raw = nullptr;
    cudaMalloc(&raw, count * sizeof(float));
    return DevicePtr(raw);
}

__global__ void conv2d(const float *image, const float *mask, float *result, int height, int width) {
    __shared__ float tile[IN][IN];
    int col = blockIdx.x * OUT + threadIdx.x - R;
    int row = blockIdx.y * OUT + threadIdx.y - R;
    bool inside = row >= 0 && row < height && col >= 0 && col < width;
    tile[threadIdx.y][threadIdx.x] = inside ? image[row * width + col] : 0.0f;
    __syncthreads();
    int tx = threadIdx.x - R, ty = threadIdx.y - R;
    if (inside && tx >= 0 && tx < OUT && ty >= 0 && ty < OUT) {
        float value = 0.0f;
        for (int i = 0; i < 2 * R + 1; i++)
            for (int j = 0; j < 2 * R + 1; j++) value += mask[i * (2 * R + 1) + j] * tile[ty + i][tx + j];
        result[row * width + col] = value;
    }
}

int main() {
    const int height = 50, width = 75;
    std::vector<float> image(height * width, 1.0f), result(height * width);
    std::array<float, 25> mask;
    mask.fill(0.04f);
    auto d_image = deviceFloats(image.size());
    auto d_mask = deviceFloats(mask.size());
    auto d_result = deviceFloats(result.size());
    cudaMemcpy(d_image.get(), image.data(), image.size() * sizeof(float), cudaMemcpyHostToDevice);
    cudaMemcpy(d_mask.get(), mask.data(), sizeof(mask), cudaMemcpyHostToDevice);
    dim3 block(IN, IN), grid((width + OUT - 1) / OUT, (height + OUT - 1) / OUT);
    conv2d<<<grid, block>>>(d_image.get(), d_mask.get(), d_result.get(), height, width);
    cudaMemcpy(result.data(), d_result.get(), result.size() * sizeof(float), cudaMemcpyDeviceToHost);
    std::cout << result[0] << ' ' << result[25 * width + 30] << '\n';
}
