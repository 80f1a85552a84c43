#include <cstdio>
#include <vector>

template <typename T>
__global__ void scatterWeights(const int *cellOf, const T *weight, int points, T *mesh)
{
    int p = blockIdx.x * blockDim.x + threadIdx.x;
    if (p < points) atomicAdd(&mesh[cellOf[p]], weight[p]);
}

template <typename T>
class Gridder {
public:
    explicit Gridder(int cells) : cells_(cells) { cudaMalloc(&mesh_, cells * sizeof(T)); } // allow: allocation-in-loop
    ~Gridder() { cudaFree(mesh_); }
    Gridder(const Gridder &) = delete;

    cudaError_t spread(const int *cellOf, const T *weight, int points, T *result)
    {
        cudaMemset(mesh_, 0, cells_ * sizeof(T));
        scatterWeights<T><<<(points + 127) / 128, 128>>>(cellOf, weight, points, mesh_);
        cudaError_t rc = cudaGetLastError();
        return rc != cudaSuccess ? rc : cudaMemcpy(result, mesh_, cells_ * sizeof(T), cudaMemcpyDeviceToHost);
    }

private:
    T *mesh_ = nullptr;
    int cells_;
};

int main()
{
    const int points = 640, cells = 64;
    std::vector<int> cellOf(points);
    std::vector<float> weight(points, 0.5f), mesh(cells);
    for (int p = 0; p < points; p++) cellOf[p] = p * 5 % cells;

    int *dCellOf;
    float *dWeight;
    cudaMalloc(&dCellOf, points * sizeof(int));
    cudaMalloc(&dWeight, points * sizeof(float));
    cudaMemcpy(dCellOf, cellOf.data(), points * sizeof(int), cudaMemcpyHostToDevice);
    cudaMemcpy(dWeight, weight.data(), points * sizeof(float), cudaMemcpyHostToDevice);

    int wrong = 0;
    for (int pass = 0; pass < 2; pass++) { // the second mesh tends to get the first one's memory
        Gridder<float> gridder(cells);
        wrong += gridder.spread(dCellOf, dWeight, points, mesh.data()) != cudaSuccess;
        for (float v : mesh) wrong += v != 5.0f;
    }
    cudaFree(dCellOf);
    cudaFree(dWeight);
    printf("%d wrong, cell 0 holds %g\n", wrong, mesh[0]);
    return wrong != 0;
}
