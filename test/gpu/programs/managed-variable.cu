__managed__ float table[1 << 20];

__global__ void bump() { table[blockIdx.x * blockDim.x + threadIdx.x] += 1; }

int main() {
  for (float& entry : table) entry = 1;
  bump<<<4096, 256>>>();
  return cudaGetLastError() != cudaSuccess || cudaDeviceSynchronize() != cudaSuccess || table[0] != 2;
}
