// The toolkit as pip lays it out, made of this machine's own: lib/ alone, and no library under its plain name.
import { copyFileSync, existsSync, mkdirSync, readdirSync, symlinkSync } from "node:fs";
import path from "node:path";
import { beforeAll, beforeEach, expect, it } from "vitest";
import { build } from "../../toolchain/build/build";
import { findCudnn } from "../../toolchain/find/cudnn";
import { resolveToolchain, type Toolchain } from "../../toolchain/find/toolchain";
import { findToolkits } from "../../toolchain/find/toolkits";
import { tracerLibrary } from "../../toolchain/trace/libraries";
import { PACKAGE_ROOT } from "../run/machine";
import { folderWith, MACHINE_TOOLKIT, needs, NO_NVCC, outputOf, realSystem } from "./real-machine";

const PACKAGES = "lib/python3.12/site-packages";
const environment = folderWith({
  [`${PACKAGES}/nvidia/cudnn/include/cudnn_version.h`]:
    "#define CUDNN_MAJOR 9\n#define CUDNN_MINOR 13\n#define CUDNN_PATCHLEVEL 0\n",
  [`${PACKAGES}/nvidia/cudnn/lib/libcudnn.so.9`]: "",
  [`${PACKAGES}/nvidia_cudnn_cu13-9.13.0.50.dist-info/METADATA`]: "",
});
const root = environment(`${PACKAGES}/nvidia/cu13`);
const system = realSystem({ VIRTUAL_ENV: environment() });

beforeEach((context) =>
  needs(context, MACHINE_TOOLKIT?.layout === "nvidia" && MACHINE_TOOLKIT.cupti, `${NO_NVCC}, with CUPTI`),
);
beforeAll(() => {
  if (MACHINE_TOOLKIT?.layout !== "nvidia" || !MACHINE_TOOLKIT.cupti) return;
  const { root: real, includeFolders, libraryFolders, cupti } = MACHINE_TOOLKIT;
  const link = (from: string, to: string, wanted: RegExp) => {
    mkdirSync(path.join(root, to), { recursive: true });
    for (const name of readdirSync(from).filter((each) => wanted.test(each)))
      if (!existsSync(path.join(root, to, name))) symlinkSync(path.join(from, name), path.join(root, to, name));
  };
  link(path.join(real, "bin"), "bin", /^(?!nvcc$)/);
  copyFileSync(path.join(real, "bin", "nvcc"), path.join(root, "bin", "nvcc"));
  link(real, "", /^nvvm$/);
  for (const folder of [...includeFolders, cupti.includeFolder]) link(folder, "include", /./);
  for (const folder of [...libraryFolders, cupti.libraryFolder]) link(folder, "lib", /\.(a|so\.\d+)$/);
});

it("is found in the active environment, with its CUPTI and the cuDNN beside it", async () => {
  const toolkit = (await findToolkits(system)).toolkits.find((each) => each.root === root);
  expect(toolkit).toMatchObject({
    layout: "wheel",
    cupti: { libraryFile: expect.stringMatching(/^libcupti\.so\.\d+$/) },
  });
  expect(await findCudnn(system, toolkit)).toMatchObject({
    version: "9.13.0",
    cudaMajor: 13,
    libraryFolder: environment(`${PACKAGES}/nvidia/cudnn/lib`),
  });
});

it("links a file, a library that has only a versioned name, and a Make project", async () => {
  const at = folderWith({
    "a.cu":
      '#include <cstdio>\nextern "C" int cuptiGetVersion(unsigned*);\nint main() { unsigned v; printf("%d", cuptiGetVersion(&v)); }',
    "made/b.cpp":
      '#include <cuda_runtime.h>\nextern "C" int puts(const char*);\nint main() { puts(cudaGetErrorName(cudaSuccess)); }',
    "made/Makefile": "b: b.cpp\n\tnvcc b.cpp -o $@\n",
  });
  expect(outputOf(await build(system, { files: [at("a.cu")], toolkit: root, flags: ["-lcupti"] }))).toBe("0");
  expect(outputOf(await build(system, { files: [at("made")], toolkit: root }))).toBe("cudaSuccess\n");
});

it("builds the tracer", async () => {
  const toolchain = (await resolveToolchain(system, { toolkit: root })) as Toolchain;
  expect(await tracerLibrary(system, { ...toolchain, packageRoot: PACKAGE_ROOT })).toMatch(/libwarpwise-tracer\.so$/);
});
