import { countKernels, type Place } from "../../server/src/api";
import { allNoticesOf, type Outcome } from "./outcome";

export function formatJson(outcome: Outcome): string {
  const { report, nameOf, fixed, baseline } = outcome;
  const where = ({ file, cell, line, column, endLine, endColumn }: Place): object => ({
    file: nameOf(file),
    cell,
    line,
    column,
    endLine,
    endColumn,
  });
  const document = {
    findings: report.findings.map(({ place, rule, severity, assumes, message, related, fixes }) => ({
      ...where(place),
      rule,
      severity,
      assumes,
      message,
      related: related.map((note) => ({ ...where(note.place), message: note.message })),
      fixes: fixes.map(({ title, isSafe, edits }) => ({
        title,
        safe: isSafe,
        edits: edits.map((edit) => ({ ...where(edit.place), text: edit.text })),
      })),
    })),
    files: report.checkedFiles.length,
    kernels: countKernels(report),
    problems: allNoticesOf(outcome).map(({ file, place, message, isRefusal, unchecked }) => ({
      file: nameOf(file),
      cell: place?.cell,
      line: place?.line,
      message,
      refused: isRefusal,
      unchecked,
    })),
    suppressed: report.suppressed.length,
    unusedSuppressions: report.unusedSuppressions.map(({ place, rule }) => ({ ...where(place), rule })),
    fixed,
    fixedFiles: outcome.fixedFiles && [...outcome.fixedFiles.keys()].map(nameOf),
    baselined: baseline?.known.length,
    staleBaseline: baseline?.stale.map((entry) => ({ ...entry, file: nameOf(entry.file) })),
  };
  return `${JSON.stringify(document, null, 2)}\n`;
}
