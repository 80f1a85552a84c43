import * as vscode from "vscode";
import { mentionsCuda } from "../../../server/src/api";
import { isCuda } from "../editor/documents";
import { Service } from "../editor/service";
import { isOn, onSettingChanged } from "../editor/settings";
import { hasCppServer } from "../language/server";
import { movedBy } from "../run/moving-problems";
import { problemOfBuild, toDiagnostic } from "../run/problems";
import { isMissingFile, type BuildDiagnostic } from "../../../toolchain/api";
import type { DeviceCompiler } from "./compiler";
import { fileNameOf, type DeviceProduct } from "./device-code";
import type { Resources } from "./resources";

/** By the Uri of the file that they are in. */
type Errors = Map<string, readonly vscode.Diagnostic[]>;

/** Their findings are compile errors, with a fix. */
const TEXT_RULES: readonly unknown[] = ["fullwidth-character", "misspelt-name", "launch-arguments"];

function isWanted(document: vscode.TextDocument): boolean {
  return !document.isClosed && !hasCppServer() && isOn("codeLens.resources", document.uri);
}

function isProgram(document: vscode.TextDocument): boolean {
  return isCuda(document) && /\.cu$/i.test(fileNameOf(document));
}

function errorsOf({ document, inputs }: DeviceProduct, diagnostics: readonly BuildDiagnostic[]): Errors {
  const errors: Errors = new Map();
  // A header that nothing includes need not compile by itself.
  if (!isProgram(document) && !inputs?.requests.some(({ header }) => header)) return errors;
  for (const found of diagnostics) {
    if (found.severity !== "error" || !found.file) continue;
    const uri = (found.file === fileNameOf(document) ? document.uri : vscode.Uri.file(found.file)).toString();
    // What is wrong in the toolkit's own files is the doctor's to tell.
    if (!inputs?.uris.includes(uri)) continue;
    // The project's real build may well know where the header is.
    const severity = isMissingFile(found) ? "note" : "error";
    const diagnostic = toDiagnostic(problemOfBuild(found.file, { ...found, severity }));
    errors.set(uri, [...(errors.get(uri) ?? []), diagnostic]);
  }
  return errors;
}

/** Whether the last build or the analyser has said it already. */
function tellsCompileError({ source, code }: vscode.Diagnostic): boolean {
  return source === "nvcc" || source === "ptxas" || TEXT_RULES.includes(typeof code === "object" ? code.value : code);
}

/** The errors of the background compilation, in the Problems view. Until it has run again, they follow their lines. */
export class CompileErrors extends Service {
  private readonly collection = vscode.languages.createDiagnosticCollection("warpwise-compile");
  private readonly errors = new Map<vscode.TextDocument, Errors>();
  private published = "";

  constructor(
    compiler: DeviceCompiler,
    private readonly resources: Resources,
  ) {
    super();
    const refresh = (): void => this.refresh();
    this.hold(
      this.collection,
      compiler.onDidChange(refresh),
      vscode.workspace.onDidCloseTextDocument(refresh),
      vscode.extensions.onDidChange(refresh),
      onSettingChanged(["besideCppTools", "codeLens.resources"], refresh),
      vscode.workspace.onDidChangeTextDocument((edit) => this.followEdit(edit)),
      vscode.languages.onDidChangeDiagnostics(() => this.publish()),
    );
    // A file with errors stays followed out of view, since it may be mended in a header.
    compiler.follow(() => {
      const visible = vscode.window.visibleTextEditors.map(({ document }) => document);
      const programs = visible.filter((document) => isProgram(document) && mentionsCuda(document.getText()));
      return [...programs, ...this.errors.keys()].filter(isWanted).map((document) => resources.productOf(document));
    });
  }

  private refresh(): void {
    for (const document of this.errors.keys()) if (!isWanted(document)) this.errors.delete(document);
    for (const document of vscode.workspace.textDocuments) {
      const product = this.resources.productOf(document);
      if (!product.diagnostics || !isWanted(document)) continue;
      const errors = errorsOf(product, product.diagnostics);
      if (errors.size > 0) this.errors.set(document, errors);
      else this.errors.delete(document);
    }
    this.publish();
  }

  private followEdit(edit: vscode.TextDocumentChangeEvent): void {
    const uri = edit.document.uri.toString();
    for (const errors of this.errors.values()) {
      const before = errors.get(uri);
      if (before) errors.set(uri, movedBy(edit, before));
    }
    this.publish();
  }

  private publish(): void {
    const shown = new Map<string, [vscode.Uri, vscode.Diagnostic[]]>();
    for (const [name, diagnostics] of [...this.errors.values()].flatMap((errors) => [...errors])) {
      const uri = vscode.Uri.parse(name);
      const own = this.collection.get(uri) ?? [];
      const others = vscode.languages.getDiagnostics(uri).filter((each) => !own.includes(each));
      const toldLines = others.filter(tellsCompileError).map(({ range }) => range.start.line);
      for (const each of diagnostics.filter(({ range }) => !toldLines.includes(range.start.line)))
        shown.set(JSON.stringify([name, each.range, each.message]), [uri, [each]]);
    }
    // Publishing is itself a change of diagnostics.
    const key = [...shown.keys()].join();
    if (key === this.published) return;
    this.published = key;
    this.collection.clear();
    this.collection.set([...shown.values()]);
  }
}
