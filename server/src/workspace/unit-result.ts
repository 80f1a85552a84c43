// Turns the analyser's findings into results that stand on their own, leaving out those that a comment silences.
import type { ProgramFacts } from "../analysis/facts";
import type { KernelSummary } from "../analysis/summary";
import { RULES } from "../rules";
import type { Finding } from "../rules/finding";
import { lineText, type Location, type SourceFile } from "../source/file";
import { digestOf } from "./digest";
import { placeOf, type PlacedFinding, type Problem, type UnitResult } from "./results";
import { unknownRuleMessage } from "./spelling";
import { isSuppressed, suppressionsIn } from "./suppression";

export const RULE_IDS: readonly string[] = RULES.map(({ id }) => id);

const DEVICE_RULES = new Set(RULES.filter(({ group }) => /bounds|barriers|access/.test(group)).map(({ id }) => id));
/** Enough for any line that a person wrote; a generated one may be megabytes long. */
const MAX_CODE_LENGTH = 2000;

export function describeUnit(
  summary: ProgramFacts,
  findings: readonly Finding[],
  problems: readonly Problem[],
  wantsDigests: boolean,
): UnitResult {
  const { unit } = summary;
  const launched = new Set(summary.launches.map(({ kernel }) => kernel));
  for (const { kernel, launch } of summary.trials) if (launch) launched.add(kernel.name);
  const isLaunched = (kernel: KernelSummary): boolean => launched.has(kernel.name);

  const place = (finding: Finding): PlacedFinding => {
    const { location } = finding;
    const neighbours = summary.kernels.filter((kernel) => kernel.location.file.path === location.file.path);
    const kernel = neighbours.find((candidate) => contains(candidate.location, location));
    // A finding in a device function may come from any kernel of its file.
    const suspects = kernel ? [kernel] : DEVICE_RULES.has(finding.rule) ? neighbours : [];
    const at = placeOf(location);
    return {
      rule: finding.rule,
      severity: finding.severity,
      place: at,
      message: finding.message,
      related: finding.related.map((note) => ({ place: placeOf(note.location), message: note.message })),
      fixes: finding.fixes.map(({ title, isSafe, edits }) => ({
        title,
        isSafe,
        edits: edits.map((edit) => ({ place: placeOf(edit.location), text: edit.text })),
      })),
      code: lineText(location.file, at.line).slice(0, MAX_CODE_LENGTH),
      kernel: kernel?.name,
      lacksLaunch: suspects.length > 0 && !suspects.some(isLaunched),
    };
  };

  const spoken = findings.filter(({ rule, location }) => !isSuppressed(rule, location));
  return {
    file: unit.file.path,
    wasRead: true,
    headers: unit.headers.map((header) => header.path),
    kernels: summary.kernels.map((kernel) => ({
      name: kernel.name,
      place: placeOf(kernel.nameLocation),
      isLaunched: isLaunched(kernel),
      skipped: kernel.skipped,
    })),
    findings: spoken.map(place),
    problems: [
      ...problems,
      ...unit.problems.map(({ location, message, isRefusal }) => problemAt(location, message, isRefusal)),
      ...[unit.file, ...unit.headers].flatMap(misspeltSuppressions),
    ],
    digests: wantsDigests ? digestsOf(spoken) : undefined,
  };
}

function contains(outer: Location, inner: Location): boolean {
  return outer.start <= inner.start && inner.start < outer.end;
}

function problemAt(location: Location, message: string, isRefusal: boolean): Problem {
  return { file: location.file.path, place: placeOf(location), message, isRefusal };
}

function misspeltSuppressions(file: SourceFile): Problem[] {
  return suppressionsIn(file)
    .flatMap(({ rules }) => rules)
    .filter(({ id }) => !RULE_IDS.includes(id))
    .map(({ id, location }) => problemAt(location, unknownRuleMessage(id, RULE_IDS), false));
}

function digestsOf(findings: readonly Finding[]): Record<string, string> {
  const edits = findings.flatMap(({ fixes }) => fixes).flatMap((fix) => fix.edits);
  const files = new Set(edits.map(({ location }) => location.file));
  return Object.fromEntries([...files].map((file) => [file.path, digestOf(file.text)]));
}
