// Each MISHAP but 0 and 5 spoils a variant in a way that only a build or a run shows.
#define MISHAP 0

__global__ void scale(const float* in, float* out, int n) {
  int i = blockIdx.x * 256 + threadIdx.x;
  if (i >= n) return;
  if (MISHAP == 1 && in[i] > 1.5f) __trap();
  if (MISHAP == 2)
    while (*(const volatile float*)&in[i] < 5) {
    }
#if MISHAP == 3
  undeclared();
#endif
  out[i] = in[i] * (MISHAP == 4 && i == 777 ? 3 : 2);
}
