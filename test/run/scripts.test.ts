// Running Python, up to where a GPU is needed.
import { execa } from "execa";
import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { checkingEnvironment } from "../../toolchain/python/checking";
import { scriptCommandOf } from "../../toolchain/python/command";
import { tracerKitFor } from "../../toolchain/python/cupti";
import { inspectPython } from "../../toolchain/python/installation";
import { readScriptSources } from "../../toolchain/python/sources";
import { CLI, PLAIN_ENGLISH } from "../cli/warpwise";
import { cupy, environmentWith, PYTHON, torch } from "../toolchain/python-environment";
import { folderWith, realSystem, ROOT } from "../toolchain/real-machine";
import { pathWith, scripts } from "./machine";

const system = realSystem();

describe.skipIf(!PYTHON)("warpwise run, of a script", () => {
  const environment = environmentWith({ "mine.py": "" });
  const at = folderWith({
    "训练 a.py": "import mine, os, sys\nprint(sys.argv[1:], os.environ.get('LD_LIBRARY_PATH'))",
  });
  const warpwise = (args: string[], PATH = pathWith()) =>
    execa(process.execPath, [CLI, "run", "--report", "out.json", ...args], {
      env: { ...PLAIN_ENGLISH, PATH, LD_LIBRARY_PATH: "/mine", WARPWISE_CACHE_DIR: `${ROOT}/cache` },
      cwd: at(),
      reject: false,
    });

  it("takes the chosen Python or the one on PATH, and is the same program either way", async () => {
    for (const run of [
      () => warpwise(["--no-trace", "训练 a.py", "--python", environment(), "--", "-n", "1"]),
      () =>
        warpwise(["--no-trace", "python", "--", "-u", "训练 a.py", "-n", "1"], `${environment("bin")}:${pathWith()}`),
    ]) {
      expect(await run()).toMatchObject({ exitCode: 0, stdout: "['-n', '1'] /mine" });
      expect(JSON.parse(readFileSync(at("out.json"), "utf8")).program).toMatchObject({
        path: at("训练 a.py"),
        interpreter: environment("bin/python"),
        args: ["-n", "1"],
        sources: [{ file: at("训练 a.py") }],
      });
    }
  });

  it.each([
    [["--python", "absent"], /chosen Python, absent, was not found/],
    [["--emulate"], /cannot run on the CPU/],
  ])("refuses %s", async (flags, cause) => {
    expect(await warpwise(["训练 a.py", ...flags])).toMatchObject({
      exitCode: 2,
      stderr: expect.stringMatching(cause),
    });
  });
});

describe("the script in a command", () => {
  const at = folderWith({ "tool/__main__.py": "" });
  const tool = scripts({ native: "" });
  const scriptOf = (program: string, ...args: string[]) => scriptCommandOf(system, program, args, at(), true);

  it.each([
    ["python3.12 -O -X dev -Wignore a.py -m b.py", "a.py", "-m b.py"],
    ["python -um tool -v", "tool/__main__.py", "-v"],
    ["python -m pytest -q t/test_a.py::test_b -x", "t/test_a.py", "test_b -x"],
    ["python -m pytest -q", "pytest", "-q"],
    ["/env/torchrun --nproc-per-node 2 a.py --lr 1", "a.py", "--lr 1"],
  ])("%s", async (line, script, args) => {
    const [program, ...rest] = line.split(" ");
    expect(await scriptOf(program, ...rest)).toEqual({ path: at(script), args: args.split(" ") });
  });

  it("differs for different code after -c, and is absent from a native program's", async () => {
    expect((await scriptOf("python", "-c", "a")).path).not.toBe((await scriptOf("python", "-c", "b")).path);
    expect(await scriptCommandOf(system, tool("native"), ["data.py"], at(), false)).toBeUndefined();
  });
});

it("finds the user's kernels in the script, its modules, the files that it names and those near it", async () => {
  const at = folderWith({
    "a.py": [
      "\uFEFFfrom ops import fast as f, other",
      "k = cp.RawKernel(open('src/k.cu').read(), 'named')",
      "e = cp.ElementwiseKernel('T x', 'T y',",
      "    'y = f(x)', 'each')",
      "@triton.jit",
      "@other(1)",
      "def tiled(x): pass",
    ].join("\r\n"),
    "ops/fast.py": "from .deep import *\nfrom . import more\n",
    "ops/more.py": 's = """\ntemplate <class T> __global__ void __launch_bounds__(f(256), 2)\nbounded(T* x) {}"""',
    "src/k.cu": '\n\nextern "C" __global__ void named() {}',
    "csrc/op.cu":
      "__global__ void built() {}\n__global__ void named() {}\n__global__ void twice() {}\n__global__ void reduce_kernel() {}",
    "old/op.cu": "__global__ void twice() {}",
    "made/build.ninja": "",
    "made/cuda.cu": "__global__ void built() {}",
  });
  const { definitionOf } = await readScriptSources(system, at("a.py"), at());
  const found = ["each", "tiled", "ns::bounded<float>", "named", "built", "twice", "at::native::reduce_kernel<1>"].map(
    definitionOf,
  );
  expect(found).toEqual([
    ...[
      ["a.py", 4],
      ["a.py", 7],
      ["ops/more.py", 3],
      ["src/k.cu", 3],
      ["csrc/op.cu", 1],
    ].map(([file, line]) => ({ file: at(file as string), line })),
    undefined,
    undefined,
  ]);
});

describe.skipIf(!PYTHON)("a framework's environment", () => {
  it("gives the CUPTI that came with the framework in use", async () => {
    const at = environmentWith({
      ...torch("12.8"),
      ...cupy(13),
      "nvidia/cuda_cupti/include/cupti.h": "",
      "nvidia/cuda_cupti/lib/libcupti.so.12": "",
      "nvidia/cuda_runtime/include/cuda.h": "#define CUDA_VERSION 12080",
    });
    const installation = await inspectPython(system, at("bin/python"));
    const toolkit = { fullVersion: "13.0.88", cupti: {} } as never;
    expect(await tracerKitFor(system, installation, "import torch", toolkit)).toMatchObject({
      fullVersion: "12.8",
      cupti: { libraryFolder: at("site-packages/nvidia/cuda_cupti/lib"), libraryFile: "libcupti.so.12" },
    });
    expect(await tracerKitFor(system, installation, "import cupy", toolkit)).toBe(toolkit);
  });

  it("loses CuPy's pool under the sanitizer, and keeps its own start-up file", async () => {
    const at = folderWith({ ...cupy(13), "sitecustomize.py": "print('theirs')" });
    const env = await checkingEnvironment(system, PYTHON, { PYTHONPATH: at() }, folderWith({})());
    const code = "import importlib.util as u; u.find_spec('cupy'); import cupy";
    expect(await execa(PYTHON, ["-c", code], { env })).toMatchObject({ stdout: "theirs\nallocator None", stderr: "" });
  });
});
