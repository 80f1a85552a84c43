// The `trace` and `benchmark` modes: the program runs with the tracer injected.
import { gpuStatus } from "../doctor/gpu-status";
import { queryCudaCeiling, visibleGpus } from "../find/gpus";
import { majorOf } from "../find/versions";
import { hasSucceeded } from "../report/outcome";
import type { Trace } from "../report/types";
import { withVariables } from "../system/environment";
import { readProcesses, traceOf } from "../trace/collect";
import { resolveSymbols, type Symbols } from "../trace/symbols";
import { benchmarkOf, repeatOf } from "./benchmark";
import { injection } from "./injection";
import { recordFolder, type Job, type Measured } from "./job";
import { choiceOf } from "./prepare";
import { sourceFilterFor, withOwnKernels } from "./script";
import { createStarter } from "./start";

const DEFAULT_REPEATS = 10;
const MIB = 1 << 20;

/** Asked just after the run, so the program itself is no longer among them. */
async function withOtherProcesses({ system, request, launcher, env }: Job, trace: Trace): Promise<Trace> {
  if (launcher.length > 0 || !trace.failures.some(({ kind }) => kind === "out-of-memory")) return trace;
  const status = await gpuStatus(system);
  if (status.kind !== "ok") return trace;
  const visible = visibleGpus({ env }, status.gpus, choiceOf(request).gpu).map(({ index }) => index);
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
    symbols ??= await resolveSymbols(system, processes, job.toolkit, sourceFilterFor(job));
    const { trace, ...rest } = traceOf(processes, symbols, ending);
    return { outcome, ...rest, trace: trace && job.script ? withOwnKernels(trace, job.script.sources) : trace };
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
