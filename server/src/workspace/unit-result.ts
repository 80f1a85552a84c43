// Turns the analyser's findings into results that stand on their own, setting apart those that a comment silences.
import * as l10n from "@vscode/l10n";
import { functionsOf } from "../analysis/host/roots";
import type { Gap, ProgramFacts } from "../analysis/facts";
import { RULES } from "../rules";
import type { Finding, Fix } from "../rules/finding";
import { isPythonFile } from "../source/embedding";
import { lineText, positionAt, type Location, type SourceFile } from "../source/file";
import { detached } from "../source/intern";
import { originOf } from "../source/offset-map";
import type { TranslationUnit } from "../syntax/unit";
import { placeFix, type FixRequest } from "./fix-check";
import { isUsersDoing } from "./python-results";
import { placeOf, type PlacedFinding, type PlacedSuppression, type Problem, type UnitResult } from "./results";
import { RULE_IDS, unknownRuleMessage } from "./rule-levels";
import { coversAny, isSuppressed, suppressionsIn, suppressionsOf } from "./suppression";
import { describeGap, hiddenKernelsIn, unmarkedKernelsIn, unreadDeviceCodeIn, unreadHostCodeIn } from "./unchecked";

const DEVICE_RULES = new Set(RULES.filter(({ group }) => /bounds|barriers|access/.test(group)).map(({ id }) => id));
/** Enough for any line that a person wrote; a generated one may be megabytes long. */
const MAX_CODE_LENGTH = 2000;

export type Detail = "findings" | FixRequest;

interface LocatedKernel {
  readonly name: string;
  readonly location: Location;
  readonly isLaunched: boolean;
}

export function describeUnit(
  facts: ProgramFacts,
  findings: readonly Finding[],
  problems: readonly Problem[],
  { fixes, withTexts }: { fixes?: ReadonlyMap<Finding, readonly Fix[]>; withTexts?: boolean },
): UnitResult {
  const { unit, kernels } = facts;
  const isLaunched = (name: string): boolean => facts.launched.has(name);
  const told = findings.filter(isUsersDoing);
  const spoken = told.filter(({ rule, location }) => !isSuppressed(rule, location));
  const silenced = told.filter(({ rule, location }) => isSuppressed(rule, location));
  const located = (findings.length > 0 ? kernels : []).map(({ name, location }) => ({
    name,
    location,
    isLaunched: isLaunched(name),
  }));
  return {
    file: unit.file.path,
    wasRead: true,
    headers: unit.headers.map((header) => header.path),
    kernels: kernels.map(({ name, nameLocation, skipped, damage }) => ({
      name,
      place: placeOf(nameLocation),
      isLaunched: isLaunched(name),
      skipped,
      damage: damage && { kind: damage.kind, place: placeOf(damage.location) },
    })),
    findings: spoken.map((finding) => placeFinding(finding, located, fixes?.get(finding))),
    suppressed: silenced.map((finding) => ({
      ...placeFinding(finding, located),
      reason: suppressionsOf(finding.rule, finding.location).find(({ reason }) => reason)?.reason,
    })),
    suppressions: placeSuppressions(unit, silenced),
    problems: [
      ...problems,
      ...facts.gaps.map((gap) => placeGap(facts, gap)),
      ...hiddenKernelsIn(facts),
      ...unmarkedKernelsIn(facts),
      ...unreadHostCodeIn(facts),
      ...unreadDeviceCodeIn(facts),
      ...unit.problems.map(({ location, message, isRefusal, unchecked }): Problem => ({
        ...problemAt(location, message, isRefusal),
        unchecked,
      })),
      ...commentedFilesOf(unit).flatMap(misspeltSuppressions),
      ...unheardStatementsIn(unit),
    ],
    texts: fixes && withTexts ? textsOf([...fixes.values()].flat()) : undefined,
  };
}

function placeFinding(finding: Finding, kernels: readonly LocatedKernel[], fixes: readonly Fix[] = []): PlacedFinding {
  const { rule, severity, assumes, location, message, related } = finding;
  const neighbours = kernels.filter((kernel) => kernel.location.file.path === location.file.path);
  const kernel = neighbours.find((candidate) => contains(candidate.location, location));
  // A finding in a device function may come from any kernel of its file.
  const suspects = kernel ? [kernel] : DEVICE_RULES.has(rule) ? neighbours : [];
  const [place, written] = [placeOf(location), originOf(location)];
  return {
    rule,
    severity,
    assumes,
    place,
    message,
    related: related.map((note) => ({ place: placeOf(note.location), message: note.message })),
    fixes: fixes.flatMap((fix) => placeFix(fix) ?? []),
    code: detached(lineText(written.file, positionAt(written.file, written.start).line).slice(0, MAX_CODE_LENGTH)),
    kernel: kernel?.name,
    lacksLaunch: suspects.length > 0 && !suspects.some(({ isLaunched }) => isLaunched),
  };
}

function contains(outer: Location, inner: Location): boolean {
  return outer.start <= inner.start && inner.start < outer.end;
}

function problemAt(location: Location, message: string, isRefusal: boolean): Problem {
  return { file: location.file.path, place: placeOf(location), message, isRefusal };
}

/** A launch in another file may be no part of the report, so its gap is told at the kernel. */
function placeGap(facts: ProgramFacts, gap: Gap): Problem {
  const location = facts.locate(gap.span);
  const kernel =
    gap.kind === "launches" ? facts.kernels.find(({ name }) => name === gap.name)?.nameLocation : undefined;
  const shown = kernel && kernel.file.path !== location.file.path ? kernel : location;
  return { ...problemAt(shown, describeGap(gap, placeOf(location)), false), unchecked: gap.kind };
}

function placeSuppressions(unit: TranslationUnit, silenced: readonly Finding[]): PlacedSuppression[] {
  const used = new Set(
    silenced.flatMap(({ rule, location }) =>
      suppressionsOf(rule, location).flatMap((each) => [each, ...each.rules.filter(({ id }) => id === rule)]),
    ),
  );
  return commentedFilesOf(unit)
    .flatMap(suppressionsIn)
    .flatMap((suppression) => {
      const isNeeded = coversAny(suppression, unit.unreadBranches);
      if (suppression.rules.length === 0)
        return [{ place: placeOf(suppression.location), isNeeded: isNeeded || used.has(suppression) }];
      return suppression.rules
        .filter(({ id }) => RULE_IDS.includes(id))
        .map((named) => ({ place: placeOf(named.location), rule: named.id, isNeeded: isNeeded || used.has(named) }));
    });
}

/** With the Python that its texts come from. */
function commentedFilesOf({ file, headers }: TranslationUnit): SourceFile[] {
  const origins = file.origin?.fragments.map(({ from }) => from.file).filter(({ path }) => isPythonFile(path)) ?? [];
  return [file, ...headers, ...new Set(origins)];
}

function misspeltSuppressions(file: SourceFile): Problem[] {
  return suppressionsIn(file)
    .flatMap(({ rules }) => rules)
    .filter(({ id }) => !RULE_IDS.includes(id))
    .map(({ id, location }) => problemAt(location, unknownRuleMessage(id), false));
}

/** Comments that state something, and that no function took up. */
function unheardStatementsIn(unit: TranslationUnit): Problem[] {
  const { file } = unit;
  const comments = [...file.text.matchAll(/^[ \t]*\/\/[ \t]*warpwise-(?:assume|arguments)\b.*/gm)];
  const heard = (comments.length > 0 ? functionsOf(unit.declarations) : []).flatMap(({ declaration }) =>
    [...(declaration.stated ?? []), declaration.name === "main" ? declaration.commandLine : undefined].flatMap(
      (each) => (each && each.kind !== "unknown" ? unit.locate(each.span) : []),
    ),
  );
  const message = l10n.t(
    "This comment has no effect. Put warpwise-assume, with a C++ condition, right above a function's definition, and warpwise-arguments right above main.",
  );
  return comments
    .map(({ index, 0: { length } }) => ({ file, start: index, end: index + length }))
    .filter(({ start, end }) =>
      [...heard, ...unit.unreadBranches].every((at) => at.file.path !== file.path || at.end < start || at.start > end),
    )
    .map((location) => problemAt(location, message, false));
}

function textsOf(fixes: readonly Fix[]): Record<string, string> {
  const edits = fixes.flatMap((fix) => fix.edits);
  const files = new Set(edits.map(({ location }) => originOf(location).file));
  return Object.fromEntries([...files].map((file) => [file.path, file.text]));
}
