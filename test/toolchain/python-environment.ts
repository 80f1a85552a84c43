// Stand-ins for PyTorch and CuPy, in a real Python: their files, and the little that Warpwise asks of them.
import { chmodSync } from "node:fs";
import { findPython } from "../../toolchain/python/interpreter";
import { probe } from "../../toolchain/system/probe";
import { folderWith, realSystem } from "./real-machine";

const shim = process.platform === "linux" ? await findPython(realSystem(), {}) : undefined;
/** Past any wrapper script, which takes longer than Python does. */
export const PYTHON =
  shim && (await probe(realSystem(), shim, ["-c", "import sys; print(sys.executable)"])).stdout.trim();
export const NO_PYTHON = "needs python3 on Linux";

export function torch(cuda: string | undefined, { architectures = "sm_75 sm_80 sm_90", body = "" } = {}) {
  const build = cuda ? `cu${cuda.replace(".", "")}` : "cpu";
  return {
    "torch/version.py": `__version__ = '2.9.0+${build}'\ncuda: Optional[str] = ${cuda ? `'${cuda}'` : "None"}\nhip = None\n`,
    "torch/__init__.py": [
      "class _C: _cuda_getArchFlags = lambda: " + JSON.stringify(architectures),
      `class cuda: is_available = lambda: ${cuda ? "True" : "False"}`,
      body,
    ].join("\n"),
  };
}

export function cupy(major: number, body = "") {
  return {
    [`cupy_cuda${major}x-13.6.0.dist-info/METADATA`]: "",
    "cupy/__init__.py": [
      "class cuda:",
      "    class nvrtc: getVersion = lambda: 0",
      "    class runtime: getDeviceCount = lambda: 1",
      "    def set_allocator(allocator): print('allocator', allocator)",
      body,
    ].join("\n"),
  };
}

/** An environment whose Python sees these packages and none of the machine's. */
export function environmentWith(packages: Record<string, string>) {
  const at = folderWith({
    "bin/python": `#!/bin/sh\nPYTHONPATH="\${PYTHONPATH:+$PYTHONPATH:}\${0%/bin/*}/site-packages" exec ${PYTHON} -B -S "$@"\n`,
    ...Object.fromEntries(Object.entries(packages).map(([name, text]) => [`site-packages/${name}`, text])),
  });
  chmodSync(at("bin/python"), 0o755);
  return at;
}
