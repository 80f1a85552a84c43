// Build, run, report: the one path that the editor and the command line both take.
import { randomBytes } from "node:crypto";
import { decode, projectSettingsOf } from "../../server/src/api";
import { build } from "../build/build";
import type { BuildRequest, BuiltProgram } from "../build/types";
import { buildForEmulator } from "../emulator/build/program";
import { runEmulated } from "../emulator/run/emulated";
import { fingerprint } from "../report/fingerprint";
import { REPORT_FORMAT, REPORT_VERSION, type Program } from "../report/types";
import type { System } from "../system/system";
import { runWithBaseline } from "./baseline";
import { whereProgramSees, type Job, type Measured } from "./job";
import type { RunRequest, RunResult } from "./options";
import { checkRequest, choiceOf, hasLauncher, missingGpu, prepareJob, programPath } from "./prepare";
import { runProfiled } from "./profile";
import { runSanitized } from "./sanitize";
import { programOfScript } from "./script";
import { NotStarted } from "./start";
import { runTraced } from "./traced";

function buildRequestOf(request: RunRequest): BuildRequest | undefined {
  if (request.target.kind !== "source") return undefined;
  // Behind a launcher, the chosen GPU is on another machine.
  const gpu = hasLauncher(request) || request.mode === "emulate" ? undefined : choiceOf(request).gpu;
  return {
    ...request.target.build,
    gpu,
    isToRun: true,
    runVariables: request.env,
    signal: request.signal ?? request.target.build.signal,
  };
}

export async function fingerprints(system: System, files: readonly string[]): Promise<Program["sources"]> {
  const read = async (file: string): Promise<Program["sources"]> => {
    try {
      const bytes = await system.files.readBytes(file);
      return bytes ? [{ file, fingerprint: fingerprint(decode(bytes, projectSettingsOf(file).encoding).text) }] : [];
    } catch {
      return [];
    }
  };
  return (await Promise.all(files.map(read))).flat();
}

async function measure(job: Job, source: BuildRequest | undefined): Promise<Measured> {
  const { mode, baseline, traceFolder } = job.request;
  // A project's executable stays where it is: it may look for files beside itself.
  const place = async (placed: Job): Promise<Job> =>
    source && !source.project && traceFolder
      ? { ...placed, executable: await whereProgramSees(placed, placed.executable) }
      : placed;
  if (mode === "emulate") return runEmulated(job);
  if (mode === "sanitize") return runSanitized(await place(job));
  if (mode === "profile") return runProfiled(await place(job));
  return baseline ? runWithBaseline(job, baseline, source, place) : runTraced(await place(job));
}

async function runBuilt(
  system: System,
  request: RunRequest,
  source?: BuildRequest,
  built?: BuiltProgram,
): Promise<RunResult> {
  const explanation = await missingGpu(system, request, built);
  if (explanation) return { status: "not-started", blame: "no-gpu", explanation, build: built };
  const createdAt = new Date().toISOString();
  const sources = await fingerprints(system, built?.sources ?? []);
  const job = await prepareJob(system, request, built);
  const measured = await measure(job, source).finally(() => system.files.remove(job.folder));
  return {
    status: "ran",
    build: built,
    report: {
      format: REPORT_FORMAT,
      version: REPORT_VERSION,
      id: `${createdAt.replace(/\D/g, "")}-${randomBytes(4).toString("hex")}`,
      createdAt,
      mode: request.mode ?? "trace",
      program: job.script
        ? await programOfScript(system, job.script, measured)
        : { path: await programPath(system, request), target: built?.target, args: request.args ?? [], sources },
      ...measured,
    },
  };
}

/** What the settings say of GPUs, clusters and baselines has no bearing on a run on the CPU. */
function withoutGpuOptions(request: RunRequest): RunRequest {
  return { ...request, gpu: undefined, launcher: undefined, traceFolder: undefined, baseline: undefined };
}

export async function runProgram(system: System, given: RunRequest): Promise<RunResult> {
  const request = given.mode === "emulate" ? withoutGpuOptions(given) : given;
  let built: BuiltProgram | undefined;
  try {
    await checkRequest(system, request);
    const source = buildRequestOf(request);
    if (source) {
      request.onProgress?.({ kind: "building" });
      const result = await (request.mode === "emulate"
        ? buildForEmulator(system, source, request.packageRoot)
        : build(system, source));
      if (result.status !== "built") return { status: "not-built", build: result };
      built = result;
      request.onProgress?.({ kind: "built", build: built });
    }
    return await runBuilt(system, request, source, built);
  } catch (error) {
    if (!(error instanceof NotStarted)) throw error;
    return { status: "not-started", blame: "request", explanation: error.explanation, build: built };
  }
}
