import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { Readable } from "node:stream";
import { describe, expect, it } from "vitest";
import { commandLine } from "../../toolchain/system/shell";
import { realSystem, ROOT } from "./real-machine";

const system = realSystem();
const node = (script: string, more = {}) => system.run({ file: process.execPath, args: ["-e", script], ...more });

function isRunning(pid: number): boolean {
  try {
    return !/^\d+ \(.*\) Z/.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}

describe("running a process", () => {
  it("passes input in, and gives the output and the exit code", async () => {
    const result = await node("process.stdin.pipe(process.stdout); process.exitCode = 3", {
      stdin: Readable.from(["你好"]),
    });
    expect(result).toMatchObject({ outcome: "exited", exitCode: 3, stdout: "你好" });
  });

  it("decodes a code page, with a character split between two writes", async () => {
    const script =
      "process.stdout.write(Buffer.of(0xb4)); setTimeout(() => process.stdout.write(Buffer.of(0xed, 0xce, 0xf3)), 50)";
    expect((await node(script, { encoding: "cp936" })).stdout).toBe("错误");
  });

  it("keeps only so much, but streams it all", async () => {
    let streamed = 0;
    const result = await node("process.stdout.write('x'.repeat(1e6))", {
      outputLimit: 10,
      onOutput: (text) => (streamed += text.length),
    });
    expect([result.stdout.length, result.truncated, streamed]).toEqual([10, true, 1e6]);
  });

  it("lets one signal stop many, with no warning from Node", async () => {
    const warnings = [];
    process.on("warning", (warning) => warnings.push(warning.name));
    const controller = new AbortController();
    const all = Array.from({ length: 12 }, () => node("setInterval(() => {}, 1000)", { signal: controller.signal }));
    controller.abort();
    expect(new Set((await Promise.all(all)).map(({ outcome }) => outcome))).toEqual(new Set(["aborted"]));
    expect(warnings).toEqual([]);
  });

  it("gives up at the time limit", async () => {
    expect((await node("setInterval(() => {}, 1000)", { timeoutMs: 100 })).outcome).toBe("timed-out");
  });

  describe.skipIf(process.platform !== "linux")("on Linux", () => {
    it("says why it could not start, and what killed it", async () => {
      expect(await system.run({ file: path.join(ROOT, "absent"), args: [] })).toMatchObject({
        outcome: "not-started",
        stderr: expect.stringContaining("ENOENT"),
      });
      expect(await system.run({ file: "sh", args: ["-c", "kill -SEGV $$"] })).toMatchObject({
        outcome: "killed",
        signal: "SIGSEGV",
      });
    });

    it("ends a grandchild that ignores the polite signal", async () => {
      const controller = new AbortController();
      const script = `sh -c 'trap "" TERM; echo $$; exec sleep 60 >/dev/null 2>&1' & wait`;
      const result = await system.run({
        file: "sh",
        args: ["-c", script],
        signal: controller.signal,
        onOutput: () => controller.abort(),
      });
      expect(result.outcome).toBe("aborted");
      await expect.poll(() => isRunning(Number(result.stdout))).toBe(false);
    });

    it("shows a command that the shell reads back as it was", async () => {
      const args = ["a b", "it's", '"$HOME"', "`x`;", "中文", "", "*"];
      const { stdout } = await system.run({
        file: "sh",
        args: ["-c", commandLine("linux", "printf", ["%s\\n", ...args])],
      });
      expect(stdout.split("\n").slice(0, -1)).toEqual(args);
    });
  });
});

it("quotes for PowerShell", () => {
  expect(commandLine("windows", "C:\\a b\\nvcc.exe", ["-O3", "-IC:\\x.y", "it's $a"])).toBe(
    "& 'C:\\a b\\nvcc.exe' -O3 '-IC:\\x.y' 'it''s $a'",
  );
});

it("gives a lock to one holder at a time, and takes it from one that has died", async () => {
  const file = path.join(ROOT, "lock");
  writeFileSync(file, (await node("console.log(process.pid)")).stdout);
  const events: string[] = [];
  const release = await system.files.lock(file);
  const second = system.files.lock(file).then((next) => (events.push("second"), next()));
  await node("0");
  events.push("released");
  await release();
  await second;
  expect(events).toEqual(["released", "second"]);
});
