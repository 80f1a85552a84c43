// With a real CUDA 12.4 beside the machine's own toolkit.
import { beforeEach, expect, it } from "vitest";
import { build } from "../../toolchain/build/build";
import { runDoctor } from "../../toolchain/doctor/doctor";
import { findToolkits } from "../../toolchain/find/toolkits";
import { CUDA_12, folderWith, MACHINE_TOOLKIT, needs, NO_CUDA_12, NO_NVCC, outputOf, realSystem } from "./real-machine";

const NEW_GCC = process.env.WARPWISE_TEST_NEW_GCC;
const VERSION = '#include <cstdio>\nint main() { printf("%d.%d", __CUDACC_VER_MAJOR__, __CUDACC_VER_MINOR__); }\n';

beforeEach((context) => {
  needs(context, MACHINE_TOOLKIT, NO_NVCC);
  needs(context, CUDA_12, NO_CUDA_12);
});

it("finds both, and says that the variables disagree", async () => {
  const system = realSystem({ CUDA_HOME: CUDA_12 });
  const { toolkits, selected } = await findToolkits(system);
  expect(selected.root).toBe(MACHINE_TOOLKIT.root);
  expect(toolkits.find(({ root }) => root === CUDA_12)).toMatchObject({
    version: "12.4",
    layout: "conda",
    cupti: { includeFolder: expect.stringContaining("targets") },
  });
  expect((await runDoctor(system)).checks.find(({ id }) => id === "paths").problem).toBe("paths-disagree");
});

it("changes the compiler with the choice", async () => {
  const files = [folderWith({ "a.cu": VERSION })("a.cu")];
  expect(outputOf(await build(realSystem(), { files }))).toBe(MACHINE_TOOLKIT.version);
  expect(outputOf(await build(realSystem(), { files, toolkit: CUDA_12 }))).toBe("12.4");
});

it("links the libraries that a file includes, and the executable finds them by itself", async () => {
  const at = folderWith({
    "a.cu": `${["cstdio", "cublas_v2.h", "cufft.h", "curand.h", "nvrtc.h"].map((name) => `#include <${name}>\n`).join("")}
      int main() {
        int blas, other;
        cublasGetProperty(MAJOR_VERSION, &blas);
        cufftGetVersion(&other);
        curandGetVersion(&other);
        nvrtcVersion(&other, &other);
        printf("%d", blas);
      }`,
    "driver.cu": "#include <cuda.h>\nint main() { return cuInit(0); }\n",
  });
  expect(outputOf(await build(realSystem(), { files: [at("a.cu")], toolkit: CUDA_12 }))).toBe("12");
  expect(await build(realSystem(), { files: [at("driver.cu")], toolkit: CUDA_12 })).toMatchObject({
    status: "built",
    commands: [expect.stringContaining(" -lcuda ")],
  });
});

it("diagnoses a gcc that is really too new, and builds with another", async (context) => {
  needs(context, NEW_GCC, "needs gcc 14 or later in WARPWISE_TEST_NEW_GCC; see docs/contributing.md");
  const system = realSystem({ PATH: `${NEW_GCC}/bin:${process.env.PATH}` });
  const files = [folderWith({ "a.cu": VERSION })("a.cu")];
  const problem = async (choice) =>
    (await runDoctor(system, choice)).checks.find(({ id }) => id === "host-compiler").problem;
  expect(await problem({ toolkit: CUDA_12 })).toBe("default-compiler-unsupported");
  expect(outputOf(await build(system, { files, toolkit: CUDA_12 }))).toBe("12.4");

  const forced = { toolkit: CUDA_12, hostCompiler: `${NEW_GCC}/bin/g++` };
  expect(await problem(forced)).toBe("host-compiler-too-new");
  expect((await build(system, { files, ...forced })).diagnostics).toMatchObject([
    { cause: expect.stringContaining("too new for CUDA 12.4") },
  ]);
});
