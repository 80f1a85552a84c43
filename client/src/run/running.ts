// A job's run, and what the user is told of it.
import * as l10n from "@vscode/l10n";
import path from "node:path";
import * as vscode from "vscode";
import { commandStep, messageOf, showProblemsStep, tell } from "../editor/messages";
import { choiceWithPython } from "../editor/python";
import { isOn, runSettings, toolchainChoice } from "../editor/settings";
import type { Ending } from "../terminal/job-log";
import { runInTerminal } from "../terminal/program";
import {
  describeOutcome,
  describeUnavailable,
  gpuStatus,
  problemsOf,
  runProgram,
  toolFailureOf,
  verdictOf,
  type Console,
  type Report,
  type RunMode,
  type RunOptions,
  type RunProgress,
  type RunTarget,
} from "../../../toolchain/api";
import { buildRequestFor, refuse, settleBuild } from "./building";
import type { Job } from "./job";
import { nameOf } from "./program";

const QUICK_RUN_MS = 3000;
const PROGRESS_MS = 500;

async function targetOf(job: Job): Promise<RunTarget> {
  const { kind, file } = job.program;
  if (kind === "executable") return { kind, path: file.fsPath, choice: toolchainChoice(file) };
  if (kind === "script") return { kind, path: file.fsPath, choice: await choiceWithPython(file) };
  return { kind, build: await buildRequestFor(job) };
}

/** A launcher may well take the program to a GPU. */
async function modeFor({ system, program, wishes, log }: Job, mode: RunMode): Promise<RunMode> {
  if (!wishes.mayUseCpu || program.kind !== "source" || runSettings(program.file).launcher?.trim()) return mode;
  const status = await gpuStatus(system);
  if (status.kind !== "unavailable") return mode;
  log.terminal.say(
    l10n.t("There is no working GPU, so the program runs on the CPU. {0}", status.explanation.cause),
    "bold",
  );
  return "emulate";
}

async function optionsFor({ program, wishes, server, baselines }: Job, mode: RunMode): Promise<RunOptions> {
  const settings = runSettings(program.file);
  const args = wishes.args ?? settings.args;
  if (mode === "emulate") {
    const { env, cwd, timeLimitSeconds, memoryLimitBytes } = settings;
    return { mode, args, env, cwd, timeLimitSeconds, memoryLimitBytes };
  }
  const isPredicted = mode === "profile" && program.kind !== "executable";
  const predictions = isPredicted ? await server.kernelsIn(await vscode.workspace.openTextDocument(program.file)) : [];
  return { ...settings, mode, args, baseline: baselines.of(program), predictions };
}

function terminalOf({ system, program, log, packageRoot }: Job): Console {
  const terminal = { name: nameOf(program), launcher: path.join(packageRoot, "dist", "launcher.cjs") };
  return {
    kind: "terminal",
    async launch(request) {
      const result = await log.handOver(terminal.name, () => runInTerminal(system, terminal, request));
      // The terminal took the keyboard for the program's input. After a long run the user may have moved on.
      if (result.durationMs < QUICK_RUN_MS)
        void vscode.commands.executeCommand("workbench.action.focusActiveEditorGroup");
      return result;
    },
  };
}

function follow(job: Job, mode: RunMode, progress: RunProgress): void {
  const program = nameOf(job.program);
  const prepare = (step: string): void => {
    job.log.terminal.say(step);
    job.show({ kind: "building", program, step });
  };
  if (progress.kind === "built") settleBuild(job, progress.build);
  if (progress.kind === "preparing-tracer") prepare(l10n.t("Compiling the tracer, once for this toolkit…"));
  if (progress.kind === "preparing-emulator") prepare(l10n.t("Compiling the emulator, once for this toolkit…"));
  // One that names a kernel comes while the program runs.
  if (progress.kind === "translating" && !progress.kernel)
    job.log.terminal.say(l10n.t("Translating the kernels for the CPU…"));
  if (progress.kind === "emulating") {
    const { kernel, blocksDone: done, blocks: total } = progress;
    job.show({ kind: "running", program, mode, progress: { kernel, done, total } });
  }
  if (progress.kind === "running") {
    const steps = progress.steps > 1 ? { done: progress.step - 1, total: progress.steps } : undefined;
    job.show({ kind: "running", program, mode, progress: steps });
  }
}

/** A run that went well, or that the user stopped, needs no notification. */
function tellOfFailure(report: Report): void {
  const { outcome } = report;
  const toolFailure = toolFailureOf(report);
  const error = problemsOf(report).find(({ severity }) => severity === "error");
  if (error) tell("error", error.message, [showProblemsStep()]);
  else if (toolFailure) {
    // Silence would pass for a clean result.
    tell("warning", describeUnavailable(toolFailure));
  } else if (outcome.kind === "timed-out") {
    tell("warning", describeOutcome(outcome), [commandStep(l10n.t("Open Run Options"), "warpwise.openRunOptions")]);
  } else if (outcome.kind === "crashed") {
    tell("error", describeOutcome(outcome), [commandStep(l10n.t("Debug"), "warpwise.debug")]);
  } else if (outcome.kind === "exited" && outcome.code !== 0) {
    tell("warning", describeOutcome(outcome), [
      commandStep(l10n.t("Show Terminal"), "workbench.action.terminal.focus"),
    ]);
  }
}

async function present({ program, results }: Job, report: Report): Promise<void> {
  // First of all: the window may be on its way out.
  await results.add(report).catch((error) => {
    tell("warning", l10n.t("This run could not be added to the history: {0}", messageOf(error)));
  });
  tellOfFailure(report);
  if (isOn("run.showTimings", program.file)) void vscode.commands.executeCommand("warpwise.showRun", true);
}

export function endingOf(report: Report): Ending {
  const { kind, text } = verdictOf(report);
  const status = (report.outcome.kind === "exited" && report.outcome.code) || 1;
  return { text, exitCode: { sound: 0, warnings: 0, stopped: undefined, failed: status, "not-done": 1 }[kind] };
}

export async function buildAndRun(job: Job, wanted: RunMode): Promise<Report | undefined> {
  const { system, packageRoot, signal } = job;
  const mode = await modeFor(job, wanted);
  const options = await optionsFor(job, mode);
  const target = await targetOf(job);
  let shownMs = 0;
  const onProgress = (progress: RunProgress): void => {
    // The program has the processor, and a window that is told more than it can draw falls ever further behind.
    if (progress.kind === "emulating" && performance.now() - shownMs < PROGRESS_MS) return;
    shownMs = performance.now();
    follow(job, mode, progress);
  };
  const result = await runProgram(system, {
    ...options,
    target,
    packageRoot,
    signal,
    onProgress,
    console: terminalOf(job),
  });
  if (result.status === "not-built") return void settleBuild(job, result.build);
  if (result.status === "not-started") throw refuse(job, result.explanation);
  await present(job, result.report);
  return result.report;
}
