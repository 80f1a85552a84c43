import assert from "node:assert/strict";
import * as vscode from "vscode";
import { recordedReportFor } from "../harness/reports";
import { command, eventually, example, inCheckout, itWith, lineOf, open, replace, tidyUp, write } from "./editor";

async function lensTitles(document: vscode.TextDocument, over: string) {
  const lenses: vscode.CodeLens[] = await vscode.commands.executeCommand(
    "vscode.executeCodeLensProvider",
    document.uri,
    100,
  );
  return lenses.filter(({ range }) => range.start.line === lineOf(document, over)).map((lens) => lens.command!.title);
}

const showsLens = (document: vscode.TextDocument, over: string, title: RegExp) =>
  eventually(async () => assert.match((await lensTitles(document, over)).join("\n"), title));

describe("kernels", () => {
  afterEach(tidyUp);

  it("have Run over main", async () => {
    const { document } = await open("lens.cu", example("hello.cu"));
    await showsLens(document, "int main", /Run/);
  });

  it("show their measured time, stale after an edit and fresh after its undoing", async () => {
    const { document } = await open("timed.cu", example("vector-add.cu"));
    const report = recordedReportFor(inCheckout("test/fixtures/reports/vector-add.json"), document.fileName);
    await command("openReport", write("timed.json", report));
    await showsLens(document, "void vectorAdd", /^\$\(dashboard\) [\d.]+ µs$/m);
    await replace(document, "a[i] + b[i];", "a[i] - b[i];");
    await showsLens(document, "void vectorAdd", /µs \(stale\)$/m);
    await replace(document, "a[i] - b[i];", "a[i] + b[i];");
    await showsLens(document, "void vectorAdd", /µs$/m);
  });

  itWith(["nvcc", "nvidia-smi"], "show what ptxas says of the unsaved text, and what limits occupancy", async () => {
    const { document } = await open("resources.cu", example("four-bugs.cu"));
    await showsLens(document, "void sumHalves", /^\d+ registers · 1 KiB shared · occupancy 100%$/m);
    await replace(document, "tile[256]", "tile[10240]");
    await showsLens(document, "void sumHalves", /40 KiB shared · occupancy 63%, limited by shared memory$/m);
  });

  itWith(["nvcc"], "have their PTX beside them, and it follows an edit", async () => {
    const { document } = await open("listing.cu", example("vector-add.cu"));
    await command("showPtx");
    const isListing = (editor: vscode.TextEditor) => editor.document.fileName.endsWith("listing.ptx");
    const listing = await eventually(
      () => vscode.window.visibleTextEditors.find(isListing) ?? assert.fail("no listing"),
    );
    assert.equal(vscode.window.activeTextEditor!.document, document);
    assert.match(listing.document.getText(), /add\.f32/);
    await replace(document, "a[i] + b[i];", "a[i] * b[i];");
    await eventually(() => assert.match(listing.document.getText(), /mul\.f32/));
  });
});
