// Workflow commands, which GitHub Actions turns into annotations on a pull request.
import type { Place, Severity } from "../../server/src/api";
import { allNoticesOf, isShown, type Outcome } from "./outcome";
import { repositoryNamer } from "./repository-paths";
import { summarise } from "./text";

const COMMANDS: Record<Severity, string> = { error: "error", warning: "warning", info: "notice", hint: "notice" };

export function formatGithub(outcome: Outcome): string {
  const nameOf = repositoryNamer();
  const shown = outcome.report.findings.filter((finding) => isShown(finding, outcome.showsHints));
  const findings = shown.map(({ severity, rule, place, message, related }) => {
    // The log shows the message alone, so it names its own place.
    const lines = [{ place, message }, ...related].map(
      (each) =>
        `${nameOf(each.place.file)}:${each.place.cell ? `cell ${each.place.cell}:` : ""}${each.place.line}: ${each.message}`,
    );
    return annotation(COMMANDS[severity], `Warpwise (${rule})`, nameOf(place.file), place, lines.join("\n"));
  });
  const notices = allNoticesOf(outcome).map(({ file, place, message, isRefusal, unchecked }) => {
    const command = isRefusal ? "error" : unchecked ? "warning" : "notice";
    return annotation(command, "Warpwise", nameOf(file), place, `${nameOf(file)}: ${message}`);
  });
  return `${[...findings, ...notices, ...summarise(outcome, shown)].join("\n")}\n`;
}

function annotation(command: string, title: string, file: string, at: Place | undefined, message: string): string {
  const place = at?.saved ?? at;
  // GitHub takes columns only within one line, and its last one is inclusive.
  const columns = place &&
    place.line === place.endLine && { col: place.column, endColumn: Math.max(place.column, place.endColumn - 1) };
  const properties = { title, file, ...(place && { line: place.line, endLine: place.endLine }), ...columns };
  const written = Object.entries(properties).map(([key, value]) => `${key}=${escape(String(value), /[%\r\n:,]/g)}`);
  return `::${command} ${written.join(",")}::${escape(message, /[%\r\n]/g)}`;
}

function escape(text: string, special: RegExp): string {
  return text.replace(special, encodeURIComponent);
}
