import { execa } from "execa";
import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { CLI, PLAIN_ENGLISH } from "../cli/warpwise";
import { folderWith, MACHINE_TOOLKIT, needs, NO_NVCC, ROOT } from "../toolchain/real-machine";
import { pathWith, scripts } from "./machine";
import { report, reportPath, reportText } from "./recorded";

const warpwise = (args: string[], { PATH = process.env.PATH, ...options }: Record<string, string | undefined> = {}) =>
  execa(process.execPath, [CLI, ...args], {
    env: { ...PLAIN_ENGLISH, PATH, WARPWISE_CACHE_DIR: `${ROOT}/cache` },
    reject: false,
    ...options,
  });

describe("warpwise run", () => {
  const at = folderWith({
    "echo.cu":
      '#include <cstdio>\nint main(int, char** argv) { int n; if (scanf("%d", &n) == 1) printf("%s %d", argv[1], n); }\n',
    "broken.cu": "int main() {\n  return nothing;\n}\n",
  });

  it("passes input, arguments and output through, and reports on standard error", async (context) => {
    needs(context, MACHINE_TOOLKIT, NO_NVCC);
    const args = ["run", "echo.cu", "--report", "out.json", "--repeats", "2", "--no-trace", "--", "--report"];
    const { exitCode, stdout, stderr } = await warpwise(args, { cwd: at(), input: "7", PATH: pathWith() });
    expect([exitCode, stdout]).toEqual([0, "--report 7"]);
    expect(stderr).toContain("Benchmark of 2 runs");
    expect(JSON.parse(readFileSync(at("out.json"), "utf8"))).toMatchObject({
      version: 1,
      program: { args: ["--report"] },
    });
  });

  it("builds, then says that there is no GPU", async (context) => {
    needs(context, MACHINE_TOOLKIT, NO_NVCC);
    const PATH = pathWith({ "nvidia-smi": "echo 'No devices were found'; exit 6" });
    const { exitCode, stdout, stderr } = await warpwise(["run", at("echo.cu")], { PATH });
    expect([exitCode, stdout]).toEqual([1, ""]);
    expect(stderr).toMatch(/nvcc[^]*not run.*GPU/);
  });

  it("gives a compiler error its line", async (context) => {
    needs(context, MACHINE_TOOLKIT, NO_NVCC);
    const { exitCode, stderr } = await warpwise(["run", "broken.cu"], { cwd: at() });
    expect([exitCode, stderr]).toEqual([1, expect.stringMatching(/^broken\.cu:2: .*nothing/m)]);
  });

  it.skipIf(process.platform === "win32")("exits with 1 for a program that fails", async () => {
    const { exitCode, stderr } = await warpwise(["run", scripts({ fail: "exit 7" })("fail"), "--no-trace"], {
      PATH: pathWith(),
    });
    expect([exitCode, stderr]).toEqual([1, expect.stringContaining("status 7")]);
  });

  it.each([
    [["missing.cu"], /missing\.cu/],
    [["echo.cu", "--report", "echo.cu"], /could overwrite/],
    [["echo.cu", "--report", "no/out.json"], /folder that exists/],
    [["echo.cu", "--env", "A"], /NAME=VALUE/],
    [["echo.cu", "--time-limit", "soon"], /seconds/],
    [["echo.cu", "--sanitizer-tool", "leaks"], /memcheck, racecheck/],
    [["echo.cu", "--sanitize", "--profile"], /cannot be used with/],
    [["program", "argument"], /after --/],
  ])("refuses %j", async (args, cause) => {
    const { exitCode, stderr } = await warpwise(["run", ...args], { cwd: at() });
    expect([exitCode, stderr]).toEqual([2, expect.stringMatching(cause)]);
  });
});

describe("warpwise report", () => {
  it("compares two reports and exports the timeline", async () => {
    const out = folderWith({})("trace.json");
    const { exitCode, stdout } = await warpwise([
      "report",
      reportPath("swapped-after"),
      "--compare",
      reportPath("swapped-before"),
      "--chrome-trace",
      out,
    ]);
    expect([exitCode, stdout]).toEqual([0, expect.stringMatching(/^addMatrices .*× slower$/m)]);
    expect(JSON.parse(readFileSync(out, "utf8")).traceEvents.length).toBeGreaterThan(
      report("swapped-after").trace!.events.row.length,
    );
  });

  it("does not let a kernel's name steer the terminal", async () => {
    const file = folderWith({ "odd.json": reportText("vector-add").replaceAll("vectorAdd", "k<<b>>\\u001b[2J") })(
      "odd.json",
    );
    const { stdout } = await warpwise(["report", file]);
    expect(stdout).toContain("k<<b>>");
    expect(stdout).not.toContain("\u001b");
  });

  it("refuses a newer report", async () => {
    const file = folderWith({ "new.json": reportText("fault").replace('"version":1', '"version":9') })("new.json");
    expect(await warpwise(["report", file])).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining("version 9"),
    });
  });
});
