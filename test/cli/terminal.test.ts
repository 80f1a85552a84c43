import { expect, it } from "vitest";
import { frameOf } from "../../cli/check/frame";
import { createProgress } from "../../cli/check/progress";

const on = (column: number) => ({ file: "", start: 0, end: 0, line: 1, column, endLine: 1, endColumn: column + 3 });

it("cuts a long line down to the part with the finding", () => {
  const { code, carets } = frameOf(`${"a".repeat(900)}BAD${"z".repeat(900)}`, on(901))!;
  expect(code.length).toBeLessThan(170);
  expect(code.slice(carets.indexOf("^"), carets.length)).toBe("BAD");
});

it("keeps a source line from steering the terminal", () => {
  expect(frameOf("BAD \x1b[2J", on(1))?.code).toBe("BAD \ufffd[2J");
});

it.each([true, false])("shows progress only on a terminal (%s), once the check is long", (isTTY) => {
  const written: string[] = [];
  let now = 0;
  const progress = createProgress({ isTTY, write: (text) => written.push(String(text)) > 0 }, () => now);
  progress.update(1, 9);
  now = 1000;
  progress.update(2, 9);
  progress.clear();
  expect(written).toEqual(isTTY ? ["\r\x1b[KChecked 2 of 9 files", "\r\x1b[K"] : []);
});
