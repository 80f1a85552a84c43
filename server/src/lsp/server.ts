// Puts the language server together.
import {
  createConnection,
  IPCMessageReader,
  IPCMessageWriter,
  TextDocumentSyncKind,
  type Connection,
  type InitializeParams,
  type ServerCapabilities,
} from "vscode-languageserver/node";
import { version } from "../../../package.json";
import { COMPLETION_TRIGGERS } from "../features/completion";
import { SIGNATURE_TRIGGERS } from "../features/signature-help";
import { CELL_LANGUAGES } from "../source/embedding";
import { packageRootOf, startEngine, type Bundle } from "../workspace/bundle";
import { languageOfLocale, useLanguage } from "../workspace/language";
import { createLiveAnalysis } from "../workspace/live";
import { expectLongLife } from "../workspace/v8-tuning";
import { createWorkspace } from "../workspace/workspace";
import { serveAnnotations } from "./annotations";
import { serveAssistance } from "./assistance";
import { clientOf, type Client } from "./client";
import { createClosedFiles } from "./closed-files";
import { CODE_ACTION_KINDS, serveCodeActions } from "./code-actions";
import { SERVER_COMMANDS, serveCommands } from "./commands";
import { trackDocuments } from "./documents";
import { followEvents } from "./events";
import { createFolders } from "./folders";
import { serveNavigation } from "./navigation";
import { createPublisher } from "./publisher";
import { serveRequests } from "./requests";
import type { Session } from "./session";
import { serveWorkspaceCheck } from "./workspace-check";

export function startServer(bundle: Bundle, transport: "stdio" | "ipc"): void {
  const connection =
    transport === "ipc"
      ? createConnection(new IPCMessageReader(process), new IPCMessageWriter(process))
      : createConnection(process.stdin, process.stdout);
  expectLongLife();
  // One failed piece of background work is no reason to take every other feature away.
  process.on("unhandledRejection", (error) => connection.console.error(String((error as Error)?.stack ?? error)));

  connection.onInitialize(async (params) => {
    if (params.locale) useLanguage(languageOfLocale(params.locale) ?? "en", packageRootOf(bundle));
    const client = await startSession(connection, params, bundle);
    return { capabilities: capabilitiesFor(client), serverInfo: { name: "Warpwise", version } };
  });
  connection.listen();
}

async function startSession(connection: Connection, params: InitializeParams, bundle: Bundle): Promise<Client> {
  const client = clientOf(params);
  const folders = createFolders(connection, client, params);
  const workspace = createWorkspace(folders.projectOptions());
  const documents = trackDocuments(connection, workspace.sources);
  const engine = await startEngine(workspace.sources, bundle);
  const live = createLiveAnalysis(workspace, engine);
  const session: Session = {
    connection,
    client,
    bundle,
    documents,
    folders,
    workspace,
    engine,
    live,
    configured: Promise.resolve(),
  };

  const closedFiles = createClosedFiles(session);
  const publisher = createPublisher(session, closedFiles);
  const check = serveWorkspaceCheck(session, closedFiles);
  const listener = followEvents(session, publisher, check);
  documents.listen(listener);
  serveCommands(session, check, (file) => listener.saved(file));
  for (const serve of [serveCodeActions, serveAssistance, serveNavigation, serveAnnotations, serveRequests])
    serve(session);
  return client;
}

function capabilitiesFor(client: Client): ServerCapabilities {
  return {
    textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
    notebookDocumentSync: {
      notebookSelector: [{ notebook: "jupyter-notebook", cells: CELL_LANGUAGES.map((language) => ({ language })) }],
      save: true,
    },
    diagnosticProvider: { identifier: "warpwise", interFileDependencies: true, workspaceDiagnostics: false },
    codeActionProvider: client.hasActionLiterals ? { codeActionKinds: CODE_ACTION_KINDS } : true,
    hoverProvider: true,
    completionProvider: { triggerCharacters: COMPLETION_TRIGGERS, resolveProvider: true },
    signatureHelpProvider: { triggerCharacters: SIGNATURE_TRIGGERS },
    definitionProvider: true,
    referencesProvider: true,
    documentSymbolProvider: true,
    workspaceSymbolProvider: true,
    inlayHintProvider: true,
    codeLensProvider: client.hasCommands ? {} : undefined,
    executeCommandProvider: { commands: SERVER_COMMANDS },
    workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
  };
}
