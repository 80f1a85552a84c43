import * as l10n from "@vscode/l10n";
import * as vscode from "vscode";
import { pythonHoldsCuda } from "../../../server/src/api";
import { gpuImportIn } from "../editor/python";
import { Service } from "../editor/service";
import { isOn, onSettingChanged } from "../editor/settings";

/** Over the import of a GPU framework. It needs no server. */
export class ScriptLenses extends Service implements vscode.CodeLensProvider {
  readonly onDidChangeCodeLenses = this.onDidChange;

  constructor() {
    super();
    this.hold(
      vscode.languages.registerCodeLensProvider({ language: "python", scheme: "file" }, this),
      onSettingChanged(["codeLens.run"], () => this.changed()),
    );
  }

  provideCodeLenses(document: vscode.TextDocument): vscode.CodeLens[] {
    const offset = isOn("codeLens.run", document.uri) ? gpuImportIn(document) : undefined;
    if (offset === undefined) return [];
    const { range } = document.lineAt(document.positionAt(offset));
    const lens = (title: string, command: string): vscode.CodeLens =>
      new vscode.CodeLens(range, { title, command, arguments: [document.uri] });
    return [
      lens(`$(play) ${l10n.t("Time on the GPU")}`, "warpwise.runScript"),
      ...(pythonHoldsCuda(document.getText()) ? [lens(l10n.t("Check on the GPU"), "warpwise.checkRun")] : []),
    ];
  }
}
