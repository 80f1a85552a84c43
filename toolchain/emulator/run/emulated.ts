// The `emulate` mode: the program runs on the CPU, with the emulator in place of the CUDA runtime.
import * as l10n from "@vscode/l10n";
import { hasSucceeded } from "../../report/outcome";
import type { EmulatedFinding } from "../../report/types";
import type { Job, Measured } from "../../run/job";
import { createStarter, NotStarted } from "../../run/start";
import { assembleEmulation } from "./assemble";
import { memoryLimitOf, prepareEmulation, type Prepared } from "./prepare";
import { readStates } from "./records";
import { watchProgram } from "./watch";

function explainFailure(error: unknown): NotStarted {
  if (error instanceof NotStarted) return error;
  return new NotStarted({
    cause: l10n.t("The emulator could not be prepared for this program: {0}", (error as Error).message),
    cure: l10n.t(
      "It needs CUDA 11.5 or later and a C++17 compiler. Check Environment in the editor, or warpwise doctor, checks both.",
    ),
  });
}

async function runPrepared(job: Job, { env, translations }: Prepared, stopper: AbortController): Promise<Measured> {
  const failures: EmulatedFinding[] = [];
  const watching = watchProgram(job, translations, stopper.signal).catch((error: Error) => {
    if (!stopper.signal.aborted) failures.push({ kind: "emulator-failed", count: 1, detail: error.message });
    stopper.abort();
  });
  job.request.onProgress?.({ kind: "running", step: 1, steps: 1 });
  const start = createStarter({ ...job, request: { ...job.request, signal: stopper.signal } }, false);
  const { outcome, wallNs } = await start({ env }).finally(() => (stopper.abort(), watching));

  const emulation = await assembleEmulation(job.system, await readStates(job), memoryLimitOf(job));
  // A program that gives up halfway has no reason to free anything.
  const findings = emulation.findings.filter(({ kind }) => kind !== "leak" || hasSucceeded(outcome));
  return { outcome, wallNs, emulation: { ...emulation, findings: [...findings, ...failures] } };
}

export async function runEmulated(job: Job): Promise<Measured> {
  const { signal } = job.request;
  // It ends the compilers and the program, whether the user or a failure asks for that.
  const stopper = new AbortController();
  const stop = (): void => stopper.abort();
  signal?.addEventListener("abort", stop);
  try {
    if (signal?.aborted) stop();
    const prepared = await prepareEmulation(job, stopper.signal).catch((error: unknown) => {
      if (!signal?.aborted) throw explainFailure(error);
    });
    return prepared ? await runPrepared(job, prepared, stopper) : { outcome: { kind: "cancelled" }, wallNs: 0 };
  } finally {
    stop();
    signal?.removeEventListener("abort", stop);
  }
}
