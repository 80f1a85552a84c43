import Ajv from "ajv";
import path from "node:path";
import { describe, expect, it } from "vitest";
import schema from "../../schemas/warpwise.schema.json";
import { splitCommand } from "../../server/src/workspace/compile-commands";
import { parseConfiguration } from "../../server/src/workspace/configuration";
import { languageOfLocale, languageOfSystem } from "../../server/src/workspace/language";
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
    expect(projects.optionsFor(at("a.cu"))).toEqual({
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

describe("compile_commands.json", () => {
  function optionsOf(file: string, entries: object[], more = {}) {
    const project = createProject(more);
    const database = entries.map((entry) => ({ directory: project.root, ...entry }));
    project.write({ "compile_commands.json": JSON.stringify(database) });
    const { includePaths, defines } = createProjects({}).optionsFor(project.at(file));
    return { includePaths: includePaths.map((folder) => path.relative(project.root, folder)), defines };
  }

  it("gives every spelling of -I and -D", () => {
    const command =
      'nvcc -I a -I"b c" --include-path=d,e -isystem f -DA -D B=2 -DC=3,D=4 -DS=\\"x,y\\" -DGONE -UGONE -c k.cu';
    expect(optionsOf("k.cu", [{ file: "k.cu", command }])).toEqual({
      includePaths: ["a", "b c", "d", "e"],
      defines: ["A", "B=2", "C=3", "D=4", 'S="x,y"'],
    });
  });

  it("follows CMake's response files, even one that names itself", () => {
    const entry = { file: "k.cu", arguments: ["nvcc", "--options-file", "includes.rsp"] };
    expect(optionsOf("k.cu", [entry], { "includes.rsp": '-I"inc" @includes.rsp' }).includePaths).toEqual(["inc"]);
  });

  it("lends a header the options of the nearest source", () => {
    const entries = ["a/x.cu", "b/y.cu", "b/z.cu"].map((file) => ({
      file,
      command: `nvcc -D${path.parse(file).name}`,
    }));
    expect(optionsOf("b/deep/h.cuh", entries).defines).toEqual(["y"]);
    expect(optionsOf("b/z.cuh", entries).defines).toEqual(["z"]);
  });

  it("leaves out the toolkit's own headers", () => {
    const entries = [{ file: "k.cu", command: "nvcc -Icuda -Imine" }];
    expect(optionsOf("k.cu", entries, { "cuda/cuda_runtime_api.h": "" }).includePaths).toEqual(["mine"]);
  });

  it("keeps the backslashes of Windows paths", () => {
    expect(splitCommand('C:\\cuda\\nvcc.exe -IC:\\a\\b -I"C:\\Program Files\\x"')).toEqual([
      "C:\\cuda\\nvcc.exe",
      "-IC:\\a\\b",
      "-IC:\\Program Files\\x",
    ]);
  });
});

it("chooses the language from the locale", () => {
  const locales = ["zh_CN.UTF-8", "zh-Hans-CN", "zh", "en_GB", "C.UTF-8", "zh-tw", "de"];
  expect(locales.map(languageOfLocale)).toEqual(["zh-cn", "zh-cn", "zh-cn", "en", "en", undefined, undefined]);
  expect(languageOfSystem({ LANG: "zh_CN.GBK" }, "linux")).toBe("zh-cn");
  expect(languageOfSystem({ LC_ALL: "C", LANG: "zh_CN.UTF-8" }, "linux")).toBe("en");
});
