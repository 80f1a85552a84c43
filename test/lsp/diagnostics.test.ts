import { existsSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect, it } from "vitest";
import { CancellationToken, CancellationTokenSource, LSPErrorCodes } from "vscode-languageserver";
import { FITS, FULLWIDTH, LEAKS, OVERRUNS } from "../workspace/project";
import { codes, PATIENCE, startEditor } from "./editor";

it("answers a pull for the text as it then is, and pushes nothing to a client that pulls", async () => {
  const editor = await startEditor({ "a.cu": OVERRUNS });
  await editor.open("a.cu");
  const [diagnostic] = await editor.pull("a.cu");
  expect(diagnostic).toMatchObject({
    code: "missing-bounds-check",
    source: "warpwise",
    range: { start: { line: 1, character: 2 } },
  });
  expect(diagnostic.relatedInformation.map(({ location }) => [location.uri, location.range.start.line])).toContainEqual(
    [editor.uri("a.cu"), 7],
  );
  expect(readFileSync(fileURLToPath(diagnostic.codeDescription.href), "utf8")).toContain("missing-bounds-check");
  void editor.replace("a.cu", "1000", "1024");
  expect(codes(await editor.pull("a.cu"))).toEqual([]);
  expect(editor.pushed("a.cu")).toBeUndefined();
});

it("serves a client with no optional capability and no folder, through the command line, and asks it nothing", async () => {
  const editor = await startEditor({ "a.cu": LEAKS }, { capabilities: {}, folders: null, throughCli: true });
  await editor.open("a.cu");
  await expect.poll(() => codes(editor.pushed("a.cu")), PATIENCE).toEqual(["memory-leak"]);
  expect(codes(await editor.pull("a.cu"))).toEqual(["memory-leak"]);
  await editor.replace("a.cu", "}", "cudaFree(d); }");
  await expect.poll(() => codes(editor.pushed("a.cu")), PATIENCE).toEqual([]);
  await editor.replace("a.cu", "cudaFree(d);", "");
  await expect.poll(() => codes(editor.pushed("a.cu")), PATIENCE).toEqual(["memory-leak"]);
  await editor.close("a.cu");
  await expect.poll(() => editor.pushed("a.cu"), PATIENCE).toEqual([]);
  expect(new Set(editor.received.map(({ method }) => method))).toEqual(new Set(["textDocument/publishDiagnostics"]));
  await editor.connection.sendRequest("shutdown");
  await editor.connection.sendNotification("exit");
  expect((await editor.server).exitCode).toBe(0);
});

it("drops a request that was cancelled before its turn", async () => {
  const settings = deferred();
  const editor = await startEditor({ "a.cu": LEAKS });
  editor.connection.onRequest("workspace/configuration", () => settings.promise);
  await editor.notify("workspace/didChangeConfiguration", { settings: null });
  await editor.open("a.cu");
  const source = new CancellationTokenSource();
  const stale = editor.request("textDocument/diagnostic", { textDocument: editor.textDocument("a.cu") }, source.token);
  source.cancel();
  const refusal = expect(stale).rejects.toMatchObject({ code: LSPErrorCodes.RequestCancelled });
  await editor.request("warpwise/rulePage", { rule: "none" });
  settings.resolve([]);
  await refusal;
});

/** So many kernels that analysing them takes many slices on any machine. */
const MANY_KERNELS = Array.from({ length: 400 }, (_, index) =>
  FITS.replaceAll("scale", `scale${index}`).replace("main", `stage${index}`),
).join("");

/** Returns once the server has answered a later request, and so has begun on this one. */
async function beginPull(editor: Awaited<ReturnType<typeof startEditor>>, token = CancellationToken.None) {
  let isAnswered = false;
  const answer = editor.request("textDocument/diagnostic", { textDocument: editor.textDocument("a.cu") }, token);
  void Promise.allSettled([answer]).then(() => (isAnswered = true));
  await editor.request("warpwise/compileOptions", { textDocument: editor.textDocument("a.cu") });
  expect(isAnswered).toBe(false);
  return { answer };
}

it("stops an analysis under way when its request is cancelled, and goes on with it for the next", async () => {
  const editor = await startEditor({});
  await editor.open("a.cu", MANY_KERNELS + LEAKS);
  const source = new CancellationTokenSource();
  const { answer } = await beginPull(editor, source.token);
  source.cancel();
  await expect(answer).rejects.toMatchObject({ code: LSPErrorCodes.RequestCancelled });
  expect(codes(await editor.pull("a.cu"))).toEqual(["memory-leak"]);
});

it("turns an analysis under way to the newest text", async () => {
  const editor = await startEditor({});
  await editor.open("a.cu", MANY_KERNELS + LEAKS);
  const { answer } = await beginPull(editor);
  await editor.replace("a.cu", LEAKS, FULLWIDTH);
  expect(codes((await answer).items)).toEqual(["fullwidth-character"]);
});

it("pushes nothing for a text that was edited while it was analysed", async () => {
  const editor = await startEditor(
    {},
    { capabilities: { textDocument: { publishDiagnostics: { versionSupport: true } } } },
  );
  await editor.open("a.cu", MANY_KERNELS + LEAKS);
  await editor.request("textDocument/documentSymbol", { textDocument: editor.textDocument("a.cu") });
  await editor.replace("a.cu", LEAKS, FULLWIDTH);
  await expect.poll(() => codes(editor.pushed("a.cu")), PATIENCE).toEqual(["fullwidth-character"]);
  expect(editor.all("textDocument/publishDiagnostics").filter(({ version }) => version !== 2)).toEqual([]);
});

function deferred() {
  let resolve = (_: unknown) => void _;
  const promise = new Promise((settle) => (resolve = settle));
  return { promise, resolve };
}

it("checks an untitled file, at the right column after Chinese and emoji", async () => {
  const editor = await startEditor({});
  await editor.open("untitled:Untitled-1", `#include "none.h"\r\n${FULLWIDTH.replace("1；", "/* 一😀 */ 1；")}`);
  expect(await editor.pull("untitled:Untitled-1")).toMatchObject([
    { code: "fullwidth-character", range: editor.rangeOf("untitled:Untitled-1", "；") },
  ]);
});

it("keeps one function's findings while another is typed", async () => {
  const editor = await startEditor({ "a.cu": `__global__ void k(int* v) /*|*/\n${LEAKS}` });
  await editor.open("a.cu");
  for (const character of "{\n  if (v[0] > 1) { v[1] = (2 + 3); }\n}") {
    void editor.replace("a.cu", "/*|*/", `${character}/*|*/`);
    expect(codes(await editor.pull("a.cu")), editor.text("a.cu")).toContain("memory-leak");
  }
});

it("says why a file past a limit is not checked", async () => {
  const editor = await startEditor({});
  await editor.open("a.cu", " ".repeat(9 * 2 ** 20));
  expect(await editor.pull("a.cu")).toMatchObject([{ message: expect.stringContaining("8 MiB") }]);
  expect(await editor.ask("textDocument/hover", "a.cu", " ")).toBeNull();
});

it("offers a fix, fix-all and comments that each clear their finding", async () => {
  const editor = await startEditor({ "a.cu": LEAKS + FULLWIDTH + FULLWIDTH.replace("one", "two") });
  const actionsAt = (text: string, only?: string[]) =>
    editor.request("textDocument/codeAction", {
      textDocument: editor.textDocument("a.cu"),
      range: editor.rangeOf("a.cu", text),
      context: { diagnostics: [], only },
    });
  const after = async (action) => {
    await editor.apply("a.cu", action);
    const left = codes(await editor.pull("a.cu"));
    await editor.close("a.cu");
    await editor.open("a.cu");
    return left;
  };
  await editor.open("a.cu");
  const actions = await actionsAt("；");
  const titled = (title: string) => actions.find((action) => action.title.includes(title));
  expect(actions[0]).toMatchObject({ kind: "quickfix", isPreferred: true });
  expect(await after(actions[0])).toEqual(["memory-leak", "fullwidth-character"]);
  expect(await after(titled("for this line"))).toEqual(["memory-leak", "fullwidth-character"]);
  expect(await after(titled("for this file"))).toEqual(["memory-leak"]);
  const onSave = await actionsAt("void", ["source.fixAll"]);
  expect(onSave).toMatchObject([{ kind: "source.fixAll.warpwise" }]);
  expect(await after(onSave[0])).not.toContain("fullwidth-character");
});

it("speaks the client's language", async (context) => {
  context.skip(!existsSync("l10n/bundle.l10n.zh-cn.json"), "there is no Chinese bundle");
  const editor = await startEditor({ "a.cu": LEAKS }, { initialize: { locale: "zh-cn" } });
  await editor.open("a.cu");
  expect(await editor.pull("a.cu")).toMatchObject([
    {
      code: "memory-leak",
      message: expect.stringMatching(/\p{Script=Han}/u),
      codeDescription: { href: expect.stringContaining("/zh-cn/") },
    },
  ]);
});
