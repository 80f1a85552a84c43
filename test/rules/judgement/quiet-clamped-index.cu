__global__ void smooth(const float* in, float* out, int n) {
  __shared__ float tile[256];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  tile[threadIdx.x] = in[min(i + 1, n + 1)];
  __syncthreads();
  if (i < n) out[i] = tile[threadIdx.x] + tile[threadIdx.x / 2];
}

void run(const float* in, float* out, int n) { smooth<<<(n + 255) / 256, 256>>>(in, out, n); }
