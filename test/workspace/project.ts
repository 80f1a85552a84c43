// Small projects on disk, and the programs that the workspace, command line and protocol tests share.
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { onTestFinished } from "vitest";

export type Files = Record<string, string | Uint8Array>;

/** Removed when the test ends. The root has a space and Chinese in its name, and its parent holds nothing else. */
export function createProject(files: Files = {}) {
  const parent = realpathSync.native(mkdtempSync(path.join(os.tmpdir(), "warpwise-")));
  const root = path.join(parent, "my 项目");
  onTestFinished(() => rmSync(parent, { recursive: true, force: true, maxRetries: 5 }));
  const at = (name: string) => path.join(root, name);
  const write = (more: Files) => {
    for (const [name, content] of Object.entries(more)) {
      mkdirSync(path.dirname(at(name)), { recursive: true });
      writeFileSync(at(name), content);
    }
  };
  mkdirSync(root);
  write(files);
  return { root, at, write };
}

/** Three lines; right only where the grid fits its data exactly. */
export const UNGUARDED = `__global__ void scale(float* v) {
  v[blockIdx.x * blockDim.x + threadIdx.x] *= 2.0f;
}
`;

/** Takes a length and ignores it, which is suspect until a launch shows that the grid fits. */
export const IGNORES_LENGTH = `__global__ void scale(float* v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  v[i] *= 2.0f;
}
`;

/** Launches `scale` over `n` elements, in blocks of 256. */
export function launching(n: number | string, args = "d", name = "main") {
  return `int ${name}() {
  const int n = ${n};
  float* d;
  cudaMalloc(&d, n * sizeof(float));
  scale<<<${Number(n) % 256 === 0 ? "n" : "(n + 255)"} / 256, 256>>>(${args});
  cudaError_t status = cudaDeviceSynchronize();
  cudaFree(d);
  return status;
}
`;
}

/** `missing-bounds-check` on line 2. */
export const OVERRUNS = UNGUARDED + launching(1000);
export const FITS = UNGUARDED + launching(1024);

/** `memory-leak` on line 3. */
export const LEAKS = `void work() {
  float* d;
  cudaMalloc(&d, 4096);
  cudaMemset(d, 0, 4096);
}
`;

/** `fullwidth-character` on line 2, whose fix is safe. */
export const FULLWIDTH = "int one() {\n  return 1；\n}\n";
