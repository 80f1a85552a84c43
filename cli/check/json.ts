import { countKernels, skippedKernelsOf, type Place } from "../../server/src/api";
import type { Outcome } from "./outcome";

export function formatJson({ report, nameOf, fixed, baselined }: Outcome): string {
  const where = ({ file, line, column, endLine, endColumn }: Place): object => ({
    file: nameOf(file),
    line,
    column,
    endLine,
    endColumn,
  });
  const document = {
    findings: report.findings.map(({ place, rule, severity, message, related, fixes }) => ({
      ...where(place),
      rule,
      severity,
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
    problems: [...report.problems, ...skippedKernelsOf(report)].map(({ file, place, message, isRefusal }) => ({
      file: nameOf(file),
      line: place?.line,
      message,
      refused: isRefusal,
    })),
    fixed,
    baselined,
  };
  return `${JSON.stringify(document, null, 2)}\n`;
}
