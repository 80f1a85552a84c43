import Ajv from "ajv";
import { describe, expect, it } from "vitest";
import schema from "../../schemas/warpwise.schema.json";
import { parseConfiguration } from "../../server/src/workspace/configuration";
import { languageOfLocale, languageOfSystem } from "../../server/src/workspace/language";
import { projectSettingsOf } from "../../server/src/workspace/project-settings";
import { createProjects } from "../../server/src/workspace/projects";
import { RULE_IDS } from "../../server/src/workspace/rule-levels";
import { createProject } from "./project";

const parse = (text: string) => parseConfiguration({ path: "warpwise.json", text });

describe("warpwise.json", () => {
  it("may have a BOM, comments and trailing commas", () => {
    const { at } = createProject({ "warpwise.json": '\ufeff{ // 注释\r\n "defines": ["N=4",], /* more */ }' });
    const projects = createProjects({});
    expect(projects.optionsFor(at("src/a.cu")).defines).toEqual(["N=4"]);
    expect(projects.problems).toEqual([]);
  });

  it.each([
    [{ excludes: [] }, "Unknown key 'excludes'. Did you mean 'exclude'?"],
    [{ colour: true }, "Unknown key 'colour'. The keys are"],
    [{ rules: { "memory-leaks": "off" } }, "Unknown rule 'memory-leaks'. Did you mean 'memory-leak'?"],
    [{ rules: { "memory-leak": "fatal" } }, "The level of 'memory-leak'"],
    [{ rules: [] }, "'rules' must be an object"],
    [{ includePaths: "include" }, "'includePaths' must be a list of strings."],
    [{ defines: ["-DN=4"] }, "'-DN=4' is not a macro definition"],
    [{ compileCommands: 1 }, "'compileCommands' must be a string."],
    [{ platform: "mac" }, "'platform' must be one of: linux, windows."],
    [{ encoding: 936 }, "'encoding' must name an encoding"],
    [{ extends: [".."] }, "'extends' must be a string."],
    [{ version: 2 }, '"version": 1'],
    [[], "must be a JSON object"],
  ])("names what is wrong in %j, as the schema does", (content, message) => {
    expect(parse(JSON.stringify(content)).problems.map((problem) => problem.message)).toEqual([
      expect.stringContaining(message),
    ]);
    expect(new Ajv({ strict: false }).validate(schema, content)).toBe(false);
  });

  it("points at a syntax error, and keeps what is right", () => {
    const { problems, configuration } = parse('{\n  "defines": ["A"]\n  "exclude": []\n}');
    expect(problems[0]?.place).toMatchObject({ line: 3, column: 3 });
    expect(configuration.defines).toEqual(["A"]);
  });

  it("has a schema that knows every key and every rule", () => {
    const content = {
      $schema: "x",
      version: 1,
      includePaths: ["a"],
      defines: ["A", "B=1", "C(x)=x"],
      compileCommands: "build",
      extends: "..",
      platform: "windows",
      encoding: "shift_jis",
      include: ["*.cu.in"],
      exclude: ["b"],
      rules: Object.fromEntries(RULE_IDS.map((id) => [id, "off"])),
    };
    expect(parse(JSON.stringify(content)).problems).toEqual([]);
    expect(new Ajv({ strict: false }).validate(schema, content)).toBe(true);
    expect(Object.keys(schema.properties.rules.properties).sort()).toEqual([...RULE_IDS].sort());
  });

  it("excludes as .gitignore does", () => {
    const exclude = ["third_party/", "/top.cu", "gen/**/*.cuh", "*_test.cu", "win\\old"];
    const { at } = createProject({ "warpwise.json": JSON.stringify({ exclude }) });
    const excluded = ["a/third_party/b/c.cu", "top.cu", "gen/x/y.cuh", "a/b_test.cu", "win/old/a.cu"];
    const kept = ["a/top.cu", "gen/y.cu", "third_party.cu"];
    const projects = createProjects({});
    expect([...excluded, ...kept].filter((name) => projects.isExcluded(at(name)))).toEqual(excluded);
  });

  it("yields to settings, and overrides the compile database", () => {
    const { at, root } = createProject({
      "build/compile_commands.json": JSON.stringify([
        { directory: ".", file: "../a.cu", command: "nvcc -DN=1 -Idb a.cu" },
      ]),
      "warpwise.json":
        '{ "defines": ["N=2"], "includePaths": ["own"], "rules": { "global-race": "off", "bank-conflict": "off" } }',
    });
    const configuration = {
      defines: ["N=3"],
      includePaths: ["${workspaceFolder}/set"],
      rules: { "global-race": "error" },
    } as const;
    const projects = createProjects({ folders: [{ base: root, configuration }] });
    expect(projects.optionsFor(at("a.cu"))).toMatchObject({
      defines: ["N=1", "N=2", "N=3"],
      includePaths: [at("set"), at("own"), at("build/db")],
    });
    expect(["global-race", "bank-conflict"].map((rule) => projects.levelFor(at("a.cu"), rule))).toEqual([
      "error",
      "off",
    ]);
  });

  it("is seen to change, and to appear", () => {
    const { at, write } = createProject();
    const projects = createProjects({});
    projects.optionsFor(at("a.cu"));
    expect(projects.isCurrent()).toBe(true);
    write({ "warpwise.json": "{}" });
    expect(projects.isCurrent()).toBe(false);
  });
});

describe("a nested warpwise.json", () => {
  const top = {
    defines: ["N=1"],
    includePaths: ["inc"],
    exclude: ["*_gen.cu"],
    platform: "windows",
    encoding: "gbk",
    rules: { "global-race": "off", "bank-conflict": "off" },
  };

  it("adds to the one that it extends, whose paths start from its own folder", () => {
    const nested = {
      extends: "..",
      defines: ["N=2"],
      includePaths: ["inc"],
      encoding: "big5",
      rules: { "global-race": "error" },
    };
    const { at, root } = createProject({
      "warpwise.json": JSON.stringify(top),
      "sub/warpwise.json": JSON.stringify(nested),
    });
    const projects = createProjects({});
    const file = at("sub/a.cu");
    expect(projects.optionsFor(file)).toEqual({
      defines: ["N=1", "N=2"],
      includePaths: [at("sub/inc"), at("inc")],
      platform: "windows",
      encoding: "big5",
    });
    expect(["global-race", "bank-conflict"].map((rule) => projects.levelFor(file, rule))).toEqual(["error", "off"]);
    expect([projects.isExcluded(at("sub/a_gen.cu")), projects.rootOf(file)]).toEqual([true, root]);
  });

  it("stands alone otherwise", () => {
    const { at } = createProject({ "warpwise.json": JSON.stringify(top), "sub/warpwise.json": "{}" });
    expect(createProjects({}).optionsFor(at("sub/a.cu"))).toEqual({ defines: [], includePaths: [] });
  });

  it.each([
    ["../warpwise.json", "circle"],
    ["../none.json", "none.json, which does not exist"],
  ])("is refused where it extends %s", (parent, cause) => {
    const { at } = createProject({
      "warpwise.json": '{ "extends": "sub" }',
      "sub/warpwise.json": JSON.stringify({ extends: parent }),
    });
    const projects = createProjects({});
    projects.optionsFor(at("sub/a.cu"));
    expect(projects.problems).toMatchObject([{ isRefusal: true, message: expect.stringContaining(cause) }]);
  });
});

it("gives a build the settings that a check uses", () => {
  const { at, write } = createProject({
    "warpwise.json": '{ "defines": ["N=4096"], "includePaths": ["own"], "encoding": "big5" }',
    "compile_commands.json": '[{ "file": "src/a.cu", "command": "nvcc -DN=1 -DM -arch=sm_80" }]',
  });
  expect(projectSettingsOf(at("src/a.cu"))).toEqual({
    defines: ["N=4096", "M"],
    includePaths: [at("own")],
    encoding: "big5",
    refusals: [],
  });
  write({ "warpwise.json": '{ "encoding": "klingon" }' });
  expect(projectSettingsOf(at("src/a.cu")).refusals).toEqual([
    expect.stringMatching(/warpwise\.json:1:15: 'encoding' must/),
  ]);
});

it("chooses the language from the locale", () => {
  const locales = ["zh_CN.UTF-8", "zh-Hans-CN", "zh", "en_GB", "C.UTF-8", "zh-tw", "de"];
  expect(locales.map(languageOfLocale)).toEqual(["zh-cn", "zh-cn", "zh-cn", "en", "en", undefined, undefined]);
  expect(languageOfSystem({ LANG: "zh_CN.GBK" }, "linux")).toBe("zh-cn");
  expect(languageOfSystem({ LC_ALL: "C", LANG: "zh_CN.UTF-8" }, "linux")).toBe("en");
});
