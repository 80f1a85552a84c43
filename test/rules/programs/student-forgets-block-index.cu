__global__ void bump(int *v, int n) {
  int i = threadIdx.x;
  if (i < n) v[i] += 1;  // expect: global-race
}
void run(int *v) { bump<<<(4000 + 255) / 256, 256>>>(v, 4000); }  // allow: incomplete-grid
