#include <cuda_runtime.h>
#include <cstdio>
#include <memory>
#include <utility>
#include <vector>

__global__ void step(const double *u, double *next, int nx, int ny) {
    int i = blockIdx.x * blockDim.x + threadIdx.x + 1;
    int j = blockIdx.y * blockDim.y + threadIdx.y + 1;
    if (i < nx - 1 && j < ny - 1)
        next[j * nx + i] = 0.25 * (u[j * nx + i - 1] + u[j * nx + i + 1] + u[(j - 1) * nx + i] + u[(j + 1) * nx + i]);
}

struct Solver {
    int nx, ny;
    double *u = nullptr, *next = nullptr;
    size_t bytes() const { return sizeof(double) * nx * ny; }
    Solver(int nx, int ny, const double *start) : nx(nx), ny(ny) {
        cudaMalloc(&u, bytes());
        cudaMalloc(&next, bytes());
        cudaMemcpy(u, start, bytes(), cudaMemcpyHostToDevice);
        cudaMemcpy(next, u, bytes(), cudaMemcpyDeviceToDevice);
    }
    ~Solver() {
        cudaFree(u);
        cudaFree(next);
    }
    void advance() {
        step<<<dim3((nx + 13) / 16, (ny + 13) / 16), dim3(16, 16)>>>(u, next, nx, ny);
        std::swap(u, next);
    }
    void fetch(std::vector<double> &to) const { cudaMemcpy(to.data(), u, bytes(), cudaMemcpyDeviceToHost); }
};

void run(Solver &solver, int steps) {
    for (int s = 0; s < steps; s++) solver.advance();
}

int main() {
    const int nx = 70, ny = 40;
    std::vector<double> field(nx * ny, 0.0);
    for (int i = 0; i < nx; i++) field[i] = 100.0;
    auto solver = std::make_unique<Solver>(nx, ny, field.data());
    run(*solver, 51);
    solver->fetch(field);
    printf("%f\n", field[ny / 2 * nx + nx / 2]);
}
