// Runs the engine's jobs, on this thread or on several others.
import { availableParallelism } from "node:os";
import { isNotebook } from "../source/embedding";
import { startEngine, type Bundle } from "./bundle";
import { statOf } from "./paths";
import type { UnitResult } from "./results";
import type { Sources } from "./sources";
import { createThreadRunner, runJob } from "./thread";
import type { Detail } from "./unit-result";
import { expectLittleParsing, spareTheCompiler } from "./v8-tuning";
import type { Job } from "./workspace";

/** Takes one job at a time. */
export interface Runner {
  run(job: Job, detail: Detail): Promise<UnitResult>;
  /** A job under way ends as refused. */
  stop(): void;
}

const MAX_THREADS = 8;
/** A thread must load the parser and warm its compiler, which less source than this does not repay. */
const BYTES_PER_THREAD = 400_000;
/** The rest of a notebook is mostly its outputs. */
const USUAL_CELL_BYTES = 20_000;

/** As many as `wanted`, or else as the cores allow and the input repays. */
export function createRunners(sources: Sources, bundle: Bundle, files: readonly string[], wanted?: number): Runner[] {
  const bytes = files.reduce(
    (sum, file) => sum + Math.min(statOf(file)?.size ?? 0, isNotebook(file) ? USUAL_CELL_BYTES : Infinity),
    0,
  );
  const worthwhile = Math.min(availableParallelism(), MAX_THREADS, Math.floor(bytes / BYTES_PER_THREAD));
  const count = Math.min(wanted ?? worthwhile, files.length);
  spareTheCompiler();
  if (bytes < BYTES_PER_THREAD) expectLittleParsing();
  if (count < 2) return [createLocalRunner(sources, bundle)];
  return Array.from({ length: count }, () => createThreadRunner(sources, bundle));
}

function createLocalRunner(sources: Sources, bundle: Bundle): Runner {
  const engine = startEngine(sources, bundle);
  return { run: async (job, detail) => runJob(await engine, job, detail), stop: () => undefined };
}
