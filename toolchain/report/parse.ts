import * as l10n from "@vscode/l10n";
import * as v from "valibot";
import { REPORT_FORMAT, REPORT_VERSION, reportSchema } from "./schema/report";
import type { Report, Trace } from "./types";

const headSchema = v.object({ format: v.literal(REPORT_FORMAT), version: v.optional(v.unknown()) });

/** What a schema cannot say: that the columns line up, are in order, and point at things that exist. */
function unsoundFieldOf({ events, operations, rows, omitted }: Trace): string | undefined {
  const { operation, row, startNs, durationNs } = events;
  if ([operation, row, durationNs].some(({ length }) => length !== startNs.length)) return "trace.events";
  if (!operation.every((index) => index in operations)) return "trace.events.operation";
  if (!row.every((index) => index in rows)) return "trace.events.row";
  if (!startNs.every((ns, event) => event === 0 || ns >= startNs[event - 1]!)) return "trace.events.startNs";
  return omitted.every((each) => each.operation in operations) ? undefined : "trace.omitted";
}

function fieldOf({ path }: v.BaseIssue<unknown>): string {
  return (path ?? [])
    .map(({ key }) => (typeof key === "number" ? `[${key}]` : `.${String(key)}`))
    .join("")
    .slice(1);
}

function damaged(field: string): Error {
  return new Error(l10n.t("This report is damaged: '{0}' is missing or wrong.", field));
}

/** Throws an Error that says why the text is no report that this release can read. */
export function parseReport(text: string): Report {
  let json: unknown;
  try {
    json = JSON.parse(text.replace(/^\uFEFF/, ""));
  } catch {
    throw new Error(l10n.t("This is not valid JSON. The report is damaged or was cut off."));
  }
  if (!v.is(headSchema, json)) throw new Error(l10n.t("This is not a Warpwise report."));
  if (typeof json.version === "number" && json.version > REPORT_VERSION)
    throw new Error(
      l10n.t(
        "This report has version {0}, and this Warpwise reads up to version {1}. Update Warpwise to open it.",
        json.version,
        REPORT_VERSION,
      ),
    );
  const { success, output: report, issues } = v.safeParse(reportSchema, json, { abortEarly: true });
  if (!success) throw damaged(fieldOf(issues[0]));
  const unsound = report.trace && unsoundFieldOf(report.trace);
  if (unsound) throw damaged(unsound);
  return report;
}

export function serialiseReport(report: Report): string {
  return `${JSON.stringify(report)}\n`;
}
