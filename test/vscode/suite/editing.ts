import assert from "node:assert/strict";
import { readFileSync, rmSync } from "node:fs";
import iconv from "iconv-lite";
import * as vscode from "vscode";
import {
  command,
  configure,
  eventually,
  example,
  inCheckout,
  inWorkspace,
  itWith,
  open,
  replace,
  rulesIn,
  tidyUp,
  write,
} from "./editor";

const FIVE = readFileSync(inCheckout("test/vscode/editing/five.cu"), "utf8");
const ask = (provider: string, ...args: unknown[]) =>
  vscode.commands.executeCommand(`vscode.execute${provider}`, ...args);
const shows = (file: vscode.Uri, rules: string[]) => eventually(() => assert.deepEqual(rulesIn(file), rules));

const SLIPS = `__global__ void add(const float* a, float* c, int n) {
  int i = blockIdx.x * blockDim.x + threadidx.x;
  if (i < n) c[i] = a[i];
}
void solve(const float* a, float* c, int n) { add<<<(n + 255) / 256, 256>>>(a, c); }
`;

/** Waits until the file's rows of the Problems view, each as `line severity source message`, match. */
function lists(file: vscode.Uri, rows: RegExp) {
  return eventually(() => {
    const all = vscode.languages
      .getDiagnostics(file)
      .filter(({ severity }) => severity < vscode.DiagnosticSeverity.Hint);
    const shown = all.map(
      ({ range, severity, source, message }) =>
        `${range.start.line + 1} ${vscode.DiagnosticSeverity[severity]} ${source} ${message.split("\n")[0]}`,
    );
    assert.match(shown.sort().join("\n"), rows);
  });
}

/** The place of ‸ in `marked`, which the document holds without it. */
function at(document: vscode.TextDocument, marked: string) {
  return document.positionAt(document.getText().indexOf(marked.replace("‸", "")) + marked.indexOf("‸"));
}

/** The editor drops an answer that it finds outdated, so this asks until there is one. */
function quickFix(document: vscode.TextDocument, marked: string, title: RegExp): Promise<vscode.CodeAction> {
  const range = new vscode.Range(at(document, marked), at(document, marked));
  return eventually(async () => {
    const actions = await ask("CodeActionProvider", document.uri, range, "quickfix", 10);
    return actions.find((action) => title.test(action.title)) ?? assert.fail(`no action is called ${title}`);
  });
}

describe("editing", () => {
  afterEach(tidyUp);

  it("gives an index's range at its place, over all launches", async () => {
    const { document } = await open("range/five.cu", FIVE);
    const hovers = (marked: string, text: RegExp) =>
      eventually(async () => {
        const found = await ask("HoverProvider", document.uri, at(document, marked));
        assert.match(found.flatMap(({ contents }) => contents.map(({ value }) => value)).join("\n"), text);
      });
    await hovers("v[‸j]", /'j' here: 0 to 1048575\./);
    await hovers("v[‸q]", /'q' here: 0 to 51199\.[^]*0 to 63 for 1 block/);
  });

  it("offers sizes and shapes first in <<< >>>, a header's macros among them", async () => {
    write("sizes/sizes.h", "#define THREADS 128\n");
    const text = `#include "sizes.h"\n${FIVE}`.replace(
      "cudaDeviceSynchronize();",
      "dim3 shape(8, 8);\ntwice<<<1, >>>(x, n);",
    );
    const { document } = await open("sizes/five.cu", text);
    await eventually(async () => {
      const { items } = await ask("CompletionItemProvider", document.uri, at(document, "<<<1, ‸>>>"));
      const ours = items.filter(({ kind }) => kind !== vscode.CompletionItemKind.Snippet);
      const labels = ours.sort((a, b) => (a.sortText < b.sortText ? -1 : 1)).map(({ label }) => label);
      assert.deepEqual(labels.slice(0, 5), ["nThreads", "THREADS", "shape", "nBlocks", "n"]);
    });
  });

  it("puts a store's hint after its statement, under the name that the finding uses", async () => {
    const text = "__global__ void k(float* x) {\n  __shared__ float s[1024];\n  s[32 * threadIdx.x] = x[0];\n}\n";
    const { document } = await open(
      "hint.cu",
      `${text}int main() { k<<<1, 32>>>(0); return cudaDeviceSynchronize(); }\n`,
    );
    await shows(document.uri, ["bank-conflict"]);
    const [hint] = await eventually(async () => {
      const hints = await ask("InlayHintProvider", document.uri, new vscode.Range(0, 0, 4, 0));
      return hints.length > 0 ? hints : assert.fail("no hint");
    });
    assert.deepEqual([hint.label, hint.position], ["s: predicted 32 wavefronts, ideal 1", at(document, "x[0];‸")]);
    assert.match(
      vscode.languages
        .getDiagnostics(document.uri)
        .map(({ message }) => message)
        .join(),
      /32 wavefronts/,
    );
  });

  it("fixes a kernel in a .h file, and follows its unsaved text", async () => {
    const launch = "int main() { float* v; int n = 1000; cudaMalloc(&v, n * 4); k<<<4, 256>>>(v, n); cudaFree(v); }\n";
    write("dot-h/main.cu", `#include "k.h"\n${launch}`);
    const kernel =
      "__global__ void k(float* v, int n) {\n  int i = blockIdx.x * blockDim.x + threadIdx.x;\n  v[i] = 0;\n}\n";
    const { document } = await open("dot-h/k.h", kernel);
    assert.notEqual(document.languageId, "cuda-cpp");
    await shows(document.uri, ["missing-bounds-check"]);
    await vscode.workspace.applyEdit((await quickFix(document, "‸v[i]", /i < n|i >= n/)).edit!);
    await shows(document.uri, []);
    await replace(document, "v[i]", "v[i + 5000]");
    await shows(document.uri, ["out-of-bounds"]);
  });

  it("turns a rule off for the project", async () => {
    const { document } = await open("off.cu", example("four-bugs.cu"), 1);
    const action = await quickFix(document, "‸x[i] *=", /^Disable missing-bounds-check for this project$/);
    const configuration = inWorkspace("warpwise.json", 1).fsPath;
    try {
      await vscode.commands.executeCommand(action.command!.command, ...action.command!.arguments!);
      await shows(document.uri, ["divergent-barrier", "memory-leak", "uncoalesced-access"]);
      assert.deepEqual(JSON.parse(readFileSync(configuration, "utf8")).rules, { "missing-bounds-check": "off" });
    } finally {
      rmSync(configuration, { force: true });
    }
  });

  it("mends a misspelt built-in and a launch that lacks an argument", async () => {
    const document = await vscode.workspace.openTextDocument({ language: "cuda-cpp", content: SLIPS });
    await vscode.window.showTextDocument(document);
    await shows(document.uri, ["launch-arguments", "misspelt-name"]);
    await vscode.workspace.applyEdit((await quickFix(document, "‸threadidx", /^Change to threadIdx$/)).edit!);
    await shows(document.uri, ["launch-arguments"]);
    await vscode.workspace.applyEdit((await quickFix(document, "‸add<<<", /^Pass n$/)).edit!);
    await shows(document.uri, []);
    assert.match(document.getText(), /threadIdx\.x[^]*>>>\(a, c, n\)/);
  });

  it("lists the code that it left unchecked, at the faulty line", async () => {
    await configure({ "codeLens.resources": false });
    const { document } = await open(
      "unchecked.cu",
      SLIPS.replace("threadidx.x;", "threadIdx.x").replace("c); }", "c n); }"),
    );
    await lists(
      document.uri,
      /^2 Information warpwise Kernel 'add' was skipped.*\n5 Information warpwise This statement of 'solve' was not checked.*$/,
    );
    await replace(document, "__global__", "#ifdef FAST\n__global__");
    await replace(document, "void solve", "#endif\nvoid other");
    await lists(document.uri, /No kernel of this file was checked/);
  });

  itWith(["nvcc"], "lists the background compiler's errors, once each, unless a C++ extension does", async () => {
    const text = SLIPS.replace("= a[i]", "= b[i]").replace("(a, c)", "(a, c, n)");
    const { document } = await open("background.cu", text);
    const both = /^2 Error warpwise Nothing declares 'threadidx'.*\n3 Error nvcc identifier "b" is undefined$/;
    await lists(document.uri, both);
    await configure({ besideCppTools: "on" });
    await lists(document.uri, /^2 Error warpwise .*$/);
    await configure({ besideCppTools: "off" });
    await lists(document.uri, both);
    await replace(document, "b[i]", "a[i]");
    await lists(document.uri, /^2 Error warpwise .*$/);
  });

  itWith(["nvcc"], "builds a file in the encoding that the editor reads it in", async () => {
    const files = () => vscode.workspace.getConfiguration("files");
    await files().update("encoding", "windows1251", vscode.ConfigurationTarget.Workspace);
    try {
      // The compiler speaks up only if the literal has reached it as the right text.
      const text = `static_assert("Да"[0] != '\\xd0' || "Да"[1] != '\\x94', "as shown"); int main() {}`;
      const { document } = await open("encoded/main.cu", iconv.encode(text, "windows1251"));
      assert.equal(document.getText(), text);
      await command("build");
      assert.match(
        vscode.languages
          .getDiagnostics(document.uri)
          .map(({ message }) => message)
          .join(),
        /as shown/,
      );
    } finally {
      await files().update("encoding", undefined, vscode.ConfigurationTarget.Workspace);
    }
  });
});
