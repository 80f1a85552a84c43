// Between the protocol's URIs and positions and the engine's paths and offsets.
import { TextDocuments, type Connection, type Position, type Range } from "vscode-languageserver";
import { TextDocument } from "vscode-languageserver-textdocument";
import { URI } from "vscode-uri";
import { mentionsCuda } from "../features/cuda-text";
import { lineText, offsetAt, positionAt, type Location, type SourceFile } from "../source/file";
import { absolutePath, isCudaFile } from "../workspace/paths";
import { placeOf, type Place } from "../workspace/results";
import type { Sources } from "../workspace/sources";

export interface Documents {
  openFiles(): string[];
  isOpen(file: string): boolean;
  versionOf(file: string): number | undefined;
  /** It is open as C or C++, and has no word of CUDA in it. */
  isPlainCpp(file: string): boolean;
  /** Of an open file, as the client spelt it. */
  uriOf(file: string): string;
}

export interface DocumentListener {
  opened(file: string): void;
  edited(file: string): void;
  saved(file: string): void;
  closed(file: string, uri: string): void;
}

/** A document that is not on disk goes by its URI. */
export function fileOf(uri: string): string {
  return uri.startsWith("file:") ? absolutePath(URI.parse(uri).fsPath) : uri;
}

export function trackDocuments(
  connection: Connection,
  sources: Sources,
): Documents & { listen(listener: DocumentListener): void } {
  const open = new Map<string, TextDocument>();
  const synced = new TextDocuments(TextDocument);
  return {
    openFiles: () => [...open.keys()],
    isOpen: (file) => open.has(file),
    versionOf: (file) => open.get(file)?.version,
    isPlainCpp(file) {
      const document = open.get(file);
      const isCpp = document && ["c", "cpp"].includes(document.languageId) && !isCudaFile(file);
      return Boolean(isCpp && !mentionsCuda(document.getText()));
    },
    uriOf: (file) => open.get(file)?.uri ?? (/^[\w+.-]{2,}:/.test(file) ? file : URI.file(file).toString()),
    listen(listener) {
      synced.onDidChangeContent(({ document }) => {
        const file = fileOf(document.uri);
        const wasOpen = open.has(file);
        open.set(file, document);
        sources.open(file, document.getText());
        if (wasOpen) listener.edited(file);
        else listener.opened(file);
      });
      synced.onDidSave(({ document }) => listener.saved(fileOf(document.uri)));
      synced.onDidClose(({ document }) => {
        const file = fileOf(document.uri);
        open.delete(file);
        sources.close(file);
        listener.closed(file, document.uri);
      });
      synced.listen(connection);
    },
  };
}

export function rangeOfPlace({ line, column, endLine, endColumn }: Place): Range {
  return { start: { line: line - 1, character: column - 1 }, end: { line: endLine - 1, character: endColumn - 1 } };
}

export function rangeOf(location: Location): Range {
  return rangeOfPlace(placeOf(location));
}

export function positionOf(file: SourceFile, offset: number): Position {
  const { line, column } = positionAt(file, offset);
  return { line: line - 1, character: column - 1 };
}

/** A character past the end of its line means the end of that line. */
export function offsetOf(file: SourceFile, { line, character }: Position): number {
  return offsetAt(file, { line: line + 1, column: Math.min(character, lineText(file, line + 1).length) + 1 });
}
