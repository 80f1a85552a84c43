import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import * as vscode from "vscode";
import {
  command,
  configure,
  eventually,
  example,
  inWorkspace,
  lineOf,
  open,
  replace,
  ruleOf,
  rulesIn,
  skip,
  tidyUp,
  write,
} from "./editor";

const FOUR = ["divergent-barrier", "memory-leak", "missing-bounds-check", "uncoalesced-access"];
const without = (rule: string) => FOUR.filter((each) => each !== rule);
const shows = (file: vscode.Uri, rules: string[]) => eventually(() => assert.deepEqual(rulesIn(file), rules));

/** The children of this extension host that run our server. */
function serverProcesses() {
  return readdirSync("/proc").filter((pid) => {
    try {
      const parent = /^PPid:\s*(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, "utf8"))![1];
      return (
        Number(parent) === process.pid && /warpwise.*server\.cjs/.test(readFileSync(`/proc/${pid}/cmdline`, "utf8"))
      );
    } catch {
      return false;
    }
  });
}

describe("findings", () => {
  afterEach(tidyUp);

  it("are the four bugs, and an edit that cures one clears it", async () => {
    const { document } = await open("cure.cu", example("four-bugs.cu"));
    await shows(document.uri, FOUR);
    await replace(document, "x[i] *= 2.0f;", "if (i < n) x[i] *= 2.0f;");
    await shows(document.uri, without("missing-bounds-check"));
  });

  it("say what a length counts, where the kernel never checks against it", async () => {
    const kernel = "__global__ void clear(float* v, int n) { v[blockIdx.x * blockDim.x + threadIdx.x] = 0; }";
    const { document } = await open(
      "length.cu",
      `${kernel}\nvoid f(float* v, int n) { clear<<<(n + 255) / 256, 256>>>(v, n); }\n`,
    );
    await shows(document.uri, ["missing-bounds-check"]);
    const messages = vscode.languages.getDiagnostics(document.uri).map(({ message }) => message);
    assert.match(messages.join(), /past the 1000 elements that 'n' counts\. The kernel never checks against 'n'/);
  });

  it("can be cured by a quick fix", async () => {
    const { document } = await open("quick-fix.cu", example("four-bugs.cu"));
    await shows(document.uri, FOUR);
    const { range } = vscode.languages.getDiagnostics(document.uri).find((each) => ruleOf(each) === "memory-leak")!;
    // The editor drops an answer that it finds outdated.
    const edit = await eventually(async () => {
      const actions: vscode.CodeAction[] = await vscode.commands.executeCommand(
        "vscode.executeCodeActionProvider",
        document.uri,
        range,
        "quickfix",
        10,
      );
      return actions[0].edit!;
    });
    await vscode.workspace.applyEdit(edit);
    assert.match(document.getText(), /cudaFree\(sums\)/);
    await shows(document.uri, without("memory-leak"));
  });

  it("appear in an untitled file", async () => {
    await command("openBugExample");
    const { document } = await eventually(() => vscode.window.activeTextEditor ?? assert.fail("no editor is active"));
    assert.ok(document.isUntitled);
    await shows(document.uri, FOUR);
  });

  it("stand on the same text in a file with a BOM and CRLF", async () => {
    const text = `\ufeff// 向量\n${example("four-bugs.cu")}`.replaceAll("\n", "\r\n");
    const { document } = await open("中文 目录/bom.cu", text);
    await shows(document.uri, FOUR);
    const found = vscode.languages
      .getDiagnostics(document.uri)
      .find((each) => ruleOf(each) === "missing-bounds-check")!;
    assert.equal(found.range.start.line, lineOf(document, "x[i] *="));
    assert.equal(document.getText(found.range), "x[i]");
  });

  it("follow each root's own settings", async () => {
    const second = await open("roots.cu", example("four-bugs.cu"), 1);
    const settings = vscode.workspace.getConfiguration("warpwise", second.document.uri);
    await settings.update("check.rules", { "memory-leak": "off" }, vscode.ConfigurationTarget.WorkspaceFolder);
    await shows(second.document.uri, without("memory-leak"));
    const first = await open("roots.cu", example("four-bugs.cu"));
    await shows(first.document.uri, FOUR);
    await settings.update("check.rules", undefined, vscode.ConfigurationTarget.WorkspaceFolder);
  });

  it("move with a renamed file, and go with a deleted one", async () => {
    const { document } = await open("before.cu", example("four-bugs.cu"));
    await shows(document.uri, FOUR);
    const renamed = inWorkspace("after.cu");
    const edit = new vscode.WorkspaceEdit();
    edit.renameFile(document.uri, renamed);
    await vscode.workspace.applyEdit(edit);
    await shows(renamed, FOUR);
    await shows(document.uri, []);

    const deletion = new vscode.WorkspaceEdit();
    deletion.deleteFile(renamed);
    await vscode.workspace.applyEdit(deletion);
    await shows(renamed, []);
  });

  it("link to their rule's page, which opens rendered and offline", async () => {
    const { document } = await open("page.cu", example("four-bugs.cu"));
    await shows(document.uri, FOUR);
    const found = vscode.languages.getDiagnostics(document.uri).find((each) => ruleOf(each) === "memory-leak")!;
    const { target } = found.code as { target: vscode.Uri };
    assert.equal(target.scheme, "command");
    await vscode.commands.executeCommand(target.path, ...JSON.parse(target.query));
    await eventually(() => {
      const tab = vscode.window.tabGroups.all
        .flatMap(({ tabs }) => tabs)
        .find(({ label }) => label.includes("memory-leak.md"));
      assert.ok(tab?.input instanceof vscode.TabInputWebview);
    });
  });

  for (let round = 1; round <= Number(process.env.WARPWISE_TEST_CRASHES ?? 1); round++) {
    it(`come back after the server has crashed${round > 1 ? ` (${round})` : ""}`, async function () {
      if (process.platform !== "linux") skip(this, "finding the server's process needs /proc");
      // This also forgets earlier crashes, after five of which the server is left dead.
      await command("restartServer");
      const { document } = await open(`crash-${round}.cu`, example("four-bugs.cu"));
      await shows(document.uri, FOUR);
      const [crashed] = serverProcesses();
      // The server dies with this very edit on its way, and the editor hears of it only after the writes have failed.
      const killer = vscode.workspace.onDidChangeTextDocument((event) => {
        if (event.document !== document) return;
        killer.dispose();
        process.kill(Number(crashed), "SIGKILL");
        while (!/^State:\s*Z[^]*^Threads:\s*1$/m.test(readFileSync(`/proc/${crashed}/status`, "utf8")));
      });
      await replace(document, "cudaFree(x);", "cudaFree(x);\n  cudaFree(sums);");
      await shows(document.uri, without("memory-leak"));
      assert.equal(serverProcesses().length, 1);
      assert.notEqual(serverProcesses()[0], crashed);
    });
  }

  it("follow edits after Restart Language Server", async () => {
    const { document } = await open("restart.cu", example("four-bugs.cu"));
    await command("restartServer");
    await replace(document, "x[i] *= 2.0f;", "if (i < n) x[i] *= 2.0f;");
    await shows(document.uri, without("missing-bounds-check"));
  });

  it("do not depend on a toolkit", async () => {
    await configure({ toolkit: "/no/such/toolkit" });
    const { document } = await open("no-toolkit.cu", example("four-bugs.cu"));
    await command("build");
    await shows(document.uri, FOUR);
  });

  it("reach closed files in every root through Check Whole Workspace", async () => {
    const closed = [0, 1].map((root) => write("deep/closed.cu", example("four-bugs.cu"), root));
    await command("checkWorkspace");
    for (const file of closed) await shows(file, FOUR);
    await configure({ "check.rules": { "memory-leak": "off" } });
    for (const file of closed) await shows(file, without("memory-leak"));
    await configure({ "check.rules": undefined });
    for (const file of closed) await shows(file, FOUR);
  });

  it("follow a header into 200 closed files", async () => {
    const { document } = await open("many/size.h", "#define BYTES 64\n");
    const user = '#include "size.h"\nvoid f() { char* d; cudaMalloc(&d, 64); cudaMemset(d, 0, BYTES); cudaFree(d); }\n';
    const users = Array.from({ length: 200 }, (_, index) => write(`many/${index}.cu`, user));
    const broken = (count: number) =>
      eventually(() => assert.equal(users.filter((file) => rulesIn(file).length > 0).length, count));
    await command("checkWorkspace");
    await replace(document, "64", "128");
    await broken(200);
    await replace(document, "128", "64");
    await broken(0);
    await vscode.workspace.fs.delete(inWorkspace("many"), { recursive: true });
  });
});
