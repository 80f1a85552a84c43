// Applies the safe fixes of a report to the files on disk.
import * as l10n from "@vscode/l10n";
import { accessSync, constants, readFileSync, statSync } from "node:fs";
import path from "node:path";
import { applyEditsToBytes, type TextEdit } from "../source/byte-edits";
import { decodeText } from "../source/decode";
import { isNotebook } from "../source/embedding";
import type { SourceFile } from "../source/file";
import { readNotebook, savedEdits } from "../source/notebook";
import type { Report } from "./check";
import { describeFileError, replaceFile } from "./disk";
import { EditPlan } from "./edit-plan";
import { memoise } from "../source/remembering";
import { isWithin, realPathOf, statOf } from "./paths";
import type { Projects } from "./projects";
import type { PlacedFinding, PlacedFix, Problem } from "./results";

type Edit = PlacedFix["edits"][number];

export interface FixPlan {
  readonly edits: readonly Edit[];
  readonly cured: readonly PlacedFinding[];
}

/** The finding's first safe fix, if it stays inside one file: only then can it be written all or not at all. */
function safeFixOf({ fixes }: PlacedFinding): PlacedFix | undefined {
  return fixes.find(({ isSafe, edits }) => isSafe && new Set(edits.map(({ place }) => place.file)).size === 1);
}

/** By file, as many safe fixes as do not touch one another. Where two findings share a fix, it is made once. */
export function planFixes(findings: readonly PlacedFinding[]): Map<string, FixPlan> {
  const plans = new Map<string, { plan: EditPlan<Edit & TextEdit>; cured: PlacedFinding[] }>();
  for (const finding of findings) {
    const edits = safeFixOf(finding)?.edits.map((edit) => ({ ...edit, start: edit.place.start, end: edit.place.end }));
    if (!edits?.[0]) continue;
    const { file } = edits[0].place;
    if (!plans.has(file)) plans.set(file, { plan: new EditPlan(), cured: [] });
    const { plan, cured } = plans.get(file)!;
    if (!plan.fits(edits)) continue;
    plan.add(edits);
    cured.push(finding);
  }
  return new Map([...plans].map(([file, { plan, cured }]) => [file, { edits: plan.edits, cured }]));
}

export interface FixScope {
  /** The paths that the user named. */
  readonly given: readonly string[];
  readonly projects: Projects;
}

/** Real paths, since a link or an include path in a cloned project may lead anywhere. */
function writableFolders({ given, projects }: FixScope): string[] {
  const folders = given.map((each) => (statOf(each)?.isDirectory() ? each : path.dirname(each)));
  const roots = folders.flatMap((folder) => projects.rootOf(path.join(folder, "any.cu")) ?? []);
  return [...new Set([...folders, ...roots])].map(realPathOf);
}

/** Why the file is not to be written, if it is not. */
function obstacleTo(file: string, folders: readonly string[]): Problem | undefined {
  const real = realPathOf(file);
  if (!folders.some((folder) => isWithin(folder, real))) return outsideProblem(file);
  try {
    // Root may write to any file, and would not notice the mark.
    if ((statSync(real).mode & constants.S_IWUSR) === 0)
      return { file, message: l10n.t("The file is read-only, so it was not fixed."), isRefusal: true };
    for (const each of [real, path.dirname(real)]) accessSync(each, constants.W_OK);
    return undefined;
  } catch (error) {
    return { file, message: notFixedFor(error), isRefusal: true };
  }
}

/** How many of the findings `fixAll` would fix. */
export function countFixable(findings: readonly PlacedFinding[], scope: FixScope): number {
  const files = findings.flatMap((finding) => safeFixOf(finding)?.edits[0]?.place.file ?? []);
  const folders = files.length > 0 ? writableFolders(scope) : [];
  return files.filter(memoise((file: string) => !obstacleTo(file, folders))).length;
}

export interface FixOutcome {
  readonly report: Report;
  readonly fixed: readonly PlacedFinding[];
  /** How many of them by each file that was changed. */
  readonly fixedFiles: ReadonlyMap<string, number>;
}

/** Fixes that collide take a round each. */
const MAX_ROUNDS = 20;

/** Fixes and checks again until nothing is left that is safe to fix. `check` must ask for texts. */
export async function fixAll(
  check: () => Promise<Report>,
  choose: (report: Report) => readonly PlacedFinding[],
  scope: FixScope,
): Promise<FixOutcome> {
  const folders = writableFolders(scope);
  const fixedFiles = new Map<string, number>();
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
      const obstacle = obstacleTo(file, folders);
      if (obstacle) failures.set(file, obstacle);
      if (failures.has(file)) continue;
      const message = write(file, plan, report, scope.projects.optionsFor(file).encoding);
      if (message) failures.set(file, { file, message, isRefusal: true });
      else {
        cured.push(...plan.cured);
        fixedFiles.set(file, (fixedFiles.get(file) ?? 0) + plan.cured.length);
      }
    }
    if (cured.length === 0) break;
    fixed.push(...cured);
    previous = new Map(cured.map((finding) => [keyOf(finding), counts.get(keyOf(finding))!]));
    report = await check();
  }
  return { report: { ...report, problems: [...report.problems, ...failures.values()] }, fixed, fixedFiles };
}

function keyOf({ place, rule }: PlacedFinding): string {
  return `${place.file}\n${rule}`;
}

function countAlike(findings: readonly PlacedFinding[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const finding of findings) counts.set(keyOf(finding), (counts.get(keyOf(finding)) ?? 0) + 1);
  return counts;
}

/** Tells why the file was left as it was, if it was. */
function write(file: string, { edits }: FixPlan, { results }: Report, encoding?: string): string | undefined {
  try {
    const bytes = readFileSync(file);
    const saved: SourceFile = { path: file, text: decodeText(bytes, encoding).text };
    const { text: current, notebook } = isNotebook(file) ? readNotebook(saved) : saved;
    if (results.some(({ texts }) => (texts?.[file] ?? current) !== current))
      return l10n.t("The file changed while it was being checked, so it was not fixed.");
    const changes = edits.map(({ place: { start, end }, text }) => ({ start, end, text }));
    replaceFile(file, applyEditsToBytes(bytes, notebook ? savedEdits(notebook, changes) : changes, encoding));
    return undefined;
  } catch (error) {
    return notFixedFor(error);
  }
}

function notFixedFor(error: unknown): string {
  return l10n.t("The file was not fixed. {0}", describeFileError(error));
}

function outsideProblem(file: string): Problem {
  const message = l10n.t(
    "The file was not fixed, since it lies outside the given paths and their project. To fix it, name it: {0}",
    realPathOf(file),
  );
  return { file, message, isRefusal: false };
}
