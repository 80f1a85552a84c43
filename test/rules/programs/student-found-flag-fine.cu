__global__ void contains(const int *v, int n, int key, bool *found) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n && v[i] == key) *found = true;
}
