// Between the protocol's URIs and positions and the engine's paths and offsets.
import path from "node:path";
import {
  TextDocuments,
  type Connection,
  type Location as ProtocolLocation,
  type Position,
  type Range,
} from "vscode-languageserver";
import { TextDocument } from "vscode-languageserver-textdocument";
import { URI } from "vscode-uri";
import { mentionsCuda } from "../features/cuda-text";
import { isPythonFile, pythonHoldsCuda } from "../source/embedding";
import { lineText, offsetAt, positionAt, type Location, type SourceFile } from "../source/file";
import { notebookOf } from "../source/notebook";
import { absolutePath, isCudaFile } from "../workspace/paths";
import { placeOf, type Place } from "../workspace/results";
import type { Sources } from "../workspace/sources";
import { followNotebooks } from "./notebooks";

export interface Documents {
  openFiles(): string[];
  isOpen(file: string): boolean;
  versionOf(file: string): number | undefined;
  /** It is open as C, C++ or Python, and has no word of CUDA in it. So has a cell or a buffer that is gone. */
  lacksCuda(file: string): boolean;
  /** Of an open file, as the client spelt it. */
  uriOf(file: string): string;
  /** For a cell, its notebook. */
  fileAt(uri: string): string;
  /** Of the code cells of an open notebook, in order. */
  cellsOf(file: string): readonly string[] | undefined;
  /** A place in an open notebook is in its cell, and one in a closed notebook in the JSON. */
  locate(place: Place): ProtocolLocation;
  /** In the text of the notebook's code. */
  offsetInCell(notebook: SourceFile, uri: string, position: Position): number | undefined;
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

interface OpenDocument {
  readonly uri: string;
  readonly version: number;
  readonly lacksCuda: boolean;
  /** Of a notebook. */
  readonly cells?: readonly string[];
}

function isWithoutCuda(file: string, languageId: string, text: string): boolean {
  if (isPythonFile(file)) return !pythonHoldsCuda(text);
  return languageId === "python" || (["c", "cpp"].includes(languageId) && !isCudaFile(file) && !mentionsCuda(text));
}

export function trackDocuments(
  connection: Connection,
  sources: Sources,
): Documents & { listen(listener: DocumentListener): void } {
  const open = new Map<string, OpenDocument>();
  const synced = new TextDocuments(TextDocument);
  const uriOf = (file: string): string =>
    open.get(file)?.uri ?? (/^[\w+.-]{2,}:/.test(file) ? file : URI.file(file).toString());

  function listen(listener: DocumentListener): void {
    function changed(document: Omit<OpenDocument, "lacksCuda">, languageId: string, text: string): void {
      const file = fileOf(document.uri);
      const wasOpen = open.has(file);
      open.set(file, { ...document, lacksCuda: isWithoutCuda(file, languageId, text) });
      sources.open(file, text);
      if (wasOpen) listener.edited(file);
      else listener.opened(file);
    }

    function closed(uri: string): void {
      open.delete(fileOf(uri));
      sources.close(fileOf(uri));
      listener.closed(fileOf(uri), uri);
    }

    const saved = (uri: string): void => listener.saved(fileOf(uri));
    synced.onDidChangeContent(({ document }) =>
      changed({ uri: document.uri, version: document.version }, document.languageId, document.getText()),
    );
    synced.onDidSave(({ document }) => saved(document.uri));
    synced.onDidClose(({ document }) => closed(document.uri));
    synced.listen(connection);
    followNotebooks(connection, {
      saved,
      closed,
      changed(uri, cells) {
        const version = (open.get(fileOf(uri))?.version ?? 0) + 1;
        const text = notebookOf(cells.map((cell) => cell.getText()));
        changed({ uri, version, cells: cells.map((cell) => cell.uri) }, "python", text);
      },
    });
  }

  return {
    openFiles: () => [...open.keys()],
    isOpen: (file) => open.has(file),
    versionOf: (file) => open.get(file)?.version,
    lacksCuda: (file) => open.get(file)?.lacksCuda ?? !path.isAbsolute(file),
    uriOf,
    fileAt: (uri) => [...open].find(([, { cells }]) => cells?.includes(uri))?.[0] ?? fileOf(uri),
    cellsOf: (file) => open.get(file)?.cells,
    locate(place) {
      const cell = place.cell && open.get(place.file)?.cells?.[place.cell - 1];
      return cell
        ? { uri: cell, range: rangeOfPlace(place) }
        : { uri: uriOf(place.file), range: rangeOfPlace(place.saved ?? place) };
    },
    offsetInCell(file, uri, { line, character }) {
      const cell = file.notebook?.cells[open.get(file.path)?.cells?.indexOf(uri) ?? -1];
      return cell && Math.min(cell.end, offsetOf(file, { line: positionOf(file, cell.start).line + line, character }));
    },
    listen,
  };
}

function rangeOfPlace({ line, column, endLine, endColumn }: Place): Range {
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
