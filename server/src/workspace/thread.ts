// A runner on a thread of its own: both ends.
import * as l10n from "@vscode/l10n";
import { parentPort, Worker, workerData } from "node:worker_threads";
import type { SourceFile } from "../source/file";
import { packageRootOf, startEngine, type Bundle } from "./bundle";
import { failureOn } from "./engine";
import { currentLanguage, useLanguage, type Language } from "./language";
import type { FileEngine } from "./python-engine";
import { refusedUnit, type Problem, type UnitResult } from "./results";
import type { Runner } from "./runner";
import { runToEnd } from "./slices";
import { createSources, type Sources } from "./sources";
import type { Detail } from "./unit-result";
import type { Job } from "./workspace";

interface WorkerSetup {
  readonly bundle: Bundle;
  readonly language: Language;
  readonly buffers: readonly SourceFile[];
}

const WORKER_HEAP_MEGABYTES = 1024;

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
    run: (job, detail) =>
      new Promise((finish) => {
        current = { job, finish };
        (worker ??= start()).postMessage([job, detail]);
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
  parentPort?.on("message", ([job, detail]: [Job, Detail]) => {
    void runJob(engine, job, detail).then((result) => parentPort?.postMessage(result));
  });
}

export async function runJob(engine: FileEngine, job: Job, detail: Detail): Promise<UnitResult> {
  await engine.prepare(job.unit.file);
  return runToEnd(engine.analyse(job).result(detail));
}
