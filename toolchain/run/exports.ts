// The files that leave Warpwise: they hold no secret, and replace only a file of their own kind.
import * as l10n from "@vscode/l10n";
import fs from "node:fs/promises";
import * as v from "valibot";
import { toChromeTrace } from "../report/chrome";
import { serialiseReport } from "../report/parse";
import { parsedOrNothing } from "../report/schema/fields";
import { REPORT_FORMAT } from "../report/schema/report";
import { withoutSecrets } from "../report/secrets";
import type { Report } from "../report/types";
import { readReportText, writeTextFile } from "./report-file";

export type ExportKind = "report" | "chrome-trace";

const OWN_KIND = {
  report: v.object({ format: v.literal(REPORT_FORMAT) }),
  // Other profilers write this format too, with more fields, and their traces are the user's data.
  "chrome-trace": v.strictObject({ displayTimeUnit: v.literal("ns"), traceEvents: v.array(v.unknown()) }),
};

/** Throws where `file` holds something that an export of this kind must not replace. */
export async function checkReplaceable(file: string, kind: ExportKind): Promise<void> {
  const status = await fs.stat(file).catch(() => undefined);
  if (!status?.isFile() || status.size === 0) return;
  if (parsedOrNothing(OWN_KIND[kind], await readReportText(file).catch(() => ""))) return;
  throw new Error(
    kind === "report"
      ? l10n.t("{0} exists and is not a Warpwise report, so it is left as it is. Choose another name.", file)
      : l10n.t("{0} exists and is not a trace from Warpwise, so it is left as it is. Choose another name.", file),
  );
}

export async function exportRun(file: string, kind: ExportKind, report: Report): Promise<void> {
  if (kind === "chrome-trace" && !report.trace) throw new Error(l10n.t("This report has no timeline to export."));
  await checkReplaceable(file, kind);
  await writeTextFile(file, (kind === "report" ? serialiseReport : toChromeTrace)(withoutSecrets(report)));
}
