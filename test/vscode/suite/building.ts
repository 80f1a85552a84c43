import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import * as vscode from "vscode";
import { findOnPath } from "../../on-path";
import { command, configure, eventually, inWorkspace, itWith, open, replace, tidyUp, write } from "./editor";

const compilerErrors = (file: vscode.Uri) =>
  vscode.languages.getDiagnostics(file).filter(({ source }) => source === "nvcc");

/** Runs a task that tasks.json defines, and gives its exit code. */
async function runTask(fields: object) {
  const label = `task ${Math.random()}`;
  write(".vscode/tasks.json", JSON.stringify({ version: "2.0.0", tasks: [{ type: "warpwise", label, ...fields }] }));
  const task = await eventually(async () => {
    const found = (await vscode.tasks.fetchTasks({ type: "warpwise" })).find(({ name }) => name === label);
    assert.ok(found);
    return found;
  });
  return new Promise((resolve, reject) => {
    const listener = vscode.tasks.onDidEndTaskProcess(({ execution, exitCode }) => {
      if (execution.task.name !== label) return;
      listener.dispose();
      resolve(exitCode);
    });
    vscode.tasks.executeTask(task).then(undefined, reject);
  });
}

describe("building", () => {
  afterEach(tidyUp);

  itWith(["nvcc"], "saves the file, puts a compiler error on its line, and leaves the folder clean", async () => {
    const { document } = await open("errors/a $b.cu", "int main() {\n  return 0;\n}\n");
    await replace(document, "return 0", "return undeclared");
    await command("build");
    const [error] = compilerErrors(document.uri);
    assert.equal(error.range.start.line, 1);
    assert.match(error.message, /undeclared/);

    await replace(document, "undeclared", "0");
    await command("build");
    assert.deepEqual(compilerErrors(document.uri), []);
    assert.deepEqual(readdirSync(inWorkspace("errors").fsPath), ["a $b.cu"]);
  });

  itWith(["nvcc"], "is a task that follows the settings and can name its output", async () => {
    write("include/answer.h", "#define ANSWER (BASE + 2)\n");
    write("task.cu", '#include <cstdio>\n#include "answer.h"\nint main() { printf("%d", ANSWER); }\n');
    await configure({ includePaths: ["include"], defines: ["BASE=40"] });
    assert.equal(await runTask({ action: "build", file: "${workspaceFolder}/task.cu", output: "out/task.exe" }), 0);
    assert.equal(execFileSync(inWorkspace("out/task.exe").fsPath, { encoding: "utf8" }), "42");
  });

  it("is a task that fails when there is nothing to build", async () => {
    assert.equal(await runTask({ action: "build", file: "absent.cu" }), 1);
  });

  itWith(["nvcc", "sh"], "gives the chosen toolkit to new terminals", async () => {
    await configure({ toolkit: findOnPath("nvcc") });
    let attempt = 0;
    await eventually(async () => {
      // A file of its own, or the answer of a terminal that started too early would be read again and again.
      const noted = inWorkspace(`home-${attempt++}.txt`).fsPath;
      const terminal = vscode.window.createTerminal({
        shellPath: "sh",
        shellArgs: ["-c", 'echo "$CUDA_PATH:$PATH" > "$0"; read _', noted],
        env: { CUDA_PATH: "unset" },
      });
      const text = await eventually(() => /.+(?=\n)/.exec(readFileSync(noted, "utf8"))![0]);
      terminal.dispose();
      const [root, firstOnPath] = text.split(":");
      assert.ok(root === "/usr" || firstOnPath === `${root}/bin`, text);
    });
  });
});
