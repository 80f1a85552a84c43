import { expect, it } from "vitest";
import { judgeFor, mutantsOf } from "../../bench/mutation.mjs";
import { hasNvcc, NO_NVCC } from "../content/nvcc";

const PROGRAM = `#include <cstdio>
__global__ void mirror(int* v, int n) {
  __shared__ int s[64];
  int i = blockIdx.x * 64 + threadIdx.x;
  s[threadIdx.x] = i;
  __syncthreads();
  if (i < n) v[i] = s[63 - threadIdx.x];
}
int main() {
  const int n = 100;
  int host[n], *v;
  cudaMalloc(&v, sizeof host);
  mirror<<<(n + 63) / 64, 64>>>(v, n);
  cudaMemcpy(host, v, sizeof host, cudaMemcpyDeviceToHost);
  cudaFree(v);
  printf("%d %d\\n", host[0], host[n - 1]);
}
`;

it("finds the planted faults that a run on the CPU confirms", { timeout: 300_000 }, async (context) => {
  context.skip(!hasNvcc, NO_NVCC);
  const judge = await judgeFor(PROGRAM);
  const verdicts = [];
  for (const mutant of mutantsOf(PROGRAM).filter(({ kind }) => kind !== "axes" && kind !== "copy"))
    verdicts.push(`${mutant.kind} ${(await judge(mutant)).verdict}`);
  expect(verdicts).toEqual(["guard found", "barrier found", "bound found", "free found"]);
});
