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
