// What makes a script's faults visible to compute-sanitizer: line information in the kernels that it compiles, and
// arrays that are not carved out of a pool, inside which an overrun is no fault.
import { variable, withFoldersFirst, withVariables } from "../system/environment";
import { findProgram, pathFolders } from "../system/search";
import { digest } from "../system/stored";
import type { Environment, System } from "../system/system";

/** CuPy has no variable that turns its pool off. Python imports this at its start, and it hands on to the one it hides. */
const SITE_CUSTOMISATION = `import importlib, importlib.util, os, sys


class WithoutPool:
    def find_spec(self, name, path=None, target=None):
        if name != "cupy":
            return None
        sys.meta_path.remove(self)
        spec = importlib.util.find_spec(name)
        sys.meta_path.insert(0, self)
        if spec and spec.loader:
            load = spec.loader.exec_module

            def load_without_pool(module):
                load(module)
                module.cuda.set_allocator(None)

            spec.loader.exec_module = load_without_pool
        return spec


sys.meta_path.insert(0, WithoutPool())
sys.path[:] = [folder for folder in sys.path if folder != os.path.dirname(__file__)]
this = sys.modules.pop(__name__)
try:
    importlib.import_module(__name__)
except ImportError:
    sys.modules[__name__] = this
`;

/** By PyTorch's own rule. */
async function nvccOfTorch(system: System, env: Environment): Promise<string> {
  const home = variable(system, "CUDA_HOME", env) ?? variable(system, "CUDA_PATH", env);
  if (home) return system.path.join(home, "bin", "nvcc");
  return (await findProgram(system, "nvcc", pathFolders(system, env))) ?? "/usr/local/cuda/bin/nvcc";
}

/** `folder` is the run's own. What the user set for the run, in `chosen`, wins. */
export async function checkingEnvironment(
  system: System,
  interpreter: string,
  env: Environment,
  folder: string,
  chosen: Environment = {},
): Promise<Environment> {
  const { path } = system;
  const startFolder = path.join(folder, "python");
  await system.files.write(path.join(startFolder, "sitecustomize.py"), SITE_CUSTOMISATION);
  const nvcc = variable(system, "PYTORCH_NVCC", env) ?? `"${await nvccOfTorch(system, env)}"`;
  const checking = withVariables(system, env, {
    PYTORCH_NO_CUDA_MEMORY_CACHING: "1",
    // In the command, so that ninja builds again; and in a folder apart, so that the usual build is kept.
    PYTORCH_NVCC: `${nvcc} -lineinfo`,
    TORCH_EXTENSIONS_DIR: path.join(system.cacheFolder, "extensions", digest(interpreter)),
    CUPY_CUDA_COMPILE_WITH_DEBUG: "1",
    PYCUDA_DEFAULT_NVCC_FLAGS: `${variable(system, "PYCUDA_DEFAULT_NVCC_FLAGS", env) ?? ""} -lineinfo`,
    ...chosen,
  });
  return withFoldersFirst(system, checking, "PYTHONPATH", [startFolder]);
}
