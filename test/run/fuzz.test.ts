import fc from "fast-check";
import { expect, it } from "vitest";
import { reportAsText } from "../../cli/run/text";
import { coloursFor } from "../../cli/terminal";
import { toChromeTrace } from "../../toolchain/report/chrome";
import { parseReport, serialiseReport } from "../../toolchain/report/parse";
import { splitCommand } from "../../server/src/workspace/command-words";
import { functionsNamed } from "../../toolchain/run/function-baseline";
import { parseProfilerCsv } from "../../toolchain/run/profiler-csv";
import { parseSanitizerXml } from "../../toolchain/run/sanitizer-xml";
import { shortName } from "../../toolchain/trace/kernel-names";
import { fuzzing } from "../fuzzing";
import { FILTER, recording, replay, report, REPORT_NAMES, reportText } from "./recorded";

const OPTIONS = fuzzing(200);
const PLAIN = coloursFor(process.stdout, { NO_COLOR: "1" });
const noise = fc.oneof(
  fc.string({ unit: "binary", maxLength: 8 }),
  fc.constantFrom("", "0", "-1", "9".repeat(30), "1e999", "\n", '"', "<", "&", "null"),
);

/** One of `texts` with a few stretches, or a few of its numbers, replaced. */
function damaged(...texts: string[]) {
  const edit = fc.tuple(fc.nat(1e6), fc.nat(40), noise, fc.boolean());
  return fc.tuple(fc.constantFrom(...texts), fc.array(edit, { maxLength: 3 })).map(([text, edits]) =>
    edits.reduce((soFar, [place, length, insert, isNumber]) => {
      const at = place % (soFar.length + 1);
      return (
        soFar.slice(0, at) +
        (isNumber ? soFar.slice(at).replace(/\d+/, () => insert) : insert + soFar.slice(at + length))
      );
    }, text),
  );
}

/** Whatever was read must make a report that opens again and can be shown. */
function expectShowable(parts): void {
  const bare = { ...report("vector-add"), trace: undefined };
  const reopened = parseReport(serialiseReport({ ...bare, ...parts }));
  expect(reportAsText(reopened, report("vector-add"), PLAIN)).not.toMatch(/NaN|undefined/);
  expect(JSON.parse(toChromeTrace(reopened))).toHaveProperty("traceEvents");
}

it("reads a damaged trace", () => {
  const files = (suffix: string) =>
    damaged(...["failures", "fault", "streams"].map((name) => recording(`${name}.${suffix}`)));
  fc.assert(
    fc.property(files("trace"), files("state"), files("addr2line"), (trace, state, lines) =>
      expectShowable(replay([[trace, state]], lines)),
    ),
    OPTIONS,
  );
});

it("reads damaged sanitizer output", () => {
  const xml = damaged(...["memcheck", "racecheck", "synccheck", "initcheck"].map((tool) => recording(`${tool}.xml`)));
  const check = (text: string) =>
    expectShowable({
      sanitizer: { tools: [], findings: parseSanitizerXml(text, "memcheck", FILTER).findings, isTruncated: false },
    });
  fc.assert(fc.property(xml, check), OPTIONS);
});

it("reads a damaged profile", () => {
  const csv = damaged(...["matrix-add", "fault"].map((name) => recording(`${name}.csv`)));
  fc.assert(
    fc.property(csv, (text) => expectShowable({ profile: { kernels: parseProfilerCsv(text) } })),
    OPTIONS,
  );
});

it("refuses a damaged report, or else can show it", () => {
  const check = (text: string) => {
    let opened;
    try {
      opened = parseReport(text);
    } catch (error) {
      return void expect((error as Error).message).toMatch(/^This /);
    }
    expectShowable(opened);
  };
  fc.assert(fc.property(damaged(...REPORT_NAMES.map(reportText)), check), OPTIONS);
});

it("gives any symbol a name", () => {
  const symbol = damaged("void ns::k<a<(int)1>, {lambda(int)#1}>(int (*)(int))", "_ZN2ns5scaleIfEEvPT_");
  const check = (text: string) =>
    (text === "" || shortName(text) !== "") && functionsNamed(`0a T ${text}`, "k").length <= 1;
  fc.assert(fc.property(symbol, check), OPTIONS);
});

it("splits any quoted words back into themselves", () => {
  const words = fc.array(fc.string({ unit: "grapheme" }).map((word) => word.replaceAll("'", "")));
  fc.assert(
    fc.property(
      words,
      (each) => void expect(splitCommand(each.map((word) => `'${word}'`).join(" "), "typed")).toEqual(each),
    ),
    OPTIONS,
  );
});
