// Findings and problems as the protocol's diagnostics.
import path from "node:path";
import { DiagnosticSeverity, type Diagnostic } from "vscode-languageserver";
import type { Severity } from "../rules/finding";
import { packageRootOf } from "../workspace/bundle";
import type { PlacedFinding, Problem } from "../workspace/results";
import { rulePageUri } from "../workspace/rule-pages";
import { noticesOf, type Verdict } from "../workspace/verdict";
import { rangeOfPlace } from "./documents";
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
    add(problem.file, ofProblem(problem, problem.isRefusal ? "warning" : "info"));
  return byFile;
}

export function diagnosticOf({ client, documents, bundle }: Session, finding: PlacedFinding): Diagnostic {
  const { hasLinks, hasRelated } = client.diagnostics;
  const related = finding.related.map(({ place, message }) => ({
    location: { uri: documents.uriOf(place.file), range: rangeOfPlace(place) },
    message,
  }));
  const notes = finding.related.map(({ place, message }) => `${path.basename(place.file)}:${place.line}: ${message}`);
  return {
    range: rangeOfPlace(finding.place),
    severity: SEVERITIES[finding.severity],
    code: finding.rule,
    codeDescription: hasLinks ? { href: rulePageUri(finding.rule, packageRootOf(bundle)) } : undefined,
    source: SOURCE,
    message: hasRelated ? finding.message : [finding.message, ...notes].join("\n"),
    relatedInformation: hasRelated ? related : undefined,
  };
}

function ofProblem({ place, message }: Problem, severity: Severity): Diagnostic {
  return { range: place ? rangeOfPlace(place) : FILE_START, severity: SEVERITIES[severity], source: SOURCE, message };
}
