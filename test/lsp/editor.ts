// A client for the real server process.
import { execa } from "execa";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";
import { TextDocument } from "vscode-languageserver-textdocument";
import { createMessageConnection, StreamMessageReader, StreamMessageWriter } from "vscode-languageserver/node";
import { URI } from "vscode-uri";
import { CLI, PLAIN_ENGLISH } from "../cli/warpwise";
import { createProject, type Files } from "../workspace/project";

const SERVER = fileURLToPath(new URL("../../dist/server.cjs", import.meta.url));

export const PATIENCE = { timeout: 60_000, interval: 20 };

/** What VS Code offers, as far as the server looks. */
export const CAPABLE = {
  textDocument: {
    diagnostic: {},
    publishDiagnostics: { relatedInformation: true, codeDescriptionSupport: true, versionSupport: true },
    hover: { contentFormat: ["markdown", "plaintext"] },
    completion: { completionItem: { snippetSupport: true, documentationFormat: ["markdown", "plaintext"] } },
    codeAction: { codeActionLiteralSupport: { codeActionKind: { valueSet: [] } }, isPreferredSupport: true },
    documentSymbol: { hierarchicalDocumentSymbolSupport: true },
  },
  workspace: {
    configuration: true,
    workspaceFolders: true,
    didChangeWatchedFiles: { dynamicRegistration: true },
    diagnostics: { refreshSupport: true },
  },
  window: { workDoneProgress: true },
};

interface Options {
  capabilities?: object;
  /** Names in the project; null for an editor with no folder. */
  folders?: string[] | null;
  /** By folder name. */
  settings?: Record<string, object>;
  initialize?: object;
  throughCli?: boolean;
}

export async function startEditor(
  files: Files,
  { capabilities = CAPABLE, folders = ["."], settings = {}, ...options }: Options = {},
) {
  const project = createProject(files);
  const uri = (name: string) => (name.includes(":") ? name : URI.file(project.at(name)).toString());
  const args = options.throughCli ? [CLI, "lsp", "--stdio"] : [SERVER, "--stdio"];
  const server = execa(process.execPath, args, { env: PLAIN_ENGLISH, buffer: false, reject: false, stderr: "inherit" });
  const connection = createMessageConnection(
    new StreamMessageReader(server.stdout),
    new StreamMessageWriter(server.stdin),
  );
  onTestFinished(async () => {
    connection.dispose();
    server.kill();
    await server;
  });

  const received: { method: string; params }[] = [];
  connection.onNotification((method, params) => void received.push({ method, params }));
  connection.onUnhandledProgress(
    ({ token, value }) => void received.push({ method: "$/progress", params: { token, value } }),
  );
  connection.onRequest((method, params) => {
    received.push({ method, params });
    if (method !== "workspace/configuration") return null;
    const { items } = params as { items: { scopeUri?: string }[] };
    return items.map(({ scopeUri }) => Object.entries(settings).find(([name]) => uri(name) === scopeUri)?.[1] ?? null);
  });
  connection.listen();

  const request = (method: string, params?: object, ...rest) => connection.sendRequest(method, params, ...rest);
  const notify = (method: string, params: object) => connection.sendNotification(method, params);
  const workspaceFolders = folders?.map((name) => ({ name, uri: uri(name) })) ?? null;
  const initialized = await request("initialize", {
    processId: null,
    rootUri: null,
    workspaceFolders,
    capabilities,
    ...options.initialize,
  });
  await notify("initialized", {});

  const texts = new Map<string, TextDocument>();
  const textDocument = (name: string) => ({ uri: uri(name) });
  const all = (method: string) => received.filter((each) => each.method === method).map(({ params }) => params);

  function change(name: string, range, text: string) {
    const document = texts.get(name)!;
    TextDocument.update(document, [{ range, text }], document.version + 1);
    return notify("textDocument/didChange", {
      textDocument: { uri: uri(name), version: document.version },
      contentChanges: [{ range, text }],
    });
  }

  function rangeOf(name: string, text: string) {
    const document = texts.get(name)!;
    const start = document.getText().indexOf(text);
    if (start < 0) throw new Error(`${name} does not hold ${text}`);
    return { start: document.positionAt(start), end: document.positionAt(start + text.length) };
  }

  return {
    ...project,
    ...{ uri, server, connection, initialized, received, request, notify, all, textDocument, rangeOf },
    text: (name: string) => texts.get(name)!.getText(),
    open(name: string, text = readFileSync(project.at(name), "utf8"), languageId = "cuda-cpp") {
      texts.set(name, TextDocument.create(uri(name), languageId, 1, text));
      return notify("textDocument/didOpen", {
        textDocument: { uri: uri(name), languageId, version: 1, text },
      });
    },
    close: (name: string) => notify("textDocument/didClose", { textDocument: textDocument(name) }),
    replace: (name: string, old: string, text: string) => change(name, rangeOf(name, old), text),
    apply(name: string, { edit }) {
      const document = texts.get(name)!;
      const whole = { start: document.positionAt(0), end: document.positionAt(Infinity) };
      return change(name, whole, TextDocument.applyEdits(document, edit.changes[uri(name)]));
    },
    /** Asks about the start of `text`. */
    ask: (method: string, name: string, text: string, more = {}) =>
      request(method, { textDocument: textDocument(name), position: rangeOf(name, text).start, ...more }),
    pull: async (name: string) =>
      (await request("textDocument/diagnostic", { textDocument: textDocument(name) })).items,
    /** Undefined until something was pushed. */
    pushed: (name: string) =>
      all("textDocument/publishDiagnostics").findLast((each) => each.uri === uri(name))?.diagnostics,
    /** 1 is created, 2 changed, 3 deleted. */
    watched: (changes: Record<string, 1 | 2 | 3>) =>
      notify("workspace/didChangeWatchedFiles", {
        changes: Object.entries(changes).map(([name, type]) => ({ uri: uri(name), type })),
      }),
  };
}

/** The rules of the diagnostics above a hint. */
export function codes(diagnostics?: { code?: string; severity: number }[]) {
  return diagnostics?.filter(({ severity }) => severity < 4).map(({ code }) => code);
}
