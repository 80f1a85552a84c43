__global__ void smooth(const float* padded, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  bool mayRead = true, mayWrite = true;
  if (i >= n + 4) mayRead = false;
  if (i >= n) mayWrite = false;
  float v = 0;
  if (mayRead) v = padded[i];
  if (mayWrite) out[i] = v;
}
void run(const float* padded, float* out, int n) { smooth<<<(n + 255) / 256, 256>>>(padded, out, n); }
