#include "cuda_runtime.h"
#include "device_launch_parameters.h"
#include <iostream>
using namespace std;
#define ROWS 100
#define COLS 70
__global__ void MatAdd(int *A, int *B, int *C)
{
	int r = threadIdx.y + blockDim.y * blockIdx.y;
	int c = threadIdx.x + blockDim.x * blockIdx.x;
	C[r * COLS + c] = A[r * COLS + c] + B[r * COLS + c];  // expect: missing-bounds-check|out-of-bounds
}
int main(void)
{
	int *dA, *dB, *dC;
	int sz = sizeof(int) * ROWS * COLS;
	cudaMalloc((void **)&dA, sz); cudaMalloc((void **)&dB, sz); cudaMalloc((void **)&dC, sz);
	dim3 t(16, 16);
	dim3 g(ceil(COLS / 16.0), ceil(ROWS / 16.0));
	MatAdd << <g, t >> > (dA, dB, dC);
	cudaDeviceSynchronize();
	cudaFree(dA); cudaFree(dB); cudaFree(dC);
	return 0;
}
