// The files that `warpwise run` and `warpwise report` write.
import * as l10n from "@vscode/l10n";
import fs from "node:fs";
import path from "node:path";
import { HEADER_FILE, SOURCE_FILE, toChromeTrace, writeTextFile, type Report } from "../../toolchain/api";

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
