import { readFileSync } from "node:fs";
import { fingerprint } from "../../../toolchain/report/fingerprint";

/** A report that was recorded on a real GPU, as if its program had been at `file`. */
export function recordedReportFor(recorded: string, file: string): string {
  const text = readFileSync(recorded, "utf8");
  const report = JSON.parse(text.replaceAll(JSON.stringify(JSON.parse(text).program.path), JSON.stringify(file)));
  report.program.sources = [{ file, fingerprint: fingerprint(readFileSync(file, "utf8")) }];
  return JSON.stringify(report);
}
