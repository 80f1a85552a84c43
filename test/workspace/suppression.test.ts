import { expect, it } from "vitest";
import { editSuppressingLine, isSuppressed } from "../../server/src/workspace/suppression";

function silences(text: string, rule = "global-race") {
  const start = text.indexOf("HERE");
  return isSuppressed(rule, { file: { path: "a.cu", text }, start, end: start + 4 });
}

it.each([
  "HERE; // warpwise-disable-line global-race",
  "HERE; // warpwise-disable-line",
  "/* warpwise-disable-line bank-conflict, global-race */ HERE",
  "// warpwise-disable-next-line global-race -- one writer\r\nHERE",
  "// warpwise-disable-next-line bank-conflict，global-race 只有一个线程\rHERE",
  "// warpwise-disable-next-line global-race\n// warpwise-disable-next-line bank-conflict\nHERE",
  "HERE\n\n/*\n * warpwise-disable-file global-race\n */",
  "char quote = '\"'; int n = 1'000; HERE // warpwise-disable-line global-race",
])("silences: %j", (text) => expect(silences(text)).toBe(true));

it.each([
  "HERE; // warpwise-disable-line bank-conflict",
  "// warpwise-disable-line global-race\nHERE",
  "// warpwise-disable-next-line global-race\nother;\nHERE",
  'puts("// warpwise-disable-line global-race"); HERE',
  'puts(R"(\n// warpwise-disable-file\n)"); HERE',
  "HERE // warpwise-disable-lines",
])("does not silence: %j", (text) => expect(silences(text)).toBe(false));

it.each([
  ["a;\r\n\tHERE;\r\n", "a;\r\n\t// warpwise-disable-next-line global-race\r\n\tHERE;\r\n"],
  ["#define A \\\n  HERE", "#define A \\\n  /* warpwise-disable-line global-race */ HERE"],
])("writes a comment that fits %j", (text, expected) => {
  const start = text.indexOf("HERE");
  const { location, text: comment } = editSuppressingLine(
    { file: { path: "a.cu", text }, start, end: start },
    "global-race",
  )!;
  expect(text.slice(0, location.start) + comment + text.slice(location.end)).toBe(expected);
  expect(silences(expected)).toBe(true);
});
