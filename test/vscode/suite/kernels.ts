import assert from "node:assert/strict";
import * as vscode from "vscode";
import { recordedReportFor } from "../harness/reports";
import "./editing";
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

async function showPtx(name: string) {
  await command("showPtx");
  const isListing = ({ document }: vscode.TextEditor) => document.fileName.endsWith(name);
  return eventually(() => vscode.window.visibleTextEditors.find(isListing)?.document ?? assert.fail("no listing"));
}

describe("kernels", () => {
  afterEach(tidyUp);

  it("have Run over main", async () => {
    const { document } = await open("lens.cu", example("hello.cu"));
    await showsLens(document, "int main", /^Run\nRun on CPU$/m);
  });

  it("show their measured time, stale after an edit and fresh after its undoing", async () => {
    const { document } = await open("timed.cu", example("vector-add.cu"));
    const report = recordedReportFor(inCheckout("test/fixtures/reports/vector-add.json"), document.fileName);
    await command("openReport", write("timed.json", report));
    await showsLens(document, "void vectorAdd", /^\$\(dashboard\) [\d.]+ µs$/m);
    await replace(document, "a[i] + b[i];", "a[i] - b[i];");
    await showsLens(document, "void vectorAdd", /\(stale\) [\d.]+ µs$/m);
    await replace(document, "a[i] - b[i];", "a[i] + b[i];");
    await showsLens(document, "void vectorAdd", /^\$\(dashboard\) [\d.]+ µs$/m);
  });

  itWith(["nvcc", "nvidia-smi"], "show what ptxas says of the unsaved text, and what limits occupancy", async () => {
    const { document } = await open("resources.cu", example("four-bugs.cu"));
    await showsLens(document, "void sumHalves", /^\d+ registers · 1 KiB shared · occupancy 100%$/m);
    await replace(document, "tile[256]", "tile[10240]");
    await showsLens(
      document,
      "void sumHalves",
      /^\d+ registers · 40 KiB shared · occupancy 63%, limited by shared memory$/m,
    );
  });

  itWith(["nvcc"], "have their PTX beside them, which follows a header and says when it is out of date", async () => {
    write("ptx/step.h", "#define STEP(x) (x + 3.0f)\n");
    const source = '#include "step.h"\n__global__ void k(float* x) { x[0] = STEP(x[1]); }\n';
    const { document } = await open("ptx/listing.cu", source);
    const listing = await showPtx("listing.ptx");
    assert.equal(vscode.window.activeTextEditor!.document, document);
    assert.match(listing.getText(), /add\.f32/);
    // The editor may not be watching a new folder yet, so the header is written until the change is seen.
    await eventually(() => {
      if (!/OUT OF DATE|mul\.f32/.test(listing.getText())) write("ptx/step.h", "#define STEP(x) (x * 3.0f)\n");
      assert.match(listing.getText(), /^(?!\/\/ OUT OF DATE)[^]*mul\.f32/);
    });
    await replace(document, "x[1]", "y[1]");
    await eventually(() =>
      assert.match(listing.getText(), /^\/\/ OUT OF DATE\. The file does not compile.*y[^]*mul\.f32/),
    );
    await replace(document, "y[1]", "x[1]");
    await eventually(() => assert.doesNotMatch(listing.getText(), /OUT OF DATE/));
  });

  itWith(["nvcc"], "in a header are compiled as the file that launches them instantiates them", async () => {
    write(
      "template/main.cu",
      '#include "k.cuh"\n__global__ void own() {}\nint main() { fill<double, 96><<<1, 96>>>(0); }\n',
    );
    const { document } = await open(
      "template/k.cuh",
      `template <class T, int N> __global__ void fill(T* x) {
        __shared__ T s[N];
        s[threadIdx.x] = x[0] * 3;
        __syncthreads();
        x[threadIdx.x] = s[N - 1 - threadIdx.x];
      }
      template <class T> __global__ void unused(T* x) { x[0] = 1; }`,
    );
    await showsLens(document, "void fill", /^\d+ registers · 768 B shared/m);
    await showsLens(document, "void unused", /^not instantiated$/m);
    const listing = await showPtx("k.ptx");
    assert.match(
      listing.getText(),
      /^\/\/ The code of k\.cuh, as main\.cu compiles it[^]*\/\/ 3: s\[threadIdx[^]*mul\.f64/,
    );
    assert.doesNotMatch(listing.getText(), /entry _Z3own/);
  });
});
