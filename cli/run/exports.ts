// The files that `warpwise run` and `warpwise report` write.
import * as l10n from "@vscode/l10n";
import fs from "node:fs";
import path from "node:path";
import {
  checkReplaceable,
  exportRun,
  HEADER_FILE,
  SCRIPT_FILE,
  SOURCE_FILE,
  type ExportKind,
  type Report,
} from "../../toolchain/api";

export interface OutputFlags {
  readonly report?: string;
  readonly chromeTrace?: string;
}

function outputsOf({ report, chromeTrace }: OutputFlags): [file: string, kind: ExportKind][] {
  const outputs: [string | undefined, ExportKind][] = [
    [report, "report"],
    [chromeTrace, "chrome-trace"],
  ];
  return outputs.flatMap(([file, kind]) => (file === undefined ? [] : [[file, kind]]));
}

function isFolder(file: string): boolean {
  return fs.existsSync(file) && fs.statSync(file).isDirectory();
}

/** Refuses before the run what could not be saved after it, or would overwrite the user's work. */
export async function checkOutputs(flags: OutputFlags, inputs: readonly (string | undefined)[]): Promise<void> {
  const taken = inputs.flatMap((input) => (input ? [path.resolve(input)] : []));
  for (const [output, kind] of outputsOf(flags)) {
    if (
      [SOURCE_FILE, HEADER_FILE, SCRIPT_FILE].some((kind) => kind.test(output)) ||
      taken.includes(path.resolve(output))
    )
      throw new Error(
        l10n.t(
          "Saving to {0} could overwrite a source file or another of this command's files. Choose another name.",
          output,
        ),
      );
    if (!isFolder(path.dirname(path.resolve(output))) || isFolder(path.resolve(output)))
      throw new Error(l10n.t("Cannot write {0}: name a file in a folder that exists.", output));
    await checkReplaceable(output, kind);
    taken.push(path.resolve(output));
  }
}

export async function saveOutputs(flags: OutputFlags, report: Report): Promise<void> {
  for (const [file, kind] of outputsOf(flags)) await exportRun(file, kind, report);
}
