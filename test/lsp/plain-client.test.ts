// A client gets nothing that it did not declare.
import { expect, it } from "vitest";
import { FULLWIDTH, OVERRUNS } from "../workspace/project";
import { CAPABLE, codes, PATIENCE, startEditor } from "./editor";

async function startPlain(text: string, capabilities = {}) {
  const editor = await startEditor({ "a.cu": text }, { capabilities });
  await editor.open("a.cu");
  const actionsAt = (word: string) =>
    editor.request("textDocument/codeAction", {
      textDocument: editor.textDocument("a.cu"),
      range: editor.rangeOf("a.cu", word),
      context: { diagnostics: [] },
    });
  return { ...editor, actionsAt };
}

it("gets plain text, the first version's kinds, and a finding's notes in its message", async () => {
  const editor = await startPlain(OVERRUNS);
  const { contents } = await editor.ask("textDocument/hover", "a.cu", "cudaMalloc");
  expect(contents.kind).toBe("plaintext");
  expect(contents.value).toMatch(/^cudaError_t cudaMalloc\(void \*\*devPtr, size_t size\)\n[^]*\n\nPitfall: /);
  expect(contents.value).not.toMatch(/[`\\]/);

  const items = await editor.ask("textDocument/completion", "a.cu", "cudaFree");
  expect(items.filter(({ kind }) => !(kind >= 1 && kind <= 18))).toEqual([]);
  const item = items.find(({ label }) => label === "cudaFree");
  expect((await editor.request("completionItem/resolve", item)).documentation).toMatch(/^[^`]+$/);
  const [signature] = (await editor.ask("textDocument/signatureHelp", "a.cu", "n * sizeof")).signatures;
  expect(signature.documentation).toMatch(/^[^`]+$/);

  await expect.poll(() => editor.pushed("a.cu"), PATIENCE).toBeDefined();
  const [{ diagnostics, ...rest }] = editor.all("textDocument/publishDiagnostics");
  expect(Object.keys(rest)).toEqual(["uri"]);
  expect(Object.keys(diagnostics[0]).sort()).toEqual(["code", "message", "range", "severity", "source"]);
  expect(diagnostics[0].message).toMatch(/\na\.cu:8: .*1024/);
});

it("gets plain text where it prefers that to Markdown", async () => {
  const editor = await startPlain(OVERRUNS, { textDocument: { hover: { contentFormat: ["plaintext", "markdown"] } } });
  expect((await editor.ask("textDocument/hover", "a.cu", "cudaMalloc")).contents.kind).toBe("plaintext");
});

it("gets fixes as commands, which the server has it apply", async () => {
  const editor = await startPlain(FULLWIDTH, { workspace: { applyEdit: true } });
  expect(editor.initialized.capabilities.codeActionProvider).toBe(true);
  const actions = await editor.actionsAt("；");
  for (const action of actions) expect(Object.keys(action).sort()).toEqual(["arguments", "command", "title"]);
  await editor.request("workspace/executeCommand", actions[0]);
  await editor.apply("a.cu", editor.all("workspace/applyEdit")[0]);
  expect(codes(await editor.pull("a.cu"))).toEqual([]);
});

it("is offered no edit that it could not apply", async () => {
  const editor = await startPlain(FULLWIDTH);
  expect(await editor.actionsAt("；")).toMatchObject([{ title: "Disable fullwidth-character for this project" }]);
});

it("is told of no preferred fix unless it asks", async () => {
  const { codeActionLiteralSupport } = CAPABLE.textDocument.codeAction;
  const editor = await startPlain(FULLWIDTH, { textDocument: { codeAction: { codeActionLiteralSupport } } });
  const [fix] = await editor.actionsAt("；");
  expect(fix).toHaveProperty("edit");
  expect(fix).not.toHaveProperty("isPreferred");
});
