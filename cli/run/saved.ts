// `warpwise report`, and the files that it and `warpwise run` write.
import * as l10n from "@vscode/l10n";
import fs from "node:fs";
import path from "node:path";
import { HEADER_FILE, SOURCE_FILE } from "../../client/src/toolchain/build/companions";
import { toChromeTrace } from "../../client/src/toolchain/report/chrome";
import type { Report } from "../../client/src/toolchain/report/types";
import { readReportFile, writeTextFile } from "../../client/src/toolchain/run/report-file";
import type { ReportFlags } from "../commands/report";
import { coloursFor } from "../terminal";
import { reportAsText } from "./text";

/** Refuses before the run what could not be saved after it, or would overwrite the user's work. */
export function checkOutputs(outputs: readonly (string | undefined)[], inputs: readonly (string | undefined)[]): void {
  const taken = inputs.flatMap((input) => (input ? [path.resolve(input)] : []));
  for (const output of outputs) {
    if (output === undefined) continue;
    const statusOf = (file: string): fs.Stats | undefined => fs.statSync(file, { throwIfNoEntry: false });
    if (SOURCE_FILE.test(output) || HEADER_FILE.test(output) || taken.includes(path.resolve(output)))
      throw new Error(
        l10n.t(
          "Saving to {0} could overwrite a source file or another of this command's files. Choose another name.",
          output,
        ),
      );
    if (!statusOf(path.dirname(path.resolve(output)))?.isDirectory() || statusOf(path.resolve(output))?.isDirectory())
      throw new Error(l10n.t("Cannot write {0}: name a file in a folder that exists.", output));
    taken.push(path.resolve(output));
  }
}

export async function saveChromeTrace(file: string, report: Report): Promise<void> {
  if (!report.trace) throw new Error(l10n.t("This report has no timeline to export."));
  await writeTextFile(file, toChromeTrace(report));
}

export async function showReport(file: string, { compare, chromeTrace }: ReportFlags): Promise<void> {
  checkOutputs([chromeTrace], [file, compare]);
  const report = await readReportFile(file);
  const reference = compare === undefined ? undefined : await readReportFile(compare);
  if (chromeTrace) await saveChromeTrace(chromeTrace, report);
  process.stdout.write(reportAsText(report, reference, coloursFor(process.stdout)));
}
