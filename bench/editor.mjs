// Plays an editor against the real language server.
import { transformSync } from "esbuild";
import { execa } from "execa";
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { TextDocument } from "vscode-languageserver-textdocument";
import { createMessageConnection, StreamMessageReader, StreamMessageWriter } from "vscode-languageserver/node";
import { inPackage, PROBE } from "./processes.mjs";

export const INDEXING_MILLISECONDS = 5000;

// The server is started as the extension starts it.
const { code } = transformSync(readFileSync(inPackage("server/src/lsp/node-flags.ts")), { loader: "ts" });
const { serverFlags } = await import(`data:text/javascript,${encodeURIComponent(code)}`);

/** An editor that can be asked to refresh, as VS Code can, is answered as soon as the edited function is checked. */
export async function startEditor(folder, { refreshSupport = false } = {}) {
  const args = ["--expose-gc", ...serverFlags(), ...PROBE, inPackage("dist/server.cjs"), "--stdio"];
  const server = execa(process.execPath, args, { ipc: true, buffer: false, reject: false, stderr: "ignore" });
  const connection = createMessageConnection(
    new StreamMessageReader(server.stdout),
    new StreamMessageWriter(server.stdin),
  );
  connection.onRequest("workspace/diagnostic/refresh", () => null);
  connection.listen();
  const capabilities = { textDocument: { diagnostic: {} }, workspace: { diagnostics: { refreshSupport } } };
  await connection.sendRequest("initialize", { processId: null, rootUri: pathToFileURL(folder).href, capabilities });
  await connection.sendNotification("initialized", {});

  async function open(file, text = readFileSync(file, "utf8")) {
    const uri = pathToFileURL(file).href;
    const document = TextDocument.create(uri, "cuda-cpp", 0, text);
    const diagnostics = async () =>
      (await connection.sendRequest("textDocument/diagnostic", { textDocument: { uri } })).items;
    await connection.sendNotification("textDocument/didOpen", {
      textDocument: { uri, languageId: "cuda-cpp", version: 0, text },
    });
    await diagnostics();

    /** Returns the milliseconds until the diagnostics for the new text. */
    async function change(contentChange) {
      const { version } = TextDocument.update(document, [contentChange], document.version + 1);
      const start = performance.now();
      await connection.sendNotification("textDocument/didChange", {
        textDocument: { uri, version },
        contentChanges: [contentChange],
      });
      await diagnostics();
      return performance.now() - start;
    }

    const literals = text
      .split("\n")
      .map((code, line) => ({ line, character: code.indexOf("0.5f"), length: "0.5f".length }))
      .filter(({ character }) => character >= 0);
    return {
      text: () => document.getText(),
      diagnostics,
      change,
      /** In a generated program, gives a kernel or a host function a text it never had. */
      edit() {
        const version = document.version + 1;
        const literal = literals[(version * 7919) % literals.length];
        const { line, character, length } = literal;
        const text = `0.5${version}f`;
        literal.length = text.length;
        return change({ range: { start: { line, character }, end: { line, character: character + length } }, text });
      },
    };
  }

  return {
    open,
    /** Resident bytes, and the bytes of the heap that a collection leaves. */
    async memory() {
      const answer = server.getOneMessage();
      await server.sendMessage("memory");
      return answer;
    },
    async stop() {
      await connection.sendRequest("shutdown");
      await connection.sendNotification("exit");
      await server;
      connection.dispose();
    },
  };
}
