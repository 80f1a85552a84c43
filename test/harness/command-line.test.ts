import { execa } from "execa";
import { readFileSync, writeFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { measuredText } from "../../toolchain/harness/program";
import { inProject } from "../cli/warpwise";
import { findOnPath } from "../on-path";
import { plannerOf, program } from "./planning";

const source = (name: string) => readFileSync(program(name), "utf8");

describe("warpwise harness", () => {
  it("replaces only a harness that nobody has edited, and never the source", async () => {
    const { run, at } = inProject({ "k.cu": source("kernel-alone") });
    const write = (file: string) => run("harness", "k.cu", "-o", file);
    expect([(await write("h.cu")).exitCode, (await write("h.cu")).exitCode]).toEqual([0, 0]);
    writeFileSync(at("h.cu"), readFileSync(at("h.cu"), "utf8").replace("100003", "5"));
    expect(await write("h.cu")).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("--force") });
    expect(await run("harness", "k.cu", "-o", "k.cu", "--force")).toMatchObject({ exitCode: 2 });
    expect(readFileSync(at("k.cu"), "utf8")).toBe(source("kernel-alone"));
  });

  it("marks the place of an argument that it cannot make", async () => {
    const { exitCode, stdout, stderr } = await inProject().run("harness", program("zoo"), "--kernel", "sample");
    expect([exitCode, stderr]).toEqual([1, expect.stringContaining("texture (cudaTextureObject_t)")]);
    expect(stdout).toContain('#error "TODO: set texture');
  });
});

describe.skipIf(!findOnPath("nvcc"))("with nvcc", () => {
  it("a harness runs with no flag, beside a main and a header that is not installed", async () => {
    const { run } = inProject({
      "k.cu": `\ufeff#include <nccl.h>\n${source("solve")}int main() { return 1; }`.replaceAll("\n", "\r\n"),
    });
    await run("harness", "k.cu", "-o", "h.cu", "--set", "M=3", "--set", "N=5", "--set", "K=2");
    const { exitCode, stdout, stderr } = await run("run", "--emulate", "--no-history", "h.cu");
    expect(exitCode, stderr).toBe(0);
    expect(stdout).toMatch(/^C:( \S+){6} \(6 elements/);
  });

  it("a wrong kernel is found out by a host function, and its cure by the pinned run", async () => {
    const { run, write } = inProject({ "t.cu": source("transpose") });
    const args = [
      "harness",
      "t.cu",
      "--kernel",
      "transposeTiled",
      "--emulate",
      "--reference",
      "transposeOnHost",
      "--format",
      "json",
    ];
    const sizes = ["--set", "rows=40", "--set", "cols=70"];
    const wrong = await run(...args, ...sizes, "--pin");
    expect(wrong.exitCode, wrong.stderr).toBe(1);
    expect(JSON.parse(wrong.stdout).notes).toContainEqual(
      expect.stringMatching(/^The reference got \w+ = 40, \w+ = 70\.$/),
    );
    expect(JSON.parse(wrong.stdout).checks[0].outputs).toMatchObject([
      { wrong: 6 * 40, first: { position: { row: 64, column: 0 }, writer: { block: [2, 0, 0], thread: [0, 0, 0] } } },
    ]);
    write({ "t.cu": source("transpose").replace("cols / 32 * 32", "cols") });
    const { checks } = JSON.parse((await run(...args)).stdout);
    expect(checks.map(({ against, outputs }) => [against, outputs[0].wrong])).toEqual([
      ["host", 0],
      ["pinned", 240],
    ]);
  });

  it("a sweep on the CPU rejects the blocks that give another sum, in a file that does not build whole", async () => {
    const kernel = source("reduction").replace(/(?<!define |s\[)BLOCK/g, "blockDim.x");
    const { run } = inProject({ "r.cu": `#include "absent.h"\n${kernel}\nAbsent unrelated;` });
    const sweep = ["--set", "n=3000", "--sweep", "block=64,96,512"];
    const { stdout, stderr } = await run("tune", "r.cu", "--emulate", ...sweep, "--format", "json");
    const statuses = JSON.parse(stdout).variants.map(({ status }) => status);
    expect(statuses, stderr).toEqual(["right", "right", "wrong", "dropped"]);
  });

  it("the recording program compiles with warnings as errors", async () => {
    const { at } = inProject();
    const plan = (await plannerOf(program("reduction"))).plan({ reference: "sumOnHost" });
    writeFileSync(at("m.cu"), measuredText(plan));
    const flags = [
      "-c",
      "-Werror=all-warnings",
      "-Xcompiler=-Wall,-Wextra,-Werror,-fsyntax-only",
      "-Wno-deprecated-gpu-targets",
    ];
    const { exitCode, all } = await execa("nvcc", [...flags, "m.cu"], { cwd: at(""), reject: false, all: true });
    expect(exitCode, all).toBe(0);
  });
});
