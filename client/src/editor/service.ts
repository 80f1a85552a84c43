import * as vscode from "vscode";

/** A long-lived part of the extension: it says when it has changed, and lets go of what it holds at the end. */
export abstract class Service implements vscode.Disposable {
  private readonly changes = new vscode.EventEmitter<void>();
  private readonly held: vscode.Disposable[] = [this.changes];
  readonly onDidChange = this.changes.event;

  protected changed(): void {
    this.changes.fire();
  }

  protected hold(...disposables: vscode.Disposable[]): void {
    this.held.push(...disposables);
  }

  dispose(): void {
    for (const disposable of this.held.splice(0)) disposable.dispose();
  }
}
