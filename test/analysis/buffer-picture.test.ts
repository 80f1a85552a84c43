import { expect, it } from "vitest";
import { factsOf } from "../rules/harness";

it("pictures what a launch finds in each buffer, and what its whole grid does there", () => {
  const text = `__global__ void shift(const float* in, float* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < 50000) out[i] = in[i + 1];
}
void run(const float* host) {
  float *pair[2];
  cudaMalloc(&pair[0], 200000);
  cudaMalloc(&pair[1], 240000);
  cudaMemcpy(pair[0], host, 1000, cudaMemcpyHostToDevice);
  shift<<<196, 256>>>(pair[0], pair[1]);
}`;
  const exactly = (...ranges: number[][]) => ({ must: ranges, may: ranges });
  expect(factsOf(text).pictureAt(text.indexOf("<<<"))).toMatchObject({
    buffers: [
      { name: "in", bytes: 200000, writtenBefore: exactly([0, 1000]), read: exactly([4, 200004]), written: exactly() },
      { name: "out", bytes: 240000, writtenBefore: exactly(), read: exactly(), written: exactly([0, 200000]) },
    ],
  });
});
