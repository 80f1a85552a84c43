// A traced run together with the CPU baseline that its speed-up is measured against.
import type { BuildRequest } from "../build/types";
import { hasSucceeded } from "../report/outcome";
import { durationsOf, talliesOf } from "../report/statistics";
import type { Baseline, BaselineChoice, Trace } from "../report/types";
import { functionTime, timeFunction } from "./function-baseline";
import type { Job, Measured } from "./job";
import { wordsOf } from "./prepare";
import { timeLimitMs } from "./start";
import { runTraced } from "./traced";

type Timing = Omit<Baseline, keyof BaselineChoice>;

function rangeTime(trace: Trace, name: string): Timing {
  const ranges = talliesOf(trace, "range").filter(({ operation }) => operation.name === name);
  // A range that opens again inside itself must not count twice.
  const depth = Math.min(...ranges.map(({ operation }) => operation.depth));
  const { count, totalNs } = durationsOf(ranges.filter(({ operation }) => operation.depth === depth));
  return count > 0 ? { totalNs, calls: count } : { problem: "not-found" };
}

async function commandTime({ system, request, cwd, env }: Job, line: string): Promise<Timing> {
  const [file = "", ...args] = wordsOf(line);
  const { signal } = request;
  request.onProgress?.({ kind: "timing-baseline" });
  const timeoutMs = timeLimitMs(request);
  const result = file ? await system.run({ file, args, cwd, env, timeoutMs, signal, outputLimit: 0 }) : undefined;
  return result?.exitCode === 0 ? { totalNs: Math.round(result.durationMs * 1e6), calls: 1 } : { problem: "failed" };
}

/** `source` is absent for an executable that we did not build. `place` readies a job's executable for the launcher. */
export async function runWithBaseline(
  job: Job,
  choice: BaselineChoice,
  source: BuildRequest | undefined,
  place: (job: Job) => Promise<Job>,
): Promise<Measured> {
  const timed =
    choice.kind !== "function" ? job : source ? await timeFunction(job, source, choice.name) : "unsupported";
  const measured = await runTraced(await place(typeof timed === "string" ? job : timed));
  const withTiming = (timing: Timing): Measured => ({
    ...measured,
    baseline: { kind: choice.kind, name: choice.name, ...timing },
  });
  if (typeof timed === "string") return withTiming({ problem: timed });
  if (!hasSucceeded(measured.outcome)) return measured;
  switch (choice.kind) {
    case "function":
      return withTiming(await functionTime(job));
    case "range":
      return measured.trace ? withTiming(rangeTime(measured.trace, choice.name)) : measured;
    case "command":
      return withTiming(await commandTime(job, choice.name));
  }
}
