// The doctor and the build, with stand-ins for PyTorch and CuPy in a real Python.
import { existsSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { build } from "../../toolchain/build/build";
import { frameworkChecks } from "../../toolchain/doctor/framework-checks";
import { kernelResources } from "../../toolchain/ptx/device-code";
import { examineFrameworks } from "../../toolchain/python/frameworks";
import { inspectPython } from "../../toolchain/python/installation";
import { cupy, environmentWith, PYTHON, torch } from "./python-environment";
import { built, folderWith, MACHINE_TOOLKIT, realSystem } from "./real-machine";

const system = realSystem();
const UNAVAILABLE = "import warnings\ncuda.is_available = lambda: warnings.warn('CUDA unknown error') or False";
const NO_NVRTC = "raise ImportError('libnvrtc.so.12: cannot open shared object file')";

async function checks(packages, { gpu = "sm_90", ceiling = "13.0", toolkits = ["13.0"] } = {}) {
  const choice = { python: environmentWith(packages)() };
  const found = toolkits.map((version) => ({ version, root: `/usr/local/cuda-${version}` }));
  return frameworkChecks({
    ...{ system, choice, ceiling, toolkit: found[0], search: { toolkits: found } },
    host: { kind: "linux", family: "ubuntu" },
    gpus: gpu ? [{ name: "Card", architecture: gpu }] : [],
    frameworks: await examineFrameworks(system, choice),
  } as never);
}

describe.skipIf(!PYTHON)("the doctor", () => {
  const old = { ceiling: "12.2", toolkits: [] };
  it.each([
    ["a wheel for the CPU", torch(undefined), {}, "pytorch-without-cuda", /uninstall -y torch\n.*whl\/cu130$/],
    ["the same, with nvcc 12", torch(undefined), { toolkits: ["12.4"] }, "pytorch-without-cuda", /cu128$/],
    ["the same, on Pascal", torch(undefined), { gpu: "sm_61" }, "pytorch-without-cuda", /cu126$/],
    ["a wheel newer than the driver", torch("13.0", { body: UNAVAILABLE }), old, "pytorch-newer-than-driver", /cu128$/],
    ["a GPU too new", torch("12.4"), { gpu: "sm_120", toolkits: ["12.8"] }, "pytorch-not-built-for-gpu", /cu128$/],
    ["a GPU too old", torch("13.0"), { gpu: "sm_70" }, "pytorch-not-built-for-gpu", /cu126$/],
    ["another nvcc", torch("12.8"), {}, "pytorch-nvcc-mismatch", /cu130$/],
    ["another nvcc first", torch("12.8"), { toolkits: ["13.0", "12.6"] }, "pytorch-nvcc-mismatch", /CUDA_HOME=.*12.6/],
    ["a failed import", torch("13.0", { body: "import absent" }), {}, "pytorch-broken", /install torch/],
    [
      "CuPy newer than the driver",
      cupy(13, "raise OSError(35)"),
      old,
      "cupy-newer-than-driver",
      /install cupy-cuda12x/,
    ],
    ["CuPy for another toolkit", cupy(12, NO_NVRTC), {}, "cupy-toolkit-mismatch", /-y cupy-cuda12x\n.*cupy-cuda13x/],
    ["CuPy with no toolkit", cupy(12, NO_NVRTC), { toolkits: [] }, "cupy-without-toolkit", /cuda-toolkit=12/],
    ["CuPy on a dropped GPU", cupy(13), { gpu: "sm_61" }, "cupy-not-built-for-gpu", /install cupy-cuda12x/],
    ["two CuPys", { ...cupy(12), ...cupy(13) }, {}, "cupy-installed-twice", /-y cupy-cuda1.x cupy-cuda1.x/],
  ])("names the one cause of %s", async (_title, packages, machine, problem, command) => {
    const wrong = (await checks(packages, machine)).filter(({ fix }) => fix);
    expect(wrong).toMatchObject([{ problem, command: expect.stringMatching(command) }]);
  });

  it("passes on PyTorch's own warning where it knows no cause", async () => {
    const [check] = await checks(torch("13.0", { body: UNAVAILABLE }));
    expect(check).toMatchObject({ problem: "pytorch-sees-no-gpu", detail: "CUDA unknown error" });
  });

  it.each([
    ["a later GPU of a generation that it is built for", "sm_86", "sm_89"],
    ["a later generation, through PTX", "sm_80 compute_80", "sm_120"],
  ])("is content with %s", async (_title, architectures, gpu) => {
    const found = await checks({ ...torch("13.0", { architectures }), ...cupy(13) }, { gpu });
    expect(found.map(({ status }) => status)).toEqual(["ok", "ok"]);
  });

  it("blames no wheel where there is no GPU", async () => {
    expect(await checks(torch(undefined), { gpu: "" })).toMatchObject([{ status: "skip" }]);
  });

  it("runs no file of the working folder", async () => {
    const at = folderWith({ "json.py": "open('hit', 'w')", "torch/__init__.py": "", "torch/version.py": "" });
    const installation = await inspectPython(system, environmentWith({})("bin/python"), { cwd: at() });
    expect([installation.torch, existsSync(at("hit"))]).toEqual([undefined, false]);
  });
});

describe.skipIf(!PYTHON || !MACHINE_TOOLKIT)("a file that includes torch/extension.h", () => {
  const python = environmentWith({
    ...torch("13.0"),
    "torch/include/torch/extension.h": "#include <torch/all.h>\nint TORCH_EXTENSION_NAME;\n",
    "torch/include/torch/csrc/api/include/torch/all.h": "namespace torch { float* data(); }\n",
  })();
  const at = folderWith({
    "my-op.cu":
      "#include <torch/extension.h>\n__global__ void k(float* x) { *x = 1; }\nvoid go() { k<<<1, 1>>>(torch::data()); }\n",
    "check.py": "load('op', ['my-op.cu'])",
  });
  const files = [at("my-op.cu")];

  it("is compiled with that Python's headers, and not linked", async () => {
    expect(built(await build(system, { files, python })).executable).toMatch(/my-op\.o$/);
    expect(built(await build(system, { files, python })).cached).toBe(true);
    expect(await kernelResources(system, { file: files[0], python })).toMatchObject({
      kernels: [{ name: "k", line: 2 }],
    });
  });

  it("says that the Python has no PyTorch", async () => {
    const { diagnostics } = await build(system, { files, python: environmentWith({})() });
    expect(diagnostics).toMatchObject([{ line: 1, cure: expect.stringContaining("--python") }]);
  });

  it("is not run, and its script is named", async () => {
    const result = await build(system, { files, python, isToRun: true });
    expect(result).toMatchObject({ commands: [], explanation: { command: `warpwise run ${at("check.py")}` } });
  });
});
