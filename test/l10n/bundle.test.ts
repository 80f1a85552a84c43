// `npm run l10n` prints what these tests fail on.
import { existsSync, readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { callsIn, callsInProduct, CHINESE_BUNDLE, compare } from "../../scripts/texts.mjs";

const HAN = /\p{Script=Han}/u;
const read = (file: string): Record<string, string> => JSON.parse(readFileSync(file, "utf8"));

/** What a translation must carry over letter for letter: code, links, flags and CUDA's names. */
const CODE = /`+[^`]+`+|\(command:[\w.]+\)|(?<![\w-])--[a-z][\w-]*|\b(?:cuda[A-Z]|__|sm_)\w+|\b[A-Z]+(?:_[A-Z]+)+\b/g;

/** Names, and texts that are only placeholders. */
const hasNoWords = (english: string) => !/[a-z]{2}/.test(english.replace(/Warpwise|cuDNN/g, ""));

function checkWording(pairs: [english: string, chinese: string][]) {
  const englishWhere = (isWrong: (english: string, chinese: string) => boolean) =>
    pairs.filter((pair) => isWrong(...pair)).map(([english]) => english);

  it("is in Chinese", () => {
    expect(englishWhere((english, chinese) => !HAN.test(chinese) && !hasNoWords(english))).toEqual([]);
  });

  it("keeps code, flags and links as they are", () => {
    const losesCode = (english, chinese) => (english.match(CODE) ?? []).some((code) => !chinese.includes(code));
    expect(englishWhere(losesCode)).toEqual([]);
  });

  it("has full-width punctuation", () => {
    expect(englishWhere((_, chinese) => /\p{Script=Han}[,;?!]|\p{Script=Han}[.:]( |$)/u.test(chinese))).toEqual([]);
  });
}

describe("the Chinese bundle", () => {
  const bundle = read(CHINESE_BUNDLE);
  const calls = callsInProduct();
  const problems = compare(calls, bundle);

  it("is compared with the server, the extension, the panel and the command line", () => {
    for (const folder of ["server/src/", "client/src/", "client/webview/", "cli/"])
      expect(calls.filter(({ place }) => place.startsWith(folder))).not.toEqual([]);
  });
  it("has every text", () => expect(problems.untranslated).toEqual([]));
  it("has no text that is no longer used", () => expect(problems.unused).toEqual([]));
  it("has the placeholders of the English", () => expect(problems.otherPlaceholders).toEqual([]));
  it("is asked only for literals", () => expect(problems.notLiteral).toEqual([]));
  it("is asked only once the language is known", () => expect(problems.atLoad).toEqual([]));
  it("is given a value for each placeholder", () => expect(problems.lackingArguments).toEqual([]));
  checkWording(Object.entries(bundle));
});

describe("the Chinese manifest", () => {
  const [english, chinese] = [read("package.nls.json"), read("package.nls.zh-cn.json")];
  const pages = Object.keys(english).filter((key) => key.endsWith(".page"));

  it("has the keys of the English", () => expect(Object.keys(chinese).sort()).toEqual(Object.keys(english).sort()));

  it.each(pages)("has %s, with the same code and as many steps", (key) => {
    expect(existsSync(chinese[key])).toBe(true);
    const [original, translated] = [english[key], chinese[key]].map((file) => readFileSync(file, "utf8"));
    const skeleton = (page: string) => page.match(/`+[^`]+`+|^\d\./gm)?.sort();
    expect(translated).toMatch(HAN);
    expect(skeleton(translated)).toEqual(skeleton(original));
  });

  checkWording(
    Object.entries(english).flatMap(([key, text]) => (pages.includes(key) ? [] : [[text, chinese[key] ?? ""]])),
  );
});

describe("the comparison", () => {
  const found = (source: string, bundle = {}) =>
    Object.entries(compare(callsIn("a.tsx", source), bundle)).flatMap(([kind, all]) => (all.length > 0 ? [kind] : []));

  it.each([
    ['() => <b title={l10n.t("Line {0}", 1)} />', { "Line {0}": "第 {0} 行" }, []],
    ['() => l10n.t("{0} of {1}", ...both)', { "{0} of {1}": "{1} 的 {0}" }, []],
    ['// l10n.t("Run")', {}, []],
    ['() => l10n.t("Run")', {}, ["untranslated"]],
    ['() => vscode.l10n.t("Run")', { Run: "" }, ["untranslated"]],
    ["() => 1", { Run: "运行" }, ["unused"]],
    ['() => l10n.t("Line {0}", 1)', { "Line {0}": "第 {1} 行" }, ["otherPlaceholders"]],
    ['() => l10n.t("Line {0}")', { "Line {0}": "第 {0} 行" }, ["lackingArguments"]],
    ["() => l10n.t(`Line ${line}`)", {}, ["notLiteral"]],
    ['() => l10n.t("Line " + line)', {}, ["notLiteral"]],
    ["() => texts.map(l10n.t)", {}, ["notLiteral"]],
    ['const RUN = l10n.t("Run")', { Run: "运行" }, ["atLoad"]],
  ])("of %s with %j gives %j", (source, bundle, kinds) => expect(found(source, bundle)).toEqual(kinds));
});
