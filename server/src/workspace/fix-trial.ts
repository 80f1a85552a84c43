// Makes fixes in memory, analyses the edited texts, and compares what is found with what was found before.
import type { ProgramFacts } from "../analysis/facts";
import { COST_RULES, findingsOf } from "../rules";
import type { Finding, Fix } from "../rules/finding";
import type { TextEdit } from "../source/byte-edits";
import { positionAt, type Location, type SourceFile } from "../source/file";
import { groupBy } from "../source/grouping";
import { applyEdits, EditPlan } from "./edit-plan";
import type { Steps } from "./slices";

/** Analyses the same unit with these texts, by path, in place of its files. */
export type Reanalyse = (edited: ReadonlyMap<string, SourceFile>) => Steps<ProgramFacts | undefined>;

export interface Original {
  readonly facts: ProgramFacts;
  readonly findings: readonly Finding[];
  readonly reanalyse: Reanalyse;
}

/** Fixes that can be made together. */
export class FixSet {
  readonly fixes: Fix[] = [];
  readonly plans = new Map<string, { file: SourceFile; plan: EditPlan }>();

  /** False, and nothing is added, if the fix touches one that is there. */
  add(fix: Fix): boolean {
    const files = new Map(fix.edits.map(({ location: { file } }) => [file.path, file]));
    const editsIn = (path: string): TextEdit[] =>
      fix.edits.flatMap(({ location: { file, start, end }, text }) => (file.path === path ? { start, end, text } : []));
    if ([...files.keys()].some((path) => this.plans.get(path)?.plan.fits(editsIn(path)) === false)) return false;
    for (const [path, file] of files) {
      if (!this.plans.has(path)) this.plans.set(path, { file, plan: new EditPlan() });
      this.plans.get(path)!.plan.add(editsIn(path));
    }
    this.fixes.push(fix);
    return true;
  }
}

/** How much could not be read or analysed. A finding that vanishes as this grows is hidden, not cured. */
function blindSpots({ unit, kernels, trials }: ProgramFacts): number {
  const members = unit.declarations.flatMap((each) => (each.kind === "record" ? each.members : each));
  const cutShort = new Set(trials.filter(({ run }) => run.isCutShort).map(({ kernel }) => kernel));
  return (
    members.filter((each) => each.kind === "function" && each.isDamaged).length +
    kernels.filter(({ skipped }) => skipped).length +
    cutShort.size +
    unit.problems.filter(({ isRefusal }) => isRefusal).length
  );
}

function lineKey(rule: string, { file, start }: Location): string {
  return `${rule}\n${file.path}\n${positionAt(file, start).line}`;
}

function byLine(findings: readonly Told[]): Map<string, Told[]> {
  return groupBy(findings, ({ rule, location }) => lineKey(rule, location));
}

type Told = Pick<Finding, "rule" | "location" | "message">;

/** Tells which findings the fixes cure. Undefined if the edited text does not parse, or has a new finding. */
export function* tryFixes(original: Original, set: FixSet): Steps<((finding: Finding) => boolean) | undefined> {
  const edited = new Map(
    [...set.plans].map(([path, { file, plan }]) => [path, { old: file, ...applyEdits(file.text, plan.edits) }]),
  );
  const facts = yield* original.reanalyse(
    new Map([...edited].map(([path, { old, text }]) => [path, { ...old, text }])),
  );
  if (!facts || blindSpots(facts) > blindSpots(original.facts)) return undefined;

  const inOldText = ({ rule, message, location }: Finding): Told => {
    const change = edited.get(location.file.path);
    const start = change?.oldOffset(location.start) ?? location.start;
    return { rule, message, location: { file: change?.old ?? location.file, start, end: start } };
  };
  const [before, after] = [byLine(original.findings), byLine(findingsOf(facts).map(inOldText))];
  // Code that is right may be slower, as where an atomic cures a race.
  const expected = new Set([...COST_RULES, ...set.fixes.flatMap(({ mayReveal = [] }) => mayReveal)]);
  const hidesAny = set.fixes.every(({ mayReveal }) => mayReveal === "any");
  for (const [key, found] of hidesAny ? [] : after)
    if (found.length > (before.get(key)?.length ?? 0) && !expected.has(found[0]!.rule)) return undefined;

  return ({ rule, location, message }) => {
    const key = lineKey(rule, location);
    const left = after.get(key) ?? [];
    const stays = left.some((other) => other.location.start === location.start && other.message === message);
    return !stays && left.length < before.get(key)!.length;
  };
}
