import { existsSync } from "node:fs";
import * as vscode from "vscode";
import { openDocumentAt } from "../editor/documents";
import type { SourcePlace } from "../panel/protocol";
import { problemsOf, type BuildDiagnostic, type Report } from "../../../toolchain/api";

const SEVERITIES = {
  error: vscode.DiagnosticSeverity.Error,
  warning: vscode.DiagnosticSeverity.Warning,
  note: vscode.DiagnosticSeverity.Information,
};

interface Problem {
  readonly place: SourcePlace;
  readonly severity: keyof typeof SEVERITIES;
  readonly lines: readonly (string | undefined)[];
  readonly source: string;
  readonly code?: string;
  readonly related?: readonly { readonly site: SourcePlace; readonly message: string }[];
}

/** The word at the column, or else the line's text. */
function rangeOf({ file, line, column }: SourcePlace): vscode.Range {
  const start = new vscode.Position(Math.max(0, line - 1), Math.max(0, (column ?? 1) - 1));
  const document = openDocumentAt(file);
  if (column !== undefined || !document || start.line >= document.lineCount) return new vscode.Range(start, start);
  const { range, firstNonWhitespaceCharacterIndex } = document.lineAt(start);
  return range.with({ start: start.with({ character: firstNonWhitespaceCharacterIndex }) });
}

function toDiagnostic({ place, severity, lines, source, code, related = [] }: Problem): vscode.Diagnostic {
  return {
    range: rangeOf(place),
    message: lines.filter(Boolean).join("\n"),
    severity: SEVERITIES[severity],
    source,
    code,
    relatedInformation: related.map(({ site, message }) => ({
      location: new vscode.Location(vscode.Uri.file(site.file), rangeOf(site)),
      message,
    })),
  };
}

function publish(collection: vscode.DiagnosticCollection, problems: readonly Problem[]): void {
  collection.clear();
  collection.set(problems.map((problem) => [vscode.Uri.file(problem.place.file), [toDiagnostic(problem)]]));
}

/** What the last build and the last run found, in the Problems view. What names no line goes on the program's first. */
export class Problems implements vscode.Disposable {
  private readonly ofBuild = vscode.languages.createDiagnosticCollection("warpwise-build");
  private readonly ofRun = vscode.languages.createDiagnosticCollection("warpwise-run");

  showBuild(program: string, diagnostics: readonly BuildDiagnostic[]): void {
    const problems = diagnostics.map(({ file = program, line = 1, column, ...found }) => ({
      place: { file, line, column },
      severity: found.severity,
      lines: [found.message, found.cause, found.cure, found.command],
      source: found.tool === "compiler" ? "nvcc" : found.tool,
      code: found.code,
    }));
    publish(this.ofBuild, problems);
  }

  showRun(report: Report | undefined): void {
    if (!report) return this.ofRun.clear();
    const first = report.program.sources[0];
    const source = report.mode === "sanitize" ? "compute-sanitizer" : "warpwise run";
    const problems = problemsOf(report).flatMap(({ site, severity, message, cure, related }) => {
      const place = site ?? (first && { file: first.file, line: 1 });
      // A report may come from another machine.
      return place && existsSync(place.file) ? [{ place, severity, lines: [message, cure], source, related }] : [];
    });
    publish(this.ofRun, problems);
  }

  dispose(): void {
    this.ofBuild.dispose();
    this.ofRun.dispose();
  }
}
