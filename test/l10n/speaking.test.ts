// The built command line and server, as a Chinese user meets them.
import { execa } from "execa";
import { readFileSync } from "node:fs";
import path from "node:path";
import { describe, expect, it } from "vitest";
import { joinSentences } from "../../toolchain/system/sentences";
import { CLI } from "../cli/warpwise";
import { startEditor } from "../lsp/editor";

const BUGS = "examples/four-bugs.cu";
const HAN = /\p{Script=Han}/u;
const ENGLISH_PROSE = /\b[a-z]{2,} [a-z]{2,} [a-z]{2,}\b/i;

async function warpwise(locale: Record<string, string>, ...args: string[]) {
  const env = { LC_ALL: "", LC_MESSAGES: "", LANG: "C", NO_COLOR: "1", ...locale };
  return (await execa(process.execPath, [CLI, ...args], { env, reject: false, all: true })).all;
}
const inChinese = (...args: string[]) => warpwise({}, "--lang", "zh-cn", ...args);

function expectChinese(text: string) {
  expect(text).toMatch(HAN);
  expect(text).not.toMatch(ENGLISH_PROSE);
  expect(text).not.toMatch(/\{\d\}/);
}

describe("the command line", () => {
  it.each([{ LANG: "zh_CN.UTF-8" }, { LC_MESSAGES: "zh_CN" }, { LC_ALL: "zh_SG.UTF-8", LANG: "en_US.UTF-8" }])(
    "follows the locale %j",
    async (locale) => expect(await warpwise(locale, "check", BUGS)).toMatch(/线程块.*\[missing-bounds-check\]/),
  );

  it("lets --lang win over the locale", async () => {
    expect(await warpwise({ LANG: "en_US.UTF-8" }, "check", BUGS, "--lang=zh-cn")).toContain("线程块");
    const english = await warpwise({ LANG: "zh_CN.UTF-8" }, "--lang", "en", "check", BUGS);
    expect(english).toContain("[missing-bounds-check]");
    expect(english).not.toMatch(HAN);
  });

  it.each([
    ["check", BUGS],
    ["explain", BUGS],
    ["occupancy", "--arch", "sm_90", "--registers", "64", "--block", "256"],
  ])("changes only the prose in the JSON of %s", async (...args) => {
    const prose = ["message", "title"];
    const withoutProse = (json: string) => JSON.parse(json, (key, value) => (prose.includes(key) ? "" : value));
    const chinese = await inChinese(...args, "--format", "json");
    expect(withoutProse(chinese)).toEqual(withoutProse(await warpwise({}, ...args, "--format", "json")));
  });

  it("words each finding in Chinese", async () => {
    const { findings } = JSON.parse(await inChinese("check", "--format", "json", BUGS));
    expect(findings.map(({ rule }) => rule)).toEqual(expect.arrayContaining(["divergent-barrier", "memory-leak"]));
    for (const { message } of findings) expectChinese(message);
  });

  it.each(["check", "explain", "rule", "occupancy", "doctor", "build", "run", "report", "lsp"])(
    "has Chinese help for %s",
    async (command) => {
      const help = await inChinese(command, "--help");
      expectChinese(help);
      expect(help).not.toMatch(/\b(usage|options|arguments|choices|default):/i);
    },
  );

  it.each([
    ["chek"],
    ["check"],
    ["check", "--fixx", BUGS],
    ["check", BUGS, "--format"],
    ["check", BUGS, "--format", "xml"],
    ["explain", BUGS, BUGS],
    ["occupancy", "--block", "many"],
    ["run", BUGS, "--sanitize", "--profile"],
  ])("words the misuse %s %s %s %s in Chinese", async (...args) => {
    const [cause] = (await inChinese(...args)).split("\n");
    expectChinese(cause);
    expect(cause).not.toMatch(/\b(option|argument|command)s?\b/);
  });

  it.each([["rule"], ["explain", BUGS], ["report", path.join("test", "fixtures", "reports", "failures.json")]])(
    "prints %s in Chinese",
    async (...args) => expectChinese(await inChinese(...args)),
  );
});

it("the language server follows its client", async () => {
  const editor = await startEditor({ "a.cu": readFileSync(BUGS, "utf8") }, { initialize: { locale: "zh-cn" } });
  await editor.open("a.cu");
  const diagnostic = (await editor.pull("a.cu")).find(({ code }) => code === "missing-bounds-check");
  expectChinese(diagnostic.message);

  const actions = await editor.request("textDocument/codeAction", {
    textDocument: editor.textDocument("a.cu"),
    range: diagnostic.range,
    context: { diagnostics: [diagnostic] },
  });
  expect(actions).not.toEqual([]);
  for (const { title } of actions) expectChinese(title);

  expectChinese((await editor.ask("textDocument/hover", "a.cu", "__syncthreads")).contents.value);
});

it("puts a space between sentences, except after a Chinese one", () => {
  expect(joinSentences(["It failed.", undefined, "Try again."])).toBe("It failed. Try again.");
  expect(joinSentences([false, "失败了。", "cudaMalloc 出错。"])).toBe("失败了。cudaMalloc 出错。");
});
