// Applies the safe fixes of a report to the files on disk.
import * as l10n from "@vscode/l10n";
import { readFileSync } from "node:fs";
import { applyEditsToBytes } from "../source/byte-edits";
import { decode } from "../source/decode";
import type { Report } from "./check";
import { describeFileError, replaceFile } from "./disk";
import type { Place, PlacedFinding, PlacedFix, Problem } from "./results";

type Edit = PlacedFix["edits"][number];

export interface FixPlan {
  readonly edits: readonly Edit[];
  readonly cured: readonly PlacedFinding[];
}

/** The finding's first safe fix, if it stays inside one file: only then can it be written all or not at all. */
export function safeFixOf({ fixes }: PlacedFinding): PlacedFix | undefined {
  return fixes.find(({ isSafe, edits }) => isSafe && new Set(edits.map(({ place }) => place.file)).size === 1);
}

/** By file, as many safe fixes as do not touch one another. Where two findings share a fix, it is made once. */
export function planFixes(findings: readonly PlacedFinding[]): Map<string, FixPlan> {
  const plans = new Map<string, { edits: Edit[]; cured: PlacedFinding[] }>();
  for (const finding of findings) {
    const edits = safeFixOf(finding)?.edits;
    if (!edits?.[0]) continue;
    const { file } = edits[0].place;
    const plan = plans.get(file) ?? { edits: [], cured: [] };
    const isPlanned = edits.every((edit) => plan.edits.some((other) => isSame(edit, other)));
    if (!isPlanned && edits.some((edit) => plan.edits.some((other) => collide(edit.place, other.place)))) continue;
    if (!isPlanned) plan.edits.push(...edits);
    plan.cured.push(finding);
    plans.set(file, plan);
  }
  return plans;
}

function isSame(a: Edit, b: Edit): boolean {
  return a.place.start === b.place.start && a.place.end === b.place.end && a.text === b.text;
}

/** An insertion at the edge of another edit collides too, since the order of the two would be a guess. */
function collide(a: Place, b: Place): boolean {
  const hasInsertion = a.start === a.end || b.start === b.end;
  return hasInsertion ? a.start <= b.end && b.start <= a.end : a.start < b.end && b.start < a.end;
}

export interface FixOutcome {
  readonly report: Report;
  readonly fixed: readonly PlacedFinding[];
}

/** Fixes that collide take a round each. */
const MAX_ROUNDS = 20;

/** Fixes and checks again until nothing is left that is safe to fix. `check` must ask for texts. */
export async function fixAll(
  check: () => Promise<Report>,
  choose: (report: Report) => readonly PlacedFinding[],
): Promise<FixOutcome> {
  const fixed: PlacedFinding[] = [];
  const failures = new Map<string, Problem>();
  let report = await check();
  let previous = new Map<string, number>();
  const futile = new Set<string>();

  for (let round = 0; round < MAX_ROUNDS; round++) {
    const findings = choose(report);
    const counts = countAlike(findings);
    // A fix that did not cure its finding must not be piled on itself.
    for (const [key, count] of previous) if ((counts.get(key) ?? 0) >= count) futile.add(key);
    const cured: PlacedFinding[] = [];
    for (const [file, plan] of planFixes(findings.filter((finding) => !futile.has(keyOf(finding))))) {
      const message = failures.has(file) ? failures.get(file)!.message : write(file, plan, report);
      if (message) failures.set(file, { file, message, isRefusal: true });
      else cured.push(...plan.cured);
    }
    if (cured.length === 0) break;
    fixed.push(...cured);
    previous = new Map(cured.map((finding) => [keyOf(finding), counts.get(keyOf(finding))!]));
    report = await check();
  }
  return { report: { ...report, problems: [...report.problems, ...failures.values()] }, fixed };
}

function keyOf({ place, rule }: PlacedFinding): string {
  return `${place.file}\n${rule}`;
}

function countAlike(findings: readonly PlacedFinding[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const finding of findings) counts.set(keyOf(finding), (counts.get(keyOf(finding)) ?? 0) + 1);
  return counts;
}

/** Gives the reason where the file was left as it was. */
function write(file: string, { edits }: FixPlan, { results }: Report): string | undefined {
  try {
    const bytes = readFileSync(file);
    const { text: current } = decode(bytes);
    if (results.some(({ texts }) => (texts?.[file] ?? current) !== current))
      return l10n.t("The file changed while it was being checked, so it was not fixed.");
    const changes = edits.map(({ place: { start, end }, text }) => ({ start, end, text }));
    replaceFile(file, applyEditsToBytes(bytes, changes));
    return undefined;
  } catch (error) {
    return l10n.t("The file was not fixed. {0}", describeFileError(error));
  }
}
