// Several units may see one header. This gives each finding and kernel once, from the unit that knows it best.
import { memoise } from "../source/remembering";
import type { Projects } from "./projects";
import {
  SEVERITIES,
  type Place,
  type PlacedFinding,
  type PlacedKernel,
  type PlacedSuppression,
  type Problem,
  type SuppressedFinding,
  type UnitResult,
} from "./results";
import type { Verdict } from "./verdict";

export interface MergeOptions {
  readonly projects: Projects;
  isWanted(file: string): boolean;
  /** The same for every path that leads to one file. */
  identify?(file: string): string;
}

/** A file's one name, or undefined where nothing is to be said of it. */
type IdOf = (file: string) => string | undefined;

export function mergeResults(results: readonly UnitResult[], options: MergeOptions): Verdict {
  const idOf = idsUnder(options);
  const kernels = mergeKernels(results, idOf).sort(byPlace);
  // What an #if or a macro hides from one unit, another may show.
  const shown = new Set(kernels.flatMap(({ place: { file, start } }) => [idOf(file), `${idOf(file)}\n${start}`]));
  const isShown = ({ file, place, unchecked }: Problem): boolean =>
    unchecked === "branch"
      ? shown.has(idOf(file))
      : unchecked === "macro" && shown.has(`${idOf(file)}\n${place?.start}`);
  return {
    findings: mergeFindings(results, ({ findings }) => findings, idOf, options.projects),
    kernels,
    problems: mergeProblems(results, idOf).filter((problem) => !isShown(problem)),
  };
}

/** The findings that comments silence, and the comments that silence nothing in any unit. */
export function mergeSuppressions(
  results: readonly UnitResult[],
  options: MergeOptions,
): { suppressed: SuppressedFinding[]; unused: PlacedSuppression[] } {
  const idOf = idsUnder(options);
  const distinct = new Map<string, PlacedSuppression>();
  for (const suppression of results.flatMap(({ suppressions }) => suppressions)) {
    const id = idOf(suppression.place.file);
    const key = `${id}\n${suppression.place.start}`;
    if (id !== undefined && !distinct.get(key)?.isNeeded) distinct.set(key, suppression);
  }
  return {
    suppressed: mergeFindings(results, ({ suppressed }) => suppressed, idOf, options.projects),
    unused: [...distinct.values()].filter(({ isNeeded }) => !isNeeded),
  };
}

function idsUnder(options: MergeOptions): IdOf {
  return memoise((file: string) =>
    options.isWanted(file) && !options.projects.isExcluded(file) ? (options.identify?.(file) ?? file) : undefined,
  );
}

function mergeFindings<Found extends PlacedFinding>(
  results: readonly UnitResult[],
  findingsIn: (result: UnitResult) => readonly Found[],
  idOf: IdOf,
  projects: Projects,
): Found[] {
  let launched: ReadonlySet<string> | undefined;
  // One unit may have several findings of a rule at one place, as at the use of a macro.
  const findings = new Map<string, { from: UnitResult; alike: Found[] }>();
  for (const result of results)
    for (const finding of findingsIn(result)) {
      const id = idOf(finding.place.file);
      if (id === undefined) continue;
      if (finding.lacksLaunch && (launched ??= launchedIn(results, idOf)).has(`${id}\n${finding.kernel ?? ""}`))
        continue;
      const key = `${id}\n${finding.place.start}\n${finding.rule}`;
      const known = findings.get(key);
      if (known?.from === result) known.alike.push(finding);
      else if (!known || known.alike.every((other) => rankOf(finding) < rankOf(other)))
        findings.set(key, { from: result, alike: [finding] });
    }
  return [...findings.values()]
    .flatMap(({ alike }) => alike)
    .flatMap((finding) => {
      const level = projects.levelFor(finding.place.file, finding.rule) ?? finding.severity;
      return level === "off" ? [] : [{ ...finding, severity: level }];
    })
    .sort(byPlace);
}

/** Each kernel that some unit launches, by file and name; and with no name, each file that has such a kernel. */
function launchedIn(results: readonly UnitResult[], idOf: IdOf): Set<string> {
  const launched = results.flatMap(({ kernels }) => kernels).filter(({ isLaunched }) => isLaunched);
  return new Set(launched.flatMap(({ place, name }) => [`${idOf(place.file)}\n${name}`, `${idOf(place.file)}\n`]));
}

function mergeKernels(results: readonly UnitResult[], idOf: IdOf): PlacedKernel[] {
  const best = new Map<string, PlacedKernel>();
  for (const kernel of results.flatMap(({ kernels }) => kernels)) {
    const id = idOf(kernel.place.file);
    const key = `${id}\n${kernel.place.start}\n${kernel.name}`;
    const known = best.get(key);
    if (id !== undefined && (!known || worthOf(kernel) > worthOf(known))) best.set(key, kernel);
  }
  return [...best.values()];
}

function mergeProblems(results: readonly UnitResult[], idOf: IdOf): Problem[] {
  const unique = new Map<string, Problem>();
  for (const problem of results.flatMap(({ problems }) => problems)) {
    const id = idOf(problem.file);
    if (id !== undefined) unique.set(`${id}\n${problem.place?.start}\n${problem.message}`, problem);
  }
  return [...unique.values()];
}

/** A kernel that was skipped under one caller's launch is not cleared by another's. */
function worthOf({ isLaunched, skipped }: PlacedKernel): number {
  return isLaunched ? (skipped ? 3 : 2) : skipped ? 0 : 1;
}

function rankOf({ severity }: PlacedFinding): number {
  return SEVERITIES.indexOf(severity);
}

export function byPlace({ place: a }: { place: Place }, { place: b }: { place: Place }): number {
  return a.file === b.file ? a.start - b.start : a.file < b.file ? -1 : 1;
}
