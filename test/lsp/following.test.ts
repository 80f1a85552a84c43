// Problems follows the rules, the files and the languages that they are opened in.
import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { launching, LEAKS, UNGUARDED } from "../workspace/project";
import { codes, PATIENCE, startEditor } from "./editor";

const BOUNDS = ["missing-bounds-check"];
const LEAK = ["memory-leak"];

describe("after a workspace check", () => {
  it("findings go and come back with their rule, and with an exclusion", async () => {
    const editor = await startEditor({ "a.cu": LEAKS });
    await editor.request("warpwise/checkWorkspace", {});
    for (const [configuration, expected] of [
      [{ rules: { "memory-leak": "off" } }, []],
      [{}, LEAK],
      [{ exclude: ["a.cu"] }, []],
      [{}, LEAK],
    ]) {
      editor.write({ "warpwise.json": JSON.stringify(configuration) });
      await editor.watched({ "warpwise.json": 2 });
      await expect.poll(() => codes(editor.pushed("a.cu")), PATIENCE).toEqual(expected);
    }
  });

  it("every dependent follows a header, saved or not", async () => {
    const names = Array.from({ length: 60 }, (_, index) => `f${index}.cu`);
    const user = `#include "n.h"\n${UNGUARDED}${launching("N")}`;
    const editor = await startEditor({ "n.h": "#define N 1024\n", ...Object.fromEntries(names.map((n) => [n, user])) });
    const broken = () => names.filter((name) => codes(editor.pushed(name))?.length).length;
    await editor.request("warpwise/checkWorkspace", {});
    editor.write({ "n.h": "#define N 1000\n" });
    await editor.watched({ "n.h": 2 });
    await expect.poll(broken, PATIENCE).toBe(60);
    await editor.open("n.h", undefined, "cpp");
    await editor.replace("n.h", "1000", "1024");
    await expect.poll(broken, PATIENCE).toBe(0);
    await editor.close("n.h");
    await expect.poll(broken, PATIENCE).toBe(60);
  });

  it("a new server brings them back", async () => {
    const initialize = { initializationOptions: { hasCheckedWorkspace: true } };
    const editor = await startEditor({ "a.cu": LEAKS }, { initialize });
    await expect.poll(() => codes(editor.pushed("a.cu")), PATIENCE).toEqual(LEAK);
  });
});

describe("a file opened as C++", () => {
  it("is served once it holds CUDA, and left alone until then", async () => {
    const editor = await startEditor({ "k.h": "int one() { return 1；}\n/*more*/" });
    await editor.open("k.h", undefined, "cpp");
    expect(await editor.pull("k.h")).toEqual([]);
    expect(await editor.ask("textDocument/completion", "k.h", "return")).toEqual([]);
    await editor.replace("k.h", "/*more*/", UNGUARDED + launching(1000));
    expect(codes(await editor.pull("k.h"))).toEqual(["fullwidth-character", ...BOUNDS]);
    expect(await editor.ask("textDocument/hover", "k.h", "threadIdx")).not.toBeNull();
  });

  it("is judged as a part of the CUDA file that includes it", async () => {
    const files = { "one.h": "int one() { return 1；}\n", "deep/er/a.cu": '#include "../../one.h"\n' };
    const editor = await startEditor(files, { capabilities: {} });
    await editor.open("one.h", undefined, "cpp");
    await expect.poll(() => codes(editor.pushed("one.h")), PATIENCE).toEqual(["fullwidth-character"]);
  });
});

describe("turning a rule off for the project", () => {
  async function turnOff(files: Record<string, string>, settings = {}) {
    const editor = await startEditor({ "src/a.cu": LEAKS, ...files }, { settings: { ".": settings } });
    await editor.open("src/a.cu");
    expect(codes(await editor.pull("src/a.cu"))).toEqual(LEAK);
    const args = [editor.uri("src/a.cu"), "memory-leak"];
    await editor.request("workspace/executeCommand", { command: "warpwise.server.turnRuleOff", arguments: args });
    return {
      left: codes(await editor.pull("src/a.cu")),
      said: editor.all("window/showMessage").map(({ message }) => message),
      read: (name: string) => readFileSync(editor.at(name), "utf8"),
    };
  }

  it("makes a warpwise.json in the root", async () => {
    const { left, read } = await turnOff({});
    expect(left).toEqual([]);
    expect(JSON.parse(read("warpwise.json"))).toEqual({ version: 1, rules: { "memory-leak": "off" } });
  });

  it("changes the nearest one, and keeps its comments, tabs and line ends", async () => {
    const before = '{\r\n\t// ours\r\n\t"rules": {\r\n\t\t"bank-conflict": "info"\r\n\t}\r\n}\r\n';
    const { left, read } = await turnOff({ "warpwise.json": "{}", "src/warpwise.json": before });
    expect(left).toEqual([]);
    expect(read("src/warpwise.json")).toBe(before.replace('"info"', '"info",\r\n\t\t"memory-leak": "off"'));
    expect(read("warpwise.json")).toBe("{}");
  });

  it("leaves a broken one as it is", async () => {
    const { left, read, said } = await turnOff({ "warpwise.json": '{ "rules": ' });
    expect([left, read("warpwise.json")]).toEqual([LEAK, '{ "rules": ']);
    expect(said).toContainEqual(expect.stringMatching(/^memory-leak was not turned off.*not valid JSON/));
  });

  it("says when a setting keeps it on", async () => {
    const { said } = await turnOff({}, { check: { rules: { "memory-leak": "error" } } });
    expect(said).toContainEqual(expect.stringContaining("warpwise.check.rules keeps it on"));
  });
});
