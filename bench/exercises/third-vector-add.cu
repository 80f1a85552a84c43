#include <cuda_runtime.h>
#include <iostream>
#include <numeric>
#include <stdexcept>
#include <vector>

inline void cudaCheck(cudaError_t status) {
    if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

template <typename T>
class DeviceArray {
public:
    explicit DeviceArray(size_t count) : count_(count) { cudaCheck(cudaMalloc(&data_, count * sizeof(T))); }
    ~DeviceArray() { cudaFree(data_); }
    DeviceArray(const DeviceArray &) = delete;
    void upload(const std::vector<T> &from) {
        cudaCheck(cudaMemcpy(data_, from.data(), count_ * sizeof(T), cudaMemcpyHostToDevice));
    }
    std::vector<T> download() const {
        std::vector<T> to(count_);
        cudaCheck(cudaMemcpy(to.data(), data_, to.size() * sizeof(T), cudaMemcpyDeviceToHost));
        return to;
    }
    T *get() { return data_; }

private:
    T *data_ = nullptr;
    size_t count_;
};

template <typename T>
__global__ void add(const T *a, const T *b, T *c, size_t n) {
    size_t stride = (size_t)blockDim.x * gridDim.x;
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride) c[i] = a[i] + b[i];
}

int main() {
    const size_t n = 50000;
    std::vector<double> a(n), b(n, 2.0);
    std::iota(a.begin(), a.end(), 0.0);
    DeviceArray<double> da(n), db(n), dc(n);
    da.upload(a);
    db.upload(b);
    add<<<32, 128>>>(da.get(), db.get(), dc.get(), n);
    cudaCheck(cudaGetLastError());
    std::vector<double> c = dc.download();
    std::cout << c.front() << " " << c.back() << std::endl;
}
