import { expect, it } from "vitest";
import { launching, OVERRUNS, UNGUARDED } from "../workspace/project";
import { PATIENCE, startEditor } from "./editor";

const WHOLE = { start: { line: 0, character: 0 }, end: { line: 99, character: 0 } };

it("draws an access under the user's options, and says when the code is half typed", async () => {
  const editor = await startEditor({ "a.cu": OVERRUNS });
  await editor.open("a.cu");
  expect(await editor.ask("warpwise/picture", "a.cu", "v[")).toMatchObject({
    picture: { kind: "access", transactions: 4, block: [256, 1, 1], blockOrigin: "program" },
  });
  expect(
    (await editor.ask("warpwise/picture", "a.cu", "v[", { options: { block: [8, 1, 1] } })).picture.transactions,
  ).toBe(1);
  expect(await editor.ask("warpwise/picture", "a.cu", "return")).toEqual({ picture: null, isUnreadable: false });
  await editor.replace("a.cu", "threadIdx.x]", "");
  expect(await editor.ask("warpwise/picture", "a.cu", "v[")).toEqual({ picture: null, isUnreadable: true });
});

it("gives a header's kernel the block of its launch", async () => {
  const editor = await startEditor({
    "k.cuh": UNGUARDED,
    "main.cu": `#include "k.cuh"\n${launching(1000).replace("256>>>", "96>>>")}`,
  });
  await editor.open("k.cuh");
  await expect
    .poll(() => editor.request("warpwise/kernels", { textDocument: editor.textDocument("k.cuh") }), PATIENCE)
    .toMatchObject([
      { name: "scale", nameRange: editor.rangeOf("k.cuh", "scale"), block: [96, 1, 1], isBlockAssumed: false },
    ]);
  expect((await editor.ask("warpwise/picture", "k.cuh", "v[")).picture).toMatchObject({ block: [96, 1, 1] });
});

it("serves hover, completion, signature help, hints, lenses and the outline", async () => {
  const initialize = { initializationOptions: { hasCommands: true } };
  const editor = await startEditor(
    { "a.cu": OVERRUNS },
    { initialize, settings: { ".": { inlayHints: { launchParameters: false } } } },
  );
  const textDocument = editor.textDocument("a.cu");
  await editor.open("a.cu");
  expect(await editor.ask("textDocument/hover", "a.cu", "threadIdx")).toMatchObject({
    contents: { kind: "markdown" },
    range: editor.rangeOf("a.cu", "threadIdx"),
  });
  const item = (await editor.ask("textDocument/completion", "a.cu", "ree(d)")).find(
    ({ label }) => label === "cudaFree",
  );
  expect((await editor.request("completionItem/resolve", item)).documentation.value).not.toBe("");
  expect(await editor.ask("textDocument/signatureHelp", "a.cu", "n * sizeof")).toMatchObject({ activeParameter: 1 });
  expect(await editor.request("textDocument/inlayHint", { textDocument, range: WHOLE })).toMatchObject([
    { label: expect.stringContaining("1024 threads"), position: { line: 7 } },
  ]);
  const commands = (await editor.request("textDocument/codeLens", { textDocument })).map(({ command }) => command);
  expect(commands).toContainEqual({ title: "Run", command: "warpwise.run", arguments: [textDocument.uri] });
  expect(commands).toContainEqual(expect.objectContaining({ title: "1 launch", command: "warpwise.showLocations" }));
  expect(await editor.request("textDocument/documentSymbol", { textDocument })).toMatchObject([
    { name: "scale", selectionRange: editor.rangeOf("a.cu", "scale") },
    { name: "main" },
  ]);
  expect(await editor.request("warpwise/rulePage", { rule: "memory-leak" })).toContain("cudaFree");
});

it("gives a plain client no snippets, no lenses and a flat outline", async () => {
  const editor = await startEditor({ "a.cu": OVERRUNS }, { capabilities: {} });
  await editor.open("a.cu");
  expect(editor.initialized.capabilities.codeLensProvider).toBeUndefined();
  const items = await editor.ask("textDocument/completion", "a.cu", "cudaFree");
  expect(items.length).toBeGreaterThan(0);
  expect(items.filter(({ insertTextFormat }) => insertTextFormat === 2)).toEqual([]);
  const symbols = await editor.request("textDocument/documentSymbol", { textDocument: editor.textDocument("a.cu") });
  expect(symbols[0].location.uri).toBe(editor.uri("a.cu"));
});

it("goes from a launch to its kernel in another file and back, and finds a kernel by name", async () => {
  const editor = await startEditor({
    "lib/k.cu": UNGUARDED,
    "main.cu": `__global__ void scale(float*);\n${launching(1024)}`,
    "other/own.cu": OVERRUNS,
  });
  await Promise.all([editor.open("main.cu"), editor.open("lib/k.cu")]);
  const kernel = { uri: editor.uri("lib/k.cu"), range: editor.rangeOf("lib/k.cu", "scale") };
  await expect.poll(() => editor.request("workspace/symbol", { query: "scal" }), PATIENCE).toHaveLength(2);
  expect(await editor.request("workspace/symbol", { query: "scale" })).toContainEqual({
    name: "scale",
    kind: 12,
    location: kernel,
  });
  expect(await editor.ask("textDocument/definition", "main.cu", "scale<<<")).toEqual([kernel]);
  expect(
    await editor.ask("textDocument/references", "lib/k.cu", "scale", { context: { includeDeclaration: false } }),
  ).toMatchObject([{ uri: editor.uri("main.cu"), range: { start: { line: 5 } } }]);
});
