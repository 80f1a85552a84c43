// Macros from headers that were not read. These programs cannot be compiled, so they are not among the others.
import { it } from "vitest";
import { expectMarkedFindings } from "./harness";

it("takes an unseen SCOPE_EXIT to free its buffer later", () =>
  expectMarkedFindings(`
    __global__ void k(float* v) { v[threadIdx.x] = 0; }
    void run() {
      float* v;
      cudaMalloc(&v, 32 * sizeof(float));
      SCOPE_EXIT(cudaFree(v));
      k<<<1, 32>>>(v);
    }`));
