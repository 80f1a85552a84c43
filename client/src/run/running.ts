// A job's run, and what the user is told of it.
import * as l10n from "@vscode/l10n";
import path from "node:path";
import * as vscode from "vscode";
import { commandStep, showProblemsStep, tell } from "../editor/messages";
import { isOn, runSettings, toolchainChoice } from "../editor/settings";
import { runInTerminal } from "../terminal/program";
import {
  describeOutcome,
  describeUnavailable,
  problemsOf,
  runProgram,
  toolFailureOf,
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

async function targetOf(job: Job): Promise<RunTarget | undefined> {
  const { kind, file } = job.program;
  if (kind === "executable") return { kind, path: file.fsPath, choice: toolchainChoice(file) };
  const build = await buildRequestFor(job);
  return build && { kind, build };
}

async function optionsFor({ program, wishes, server, baselines }: Job, mode: RunMode): Promise<RunOptions> {
  const settings = runSettings(program.file);
  const isPredicted = mode === "profile" && program.kind === "source";
  const predictions = isPredicted ? await server.kernelsIn(await vscode.workspace.openTextDocument(program.file)) : [];
  return { ...settings, mode, args: wishes.args ?? settings.args, baseline: baselines.of(program), predictions };
}

function terminalOf({ system, program, log, packageRoot }: Job): Console {
  const terminal = { name: nameOf(program), launcher: path.join(packageRoot, "dist", "launcher.cjs") };
  return {
    kind: "terminal",
    async launch(request) {
      await log.handOver();
      const result = await runInTerminal(system, terminal, request);
      // The terminal took the keyboard for the program's input. After a long run the user may have moved on.
      if (result.durationMs < QUICK_RUN_MS)
        void vscode.commands.executeCommand("workbench.action.focusActiveEditorGroup");
      return result;
    },
  };
}

function follow(job: Job, mode: RunMode, progress: RunProgress): void {
  if (progress.kind === "built") settleBuild(job, progress.build);
  if (progress.kind === "preparing-tracer")
    job.log.terminal.say(l10n.t("Compiling the tracer, once for this toolkit…"));
  if (progress.kind === "running") {
    const steps = progress.steps > 1 ? { done: progress.step - 1, total: progress.steps } : undefined;
    job.show({ kind: "running", program: job.program.file.fsPath, mode, progress: steps });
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

async function present({ program, problems, results }: Job, report: Report): Promise<void> {
  problems.showRun(report);
  tellOfFailure(report);
  if (isOn("run.showTimings", program.file)) void vscode.commands.executeCommand("warpwise.showRun", true);
  await results.add(report);
}

export async function buildAndRun(job: Job, mode: RunMode): Promise<Report | undefined> {
  const { system, packageRoot, signal } = job;
  job.problems.showRun(undefined);
  const options = await optionsFor(job, mode);
  const target = await targetOf(job);
  if (!target) return undefined;

  const onProgress = (progress: RunProgress): void => follow(job, mode, progress);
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
