// A compiler's or a run's problem moves with its line, and goes when that line is edited.
import * as vscode from "vscode";

/** How many lines the change moves `line` by. Undefined where it alters the line. */
function shiftOf(
  line: number,
  { range: { start, end }, text }: vscode.TextDocumentContentChangeEvent,
): number | undefined {
  if (line < start.line) return 0;
  const endsBefore = end.character === 0 && (text === "" ? start.character === 0 : text.endsWith("\n"));
  if (line > end.line || (line === end.line && endsBefore))
    return text.split("\n").length - 1 - (end.line - start.line);
  const opensLineBelow = start.isEqual(end) && start.character > 0 && /^\r?\n/.test(text);
  return opensLineBelow ? 0 : undefined;
}

export function movedBy(
  edit: vscode.TextDocumentChangeEvent,
  before: readonly vscode.Diagnostic[],
): readonly vscode.Diagnostic[] {
  let diagnostics = before;
  for (const change of edit.contentChanges)
    diagnostics = diagnostics.flatMap(({ range: { start, end }, ...rest }) => {
      const shift = shiftOf(start.line, change);
      return shift === undefined
        ? []
        : [{ ...rest, range: new vscode.Range(start.translate(shift), end.translate(shift)) }];
    });
  return diagnostics;
}

export function followEdit(collection: vscode.DiagnosticCollection, edit: vscode.TextDocumentChangeEvent): void {
  const diagnostics = collection.get(edit.document.uri) ?? [];
  if (diagnostics.length > 0) collection.set(edit.document.uri, movedBy(edit, diagnostics));
}
