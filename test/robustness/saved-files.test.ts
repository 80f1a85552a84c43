// Files as people save them, through the real command line.
import iconv from "iconv-lite";
import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { inProject } from "../cli/warpwise";
import { FULLWIDTH, OVERRUNS } from "../workspace/project";

const SENTENCE = "把向量中的每一个元素都乘以一个数";
const WAYS = [
  ["latin1", "/* Größe, 5 µs */ "],
  ["gbk", `/* ${SENTENCE} */\t`],
  ["gb18030", `/* ${SENTENCE}😀 */ `],
  ["utf-8", "\t/* 😀缩放 */\t"],
  ["utf-16le", "/* 😀 */ "],
  ["utf-16be", "/* 😀 */ "],
] as const;

const filesOf = (textWith: (comment: string) => string, ways: readonly (typeof WAYS)[number][] = WAYS) =>
  Object.fromEntries(
    ways.map(([encoding, comment]) => [
      `${encoding}.cu`,
      iconv.encode(textWith(comment), encoding, { addBOM: encoding.startsWith("utf-16") }),
    ]),
  );

it("counts the column after accents, Chinese, emoji and tabs in each encoding", async () => {
  const { findings } = await inProject(filesOf((comment) => OVERRUNS.replace("  v[", `${comment}v[`))).check(".");
  for (const [encoding, comment] of WAYS) {
    const place = { file: `${encoding}.cu`, line: 2, column: comment.length + 1, rule: "missing-bounds-check" };
    expect(findings).toContainEqual(expect.objectContaining(place));
  }
});

it("keeps the line after a GBK comment whose last byte is a backslash", async () => {
  const bytes = iconv.encode(OVERRUNS.replace("{\n", "{ // 测试乗\n"), "gbk");
  expect(bytes.includes("\\\n")).toBe(true);
  expect((await inProject({ "a.cu": bytes }).check(".")).spoken).toEqual(["a.cu:2 missing-bounds-check"]);
});

it("fixes files with lone CRs and emoji, and leaves every other byte", async () => {
  const unicode = WAYS.filter(([encoding]) => encoding !== "latin1");
  const saved = (text: string) =>
    filesOf((comment) => text.replace("return", `${comment}return`).replaceAll("\n", "\r"), unicode);
  const { check, at } = inProject(saved(FULLWIDTH));
  expect(await check("--fix", ".")).toMatchObject({ fixed: unicode.length, findings: [] });
  for (const [name, bytes] of Object.entries(saved(FULLWIDTH.replace("；", ";"))))
    expect(readFileSync(at(name)), name).toEqual(bytes);
});
