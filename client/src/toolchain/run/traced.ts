// The `trace` and `benchmark` modes: the program runs with the tracer injected.
import { gpuStatus } from "../doctor/gpu-status";
import { queryCudaCeiling, visibleGpus } from "../find/gpus";
import { findHostCompiler } from "../find/toolchain";
import { majorOf } from "../find/versions";
import { totalsOf } from "../report/compare";
import { groupBy, kernelStatistics } from "../report/statistics";
import type { Benchmark, Report, Trace, Unavailable } from "../report/types";
import { variable, withFoldersFirst, withVariables } from "../system/environment";
import type { Environment } from "../system/system";
import { readProcesses, traceOf } from "../trace/collect";
import { tracerLibrary, type LibraryRequest } from "../trace/libraries";
import { resolveSymbols, type Symbols } from "../trace/symbols";
import { choiceOf } from "./prepare";
import { createStarter, hasSucceeded, type Job } from "./start";

/** The parts of a report that a mode fills in. */
export type Measured = Omit<Report, "format" | "version" | "id" | "createdAt" | "mode" | "program">;

export const DEFAULT_REPEATS = 10;
const MIB = 1 << 20;
/** Set by Nsight Systems, Nsight Compute and compute-sanitizer for what they start. */
const PROFILER_VARIABLES = [
  "CUDA_INJECTION64_PATH",
  "NV_COMPUTE_PROFILER_PERFWORKS_DIR",
  "NV_SANITIZER_INJECTION_PORT_BASE",
];
const PROFILERS = /(^|[\\/])(ncu|nsys|nvprof|compute-sanitizer)(\.\w+)?$/;

export async function libraryRequestFor({ system, request, toolkit }: Job): Promise<LibraryRequest | Unavailable> {
  if (!toolkit) return { cause: "no-toolkit" };
  const search = await findHostCompiler(system, toolkit, choiceOf(request));
  if (search.kind === "missing") return { cause: "tracer-build-failed", detail: search.detail };
  const onCompile = (): void => request.onProgress?.({ kind: "preparing-tracer" });
  return { packageRoot: request.packageRoot, toolkit, compiler: search.compiler, signal: request.signal, onCompile };
}

/** A launcher's machine may see nothing of ours but the trace folder. */
export async function whereProgramSees({ system, launcher, folder }: Job, file: string): Promise<string> {
  if (launcher.length === 0) return file;
  const copy = system.path.join(folder, system.path.basename(file));
  await system.files.copy(file, copy);
  return copy;
}

async function injection(job: Job): Promise<{ env: Environment; unavailable?: Unavailable }> {
  const { system, request, env, toolkit } = job;
  if (request.isTraced === false) return { env, unavailable: { cause: "turned-off" } };
  if (
    PROFILER_VARIABLES.some((name) => variable(system, name, env)) ||
    job.launcher.some((word) => PROFILERS.test(word))
  )
    return { env, unavailable: { cause: "other-profiler" } };
  const compiling = await libraryRequestFor(job);
  const library = "cause" in compiling ? compiling : await tracerLibrary(system, compiling);
  if (typeof library !== "string") return { env, unavailable: library };

  const path = await whereProgramSees(job, library);
  const injected = withVariables(system, env, { CUDA_INJECTION64_PATH: path, NVTX_INJECTION64_PATH: path });
  const dllFolders = system.platform === "windows" && toolkit?.cupti ? [toolkit.cupti.libraryFolder] : [];
  return { env: withFoldersFirst(system, injected, "PATH", dllFolders) };
}

/** Asked just after the run, so the program itself is no longer among them. */
async function withOtherProcesses({ system, request, launcher }: Job, trace: Trace): Promise<Trace> {
  if (launcher.length > 0 || !trace.failures.some(({ kind }) => kind === "out-of-memory")) return trace;
  const status = await gpuStatus(system);
  if (status.kind !== "ok") return trace;
  const visible = visibleGpus(system, status.gpus, choiceOf(request).gpu).map(({ index }) => index);
  const otherProcesses = status.processes
    .filter(({ gpuIndex, memoryMiB }) => memoryMiB && (gpuIndex === undefined || visible.includes(gpuIndex)))
    .map(({ pid, name, memoryMiB = 0 }) => ({ pid, name, bytes: memoryMiB * MIB }))
    .sort((a, b) => b.bytes - a.bytes);
  const failures = trace.failures.map((failure) =>
    failure.kind === "out-of-memory" ? { ...failure, otherProcesses } : failure,
  );
  return { ...trace, failures };
}

/** The runtime then fails every call without ever starting the driver, so the tracer is never loaded. */
async function isDriverTooOld({ system, request, toolkit }: Job): Promise<boolean> {
  if (request.target.kind !== "source" || !toolkit) return false;
  const ceiling = await queryCudaCeiling(system);
  return ceiling !== undefined && majorOf(ceiling) < majorOf(toolkit.version);
}

interface Repeat extends ReturnType<typeof totalsOf> {
  readonly kernels: readonly { readonly name: string; readonly medianNs: number }[];
}

function repeatOf(run: Measured): Repeat {
  const kernels = run.trace ? kernelStatistics(run.trace) : [];
  return { ...totalsOf(run), kernels: kernels.map(({ name, medianNs }) => ({ name, medianNs })) };
}

function benchmarkOf(repeats: readonly Repeat[]): Benchmark {
  const byName = groupBy(
    repeats.flatMap(({ kernels }) => kernels),
    ({ name }) => name,
  );
  return {
    wallNs: repeats.map(({ wallNs }) => wallNs),
    kernelsNs: repeats.map(({ kernelsNs }) => kernelsNs),
    copiesNs: repeats.map(({ copiesNs }) => copiesNs),
    kernels: byName.map((group) => ({ name: group[0]!.name, medianNs: group.map(({ medianNs }) => medianNs) })),
  };
}

/** Where the first start leaves its records. */
export function recordFolder({ system, folder }: Job, step = 1): string {
  return system.path.join(folder, `start-${step}`);
}

export async function runTraced(job: Job): Promise<Measured> {
  const { system, request } = job;
  const steps = request.mode === "benchmark" ? (request.repeats ?? DEFAULT_REPEATS) : 1;
  const { env, unavailable } = await injection(job);
  const start = createStarter(job, steps > 1);
  let symbols: Symbols | undefined;

  const runOnce = async (step: number): Promise<Measured> => {
    const folder = recordFolder(job, step);
    await system.files.makeFolder(folder);
    request.onProgress?.({ kind: "running", step, steps });
    const ending = await start({ env: withVariables(system, env, { WARPWISE_TRACE_FOLDER: folder }) });
    const { outcome, wallNs } = ending;
    if (unavailable) return { outcome, wallNs, unavailable };
    const processes = await readProcesses(system, folder);
    if (step > 1) await system.files.remove(folder);
    if (processes.length === 0 && job.launcher.length > 0)
      return { outcome, wallNs, unavailable: { cause: "no-trace-from-launcher" } };
    if (processes.length === 0 && (await isDriverTooOld(job)))
      return { outcome, wallNs, unavailable: { cause: "driver-too-old" } };
    // The repeats run the same code, so what was learned of the first start serves them too.
    symbols ??= await resolveSymbols(system, processes, job.toolkit);
    return { outcome, ...traceOf(processes, symbols, ending) };
  };

  const measured = await runOnce(1);
  const first = { ...measured, trace: measured.trace && (await withOtherProcesses(job, measured.trace)) };
  if (request.mode !== "benchmark" || !hasSucceeded(first.outcome)) return first;

  const repeats = [repeatOf(first)];
  for (let step = 2; step <= steps; step++) {
    const next = await runOnce(step);
    if (!hasSucceeded(next.outcome)) return { ...first, outcome: next.outcome, benchmark: benchmarkOf(repeats) };
    repeats.push(repeatOf(next));
  }
  return { ...first, benchmark: benchmarkOf(repeats) };
}
