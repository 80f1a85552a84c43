// The editor's folders, and the settings of each.
import type { Connection, InitializeParams, WorkspaceFoldersChangeEvent } from "vscode-languageserver";
import { URI } from "vscode-uri";
import { absolutePath, innermost } from "../workspace/paths";
import type { ProjectOptions } from "../workspace/projects";
import type { Client } from "./client";
import { fileOf } from "./documents";
import { parseSettings, type Settings } from "./settings";

export interface Folders {
  roots(): string[];
  change(event: WorkspaceFoldersChangeEvent): void;
  /** Asks the client if it answers such questions, and else takes `pushed` or what it pushed last. */
  loadSettings(pushed?: unknown): Promise<void>;
  settingsFor(file: string): Settings;
  complaints(): string[];
  projectOptions(): ProjectOptions;
}

export function createFolders(connection: Connection, client: Client, params: InitializeParams): Folders {
  const first = params.rootUri ?? (params.rootPath ? URI.file(params.rootPath).toString() : undefined);
  let uris = params.workspaceFolders?.map(({ uri }) => uri) ?? (first ? [first] : []);
  let section = client.settings;
  let general = parseSettings(section);
  let byRoot = new Map<string, Settings>();

  const localUris = (): string[] => uris.filter((uri) => uri.startsWith("file:"));
  const roots = (): string[] => localUris().map(fileOf);
  const settingsOfRoot = (root: string | undefined): Settings => byRoot.get(root ?? "") ?? general;

  return {
    roots,
    change({ added, removed }) {
      const gone = new Set([...removed, ...added].map(({ uri }) => fileOf(uri)));
      uris = [...uris.filter((uri) => !gone.has(fileOf(uri))), ...added.map(({ uri }) => uri)];
    },
    async loadSettings(pushed) {
      section = pushed ?? section;
      const scopes = localUris();
      const items = [undefined, ...scopes].map((scopeUri) => ({ scopeUri, section: "warpwise" }));
      const asked = client.answersConfiguration ? connection.workspace.getConfiguration(items) : undefined;
      const answers: unknown = await asked?.catch(() => undefined);
      const settingsAt = (index: number): Settings =>
        parseSettings((Array.isArray(answers) ? (answers[index] as unknown) : undefined) ?? section);
      general = settingsAt(0);
      byRoot = new Map(scopes.map((uri, index) => [fileOf(uri), settingsAt(index + 1)]));
    },
    settingsFor: (file) => settingsOfRoot(innermost(roots(), file)),
    complaints: () => [general, ...byRoot.values()].flatMap(({ complaints }) => complaints),
    projectOptions: () => ({
      folders: roots().map((base) => ({ base, configuration: settingsOfRoot(base).configuration })),
      otherwise: { base: roots()[0] ?? absolutePath("."), configuration: general.configuration },
    }),
  };
}
