// A build's result for a terminal.
import * as l10n from "@vscode/l10n";
import type { Explanation } from "../find/types";
import { isInside } from "../system/search";
import type { System } from "../system/system";
import type { BuildDiagnostic, BuildResult } from "./types";

export function indent(text: string, width: number): string {
  return text.replace(/^/gm, " ".repeat(width));
}

export function explanationAsText({ cause, cure, command }: Explanation): string {
  return [cause, cure, ...(command ? [indent(command, 4)] : [])].join("\n");
}

/** As it was given, or from the working folder when it is under that. */
function shownPath(system: System, file: string, given: readonly string[]): string {
  const asGiven = given.find((each) => system.path.resolve(system.cwd, each) === file);
  return asGiven ?? (isInside(system, system.cwd, file) ? system.path.relative(system.cwd, file) : file);
}

export function diagnosticsAsText(
  system: System,
  diagnostics: readonly BuildDiagnostic[],
  given: readonly string[],
): string[] {
  const severities = { error: l10n.t("error"), warning: l10n.t("warning"), note: l10n.t("note") };
  const explained = new Set<string>();
  return diagnostics.flatMap(({ file, line, severity, message, cause, cure = "", command }) => {
    const place = [file ? shownPath(system, file, given) : given[0], line].filter(Boolean).join(":");
    const heading = `${place}: ${severities[severity]}: ${message}`;
    if (!cause || explained.has(cause)) return [heading];
    explained.add(cause);
    return [heading, indent(explanationAsText({ cause, cure, command }), 2)];
  });
}

export function buildAsText(system: System, result: BuildResult, given: readonly string[]): string {
  // These are there only when the user asked for them, with -Xptxas=-v.
  const figures = result.output.match(/^(?:ptxas info|nvlink info| +\d+ bytes stack frame).*/gm) ?? [];
  const lines = [...result.notes, ...figures, ...diagnosticsAsText(system, result.diagnostics, given)];
  if (result.status === "built" && result.cached) lines.push(l10n.t("Nothing has changed, so nothing was rebuilt."));
  if (result.status === "failed") lines.push(l10n.t("The build failed."));
  if (result.status === "aborted") lines.push(l10n.t("The build was stopped."));
  return lines.map((line) => `${line}\n`).join("");
}
