// What was recorded on an H100 or H200: reports, and the raw output of the tracer, addr2line, the sanitizer and the profiler.
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { parseReport } from "../../toolchain/report/parse";
import type { Outcome } from "../../toolchain/report/types";
import { traceOf } from "../../toolchain/trace/collect";
import { shortName } from "../../toolchain/trace/kernel-names";
import { parseRecords } from "../../toolchain/trace/records";
import { userSite } from "../../toolchain/trace/sites";
import { parseAddr2line } from "../../toolchain/trace/symbols";

const here = (name: string) => fileURLToPath(new URL(name, import.meta.url));

export const REPORT_NAMES = readdirSync(here("../fixtures/reports")).map((name) => path.basename(name, ".json"));
export const reportPath = (name: string) => here(`../fixtures/reports/${name}.json`);
export const reportText = (name: string) => readFileSync(reportPath(name), "utf8");
export const report = (name: string) => parseReport(reportText(name));
export const recording = (name: string) => readFileSync(here(`recordings/${name}`), "utf8").replaceAll("\r", "");

export const FILTER = { path: path.posix, headerFolders: [] };
export const FINISHED: Outcome = { kind: "exited", code: 0 };

/** Each process is its files' texts. `lines` is addr2line's answer for the program. */
export function replay(processes: string[][], lines = "", outcome: Outcome = FINISHED) {
  const byAddress = parseAddr2line(lines);
  const symbols = {
    nameOf: shortName,
    siteOf: (frames) =>
      userSite(
        frames.flatMap(({ module, address }) => (module.startsWith("/src/") && byAddress.get(address)) || []),
        FILTER,
      ),
  };
  const parsed = processes.flatMap((files) => parseRecords(...files) ?? []);
  return traceOf(parsed, symbols, { outcome, wallNs: 1e9 });
}

export const filesOf = (name: string) => [recording(`${name}.trace`), recording(`${name}.state`)];
