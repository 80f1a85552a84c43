// `warpwise tune`, from flags to output and exit status.
import * as l10n from "@vscode/l10n";
import { readFileSync } from "node:fs";
import { applyEditsToBytes, decode, projectSettingsOf, replaceFile, type Application } from "../../server/src/api";
import { checkKernelReportPath, improvementIn, saveKernelReport, tuneKernel, type Tuning } from "../../toolchain/api";
import { coloursFor, formatTable } from "../terminal";
import type { TuneFlags } from "./flags";
import { benchOf, judgingOf, optionsOf, plannerOf, reportNotRun, say } from "./shared";
import { tuningAsText } from "./text";

const PROGRESS_PAUSE_MS = 2000;

function sweepsOf({ sweep = [] }: TuneFlags): Record<string, string[]> {
  return Object.fromEntries(
    sweep.map((text): [string, string[]] => {
      const [, name, values] = /^(\w+)(?:=([^,=]+(?:,[^,=]+)*))?$/.exec(text) ?? [];
      if (!name) throw new Error(l10n.t("--sweep needs a name and its values, such as TILE=8,16,32, not '{0}'.", text));
      return [name, values?.split(",").map((value) => value.trim()) ?? []];
    }),
  );
}

function progressPrinter(): (tuning: Tuning) => void {
  let shownAt = performance.now();
  return ({ variants }) => {
    const done = variants.filter(({ status }) => status !== "waiting").length;
    if (performance.now() - shownAt < PROGRESS_PAUSE_MS) return;
    shownAt = performance.now();
    say(l10n.t("{0} of {1} variants…", done, variants.length));
  };
}

function apply({ edits, remark }: Application): void {
  const changed = [...new Set(edits.map(({ file }) => file))].map((file) => {
    const [bytes, { encoding }] = [readFileSync(file), projectSettingsOf(file)];
    const own = edits.filter((edit) => edit.file === file);
    const { text } = decode(bytes, encoding);
    if (own.some(({ start, end, before }) => text.slice(start, end) !== before))
      throw new Error(l10n.t("{0} has changed since the sweep, so nothing was applied.", file));
    return { file, own, bytes: applyEditsToBytes(bytes, own, encoding) };
  });
  for (const { file, own, bytes } of changed) {
    replaceFile(file, bytes);
    for (const { line, before, text } of own) say(`${file}:${line}: ${before} → ${text}`);
  }
  if (remark) say(remark);
}

export async function tune(given: string, flags: TuneFlags): Promise<number> {
  const [options, sweeps, judging] = [optionsOf(flags), sweepsOf(flags), judgingOf(flags)];
  const planner = await plannerOf(given, flags);
  if (flags.list) {
    const { knobs } = planner.tuning(options);
    const rows = knobs.map(({ name, current, suggested, isUsual }) => [
      name,
      current,
      suggested.join(","),
      isUsual ? l10n.t("swept by default") : "",
    ]);
    const table = formatTable([[l10n.t("Name"), l10n.t("Now"), l10n.t("Usual values"), ""], ...rows]);
    process.stdout.write(`${flags.format === "json" ? JSON.stringify({ knobs }) : table.join("\n")}\n`);
    return 0;
  }
  if (flags.report !== undefined) await checkKernelReportPath(flags.report);
  const bench = benchOf(flags, flags.emulate ?? false);
  const result = await tuneKernel(bench, { planner, options, sweeps, ...judging, onTuning: progressPrinter() });
  if (result.status !== "ran") {
    const status = reportNotRun(bench, result, given);
    if (result.status === "not-started")
      say(l10n.t("Timing needs a GPU. To check only the variants' outputs on the CPU, add --emulate."));
    return status;
  }
  const { report } = result;
  process.stdout.write(
    flags.format === "json" ? `${JSON.stringify(report)}\n` : tuningAsText(report, coloursFor(process.stdout)),
  );
  if (flags.report !== undefined) await saveKernelReport(flags.report, report);
  const isWhole = report.variants.every(({ status }) => status !== "waiting");
  const better = flags.apply && isWhole ? improvementIn(report) : undefined;
  if (better) apply(planner.application({ ...options, scale: "large" }, better.choices));
  return isWhole ? 0 : 1;
}
