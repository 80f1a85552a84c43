import { execa } from "execa";
import fc from "fast-check";
import { existsSync, readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { compareReports } from "../../toolchain/report/compare";
import { maskedArguments, withoutSecrets } from "../../toolchain/report/secrets";
import { exportRun } from "../../toolchain/run/exports";
import { CLI, PLAIN_ENGLISH } from "../cli/warpwise";
import { fuzzing } from "../fuzzing";
import { folderWith } from "../toolchain/real-machine";
import { pathWith, scripts } from "./machine";
import { report, reportText } from "./recorded";

const SECRET = "s3cr3t-value";
const withArguments = (...args: string[]) => {
  const run = report("vector-add");
  return { ...run, program: { ...run.program, args } };
};

describe("secrets", () => {
  it.each([
    [["--token=a b"], ["--token=***"]],
    [
      ["--hf-token", "abc", "--n", "4"],
      ["--hf-token", "***", "--n", "4"],
    ],
    [
      ["-password", "-abc"],
      ["-password", "***"],
    ],
    [
      ["--apiKey=abc", "/pwd:abc", "--key", "2b7e"],
      ["--apiKey=***", "/pwd:***", "--key", "***"],
    ],
    [
      ["AWS_SECRET_ACCESS_KEY=abc", "PGPASSWORD=abc"],
      ["AWS_SECRET_ACCESS_KEY=***", "PGPASSWORD=***"],
    ],
    [["--env=API_KEY=abc"], ["--env=API_KEY=***"]],
    [["--db=postgres://me:p@ss@host/db"], ["--db=postgres://me:***@host/db"]],
    [["https://host/x?n=1&access_token=abc&m=2"], ["https://host/x?n=1&access_token=***&m=2"]],
    [
      ["-H", "Authorization: Bearer abc"],
      ["-H", "Authorization:***"],
    ],
    [['{"n": 1, "password": "a b"}'], ['{"n": 1, "password": ***}']],
    [[`ghp_${"a1".repeat(18)}`], ["***"]],
  ])("masks %j", (args, masked) => expect(maskedArguments(args)).toEqual(masked));

  it("keeps arguments that only sound like secrets", () => {
    const args = ["--max-tokens=512", "--tokenizer", "gpt2.bin", "--key-size", "128", "--num-keys=9", "--passes", "3"];
    const more = ["--monkey=1", "--bypass", "on", "--auth", "--fast", "http://host:80/a@b", "key", "1024", "C:\\token"];
    expect(maskedArguments([...args, ...more])).toEqual([...args, ...more]);
  });

  it("masks any value of a secret flag, wherever it stands", () => {
    const word = fc.stringMatching(/^[a-z0-9=:./ ]{0,12}$/);
    const check = (before: string[], value: string, isJoined: boolean) => {
      const secret = `Z${value}Z`;
      const flag = isJoined ? [`--api-key=${secret}`] : ["--api-key", secret];
      expect(maskedArguments([...before, ...flag]).join()).not.toContain("Z");
    };
    fc.assert(fc.property(fc.array(word), word, fc.boolean(), check), fuzzing(200));
  });

  it("are gone from every text of a report and of its trace", async () => {
    const run = withArguments("--token", SECRET);
    const leaky = {
      ...run,
      baseline: { kind: "command", name: "env API_KEY=first ./cpu --password 'second one' -n 4" },
      unavailable: { cause: "cupti-refused", detail: "srun: MY_TOKEN=third was refused" },
      trace: {
        ...run.trace,
        operations: run.trace!.operations.with(0, { kind: "range", name: `login ${SECRET}`, depth: 0 }),
      },
    } as never;
    const at = folderWith({});
    for (const kind of ["report", "chrome-trace"] as const) {
      await exportRun(at(kind), kind, leaky);
      expect(readFileSync(at(kind), "utf8")).toContain("login ***");
      expect(readFileSync(at(kind), "utf8")).not.toMatch(/s3cr3t|first|second|third/);
    }
    expect(withoutSecrets(leaky).baseline!.name).toBe("env API_KEY=*** ./cpu --password *** -n 4");
  });

  it("do not make an exported run differ from itself", () => {
    const run = withArguments("--token", SECRET);
    expect(compareReports(withoutSecrets(run), run).differences).toEqual([]);
  });
});

describe.skipIf(process.platform === "win32")("an export from the command line", () => {
  const FILES = {
    "warpwise.json": '{ "version": 1 }',
    "notes.txt": "mine",
    "old.json": reportText("fault"),
    "torch.json": '{"schemaVersion":1,"displayTimeUnit":"ns","traceEvents":[]}',
    "empty.json": "",
  };
  const program = scripts({ note: "echo > ran" })("note");
  const warpwise = (at: (name?: string) => string, ...args: string[]) =>
    execa(process.execPath, [CLI, ...args], {
      cwd: at(),
      env: { ...PLAIN_ENGLISH, PATH: pathWith(), WARPWISE_CACHE_DIR: at("cache") },
      reject: false,
    });

  it.each([
    ["--report", "warpwise.json"],
    ["--report", "notes.txt"],
    ["--chrome-trace", "old.json"],
    ["--chrome-trace", "torch.json"],
  ])("refuses %s %s before the run", async (flag, name) => {
    const at = folderWith(FILES);
    const { exitCode, stderr } = await warpwise(at, "run", program, flag, name);
    expect([exitCode, stderr]).toEqual([2, expect.stringContaining(`${name} exists and is not a`)]);
    expect([readFileSync(at(name), "utf8"), existsSync(at("ran"))]).toEqual([FILES[name], false]);
  });

  it("replaces a report, an empty file and its own trace, and holds no secret", async () => {
    const at = folderWith(FILES);
    for (const output of ["empty.json", "empty.json"])
      expect((await warpwise(at, "report", "old.json", "--chrome-trace", output)).exitCode).toBe(0);
    await warpwise(at, "run", program, "--no-trace", "--report", "old.json", "--", `--token=${SECRET}`, "7");
    expect(JSON.parse(readFileSync(at("old.json"), "utf8")).program.args).toEqual(["--token=***", "7"]);
  });
});
