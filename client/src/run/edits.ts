import { existsSync } from "node:fs";
import { readFile, stat } from "node:fs/promises";
import path from "node:path";
import * as vscode from "vscode";
import { decode, LIMITS } from "../../../server/src/api";
import { openDocumentAt } from "../editor/documents";
import { Service } from "../editor/service";
import { isStale, type Report, type Sourced } from "../../../toolchain/api";

const keyOf = (file: string): string => vscode.Uri.file(file).toString();
const isHere = (file: string): boolean => path.isAbsolute(file) && existsSync(path.dirname(file));

/** A report that somebody sent may name a device, or a huge file. */
export async function savedText(file: string): Promise<string | undefined> {
  try {
    const status = await stat(file);
    return status.isFile() && status.size <= LIMITS.fileBytes ? decode(await readFile(file)).text : undefined;
  } catch {
    return undefined;
  }
}

/** Which of a report's sources now differ from what was run, in the editor or on disk. */
export class Edits<Shown extends Sourced = Report> extends Service {
  /** Settles when each source has been looked at once. */
  readonly ready: Promise<unknown>;
  private readonly sources: ReadonlyMap<string, string>;
  private readonly edited = new Set<string>();

  /** The sources of a report from elsewhere may never have been here, which is no edit. */
  constructor(
    readonly report: Shown,
    private readonly isOwn: boolean,
  ) {
    super();
    const files = report.program.sources.map(({ file }) => file);
    this.sources = new Map(files.map((file) => [keyOf(file), file]));
    const follow = (uri: vscode.Uri): void => {
      const file = this.sources.get(uri.toString());
      if (file) void this.check(file);
    };
    for (const folder of new Set(files.filter(isHere).map((file) => path.dirname(file)))) {
      const watcher = vscode.workspace.createFileSystemWatcher(
        new vscode.RelativePattern(vscode.Uri.file(folder), "*"),
      );
      this.hold(watcher, watcher.onDidChange(follow), watcher.onDidCreate(follow), watcher.onDidDelete(follow));
    }
    this.hold(
      vscode.workspace.onDidChangeTextDocument(({ document }) => follow(document.uri)),
      vscode.workspace.onDidOpenTextDocument(({ uri }) => follow(uri)),
      vscode.workspace.onDidCloseTextDocument(({ uri }) => follow(uri)),
    );
    this.ready = Promise.all(files.map((file) => this.check(file)));
  }

  get isStale(): boolean {
    return this.edited.size > 0;
  }

  /** Undefined where the report is not about the file. */
  isEdited(file: vscode.Uri): boolean | undefined {
    const source = this.sources.get(file.toString());
    return source === undefined ? undefined : this.edited.has(source);
  }

  private async check(file: string): Promise<void> {
    const saved = openDocumentAt(file)?.isDirty ? undefined : await savedText(file);
    const open = openDocumentAt(file);
    const text = open?.isDirty ? open.getText() : saved;
    const isEdited = text === undefined ? this.isOwn : isStale(this.report, file, text) === true;
    if (isEdited === this.edited.has(file)) return;
    if (isEdited) this.edited.add(file);
    else this.edited.delete(file);
    this.changed();
  }
}
