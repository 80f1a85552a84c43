__global__ void forces(const float4 *p, float3 *acc, int n) {
  extern __shared__ float4 tile[];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float4 me = p[i];
  float3 a = make_float3(0, 0, 0);
  for (int t = 0; t < gridDim.x; t++) {
    tile[threadIdx.x] = p[t * blockDim.x + threadIdx.x];  // expect: missing-barrier
    __syncthreads();
#pragma unroll 8
    for (int j = 0; j < blockDim.x; j++) a.x += (tile[j].x - me.x) * tile[j].w;
  }
  acc[i] = a;
}
void run(const float4 *p, float3 *acc) { forces<<<32, 128, 128 * sizeof(float4)>>>(p, acc, 4096); }
