// The protocol's plain positions, as the editor's.
import * as vscode from "vscode";
import type { Location, Position, Range } from "vscode-languageclient/node";

export function toPosition({ line, character }: Position): vscode.Position {
  return new vscode.Position(line, character);
}

export function toRange({ start, end }: Range): vscode.Range {
  return new vscode.Range(toPosition(start), toPosition(end));
}

/** For the server's lens over a kernel: goes to its launch, or shows them where there are several. */
export async function showLocations(from: string, position: Position, locations: readonly Location[]): Promise<void> {
  const targets = locations.map(({ uri, range }) => new vscode.Location(vscode.Uri.parse(uri), toRange(range)));
  const origin = [vscode.Uri.parse(from), toPosition(position)];
  await vscode.commands.executeCommand("editor.action.goToLocations", ...origin, targets, "peek");
}
