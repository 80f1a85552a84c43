// Thread 0 leaves the array whatever the block's size. In the second kernel, only a large block would.
__global__ void always(float* x) { __shared__ float s[16]; s[threadIdx.x + 16] = x[0]; } // expect: out-of-bounds
__global__ void fine(float* x) { __shared__ float s[16]; s[threadIdx.x + blockDim.x] = x[0]; }
