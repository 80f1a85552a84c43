struct Particle { float x, y, z, vx, vy, vz, mass, charge; };
__global__ void heavier(Particle *p, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) p[i].mass *= 2;  // expect: uncoalesced-access
}
