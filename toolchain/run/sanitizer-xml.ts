// Reads what `compute-sanitizer --xml` saves.
import { XMLParser } from "fast-xml-parser";
import { groupBy, siteKey, sum } from "../report/statistics";
import type { Dim3, SanitizerFinding, SanitizerTool, Site } from "../report/types";
import { field, textField } from "../system/stored";
import { shortName } from "../trace/kernel-names";
import { userSite, type SourceFilter, type SourceFrame } from "../trace/sites";

const parser = new XMLParser({ parseTagValue: false, htmlEntities: true });
/** The errors with which later calls repeat a kernel's fault. */
const REPEATED_FAULT = /^(700|710|71[4-9])$/;

function all(value: unknown): unknown[] {
  return value === undefined ? [] : Array.isArray(value) ? value : [value];
}

function wholeNumber(value: unknown, name: string): number | undefined {
  const text = textField(value, name) ?? "";
  return /^\d{1,15}$/.test(text) ? Number(text) : undefined;
}

function indexOf(value: unknown): Dim3 | undefined {
  const x = wholeNumber(value, "x");
  return x === undefined ? undefined : [x, wholeNumber(value, "y") ?? 0, wholeNumber(value, "z") ?? 0];
}

function framesIn(owner: unknown, stack: "deviceStack" | "hostStack"): SourceFrame[] {
  const frames = [
    ...(stack === "deviceStack" ? all(field(owner, "where")) : []),
    ...all(field(field(owner, stack), "frame")),
  ];
  return frames.map((frame) => ({
    module: stack === "hostStack" ? textField(frame, "module") : undefined,
    function: textField(frame, "func"),
    file: textField(frame, "path"),
    line: wholeNumber(frame, "line"),
  }));
}

function kindOf(recordKind: string, detail: string): SanitizerFinding["kind"] {
  if (recordKind === "Api") return "failed-call";
  if (recordKind === "Synccheck") return "divergent-barrier";
  if (recordKind === "Initcheck") return "uninitialised-read";
  if (recordKind === "Analysis") return "race";
  if (/misaligned/i.test(detail)) return "misaligned-access";
  return /^Invalid __\w+__ /.test(detail) ? "invalid-access" : "other";
}

function findingOf(record: unknown, tool: SanitizerTool, filter: SourceFilter): SanitizerFinding {
  const what = field(record, "what");
  const detail = ["text", "exception", "error", "type"].flatMap((name) => textField(what, name) || []).join(": ");
  const kind = kindOf(textField(record, "kind") ?? "", detail);
  const deviceSite = (owner: unknown): Site | undefined => userSite(framesIn(owner, "deviceStack"), filter);
  const source = field(what, "source") ?? record;
  const [destination] = all(field(what, "destination"));
  const kernel = framesIn(source, "deviceStack").at(-1)?.function;
  const hostSite = userSite(framesIn(record, "hostStack"), filter);
  const who = field(record, "who");
  return {
    tool,
    kind,
    severity: /warn|info/i.test(textField(record, "level") ?? "") ? "warning" : "error",
    count: 1,
    detail: kind === "failed-call" ? (textField(what, "text") ?? detail) : detail,
    kernel: kernel && shortName(kernel),
    access: /\b(write|atomic)\b/.test(detail) ? "write" : /\bread\b/.test(detail) ? "read" : undefined,
    bytes: wholeNumber(what, "size"),
    thread: indexOf(field(who, "threadIdx")),
    block: indexOf(field(who, "blockIdx")),
    site: kernel ? deviceSite(source) : hostSite,
    otherSite: deviceSite(destination),
    launchSite: kernel ? hostSite : undefined,
  };
}

/** Each record is read on its own, so a file that was cut off or damaged keeps the whole ones. */
function recordsIn(xml: string): unknown[] {
  const whole = xml.split("</record>").slice(0, -1);
  return whole.flatMap((text) => {
    const start = text.lastIndexOf("<record>");
    try {
      return start < 0 ? [] : [field(parser.parse(`${text.slice(start)}</record>`), "record")];
    } catch {
      return [];
    }
  });
}

export function parseSanitizerXml(
  xml: string,
  tool: SanitizerTool,
  filter: SourceFilter,
): { findings: SanitizerFinding[]; records: number } {
  const records = recordsIn(xml);
  const hasDeviceFault = records.some((record) => field(record, "where") !== undefined);
  const findings = records
    .filter((record) => !(hasDeviceFault && REPEATED_FAULT.test(textField(field(record, "what"), "result") ?? "")))
    .map((record) => findingOf(record, tool, filter))
    // Newer releases restate each failed call in a record of the driver's log, which has no place in the source.
    .filter(({ detail }) => detail !== "" && !detail.startsWith("CUDA API "));
  const keyOf = ({ kind, kernel, access, site, otherSite, detail }: SanitizerFinding): string =>
    [kind, kernel, access, siteKey(site), siteKey(otherSite), site && kind !== "failed-call" ? "" : detail].join();
  const merged = groupBy(findings, keyOf).map((group) => ({
    ...group[0]!,
    count: sum(group.map(({ count }) => count)),
  }));
  return { findings: merged, records: records.length };
}
