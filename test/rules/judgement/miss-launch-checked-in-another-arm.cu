__global__ void tick() {}
void run(int mode) {
  switch (mode) {
    case 0: tick<<<1, 32>>>(); break; // expect: unchecked-launch
    case 1: tick<<<2, 32>>>(); report(cudaGetLastError()); break;
  }
}
