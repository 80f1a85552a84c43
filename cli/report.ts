// `warpwise report`, from flags to output.
import { readReportFile } from "../toolchain/api";
import { checkOutputs, saveOutputs } from "./run/exports";
import { reportAsText } from "./run/text";
import { coloursFor } from "./terminal";

export interface ReportFlags {
  readonly compare?: string;
  readonly chromeTrace?: string;
}

export async function showReport(file: string, { compare, chromeTrace }: ReportFlags): Promise<void> {
  await checkOutputs({ chromeTrace }, [file, compare]);
  const report = await readReportFile(file);
  const reference = compare === undefined ? undefined : await readReportFile(compare);
  await saveOutputs({ chromeTrace }, report);
  process.stdout.write(reportAsText(report, reference, coloursFor(process.stdout)));
}
