import { readFileSync } from "node:fs";
import path from "node:path";
import { fingerprint } from "../../toolchain/report/fingerprint";

/** A report that was recorded on a real GPU, as if its kernel had been at `file`. */
export function recordedKernelReport(name: string, file?: string) {
  const report = JSON.parse(readFileSync(path.join("test", "fixtures", "kernels", `${name}.json`), "utf8"));
  return file ? { ...report, file, sources: [{ file, fingerprint: fingerprint(readFileSync(file, "utf8")) }] } : report;
}
