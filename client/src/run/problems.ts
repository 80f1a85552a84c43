import * as l10n from "@vscode/l10n";
import { existsSync } from "node:fs";
import path from "node:path";
import * as vscode from "vscode";
import { openDocumentAt } from "../editor/documents";
import { Service } from "../editor/service";
import { withRenderedRulePages } from "../language/rule-pages";
import type { SourcePlace } from "../panel/protocol";
import { problemsOf, type BuildDiagnostic, type Report } from "../../../toolchain/api";
import { followEdit } from "./moving-problems";
import type { Results } from "./results";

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
  readonly code?: vscode.Diagnostic["code"];
  readonly related?: readonly { readonly site: SourcePlace; readonly message: string }[];
}

/** The word at the column, or else the line's code. */
function rangeOf({ file, line, column }: SourcePlace): vscode.Range {
  const start = new vscode.Position(Math.max(0, line - 1), Math.max(0, (column ?? 1) - 1));
  const document = openDocumentAt(file);
  if (column !== undefined || !document || start.line >= document.lineCount) return new vscode.Range(start, start);
  const { text, firstNonWhitespaceCharacterIndex } = document.lineAt(start);
  const code = text.replace(/(?<=[;{})])\s*\/\/[^"]*$/, "");
  return new vscode.Range(start.line, firstNonWhitespaceCharacterIndex, start.line, code.length);
}

export function toDiagnostic({ place, severity, lines, source, code, related = [] }: Problem): vscode.Diagnostic {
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

export function problemOfBuild(
  program: string,
  { file = program, line = 1, column, ...found }: BuildDiagnostic,
): Problem {
  return {
    place: { file, line, column },
    severity: found.severity,
    lines: [found.message, found.cause, found.cure, found.command],
    source: found.tool === "compiler" ? "nvcc" : found.tool,
    code: found.code,
  };
}

function publish(collection: vscode.DiagnosticCollection, problems: readonly Problem[]): void {
  collection.clear();
  collection.set(problems.map((problem) => [vscode.Uri.file(problem.place.file), [toDiagnostic(problem)]]));
}

function sourceOf({ mode }: Report): string {
  if (mode === "emulate") return l10n.t("warpwise run on the CPU");
  return mode === "sanitize" ? "compute-sanitizer" : "warpwise run";
}

/** What the last build and the run on show found, in the Problems view. What names no line goes on the program's first. */
export class Problems extends Service {
  private readonly ofBuild = vscode.languages.createDiagnosticCollection("warpwise-build");
  private readonly ofRun = vscode.languages.createDiagnosticCollection("warpwise-run");
  private published?: Report;

  constructor(
    private readonly results: Results,
    private readonly packageRoot: string,
  ) {
    super();
    this.hold(
      this.ofBuild,
      this.ofRun,
      results.onDidChange(() => this.showRun()),
      vscode.workspace.onDidChangeTextDocument((edit) => {
        for (const collection of [this.ofBuild, this.ofRun]) followEdit(collection, edit);
      }),
    );
  }

  showBuild(program: string, diagnostics: readonly BuildDiagnostic[]): void {
    publish(
      this.ofBuild,
      diagnostics.map((found) => problemOfBuild(program, found)),
    );
  }

  /** Links to the rule's page, where it has one. */
  private codeOf(rule: string): Problem["code"] {
    const page = path.join(this.packageRoot, "docs", "rules", `${rule}.md`);
    return existsSync(page) ? { value: rule, target: withRenderedRulePages(vscode.Uri.file(page).toString()) } : rule;
  }

  private showRun(): void {
    const { shown, isStale } = this.results;
    const report = shown?.report;
    // While the user mends one problem, the others follow their lines.
    if (report === this.published && isStale) return;
    this.published = report;
    if (!report) return this.ofRun.clear();
    const first = report.program.sources[0];
    const source = sourceOf(report);
    const problems = problemsOf(report).flatMap(({ site, severity, message, cure, related, rule }) => {
      const place = site ?? (first && { file: first.file, line: 1 });
      // A report may come from another machine, or be older than the file.
      const isPlaced = place && existsSync(place.file) && !this.results.isEdited({ uri: vscode.Uri.file(place.file) });
      const code = rule && this.codeOf(rule);
      return isPlaced ? [{ place, severity, lines: [message, cure], source, code, related }] : [];
    });
    publish(this.ofRun, problems);
  }
}
