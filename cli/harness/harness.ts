// `warpwise harness`, from flags to output and exit status.
import * as l10n from "@vscode/l10n";
import path from "node:path";
import { absolutePath, parseBlock, type HarnessOptions, type Planner } from "../../server/src/api";
import {
  checkKernelReportPath,
  harnessText,
  hasPassed,
  notesOnKeptFile,
  pinKernelRun,
  runKernelAlone,
  saveHarness,
  saveKernelReport,
  unpinKernelRun,
  whyNoGpu,
  type KernelRequest,
} from "../../toolchain/api";
import { progressPrinter } from "../run/progress";
import { coloursFor } from "../terminal";
import type { HarnessFlags } from "./flags";
import { benchOf, judgingOf, optionsOf, plannerOf, reportNotRun, say } from "./shared";
import { kernelRunAsText } from "./text";

async function write(
  planner: Planner,
  options: HarnessOptions,
  { output, force, format, run }: HarnessFlags,
): Promise<number> {
  const plan = planner.plan(options);
  if (output !== undefined) await saveHarness(absolutePath(output), plan, force);
  if (run) return 0;
  if (format === "json") process.stdout.write(`${JSON.stringify(plan, undefined, 2)}\n`);
  else if (output === undefined) process.stdout.write(harnessText(plan, absolutePath("harness.cu"), path));
  if (output !== undefined) notesOnKeptFile(plan).forEach(say);
  for (const { path: name, type } of plan.missing)
    say(l10n.t("Warpwise cannot make up {0} ({1}). Its place is marked TODO.", name, type));
  return plan.missing.length > 0 ? 1 : 0;
}

async function referenceOf(flags: HarnessFlags): Promise<KernelRequest["reference"]> {
  if (flags.reference === undefined) return undefined;
  const [, file, name] = /^(.+\.\w+):(\w[\w:]*)$/.exec(flags.reference) ?? [];
  return file ? { name: name!, planner: await plannerOf(file, flags) } : { name: flags.reference };
}

async function run(given: string, planner: Planner, options: HarnessOptions, flags: HarnessFlags): Promise<number> {
  const judging = judgingOf(flags);
  if (flags.report !== undefined) await checkKernelReportPath(flags.report);
  const asked = benchOf(flags, flags.emulate ?? false);
  const lacksGpu = !asked.isEmulated && (await whyNoGpu(asked)) !== undefined;
  if (lacksGpu) say(l10n.t("No GPU could be reached, so this runs on the CPU."));
  const printed = flags.format === "json" ? process.stderr : process.stdout;
  const bench = {
    ...asked,
    isEmulated: asked.isEmulated || lacksGpu,
    onProgress: progressPrinter(say),
    onOutput: (text: string) => printed.write(text),
  };
  if (flags.unpin) await unpinKernelRun(bench.system, planner.plan(options));
  const result = await runKernelAlone(bench, { planner, options, reference: await referenceOf(flags), ...judging });
  if (result.status !== "ran") return reportNotRun(bench, result, given);
  const { report } = result;
  process.stdout.write(
    flags.format === "json" ? `${JSON.stringify(report)}\n` : kernelRunAsText(report, coloursFor(process.stdout)),
  );
  if (flags.pin)
    say(
      (await pinKernelRun(bench.system, report))
        ? l10n.t("Later runs of '{0}' are compared with this one.", report.name)
        : l10n.t("This run left no outputs, so it was not pinned."),
    );
  if (flags.report !== undefined) await saveKernelReport(flags.report, report);
  return hasPassed(report) ? 0 : 1;
}

export async function harness(given: string, flags: HarnessFlags): Promise<number> {
  const block = flags.block === undefined ? undefined : parseBlock(flags.block);
  const options: HarnessOptions = { ...optionsOf(flags), block, scale: flags.large ? "large" : "small" };
  const planner = await plannerOf(given, flags);
  const isRun = flags.run === true || flags.report !== undefined;
  const status = isRun && flags.output === undefined ? 0 : await write(planner, options, { ...flags, run: isRun });
  return isRun ? run(given, planner, options, flags) : status;
}
