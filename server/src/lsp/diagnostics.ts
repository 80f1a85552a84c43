// Findings and problems as the protocol's diagnostics.
import * as l10n from "@vscode/l10n";
import path from "node:path";
import { DiagnosticSeverity, type Diagnostic } from "vscode-languageserver";
import type { Severity } from "../rules/finding";
import { packageRootOf } from "../workspace/bundle";
import type { Place, PlacedFinding, Problem } from "../workspace/results";
import { rulePageUri } from "../workspace/rule-pages";
import { noticesOf, type Verdict } from "../workspace/verdict";
import type { Documents } from "./documents";
import type { Session } from "./session";

const SOURCE = "warpwise";
const SEVERITIES: Record<Severity, DiagnosticSeverity> = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  info: DiagnosticSeverity.Information,
  hint: DiagnosticSeverity.Hint,
};
const FILE_START = { start: { line: 0, character: 0 }, end: { line: 0, character: 0 } };

export function diagnosticsByFile(session: Session, verdict: Verdict): Map<string, Diagnostic[]> {
  const byFile = new Map<string, Diagnostic[]>();
  const add = (file: string, diagnostic: Diagnostic): void => {
    if (!byFile.get(file)?.push(diagnostic)) byFile.set(file, [diagnostic]);
  };
  for (const finding of verdict.findings) add(finding.place.file, diagnosticOf(session, finding));
  for (const problem of noticesOf(verdict))
    add(problem.file, ofProblem(session, problem, problem.isRefusal ? "warning" : "info"));
  return byFile;
}

export function diagnosticOf({ client, documents, bundle }: Session, finding: PlacedFinding): Diagnostic {
  const { hasLinks, hasRelated } = client.diagnostics;
  const related = finding.related.map(({ place, message }) => ({
    location: documents.locate(place),
    message,
  }));
  const notes = finding.related.map(
    ({ place, message }) =>
      `${path.basename(place.file)}:${place.cell ? `cell ${place.cell}:` : ""}${place.line}: ${message}`,
  );
  return {
    ...placed(documents, finding.place, hasRelated ? finding.message : [finding.message, ...notes].join("\n")),
    severity: SEVERITIES[finding.severity],
    code: finding.rule,
    codeDescription: hasLinks ? { href: rulePageUri(finding.rule, packageRootOf(bundle)) } : undefined,
    source: SOURCE,
    relatedInformation: hasRelated ? related : undefined,
  };
}

function ofProblem({ documents }: Session, { place, message }: Problem, severity: Severity): Diagnostic {
  const where = place ? placed(documents, place, message) : { range: FILE_START, message };
  return { ...where, severity: SEVERITIES[severity], source: SOURCE };
}

/** In an open notebook, `data` is the URI of its cell. */
function placed(documents: Documents, place: Place, message: string): Diagnostic {
  const { uri, range } = documents.locate(place);
  if (!place.cell) return { range, message };
  if (documents.cellsOf(place.file)) return { range, message, data: uri };
  return { range, message: l10n.t("Cell {0}, line {1}: {2}", place.cell, place.line, message) };
}

/** Of a notebook's diagnostics, those of one cell. What has no place goes to the first. */
export function inDocument(documents: Documents, uri: string, diagnostics: Diagnostic[]): Diagnostic[] {
  const cells = documents.cellsOf(documents.fileAt(uri));
  return cells ? diagnostics.filter(({ data }) => (data ?? cells[0]) === uri) : diagnostics;
}
