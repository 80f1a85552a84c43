// Runs the engine's jobs, on this thread or on several others.
import * as l10n from "@vscode/l10n";
import { availableParallelism } from "node:os";
import path from "node:path";
import { parentPort, Worker, workerData } from "node:worker_threads";
import type { SourceFile } from "../source/file";
import { createEngine, failureOn, type Engine } from "./engine";
import { currentLanguage, useLanguage, type Language } from "./language";
import { statOf } from "./paths";
import { refusedUnit, type Problem, type UnitResult } from "./results";
import { runToEnd } from "./slices";
import { createSources, type Sources } from "./sources";
import { expectLittleParsing } from "./v8-tuning";
import type { Job } from "./workspace";

/** Takes one job at a time. */
export interface Runner {
  run(job: Job): Promise<UnitResult>;
  /** A job under way ends as refused. */
  stop(): void;
}

/** The running bundle, in dist/ beside the parser. Started as a worker, it must call `serveJobs`. */
export interface Bundle {
  readonly file: string;
}

interface WorkerSetup {
  readonly bundle: Bundle;
  readonly language: Language;
  readonly buffers: readonly SourceFile[];
}

const WORKER_HEAP_MEGABYTES = 1024;
const MAX_THREADS = 8;
/** A thread must load the parser and warm its compiler, which less source than this does not repay. */
const BYTES_PER_THREAD = 400_000;

export function packageRootOf(bundle: Bundle): string {
  return path.dirname(path.dirname(bundle.file));
}

export function startEngine(sources: Sources, bundle: Bundle): Promise<Engine> {
  return createEngine(sources, path.dirname(bundle.file));
}

/** As many as `wanted`, or else as the cores allow and the input repays. */
export function createRunners(sources: Sources, bundle: Bundle, files: readonly string[], wanted?: number): Runner[] {
  const bytes = files.reduce((sum, file) => sum + (statOf(file)?.size ?? 0), 0);
  const worthwhile = Math.min(availableParallelism(), MAX_THREADS, Math.floor(bytes / BYTES_PER_THREAD));
  const count = Math.min(wanted ?? worthwhile, files.length);
  if (bytes < BYTES_PER_THREAD) expectLittleParsing();
  if (count < 2) return [createLocalRunner(sources, bundle)];
  return Array.from({ length: count }, () => createThreadRunner(sources, bundle));
}

function createLocalRunner(sources: Sources, bundle: Bundle): Runner {
  const engine = startEngine(sources, bundle);
  return { run: async (job) => runToEnd((await engine).analyse(job).result()), stop: () => undefined };
}

/** A file that exhausts the thread's memory is refused, and a new thread takes the next. */
export function createThreadRunner(sources: Sources, bundle: Bundle): Runner {
  const setup: WorkerSetup = { bundle, language: currentLanguage(), buffers: sources.openFiles() };
  let current: { job: Job; finish(result: UnitResult): void } | undefined;
  let worker: Worker | undefined = start();

  function start(): Worker {
    const resourceLimits = { maxOldGenerationSizeMb: WORKER_HEAP_MEGABYTES };
    let failure: unknown;
    return new Worker(bundle.file, { workerData: setup, resourceLimits, argv: [] })
      .on("message", (result: UnitResult) => current?.finish(result))
      .on("error", (error) => (failure = error))
      .on("exit", () => {
        worker = undefined;
        const file = current?.job.unit.file ?? "";
        current?.finish(refusedUnit(file, [threadFailureOn(file, failure)]));
      });
  }

  return {
    run: (job) =>
      new Promise((finish) => {
        current = { job, finish };
        (worker ??= start()).postMessage(job);
      }),
    stop: () => void worker?.terminate(),
  };
}

function threadFailureOn(file: string, error: unknown): Problem {
  if ((error as NodeJS.ErrnoException | undefined)?.code !== "ERR_WORKER_OUT_OF_MEMORY") return failureOn(file, error);
  const message = l10n.t(
    "The file needs more than the limit of {0} MB of memory, so it was not checked.",
    WORKER_HEAP_MEGABYTES,
  );
  return { file, message, isRefusal: true };
}

export async function serveJobs(): Promise<void> {
  const { bundle, language, buffers } = workerData as WorkerSetup;
  useLanguage(language, packageRootOf(bundle));
  const sources = createSources();
  for (const buffer of buffers) sources.open(buffer.path, buffer.text);
  const engine = await startEngine(sources, bundle);
  parentPort?.on("message", (job: Job) => parentPort?.postMessage(runToEnd(engine.analyse(job).result())));
}
