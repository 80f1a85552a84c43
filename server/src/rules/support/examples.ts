/** A whole program for a rule's page: the kernel, and a `main` made of the given lines. */
export function program(kernel: string, ...main: string[]): string {
  return `${kernel ? `${kernel}\n\n` : ""}int main() {\n${main.map((line) => `  ${line}\n`).join("")}}\n`;
}

export const INDEX = "int i = blockIdx.x * blockDim.x + threadIdx.x;";

export const CLEAR = `__global__ void clear(float* v, int n) {\n  ${INDEX}\n  if (i < n) v[i] = 0;\n}`;

/** A program that allocates `v` with `n` floats, runs the given lines, and frees it. */
export function withBuffer(kernel: string, n: number | string, ...lines: string[]): string {
  return program(
    kernel,
    `const int n = ${n};`,
    "float* v;",
    "cudaMalloc(&v, n * sizeof(float));",
    ...lines,
    "cudaFree(v);",
  );
}

export const ON_CURRENT_STREAM = ", 0, at::cuda::getCurrentCUDAStream()";

/** A PyTorch extension that makes the given checks, and launches with `configuration` after its grid and block. */
export function extension(configuration: string, ...checks: string[]): string {
  const lines = [
    ...checks,
    "auto y = torch::empty(x.sizes(), x.options());",
    "int n = x.numel();",
    `twice<<<(n + 255) / 256, 256${configuration}>>>(x.data_ptr<float>(), y.data_ptr<float>(), n);`,
    "return y;",
  ];
  return `#include <ATen/cuda/CUDAContext.h>
#include <torch/extension.h>

__global__ void twice(const float* in, float* out, int n) {
  ${INDEX}
  if (i < n) out[i] = 2 * in[i];
}

torch::Tensor doubled(torch::Tensor x) {
${lines.map((line) => `  ${line}\n`).join("")}}
`;
}
