// GitLab's Code Quality report.
import { createFingerprinter, noticesOf, type Severity } from "../../server/src/api";
import { isShown, type Outcome } from "./outcome";
import { repositoryNamer } from "./repository-paths";

const SEVERITIES: Record<Severity, string> = { error: "critical", warning: "major", info: "minor", hint: "info" };

export function formatGitlab({ report, showsHints }: Outcome): string {
  const nameOf = repositoryNamer();
  const fingerprintOf = createFingerprinter();
  const issue = (
    check: string,
    severity: string,
    description: string,
    file: string,
    line: number,
    code: string,
  ): object => ({
    description,
    check_name: check,
    fingerprint: fingerprintOf(nameOf(file), check, code),
    severity,
    location: { path: nameOf(file), lines: { begin: line } },
  });
  const findings = report.findings
    .filter((finding) => isShown(finding, showsHints))
    .map(({ rule, severity, message, place, code }) =>
      issue(rule, SEVERITIES[severity], message, place.file, (place.saved ?? place).line, code),
    );
  // The report has no other place for them, and an empty one passes for a clean result.
  const unchecked = noticesOf(report)
    .filter((notice) => notice.isRefusal || notice.unchecked)
    .map(({ file, place, message, isRefusal, unchecked }) =>
      issue(
        "unchecked",
        isRefusal ? "major" : "info",
        message,
        file,
        (place?.saved ?? place)?.line ?? 1,
        unchecked ?? "",
      ),
    );
  return `${JSON.stringify([...findings, ...unchecked], null, 2)}\n`;
}
