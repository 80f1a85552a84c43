// These programs use no GPU, and a stand-in nvidia-smi says that there is one.
import assert from "node:assert/strict";
import { existsSync, readFileSync, rmSync } from "node:fs";
import * as vscode from "vscode";
import { recordedReportFor } from "../harness/reports";
import { command, configure, eventually, inCheckout, inWorkspace, itWith, open, tidyUp, write } from "./editor";

const TOOLS = ["nvcc", "nvidia-smi", "sh"];

/** One program for all the tests, so that it is built once. */
const PROGRAM = String.raw`
#include <cstdio>
#include <cstdlib>
#include <string>
#include <unistd.h>
int main(int count, char** args) {
  std::string what = args[1];
  if (what == "crash") abort();
  if (what == "hang") {
    if (int child = fork()) {
      FILE* file = fopen("child.txt", "w");
      fprintf(file, "%d\n", child);
      fclose(file);
    }
    for (;;) pause();
  }
  FILE* file = fopen("seen.txt", "a");
  fprintf(file, "%s|%s|%d\n", what.c_str(), getenv("GREETING"), isatty(0));
  return count - 2;
}
`;

async function runWith(settings: Record<string, unknown>, name = "run") {
  await configure(settings);
  await open("runs/program.cu", PROGRAM);
  await command(name);
}

async function exportedReport() {
  const file = inWorkspace("exported.json");
  rmSync(file.fsPath, { force: true });
  await command("exportReport", file);
  return JSON.parse(readFileSync(file.fsPath, "utf8"));
}

function isAlive(pid: number) {
  try {
    process.kill(pid, 0);
    // A process that nobody has waited for is dead all the same.
    return !/^State:\s*Z/m.test(readFileSync(`/proc/${pid}/status`, "utf8"));
  } catch {
    return false;
  }
}

describe("running", () => {
  afterEach(tidyUp);

  itWith(TOOLS, "gives the program a real terminal, its arguments, environment and folder", async () => {
    write("elsewhere/keep.txt", "");
    await runWith({ "run.args": ["a b; $HOME 中", "more"], "run.env": { GREETING: "hello" }, "run.cwd": "elsewhere" });
    assert.equal(readFileSync(inWorkspace("elsewhere/seen.txt").fsPath, "utf8"), "a b; $HOME 中|hello|1\n");
    assert.deepEqual((await exportedReport()).outcome, { kind: "exited", code: 1 });
  });

  itWith(TOOLS, "exports no secret, and writes over no other kind of file", async () => {
    await runWith({ "run.args": ["secret", "--token=abc"] });
    assert.deepEqual((await exportedReport()).program.args, ["secret", "--token=***"]);
    const notes = write("notes.json", "{}");
    await command("exportReport", notes);
    assert.equal(readFileSync(notes.fsPath, "utf8"), "{}");
  });

  itWith(TOOLS, "names the signal of a crash", async () => {
    await runWith({ "run.args": ["crash"] });
    assert.deepEqual((await exportedReport()).outcome, { kind: "crashed", signal: "SIGABRT" });
  });

  itWith(TOOLS, "ends an endless program at the time limit", async () => {
    await runWith({ "run.args": ["hang"], "run.timeLimit": 1 });
    assert.deepEqual((await exportedReport()).outcome, { kind: "timed-out", limitSeconds: 1 });
  });

  itWith(TOOLS, "stops the whole process tree", async () => {
    const noted = inWorkspace("runs/child.txt").fsPath;
    rmSync(noted, { force: true });
    const running = runWith({ "run.args": ["hang"] });
    const child = await eventually(() => Number(/(\d+)\n/.exec(readFileSync(noted, "utf8"))![1]));
    assert.ok(isAlive(child));
    await command("stop");
    await running;
    await eventually(() => assert.ok(!isAlive(child)));
    assert.deepEqual((await exportedReport()).outcome, { kind: "cancelled" });
  });

  itWith(TOOLS, "repeats the program for a benchmark", async () => {
    await runWith({ "run.args": ["repeat"], "benchmark.repeats": 3 }, "benchmark");
    assert.equal((await exportedReport()).benchmark.wallNs.length, 3);
    assert.equal(readFileSync(inWorkspace("runs/seen.txt").fsPath, "utf8").match(/^repeat/gm)!.length, 3);
  });

  itWith(TOOLS, "runs an executable as it is, behind the launcher", async () => {
    const made = inWorkspace("launched.txt").fsPath;
    await configure({ "run.launcher": "env FROM=launcher", "run.args": ["-c", 'echo "$FROM" > "$0"', made] });
    await command("runExecutable", vscode.Uri.file("/bin/sh"));
    assert.equal(readFileSync(made, "utf8"), "launcher\n");
  });

  for (const [name, source, sitesOf] of [
    ["failures", "warpwise run", ({ trace }) => [...trace.failures, ...trace.leaks]],
    ["sanitize", "compute-sanitizer", ({ sanitizer }) => sanitizer.findings],
  ] as const) {
    it(`puts what the recorded run "${name}" found on its lines`, async () => {
      const file = write(`${name}.cu`, "\n".repeat(200));
      const report = recordedReportFor(inCheckout(`test/fixtures/reports/${name}.json`), file.fsPath);
      await command("openReport", write(`${name}.json`, report));
      const recorded = sitesOf(JSON.parse(report)).flatMap(({ site }) => site?.line ?? []);
      const shown = vscode.languages.getDiagnostics(file).filter((each) => each.source === source);
      assert.ok(recorded.length > 0);
      const lines = shown.map(({ range }) => range.start.line + 1);
      assert.deepEqual(
        recorded.filter((line) => !lines.includes(line)),
        [],
      );
    });
  }

  it("opens a recorded report, exports its timeline, and keeps it when the next is damaged", async () => {
    const recorded = inCheckout("test/fixtures/reports/vector-add.json");
    await command("openReport", vscode.Uri.file(recorded));
    await command("openReport", write("damaged.json", readFileSync(recorded, "utf8").slice(0, 200)));
    assert.deepEqual(await exportedReport(), JSON.parse(readFileSync(recorded, "utf8")));

    const trace = inWorkspace("trace.json");
    await command("exportTrace", trace);
    assert.ok(existsSync(trace.fsPath));
    assert.ok(JSON.parse(readFileSync(trace.fsPath, "utf8")).traceEvents.some(({ name }) => name === "vectorAdd"));
  });
});
