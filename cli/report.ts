// `warpwise report`, from flags to output.
import { readReportFile } from "../toolchain/api";
import { checkOutputs, saveChromeTrace } from "./run/outputs";
import { reportAsText } from "./run/text";
import { coloursFor } from "./terminal";

export interface ReportFlags {
  readonly compare?: string;
  readonly chromeTrace?: string;
}

export async function showReport(file: string, { compare, chromeTrace }: ReportFlags): Promise<void> {
  checkOutputs([chromeTrace], [file, compare]);
  const report = await readReportFile(file);
  const reference = compare === undefined ? undefined : await readReportFile(compare);
  if (chromeTrace) await saveChromeTrace(chromeTrace, report);
  process.stdout.write(reportAsText(report, reference, coloursFor(process.stdout)));
}
