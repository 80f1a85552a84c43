// `warpwise run`, from flags to output and exit status.
import * as l10n from "@vscode/l10n";
import {
  explanationAsText,
  hasSucceeded,
  HEADER_FILE,
  describeUnusedPin,
  historyEntryOf,
  historyFolder,
  historyKeyOf,
  isFolder,
  nodeSystem,
  openHistory,
  problemsOf,
  PROJECT_FILE,
  readReportFile,
  runProgram,
  SCRIPT_FILE,
  SOURCE_FILE,
  toolFailureOf,
  wasCutShort,
  type Report,
  type RunTarget,
  type System,
} from "../../toolchain/api";
import { buildRequestOf, printBuild } from "../build";
import type { RunFlags } from "./flags";
import { interruptSignal } from "../interrupt";
import { packageRoot } from "../package";
import { coloursFor } from "../terminal";
import { runOptionsOf } from "./options";
import { checkOutputs, saveOutputs } from "./exports";
import { progressPrinter } from "./progress";
import { reportAsText } from "./text";

function say(line: string): void {
  process.stderr.write(`${line}\n`);
}

/** commander hands over what follows `--` as further operands. */
function splitOperands(operands: readonly string[]): { files: string[]; args: string[] } {
  const dashes = process.argv.indexOf("--");
  const count = operands.length - (dashes < 0 ? 0 : process.argv.length - dashes - 1);
  // In `run -- -odd-name.cu`, the dashes only end the flags.
  const first = Math.max(1, count);
  return { files: operands.slice(0, first), args: operands.slice(first) };
}

async function targetOf(
  system: System,
  files: readonly string[],
  flags: RunFlags,
  signal: AbortSignal,
): Promise<RunTarget> {
  const [first = "", extra] = files;
  const isSource = [SOURCE_FILE, HEADER_FILE, PROJECT_FILE].some((kind) => kind.test(first));
  if (isSource || (await isFolder(system, first)))
    return { kind: "source", build: buildRequestOf(files, flags, signal) };
  if (extra !== undefined)
    throw new Error(l10n.t("Put the program's arguments after --, as in: warpwise run {0} -- {1}", first, extra));
  return { kind: SCRIPT_FILE.test(first) ? "script" : "executable", path: first, choice: flags };
}

/** Keeps the run, and gives the one to compare it with. */
async function remember(system: System, report: Report, flags: RunFlags): Promise<Report | undefined> {
  const history = openHistory(historyFolder(system));
  const program = historyKeyOf(report.program);
  try {
    if (flags.unpin) await history.pin(program, undefined);
    if (!flags.history) return undefined;
    const reference = await history.reference(report);
    await history.add(report);
    if (flags.pin) await history.pin(program, report.id);
    const unusedPin = describeUnusedPin(await history.list(program), historyEntryOf(report));
    if (unusedPin && flags.compare === undefined) say(unusedPin);
    return reference;
  } catch (error) {
    say(l10n.t("This run could not be added to the history: {0}", (error as Error).message));
    return undefined;
  }
}

function exitStatusOf(report: Report): number {
  const { unavailable, outcome, emulation } = report;
  if (emulation && wasCutShort(emulation)) return 2;
  const toolFailure = toolFailureOf(report);
  if (toolFailure && toolFailure.cause !== "no-kernels" && outcome.kind === "exited") return 2;
  const isSound = problemsOf(report).length === 0 && unavailable?.cause !== "driver-too-old";
  return hasSucceeded(outcome) && isSound ? 0 : 1;
}

export async function run(operands: readonly string[], flags: RunFlags): Promise<void> {
  const system = nodeSystem();
  const signal = interruptSignal();
  const { files, args } = splitOperands(operands);
  const options = runOptionsOf(flags, args);
  await checkOutputs(flags, files);
  const chosen = flags.compare === undefined ? undefined : await readReportFile(flags.compare);
  const target = await targetOf(system, files, flags, signal);
  const predictions = flags.profile ? await (await import("./predictions")).predictKernels(files, flags) : undefined;

  const showProgress = progressPrinter(say);
  const result = await runProgram(system, {
    ...options,
    ...{ target, predictions, packageRoot, signal },
    console: { kind: "inherited" },
    onProgress: (progress) =>
      progress.kind === "built" ? printBuild(system, progress.build, files) : showProgress(progress),
  });
  if (result.status === "not-built") return void printBuild(system, result.build, files);
  if (result.status === "not-started") {
    if (result.blame === "request") throw new Error(explanationAsText(result.explanation));
    say(explanationAsText(result.explanation));
    if (target.kind === "source") say(l10n.t("To run it on the CPU instead, add --emulate."));
    process.exitCode = 1;
    return;
  }

  const { report } = result;
  const previous = await remember(system, report, flags);
  say("");
  process.stderr.write(reportAsText(report, chosen ?? previous, coloursFor(process.stderr)));
  process.exitCode = exitStatusOf(report);
  await saveOutputs(flags, report);
}
