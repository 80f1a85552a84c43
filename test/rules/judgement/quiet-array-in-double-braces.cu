// The candidates of a tuner, in the two pairs of braces that a std::array may have.
#include <array>
struct Candidate { int variant, threads; };
__global__ void clear(float* v) { v[threadIdx.x] = 0; }
void tune(float* v) {
  constexpr std::array<Candidate, 2> candidates = {{{0, 128}, {0, 256}}};
  for (const Candidate& each : candidates) clear<<<1, each.threads>>>(v);
}
