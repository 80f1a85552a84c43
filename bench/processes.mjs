// Times whole processes.
import { execa } from "execa";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

export const inPackage = (file) => fileURLToPath(new URL(`../${file}`, import.meta.url));
export const PROBE = ["--import", new URL("probe.mjs", import.meta.url).href];

/** What to put before a command to keep it on one core, V8's own threads included. Empty where that cannot be done. */
export async function oneCore() {
  if (process.platform !== "linux") return [];
  const [, core = "0"] = /Cpus_allowed_list:\s*(\d+)/.exec(readFileSync("/proc/self/status", "utf8")) ?? [];
  const { failed } = await execa("taskset", ["-c", core, "true"], { reject: false });
  return failed ? [] : ["taskset", "-c", core];
}

export function percentile(values, fraction) {
  return values.toSorted((a, b) => a - b)[Math.ceil(fraction * values.length) - 1];
}

/** The median of `runs` runs, in milliseconds, with the last run's output. */
export async function time(runs, [file, ...args], { accepts = [0], ...options } = {}) {
  const durations = [];
  let result;
  while (durations.length < runs) {
    result = await execa(file, args, { reject: false, maxBuffer: 2 ** 29, ...options });
    if (!accepts.includes(result.exitCode)) throw new Error(result.message);
    durations.push(result.durationMs);
  }
  return { milliseconds: percentile(durations, 0.5), stdout: result.stdout, stderr: result.stderr };
}

export async function timeCheck(runs, args, { wantsMemory = false, prefix = [] } = {}) {
  const command = [...(wantsMemory ? PROBE : []), inPackage("dist/cli.cjs"), "check", "--format", "json", ...args];
  const { milliseconds, stdout, stderr } = await time(runs, [...prefix, process.execPath, ...command], {
    accepts: [0, 1, 2],
  });
  if (!stdout) throw new Error(stderr);
  const { kernels, problems } = JSON.parse(stdout);
  const refused = problems.filter((problem) => problem.refused).length;
  return { milliseconds, kernels, refused, peakBytes: 1024 * Number(/peak kilobytes: (\d+)/.exec(stderr)?.[1]) };
}

/** Undefined where there is no nvcc on the PATH. */
export async function timeNvcc(runs, file) {
  if ((await execa("nvcc", ["--version"], { reject: false })).failed) return undefined;
  return (await time(runs, ["nvcc", "-ptx", file, "-o", `${file}.ptx`])).milliseconds;
}
