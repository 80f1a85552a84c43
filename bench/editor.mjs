// Plays an editor against the real language server.
import { execa } from "execa";
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { createMessageConnection, StreamMessageReader, StreamMessageWriter } from "vscode-languageserver/node";
import { inPackage, PROBE } from "./processes.mjs";

export async function startEditor(folder) {
  const args = ["--expose-gc", ...PROBE, inPackage("dist/server.cjs"), "--stdio"];
  const server = execa(process.execPath, args, { ipc: true, buffer: false, reject: false, stderr: "ignore" });
  const connection = createMessageConnection(
    new StreamMessageReader(server.stdout),
    new StreamMessageWriter(server.stdin),
  );
  connection.listen();
  const capabilities = { textDocument: { diagnostic: {} } };
  await connection.sendRequest("initialize", { processId: null, rootUri: pathToFileURL(folder).href, capabilities });
  await connection.sendNotification("initialized", {});

  async function open(file) {
    const uri = pathToFileURL(file).href;
    const text = readFileSync(file, "utf8");
    const diagnose = () => connection.sendRequest("textDocument/diagnostic", { textDocument: { uri } });
    await connection.sendNotification("textDocument/didOpen", {
      textDocument: { uri, languageId: "cuda-cpp", version: 0, text },
    });
    await diagnose();

    const literals = text
      .split("\n")
      .map((code, line) => ({ line, character: code.indexOf("0.5f"), length: "0.5f".length }))
      .filter(({ character }) => character >= 0);
    let version = 0;
    return {
      /** Gives a kernel or a host function a text it never had. Returns the milliseconds until its diagnostics. */
      async edit() {
        const literal = literals[(++version * 7919) % literals.length];
        const { line, character, length } = literal;
        const change = {
          range: { start: { line, character }, end: { line, character: character + length } },
          text: `0.5${version}f`,
        };
        literal.length = change.text.length;
        const start = performance.now();
        await connection.sendNotification("textDocument/didChange", {
          textDocument: { uri, version },
          contentChanges: [change],
        });
        await diagnose();
        return performance.now() - start;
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
