// warpwise resources, ptx and sass, with the real nvcc.
import { execa } from "execa";
import { describe, expect, it } from "vitest";
import { CLI, PLAIN_ENGLISH } from "../cli/warpwise";
import { CUDA_12, folderWith, MACHINE_TOOLKIT, needs, NO_CUDA_12, ROOT } from "./real-machine";

const at = folderWith({
  "a.cu": `template <class T> __global__ void scale(T* x) {
  x[threadIdx.x] *= 3;
}
template __global__ void scale(float*);
template __global__ void scale(double*);
__global__ void __launch_bounds__(1024, 2) spills(volatile float* x) {
  float kept[60];
  for (int i = 0; i < 60; i++) kept[i] = x[i];
  for (int i = 0; i < 60; i++) x[i] = kept[59 - i];
}
`,
  "broken.cu": "__global__ void k() { nothing; }",
});
const warpwise = (...args: string[]) =>
  execa(process.execPath, [CLI, ...args, "--arch", "sm_90"], {
    cwd: at(),
    env: { ...PLAIN_ENGLISH, WARPWISE_CACHE_DIR: `${ROOT}/cache` },
    reject: false,
  });

describe.skipIf(!MACHINE_TOOLKIT)("a file's device code, on the command line", () => {
  it("gives each instantiation's registers, spills and occupancy", async () => {
    const { stdout } = await warpwise("resources", "a.cu", "--block", "32");
    expect(stdout).toMatch(/scale<double> +1 +\d+ +0 B.* 50% \(by block size\)\nscale<float> [^]*spills +6 +32 +[1-9]/);
  });

  it("lists one line of one instantiation", async () => {
    const { stdout } = await warpwise("ptx", "a.cu", "--kernel", "scale<double>", "--line", "2", "--format", "json");
    const { lines } = JSON.parse(stdout);
    expect(new Set(lines.map(({ line }) => line))).toEqual(new Set([2]));
    expect(stdout.match(/mul\.f\d+/g)).toEqual(["mul.f64"]);
  });

  it("lists one kernel's machine code", async (context) => {
    needs(context, CUDA_12, NO_CUDA_12);
    const { stdout } = await warpwise("sass", "a.cu", "--kernel", "scale<float>", "--toolkit", CUDA_12);
    expect(stdout.match(/\b[DF]MUL|STL/g)).toEqual(["FMUL"]);
  });

  it.each([
    [["resources", "broken.cu"], 1, /^broken.cu:1: error/],
    [["ptx", "a.cu", "--kernel", "scal"], 2, /no kernel 'scal'. It has: scale, spills/],
    [["ptx", "a.cu", "--line", "99"], 2, /No code comes from line 99/],
  ])("says what is wrong with %s", async (args, exitCode, cause) => {
    expect(await warpwise(...args)).toMatchObject({ exitCode, stdout: "", stderr: expect.stringMatching(cause) });
  });
});
