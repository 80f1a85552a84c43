import { expect, it } from "vitest";
import { GUARDED, launching, notebook, UNGUARDED } from "../python/checking";
import { CAPABLE, codes, PATIENCE, startEditor } from "./editor";

const STRIDED = `__global__ void column(float* m) {{ m[threadIdx.x * 32] = 0; }}\n`;
const SCRIPT = `import cupy as cp
kernel = cp.RawKernel(f"""
${UNGUARDED.replace(/[{}]/g, "$&$&")}${STRIDED}""", "scale")
${launching()}`;
const WHOLE = { start: { line: 0, character: 0 }, end: { line: 99, character: 0 } };

it("serves the CUDA in a script at the script's own places", async () => {
  const editor = await startEditor({ "k.py": SCRIPT });
  const { ask, request, rangeOf, pull } = editor;
  const textDocument = editor.textDocument("k.py");
  await editor.open("k.py", SCRIPT, "python");
  const [finding] = await pull("k.py");
  expect(finding).toMatchObject({ code: "missing-bounds-check", range: rangeOf("k.py", "v[i]") });

  expect(await ask("textDocument/hover", "k.py", "blockDim")).toMatchObject({ range: { start: { line: 3 } } });
  expect(await ask("textDocument/hover", "k.py", "n + 255")).toBeNull();
  expect((await ask("warpwise/picture", "k.py", "v[i]")).picture).toMatchObject({ kind: "access", transactions: 4 });
  expect((await ask("warpwise/picture", "k.py", "kernel((")).picture).toMatchObject({
    kind: "launch",
    grid: [4, 1, 1],
  });
  const hints = await request("textDocument/inlayHint", { textDocument, range: WHOLE });
  expect(hints.map(({ position }) => position)).toEqual([
    rangeOf("k.py", "= 0; }}").end,
    rangeOf("k.py", "cp.int32(n)))").end,
  ]);

  const actionsAt = (range) =>
    request("textDocument/codeAction", { textDocument, range, context: { diagnostics: [] } });
  for (const title of [/for this line/, /for this file/, /i < n/]) {
    await editor.apply(
      "k.py",
      (await actionsAt(finding.range)).find((action) => title.test(action.title)),
    );
    expect(codes(await pull("k.py"))).not.toContain("missing-bounds-check");
    await editor.replace("k.py", editor.text("k.py"), SCRIPT);
  }
  await editor.replace("k.py", SCRIPT, "print(1)");
  expect(await pull("k.py")).toEqual([]);
});

it("follows a notebook's cells as they are edited, moved and closed", async () => {
  const texts = {
    a: `import cupy as cp\nkernel = cp.RawKernel('''\n${GUARDED}''', "scale")`,
    b: launching(1000, "n // 256"),
  };
  const capabilities = { ...CAPABLE, textDocument: { ...CAPABLE.textDocument, diagnostic: undefined } };
  const editor = await startEditor({ "n.ipynb": notebook("md:title", texts.a, texts.b) }, { capabilities });
  const uri = editor.uri("n.ipynb");
  const cell = (name: string) => `vscode-notebook-cell:/n.ipynb#${name}`;
  const shown = () => ["a", "b"].map((name) => codes(editor.pushed(cell(name))));
  const change = (cells: object) =>
    editor.notify("notebookDocument/didChange", { notebookDocument: { uri, version: 2 }, change: { cells } });

  await editor.request("warpwise/checkWorkspace", {});
  await expect.poll(() => editor.pushed("n.ipynb")?.[0]?.message, PATIENCE).toMatch(/^Cell 3, line 2: The grid/);

  const cells = ["a", "b"].map((name) => ({ kind: 2, document: cell(name) }));
  await editor.notify("notebookDocument/didOpen", {
    notebookDocument: { uri, notebookType: "jupyter-notebook", version: 1, cells },
    cellTextDocuments: Object.entries(texts).map(([name, text]) => ({
      uri: cell(name),
      languageId: "python",
      version: 1,
      text,
    })),
  });
  await expect.poll(shown, PATIENCE).toEqual([[], ["incomplete-grid"]]);
  expect(editor.pushed("n.ipynb")).toEqual([]);
  const [{ range, relatedInformation }] = editor.pushed(cell("b"));
  expect(relatedInformation.at(-1).location).toMatchObject({ uri: cell("a"), range: { start: { line: 4 } } });

  await change({ structure: { array: { start: 0, deleteCount: 2, cells: cells.toReversed() } } });
  await expect.poll(shown, PATIENCE).toEqual([[], []]);
  await change({ structure: { array: { start: 0, deleteCount: 2, cells } } });
  await expect.poll(shown, PATIENCE).toEqual([[], ["incomplete-grid"]]);

  const context = { diagnostics: [] };
  const [fix] = await editor.request("textDocument/codeAction", { textDocument: { uri: cell("b") }, range, context });
  const [edit] = fix.edit.changes[cell("b")];
  expect(edit).toMatchObject({ newText: "(n + 255) // 256", range: { start: { line: 1, character: 8 } } });
  await change({
    textContent: [{ document: { uri: cell("b"), version: 2 }, changes: [{ ...edit, text: edit.newText }] }],
  });
  await expect.poll(shown, PATIENCE).toEqual([[], []]);

  await editor.notify("notebookDocument/didClose", { notebookDocument: { uri }, cellTextDocuments: [] });
  await expect.poll(() => codes(editor.pushed("n.ipynb")), PATIENCE).toEqual(["incomplete-grid"]);
});
