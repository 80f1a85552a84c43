// The environment in which the driver loads the tracer into a program.
import { findHostCompiler } from "../find/toolchain";
import { tracerKitFor } from "../python/cupti";
import type { Unavailable } from "../report/types";
import { variable, withFoldersFirst, withVariables } from "../system/environment";
import type { Environment } from "../system/system";
import { tracerLibrary, type LibraryRequest, type TracerKit } from "../trace/libraries";
import { whereProgramSees, type Job } from "./job";
import { choiceOf } from "./prepare";

/** Set by Nsight Systems, Nsight Compute and compute-sanitizer for what they start. */
const PROFILER_VARIABLES = [
  "CUDA_INJECTION64_PATH",
  "NV_COMPUTE_PROFILER_PERFWORKS_DIR",
  "NV_SANITIZER_INJECTION_PORT_BASE",
];

const LARGEST_SEARCHED = 256 << 20;

const PROFILERS = /(^|[\\/])(ncu|nsys|nvprof|compute-sanitizer)(\.\w+)?$/;

async function tracerKitOf({ system, script, toolkit }: Job): Promise<TracerKit | undefined> {
  if (!script?.installation) return toolkit;
  return tracerKitFor(system, script.installation, [...script.sources.texts.values()].join("\n"), toolkit);
}

export async function libraryRequestFor(job: Job): Promise<LibraryRequest | Unavailable> {
  const { system, request } = job;
  const toolkit = await tracerKitOf(job);
  if (!toolkit) return { cause: "no-toolkit" };
  const search = await findHostCompiler(system, job.toolkit, choiceOf(request));
  if (search.kind === "missing") return { cause: "tracer-build-failed", detail: search.detail };
  const onCompile = (): void => request.onProgress?.({ kind: "preparing-tracer" });
  return { packageRoot: request.packageRoot, toolkit, compiler: search.compiler, signal: request.signal, onCompile };
}

/** By the name of the section in which nvcc puts them. */
async function hasManagedVariables({ system, executable }: Job): Promise<boolean> {
  const size = (await system.files.stat(executable))?.size ?? Infinity;
  const bytes = size <= LARGEST_SEARCHED ? await system.files.readBytes(executable) : undefined;
  return (
    bytes !== undefined && Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).includes("__nv_managed_data__")
  );
}

export async function injection(job: Job): Promise<{ env: Environment; unavailable?: Unavailable }> {
  const { system, request, env } = job;
  if (request.isTraced === false) return { env, unavailable: { cause: "turned-off" } };
  if (
    PROFILER_VARIABLES.some((name) => variable(system, name, env)) ||
    job.launcher.some((word) => PROFILERS.test(word))
  )
    return { env, unavailable: { cause: "other-profiler" } };
  const compiling = await libraryRequestFor(job);
  if ("cause" in compiling) return { env, unavailable: compiling };
  const library = await tracerLibrary(system, compiling);
  if (typeof library !== "string") return { env, unavailable: library };

  const path = await whereProgramSees(job, library);
  const injected = withVariables(system, env, {
    CUDA_INJECTION64_PATH: path,
    NVTX_INJECTION64_PATH: path,
    WARPWISE_MANAGED_VARIABLES: (await hasManagedVariables(job)) ? "1" : undefined,
  });
  const { cupti } = compiling.toolkit;
  const dllFolders = system.platform === "windows" && cupti ? [cupti.libraryFolder] : [];
  return { env: withFoldersFirst(system, injected, "PATH", dllFolders) };
}
