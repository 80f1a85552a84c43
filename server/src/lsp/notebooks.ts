// Follows the cells of the notebooks that a client has open.
import { NotebookCellKind, type Connection, type NotebookCell, type TextDocumentItem } from "vscode-languageserver";
import { TextDocument } from "vscode-languageserver-textdocument";

export interface NotebookListener {
  /** With its code cells, in order. Called for a notebook that has just opened, too. */
  changed(uri: string, cells: readonly TextDocument[]): void;
  saved(uri: string): void;
  closed(uri: string): void;
}

interface Synced {
  readonly cells: NotebookCell[];
  readonly texts: Map<string, TextDocument>;
}

/** The library's `NotebookDocuments` would not do: it is silent when cells only change places. */
export function followNotebooks({ notebooks: { synchronization } }: Connection, listener: NotebookListener): void {
  const notebooks = new Map<string, Synced>();

  function take({ texts }: Synced, items: readonly TextDocumentItem[] = []): void {
    for (const { uri, languageId, version, text } of items)
      texts.set(uri, TextDocument.create(uri, languageId, version, text));
  }

  function tell(uri: string, { cells, texts }: Synced): void {
    const code = cells.filter(({ kind }) => kind === NotebookCellKind.Code);
    listener.changed(
      uri,
      code.flatMap(({ document }) => texts.get(document) ?? []),
    );
  }

  synchronization.onDidOpenNotebookDocument(({ notebookDocument: { uri, cells }, cellTextDocuments }) => {
    const synced: Synced = { cells, texts: new Map() };
    notebooks.set(uri, synced);
    take(synced, cellTextDocuments);
    tell(uri, synced);
  });

  synchronization.onDidChangeNotebookDocument(({ notebookDocument: { uri }, change }) => {
    const synced = notebooks.get(uri);
    const { structure, textContent } = change.cells ?? {};
    if (!synced || (!structure && !textContent)) return;
    if (structure) {
      synced.cells.splice(structure.array.start, structure.array.deleteCount, ...(structure.array.cells ?? []));
      for (const closed of structure.didClose ?? []) synced.texts.delete(closed.uri);
      take(synced, structure.didOpen);
    }
    for (const { document, changes } of textContent ?? []) {
      const text = synced.texts.get(document.uri);
      if (text) TextDocument.update(text, changes, document.version);
    }
    tell(uri, synced);
  });

  synchronization.onDidSaveNotebookDocument(({ notebookDocument }) => listener.saved(notebookDocument.uri));
  synchronization.onDidCloseNotebookDocument(({ notebookDocument: { uri } }) => {
    if (notebooks.delete(uri)) listener.closed(uri);
  });
}
