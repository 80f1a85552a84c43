#define R 3
#define B 128
__global__ void stencil(const int *in, int *out) {
  __shared__ int temp[B + 2 * R];
  int g = threadIdx.x + blockIdx.x * blockDim.x, l = threadIdx.x + R;
  temp[l] = in[g];
  if (threadIdx.x < R) {
    temp[l - R] = in[g - R];
    temp[l + B] = in[g + B];
  }
  int result = 0;
  for (int o = -R; o <= R; o++) result += temp[l + o];  // expect: missing-barrier
  out[g] = result;
}
int main() {
  int *in, *out, bytes = (4 * B + 2 * R) * sizeof(int);
  cudaMalloc(&in, bytes);
  cudaMalloc(&out, bytes);
  stencil<<<4, B>>>(in + R, out + R);
  cudaFree(in);
  cudaFree(out);
}
