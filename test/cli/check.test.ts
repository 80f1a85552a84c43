import { execa } from "execa";
import iconv from "iconv-lite";
import { chmodSync, existsSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { version } from "../../package.json";
import { FITS, FULLWIDTH, LEAKS, OVERRUNS } from "../workspace/project";
import { CLI, inProject } from "./warpwise";

const isWindows = process.platform === "win32";

describe("the frame", () => {
  it("prints its version and its help", async () => {
    const { run } = inProject();
    expect(await run("--version")).toMatchObject({ stdout: version, exitCode: 0 });
    expect(await run("check", "--help")).toMatchObject({ stdout: expect.stringContaining("--baseline"), exitCode: 0 });
  });

  it.each([
    ["chek a.cu", "chek"],
    ["check", "path"],
    ["check --format xml a.cu", "xml"],
    ["check --jobs 0 a.cu", "--jobs"],
    ["check -D 1x a.cu", "'1x'"],
    ["check --rule memory-leaks=off a.cu", "Did you mean 'memory-leak'?"],
    ["check --config none.json a.cu", "none.json: No such file"],
    ["check --lang tlh a.cu", "'tlh'"],
    ["check none.cu", "none.cu: No such file"],
    ["rule no-such-rule", "no-such-rule"],
  ])("ends `%s` with status 2 and the cause", async (line, cause) => {
    const { exitCode, stdout, stderr } = await inProject({ "a.cu": FITS }).run(...line.split(" "));
    expect({ exitCode, stdout }).toEqual({ exitCode: 2, stdout: "" });
    expect(stderr).toContain(cause);
    expect(stderr).not.toMatch(/^\s+at /m);
  });

  it("prints a rule's page, and the list of rules", async () => {
    const { run } = inProject();
    expect((await run("rule", "memory-leak")).stdout).toMatch(/^# .*memory-leak[^]*cudaFree/m);
    expect((await run("rule")).stdout).toMatch(/^bank-conflict +\w+ +\S/m);
  });

  it("speaks Chinese by the locale or by --lang, on every thread, and keeps ids and keys", async (context) => {
    context.skip(!existsSync("l10n/bundle.l10n.zh-cn.json"), "there is no Chinese bundle");
    const { root, check } = inProject({ "a.cu": LEAKS, "b.cu": LEAKS });
    const { findings } = await check("--lang", "zh-cn", "--jobs", "2", ".");
    expect(findings[0]).toMatchObject({ rule: "memory-leak", message: expect.stringMatching(/\p{Script=Han}/u) });
    const options = { cwd: root, env: { LC_ALL: "zh_CN.UTF-8" }, reject: false };
    expect((await execa(process.execPath, [CLI, "check", "a.cu"], options)).stdout).toContain(findings[0].message);
  });
});

describe("output", () => {
  it("is the contract's JSON", async () => {
    const report = await inProject({ "add.cu": OVERRUNS }).check("./add.cu");
    expect(report).toMatchObject({ files: 1, kernels: { analysed: 1, skipped: 0 }, exitCode: 1, stderr: "" });
    expect(report.findings.find(({ rule }) => rule === "missing-bounds-check")).toMatchObject({
      ...{ file: "./add.cu", line: 2, column: 3, endLine: 2, message: expect.stringContaining("1000") },
      related: expect.arrayContaining([expect.objectContaining({ file: "./add.cu", line: 8 })]),
    });
  });

  it("puts the carets under the finding, after tabs and Chinese", async () => {
    const { stdout, exitCode } = await inProject({ "a.cu": "int one() {\n\treturn /* 一😀 */\t1；\n}\n" }).run(
      "check",
      "a.cu",
    );
    expect(stdout).toMatch(/^a\.cu:2:20: error: .* \[fullwidth-character\]$/m);
    expect(stdout).toContain(`  2 |     return /* 一😀 */   1；\n    | ${" ".repeat(25)}^^\n`);
    expect(stdout).toContain("--fix: 1");
    expect(exitCode).toBe(1);
  });

  it("shows hints only when asked, and fails on neither hints nor info", async () => {
    const { run } = inProject({ "a.cu": LEAKS });
    const quiet = await run("check", "--rule", "memory-leak=hint", "a.cu");
    expect(quiet).toMatchObject({ exitCode: 0, stdout: expect.stringContaining("--hints: 1") });
    expect(quiet.stdout).not.toContain("[memory-leak]");
    expect((await run("check", "--hints", "--rule", "memory-leak=hint", "a.cu")).stdout).toContain("a.cu:3:");
    expect((await run("check", "--rule", "memory-leak=info", "a.cu")).exitCode).toBe(0);
  });

  it("says which kernel was skipped", async () => {
    const { stdout } = await inProject({ "a.cu": "__global__ void broken(float* v) {\n  v[0] = (1 + ;\n" }).run(
      "check",
      "a.cu",
    );
    expect(stdout).toContain("Kernel 'broken' was skipped");
    expect(stdout).toContain("skipped: 1");
  });

  it("is SARIF 2.1.0", async () => {
    const { run } = inProject({ "my src/核.cu": FULLWIDTH, "b.cu": new Uint8Array(64) });
    const log = JSON.parse((await run("check", "--format", "sarif", ".")).stdout);
    const [{ tool, results, invocations }] = log.runs;
    expect(log.version).toBe("2.1.0");
    expect(results).toHaveLength(1);
    expect(tool.driver.rules[results[0].ruleIndex]).toMatchObject({
      id: "fullwidth-character",
      help: { markdown: expect.any(String) },
    });
    expect(results[0].locations[0].physicalLocation).toEqual({
      artifactLocation: { uri: "my%20src/%E6%A0%B8.cu" },
      region: { startLine: 2, startColumn: 11, endLine: 2, endColumn: 12 },
    });
    expect(results[0].fixes[0].artifactChanges[0].replacements[0].insertedContent.text).toBe(";");
    expect(invocations).toMatchObject([
      { executionSuccessful: false, toolExecutionNotifications: [{ level: "error" }] },
    ]);
  });
});

describe("files", () => {
  it("gives the same findings however a file was saved", async () => {
    const text = `${OVERRUNS.replace("  v[", "  /* 缩放 */ v[")}// 把向量中的每一个元素都乘以一个数\n`;
    const { findings, files } = await inProject({
      "plain.cu": text,
      "bom.CU": `\ufeff${text}`,
      "crlf.cu": text.replaceAll("\n", "\r\n").trimEnd(),
      "cr.cu": text.replaceAll("\n", "\r"),
      "gbk.Cuh": iconv.encode(text, "gbk"),
      "utf16.cu": iconv.encode(text, "utf-16le", { addBOM: true }),
    }).check(".");
    expect(files).toBe(6);
    const places = findings
      .filter(({ rule }) => rule === "missing-bounds-check")
      .map(({ line, column }) => [line, column]);
    expect(places).toEqual(Array(6).fill([2, 12]));
  });

  it("refuses a binary file and a huge one, and checks the rest", async () => {
    const report = await inProject({
      "a.cu": new Uint8Array(100),
      "b.cu": " ".repeat(9 * 2 ** 20),
      "c.cu": LEAKS,
    }).check(".");
    expect(report).toMatchObject({ exitCode: 2, files: 1, spoken: ["c.cu:3 memory-leak"] });
    expect(report.stderr).toMatch(/a\.cu: .*binary[^]*b\.cu: .*limit of 8 MiB/);
  });

  it.skipIf(isWindows)("survives links that loop or dangle, and a pipe, and counts a linked file once", async () => {
    const { at, check } = inProject({ "src/a.cu": LEAKS });
    symlinkSync("..", at("src/up"));
    symlinkSync("src/a.cu", at("alias.cu"));
    symlinkSync("self.cu", at("self.cu"));
    symlinkSync("gone", at("dangling.cu"));
    await execa("mkfifo", [at("pipe.cu")]);
    const report = await check(".");
    expect(report).toMatchObject({ exitCode: 2, files: 1, spoken: ["src/a.cu:3 memory-leak"] });
    for (const said of [
      /up: .*leads back/,
      /self\.cu: .*cycle/,
      /dangling\.cu: No such/,
      /pipe\.cu: .*not a plain file/,
    ])
      expect(report.stderr).toMatch(said);
  });

  it("says that a file cannot be read", async (context) => {
    context.skip(isWindows || process.getuid?.() === 0, "this user can read every file");
    const { at, check } = inProject({ "a.cu": LEAKS, "b.cu": LEAKS });
    chmodSync(at("a.cu"), 0);
    expect(await check(".")).toMatchObject({
      exitCode: 2,
      files: 1,
      stderr: expect.stringContaining("Permission denied"),
    });
  });

  it("tells of an include cycle and goes on", async () => {
    const report = await inProject({
      "a.cu": `${LEAKS}#include "a.h"\n`,
      "a.h": '#include "b.h"\n',
      "b.h": '#include "a.h"\n',
    }).check("a.cu");
    expect(report).toMatchObject({
      exitCode: 1,
      spoken: ["a.cu:3 memory-leak"],
      stderr: expect.stringContaining("b.h:1:"),
    });
  });

  it("says when a folder holds nothing to check", async () => {
    const { check } = inProject({ ".git/a.cu": LEAKS, "build/CMakeFiles/id.cu": LEAKS });
    expect(await check(".")).toMatchObject({
      exitCode: 0,
      files: 0,
      stderr: expect.stringContaining("no .cu or .cuh"),
    });
  });

  it("gives the same report on several threads", async () => {
    const { run } = inProject({
      "a.cu": LEAKS,
      "b.cu": OVERRUNS,
      "c.cu": FULLWIDTH,
      "d.cu": new Uint8Array(9),
      "e.cuh": LEAKS,
    });
    const [one, three] = [await run("check", "-j", "1", "."), await run("check", "-j", "3", ".")];
    expect(one.stdout).toContain("Files checked: 4.");
    expect([three.stdout, three.stderr, three.exitCode]).toEqual([one.stdout, one.stderr, one.exitCode]);
  });
});

describe("control", () => {
  it("follows warpwise.json", async () => {
    const { check } = inProject({
      "warpwise.json": '{ "exclude": ["vendor"], "rules": { "memory-leak": "info", "fullwidth-character": "off" } }',
      "a.cu": `${LEAKS}${FULLWIDTH}#include "vendor/v.cuh"\n`,
      "vendor/v.cuh": OVERRUNS,
    });
    expect(await check(".")).toMatchObject({
      exitCode: 0,
      files: 1,
      findings: [{ rule: "memory-leak", severity: "info" }],
    });
    expect(await check("vendor/v.cuh")).toMatchObject({ exitCode: 0, stderr: expect.stringContaining("excluded") });
  });

  it("stops at a wrong key, and names it", async () => {
    const { run } = inProject({ "warpwise.json": '{\n  "rule": {}\n}', "a.cu": FITS });
    expect(await run("check", "a.cu")).toMatchObject({
      exitCode: 2,
      stderr: "warpwise: warpwise.json:2:3: Unknown key 'rule'. Did you mean 'rules'?",
    });
  });

  it("obeys a comment, and tells of one that is misspelt", async () => {
    const commented = (rule: string) => LEAKS.replace("4096);", `4096); // warpwise-disable-line ${rule}`);
    const report = await inProject({ "a.cu": commented("memory-leak"), "b.cu": commented("memory-leek") }).check(".");
    expect(report).toMatchObject({ spoken: ["b.cu:3 memory-leak"], stderr: expect.stringContaining("'memory-leek'") });
  });
});

describe("--fix", () => {
  it("changes only the fix's bytes", async () => {
    const saved = (text: string) => ({
      "gbk.cu": iconv.encode(`// 把向量中的每一个元素都乘以一个数\n${text}`.replaceAll("\n", "\r\n"), "gbk"),
      "utf16.cu": iconv.encode(text, "utf-16be", { addBOM: true }),
      "bom.cu": Buffer.from(`\ufeff${text.trimEnd()}`),
    });
    const { check, at, root } = inProject(saved(FULLWIDTH));
    expect(await check("--fix", ".")).toMatchObject({ exitCode: 0, fixed: 3, findings: [] });
    for (const [name, bytes] of Object.entries(saved(FULLWIDTH.replace("；", ";"))))
      expect(readFileSync(at(name))).toEqual(bytes);
    expect(readdirSync(root)).toHaveLength(3);
  });

  it.skipIf(isWindows)("writes through a link, and keeps the mode", async () => {
    const { check, at } = inProject({ "real/a.cu": FULLWIDTH });
    chmodSync(at("real/a.cu"), 0o770);
    symlinkSync("real/a.cu", at("link.cu"));
    await check("--fix", "link.cu");
    expect(lstatSync(at("link.cu")).isSymbolicLink()).toBe(true);
    expect(readFileSync(at("real/a.cu"), "utf8")).toContain("return 1;");
    expect(statSync(at("real/a.cu")).mode & 0o777).toBe(0o770);
  });
});

describe("a baseline", () => {
  it("excuses old findings when their lines move, and not a new one that reads the same", async () => {
    const { check, write } = inProject({ "src/a.cu": LEAKS });
    expect(await check("--write-baseline", "base.json", ".")).toMatchObject({ exitCode: 0, baselined: 1 });
    const moved = `// a new comment\n\n${LEAKS.replaceAll("  ", "\t").replace("&d, ", "&d,")}`;
    write({ "src/a.cu": moved });
    expect(await check("--baseline", "base.json", "src")).toMatchObject({ exitCode: 0, findings: [] });
    write({ "src/a.cu": moved + LEAKS.replace("work", "more") });
    expect(await check("--baseline", "base.json", ".")).toMatchObject({
      exitCode: 1,
      spoken: ["src/a.cu:10 memory-leak"],
    });
  });

  it("keeps the entries of files that were not checked", async () => {
    const { check, at, write } = inProject({ "a.cu": LEAKS, "b.cu": LEAKS });
    await check("--write-baseline", "base.json", ".");
    write({ "a.cu": FITS });
    await check("--write-baseline", "base.json", "a.cu");
    expect(JSON.parse(readFileSync(at("base.json"), "utf8"))).toMatchObject({
      version: 1,
      findings: [{ file: "b.cu" }],
    });
  });

  it("is refused when it is something else or from the future, and overwrites no source", async () => {
    const { run, at } = inProject({ "a.cu": LEAKS, "new.json": '{ "version": 2 }' });
    expect(await run("check", "--baseline", "new.json", ".")).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining("newer"),
    });
    expect((await run("check", "--write-baseline", "a.cu", ".")).exitCode).toBe(2);
    expect(readFileSync(at("a.cu"), "utf8")).toBe(LEAKS);
  });
});
