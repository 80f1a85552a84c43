// Builds and runs the program that makes a planned call, and reads what it recorded.
import * as l10n from "@vscode/l10n";
import { setTimeout as sleep } from "node:timers/promises";
import * as v from "valibot";
import type { HarnessPlan, PlannedLaunch } from "../../server/src/api";
import { safeStem } from "../build/safe-names";
import type { BuildOptions, BuildProgress, BuildRequest } from "../build/types";
import { gpuStatus } from "../doctor/gpu-status";
import { explainRuntimeError } from "../find/runtime-errors";
import type { Explanation } from "../find/types";
import { describeOutcome } from "../report/outcome-text";
import { amount, amounts, flag, parsedOrNothing, text } from "../report/schema/fields";
import { median, spread } from "../report/statistics";
import type { Program } from "../report/types";
import type { RunOptions, RunProgress, RunResult } from "../run/options";
import { fingerprints, runProgram } from "../run/run";
import { digest } from "../system/stored";
import type { System } from "../system/system";
import { measuredText } from "./program";
import type { Timing } from "./schema";

/** Where and how a harness is built and run. */
export interface Bench extends Pick<RunOptions, "gpu" | "launcher" | "traceFolder" | "env" | "memoryLimitBytes"> {
  readonly system: System;
  readonly packageRoot: string;
  readonly build: BuildOptions & BuildProgress;
  readonly isEmulated: boolean;
  readonly signal?: AbortSignal;
  readonly onProgress?: (progress: RunProgress) => void;
  readonly onOutput?: (text: string) => void;
}

/** A plan, with the texts that stand in for the user's files. */
export interface Recipe {
  readonly plan: HarnessPlan;
  readonly texts?: Readonly<Record<string, string>>;
}

export interface Measured {
  /** The file of each buffer that is written, in the plan's order. */
  readonly outputs?: readonly string[];
  readonly timing?: Timing;
  /** Why it has no outputs, or no timing. */
  readonly failure?: string;
  readonly hasHung?: boolean;
}

export interface Measurements {
  readonly result: RunResult;
  /** For each launch up to the last that was started. */
  readonly launches: readonly Measured[];
  readonly reference?: readonly string[];
  readonly gpu?: { readonly name: string; readonly peakBytesPerSecond: number };
}

const TIMING_MS = 60;
const POLL_MS = 100;
const PROGRAMS_KEPT_MS = 7 * 24 * 3600_000;

const recordSchema = v.partial(
  v.object({
    launch: amount,
    started: flag,
    outputs: v.array(text),
    reference: v.array(text),
    timesMs: amounts,
    error: amount,
    gpu: text,
    peak: amount,
  }),
);
type Entry = v.InferOutput<typeof recordSchema>;

/** Nothing where there is a GPU, or a launcher that may well lead to one. */
export async function whyNoGpu({
  system,
  launcher,
}: Pick<Bench, "system" | "launcher">): Promise<Explanation | undefined> {
  const status = launcher?.trim() ? undefined : await gpuStatus(system);
  return status?.kind === "unavailable" ? status.explanation : undefined;
}

/** The caller removes it. A launcher's machine sees home folders, but not /tmp. */
export function makeOutputFolder({ system, launcher, traceFolder }: Bench): Promise<string> {
  const usual = launcher?.trim() ? system.path.join(system.cacheFolder, "runs") : system.tempFolder;
  return system.files.makeUniqueFolder(system.path.resolve(system.cwd, traceFolder || usual, "warpwise-outputs-"));
}

/** Saves the program under a name that follows from its content, so that the build's cache knows it again. */
export async function buildRequestFor(
  { system, build, signal }: Bench,
  { plan, texts }: Recipe,
): Promise<BuildRequest> {
  const { path, files } = system;
  const program = measuredText(plan);
  const folder = path.join(system.cacheFolder, "harnesses");
  const file = path.join(
    folder,
    `${safeStem(system, plan.name)}-${digest(program + JSON.stringify(texts ?? {})).slice(0, 12)}.cu`,
  );
  if (!(await files.stat(file))) {
    for (const old of (await files.list(folder)).map((name) => path.join(folder, name)))
      if (Date.now() - ((await files.stat(old))?.modifiedMs ?? Infinity) > PROGRAMS_KEPT_MS) await files.remove(old);
    await files.write(file, program);
  }
  return {
    ...build,
    signal,
    files: [file],
    includeFolders: [...new Set([...(build.includeFolders ?? []), ...plan.includeFolders])],
    defines: [...new Set([...plan.defines, ...(build.defines ?? [])])],
    texts: { ...build.texts, ...texts },
  };
}

/** The user's files that went into the program. */
export async function sourcesOf(
  system: System,
  { excerpt }: HarnessPlan,
  { sources }: Program,
): Promise<Program["sources"]> {
  return [...(await fingerprints(system, excerpt?.files ?? [])), ...sources.slice(1)];
}

function timingOf(timesMs: readonly number[]): Timing {
  const times = timesMs.map((ms) => ms * 1e6);
  return { medianNs: Math.round(median(times)), spreadNs: Math.round(spread(times)), samples: times.length };
}

function describeError(code: number): string {
  return explainRuntimeError(code)?.cause ?? l10n.t("The CUDA runtime gave error {0}.", code);
}

/**
 * Makes the call once for each launch, in one process, until one of them faults.
 * @param limitMs For each launch with its timing. The time that a build or a queue takes does not count.
 */
export async function measure(
  bench: Bench,
  request: BuildRequest,
  launches: readonly (PlannedLaunch | undefined)[],
  folder: string,
  { limitMs = Infinity, onLaunch }: { limitMs?: number; onLaunch?: (done: readonly Measured[]) => void } = {},
): Promise<Measurements> {
  const { system, isEmulated, signal, packageRoot, onProgress, onOutput } = bench;
  const file = system.path.join(folder, "records");
  await system.files.remove(file);
  const read = async (): Promise<Entry[]> =>
    ((await system.files.readText(file)) ?? "")
      .split("\n")
      .flatMap((line) => (parsedOrNothing(recordSchema, line) as Entry | undefined) ?? []);
  const inFolder = (names: readonly string[] | undefined): string[] | undefined =>
    names?.map((name) => system.path.join(folder, name));
  const measuredIn = (entries: readonly Entry[]): Measured[] =>
    entries
      .filter(({ started }) => started)
      .map(({ launch }) => {
        const { outputs, timesMs, error } = Object.assign(
          {},
          ...entries.filter((each) => each.launch === launch),
        ) as Entry;
        return {
          outputs: inFolder(outputs),
          timing: timesMs && timingOf(timesMs),
          failure: error ? describeError(error) : undefined,
        };
      });
  const isDone = ({ outputs, timing, failure }: Measured): boolean =>
    Boolean(failure ?? (isEmulated ? outputs : timing));

  const stopper = new AbortController();
  let hasHung = false;
  const watching = (async (): Promise<void> => {
    for (
      let [seen, since] = [0, Date.now()];
      await sleep(POLL_MS, true, { signal: stopper.signal }).catch(() => false);
    ) {
      const entries = await read();
      const measured = measuredIn(entries);
      if (entries.length > seen) onLaunch?.(measured.filter(isDone));
      if (entries.length > seen || measured.every(isDone)) [seen, since] = [entries.length, Date.now()];
      hasHung = Date.now() - since > limitMs;
      if (hasHung) stopper.abort();
    }
  })();
  const specs = launches.map((each) =>
    [
      ...(each?.grid.map(({ value }) => value) ?? [1, 1, 1]),
      ...(each?.block ?? [1, 1, 1]),
      each?.sharedBytes ?? 0,
    ].join(),
  );
  let complaint = "";
  const result = await runProgram(system, {
    ...{ gpu: bench.gpu, launcher: bench.launcher, traceFolder: bench.traceFolder, env: bench.env },
    ...{ packageRoot, onProgress, memoryLimitBytes: bench.memoryLimitBytes },
    target: { kind: "source", build: request },
    mode: isEmulated ? "emulate" : "trace",
    isTraced: false,
    args: [folder, String(isEmulated ? 0 : TIMING_MS), ...specs],
    cwd: folder,
    signal: AbortSignal.any([stopper.signal, ...(signal ? [signal] : [])]),
    console: {
      kind: "streamed",
      onOutput(output, stream) {
        if (stream === "stderr") complaint = (complaint + output).slice(-300);
        onOutput?.(output);
      },
    },
  }).finally(() => (stopper.abort(), watching));

  const entries = await read();
  const measured = measuredIn(entries);
  const last = measured.at(-1);
  if (result.status === "ran" && !(last && isDone(last)) && !signal?.aborted) {
    const ending = `${describeOutcome(result.report.outcome)} ${complaint.trim().split("\n").at(-1)}`.trim();
    const failure = hasHung ? l10n.t("It had not finished after {0} s.", Math.round(limitMs / 1000)) : ending;
    measured[Math.max(0, measured.length - 1)] = { failure, hasHung };
  }
  const device = entries.find(({ gpu }) => gpu !== undefined);
  return {
    result,
    launches: measured.filter(isDone),
    reference: inFolder(entries.find(({ reference }) => reference)?.reference),
    gpu: device && { name: device.gpu!, peakBytesPerSecond: device.peak ?? 0 },
  };
}
