// Asks the CUDA driver itself, through a small program. nvidia-smi cannot tell in which order CUDA counts GPUs, and a
// Jetson may have no nvidia-smi at all.
import { foldersIn, withVariables } from "../system/environment";
import { probe } from "../system/probe";
import { findFile, isFile } from "../system/search";
import { digest } from "../system/stored";
import type { System } from "../system/system";
import { findGcc } from "./gcc";
import { findMsvc } from "./msvc";
import type { Gpu } from "./types";

export interface DriverAnswer {
  /** The newest CUDA that it runs. */
  readonly ceiling: string;
  /** All of them, fastest first, as CUDA counts by default. */
  readonly gpus: readonly Gpu[];
}

/** It needs no toolkit: the driver's functions and the two attribute numbers are those of cuda.h. */
export const DRIVER_QUERY_SOURCE = String.raw`#include <stdio.h>
#ifdef _WIN32
#include <windows.h>
static HMODULE driver = LoadLibraryExA("nvcuda.dll", NULL, LOAD_LIBRARY_SEARCH_SYSTEM32);
#define FIND(name) reinterpret_cast<void*>(GetProcAddress(driver, name))
#else
#include <dlfcn.h>
static void* driver = dlopen("libcuda.so.1", RTLD_NOW);
#define FIND(name) dlsym(driver, name)
#endif

template <typename... Arguments>
static bool ask(const char* name, Arguments... arguments) {
  void* function = driver ? FIND(name) : NULL;
  return function && reinterpret_cast<int (*)(Arguments...)>(function)(arguments...) == 0;
}

int main() {
  int version = 0, count = 0;
  if (!ask("cuInit", 0u) || !ask("cuDriverGetVersion", &version) || !ask("cuDeviceGetCount", &count)) return 1;
  printf("cuda %d.%d\n", version / 1000, version % 1000 / 10);
  for (int ordinal = 0; ordinal < count; ordinal++) {
    int device = 0, major = 0, minor = 0;
    size_t bytes = 0;
    char name[256] = "";
    unsigned char uuid[16] = {};
    if (!ask("cuDeviceGet", &device, ordinal) || !ask("cuDeviceGetName", name, 255, device) ||
        !ask("cuDeviceGetAttribute", &major, 75, device) || !ask("cuDeviceGetAttribute", &minor, 76, device) ||
        !ask("cuDeviceTotalMem_v2", &bytes, device) || !ask("cuDeviceGetUuid", uuid, device))
      return 1;
    printf("GPU");
    for (int at = 0; at < 16; at++) printf(at % 2 == 0 && at != 2 && at <= 10 ? "-%02x" : "%02x", uuid[at]);
    printf(" sm_%d%d %u %s\n", major, minor, static_cast<unsigned>(bytes >> 20), name);
  }
  return 0;
}
`;

const COMPILE_TIMEOUT_MS = 60_000;
const DRIVER_FOLDERS = ["aarch64-linux-gnu/tegra", "aarch64-linux-gnu/nvidia", "aarch64-linux-gnu", "x86_64-linux-gnu"];

export async function hasDriverLibrary(system: System): Promise<boolean> {
  const folders = [
    ...foldersIn(system, "LD_LIBRARY_PATH"),
    ...DRIVER_FOLDERS.map((each) => `/usr/lib/${each}`),
    "/usr/lib64",
  ];
  return system.platform === "linux" && (await findFile(system, folders, "libcuda.so.1")) !== undefined;
}

/** Compiled on first use. Nothing where there is no compiler. */
async function queryProgram(system: System, signal?: AbortSignal): Promise<string | undefined> {
  const { path, files } = system;
  const onWindows = system.platform === "windows";
  const name = onWindows ? "query.exe" : "query";
  // The machines of a cluster share a cache, but not always a kind of processor.
  const program = path.join(system.cacheFolder, "driver", digest(DRIVER_QUERY_SOURCE + process.arch), name);
  if (await isFile(system, program)) return program;
  const search = await (onWindows ? findMsvc(system, {}, undefined) : findGcc(system, undefined, {}, undefined));
  if (search.kind === "missing") return undefined;
  const cwd = await files.makeUniqueFolder(path.join(system.tempFolder, "warpwise-"));
  try {
    await files.write(path.join(cwd, "query.cpp"), DRIVER_QUERY_SOURCE);
    const args = onWindows ? ["/nologo", "query.cpp"] : ["query.cpp", "-o", name, "-ldl"];
    const { path: file, env } = search.compiler;
    await system.run({ file, args, cwd, env, signal, timeoutMs: COMPILE_TIMEOUT_MS });
    if (!(await isFile(system, path.join(cwd, name)))) return undefined;
    await files.copy(path.join(cwd, name), program);
    return program;
  } finally {
    await files.remove(cwd);
  }
}

export async function askDriver(system: System, signal?: AbortSignal): Promise<DriverAnswer | undefined> {
  const program = await queryProgram(system, signal).catch(() => undefined);
  if (!program) return undefined;
  const env = withVariables(system, system.env, { CUDA_VISIBLE_DEVICES: undefined, CUDA_DEVICE_ORDER: undefined });
  const { exitCode, stdout } = await probe(system, program, [], { env, signal });
  const ceiling = /^cuda (\d+\.\d+)/m.exec(stdout)?.[1];
  const gpus = [...stdout.matchAll(/^(GPU-\S+) (sm_\d+) (\d+) (.+?)\r?$/gm)].map(
    ([, uuid, architecture, memory, name], index): Gpu => ({
      ...{ index, cudaIndex: index, name: name!, uuid, architecture },
      memoryTotalMiB: Number(memory),
    }),
  );
  return exitCode === 0 && ceiling && gpus.length > 0 ? { ceiling, gpus } : undefined;
}
