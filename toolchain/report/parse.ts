import * as l10n from "@vscode/l10n";
import { reportShape } from "./schema";
import { isRecord, ShapeError } from "./shape";
import { REPORT_FORMAT, REPORT_VERSION, type Report, type Trace } from "./types";

/** What a shape cannot say: that the columns line up, are in order, and point at things that exist. */
function checkReferences({ events, operations, rows, omitted }: Trace): void {
  const check = (path: string, isSound: boolean): void => {
    if (!isSound) throw new ShapeError(`trace.${path}`);
  };
  const { startNs } = events;
  check(
    "events",
    [events.operation, events.row, events.durationNs].every(({ length }) => length === startNs.length),
  );
  check(
    "events.operation",
    events.operation.every((index) => index in operations),
  );
  check(
    "events.row",
    events.row.every((index) => index in rows),
  );
  check(
    "events.startNs",
    startNs.every((ns, event) => event === 0 || ns >= startNs[event - 1]!),
  );
  check(
    "omitted",
    omitted.every(({ operation }) => operation in operations),
  );
}

/** Throws an Error that says why the text is no report that this release can read. */
export function parseReport(text: string): Report {
  let json: unknown;
  try {
    json = JSON.parse(text.replace(/^\uFEFF/, ""));
  } catch {
    throw new Error(l10n.t("This is not valid JSON. The report is damaged or was cut off."));
  }
  if (!isRecord(json) || json.format !== REPORT_FORMAT) throw new Error(l10n.t("This is not a Warpwise report."));
  if (typeof json.version === "number" && json.version > REPORT_VERSION)
    throw new Error(
      l10n.t(
        "This report has version {0}, and this Warpwise reads up to version {1}. Update Warpwise to open it.",
        json.version,
        REPORT_VERSION,
      ),
    );
  try {
    const report = reportShape(json, "");
    if (report.trace) checkReferences(report.trace);
    if (Number.isNaN(Date.parse(report.createdAt))) throw new ShapeError("createdAt");
    return report;
  } catch (error) {
    if (!(error instanceof ShapeError)) throw error;
    throw new Error(l10n.t("This report is damaged: '{0}' is missing or wrong.", error.path), { cause: error });
  }
}

export function serialiseReport(report: Report): string {
  return `${JSON.stringify(report)}\n`;
}
