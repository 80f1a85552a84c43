// The `profile` mode: the program runs under Nsight Compute, which reads the GPU's counters.
import type { Unavailable } from "../report/types";
import type { Job, Measured } from "./job";
import { metricsIn, parseProfilerCsv } from "./profiler-csv";
import { createStarter, timeLimitMs } from "./start";
import { findTool, runWithoutTool } from "./tools";

/** ncu replays each measured launch several times, and takes a good part of a second over it. */
const LAUNCHES_OF_A_KERNEL = 3;
const MOST_LAUNCHES = 300;
const QUERY_TIMEOUT_MS = 60_000;
/** Each GPU takes over a million characters. */
const LONGEST_LIST = 64_000_000;

function whyNoProfile(log: string): Unavailable {
  if (log.includes("ERR_NVGPUCTRPERM")) return { cause: "no-counter-rights" };
  const detail = [...log.matchAll(/^==ERROR== (.+)$/gm)]
    .map(([, line]) => line!.trim())
    .slice(0, 5)
    .join("\n");
  return !detail && log.includes("No kernels were profiled")
    ? { cause: "no-kernels" }
    : { cause: "profiler-failed", detail };
}

/** GPUs that share the CPU's memory have no dram__ counters. The launcher's machine is the one to ask. */
async function askForMetrics({ system, request, launcher, env, cwd }: Job, ncu: string): Promise<string[]> {
  const [file, ...args] = [...launcher, ncu, "--query-metrics"];
  const timeoutMs = launcher.length > 0 ? timeLimitMs(request) : QUERY_TIMEOUT_MS;
  const answer = await system.run({
    file,
    args,
    env,
    cwd,
    timeoutMs,
    signal: request.signal,
    outputLimit: LONGEST_LIST,
  });
  return metricsIn(answer.exitCode === 0 ? answer.stdout : "");
}

export async function runProfiled(job: Job): Promise<Measured> {
  const { system, request } = job;
  const ncu = await findTool(job, "ncu");
  if (!ncu) return runWithoutTool(job, { cause: "no-profiler" });

  const logFile = system.path.join(job.folder, "profile.csv");
  const invocations = Array.from({ length: LAUNCHES_OF_A_KERNEL }, (_, index) => index + 1).join("|");
  // A framework's kernels would use up the launches before the script's own came.
  const own = job.script?.sources.kernelNames ?? [];
  const only = own.length > 0 ? `regex:^(${own.join("|")})$` : "";
  const tool = [
    ...[ncu, "--csv", "--page", "raw", "--print-units", "base", "--log-file", logFile.replaceAll("%", "%%")],
    // By default ncu holds the GPU at its base clock, and its times would disagree with a traced run's.
    ...["--clock-control", "none", "--metrics", (await askForMetrics(job, ncu)).join(",")],
    ...["--kernel-id", `::${only}:${invocations}`, "--launch-count", String(MOST_LAUNCHES)],
  ];
  request.onProgress?.({ kind: "running", step: 1, steps: 1 });
  const { outcome, wallNs } = await createStarter(job, false)({ tool });

  const log = (await system.files.readText(logFile)) ?? "";
  const kernels = parseProfilerCsv(log, request.predictions);
  if (kernels.length === 0) return { outcome, wallNs, unavailable: whyNoProfile(log) };
  const isLimited = kernels.some(({ launches }) => launches >= LAUNCHES_OF_A_KERNEL);
  return { outcome, wallNs, profile: { kernels, launchLimit: isLimited ? LAUNCHES_OF_A_KERNEL : undefined } };
}
