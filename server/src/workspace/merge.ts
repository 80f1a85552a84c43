// Several units may see one header. This gives each finding and kernel once, from the unit that knows it best.
import { memoise } from "./memoise";
import type { Projects } from "./projects";
import {
  SEVERITIES,
  type Place,
  type PlacedFinding,
  type PlacedKernel,
  type Problem,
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
  const { projects } = options;
  const idOf: IdOf = memoise((file: string) =>
    options.isWanted(file) && !projects.isExcluded(file) ? (options.identify?.(file) ?? file) : undefined,
  );
  const findings = mergeFindings(results, idOf).flatMap((finding) => {
    const level = projects.levelFor(finding.place.file, finding.rule) ?? finding.severity;
    return level === "off" ? [] : [{ ...finding, severity: level }];
  });
  return {
    findings: findings.sort(byPlace),
    kernels: mergeKernels(results, idOf).sort(byPlace),
    problems: mergeProblems(results, idOf),
  };
}

function mergeFindings(results: readonly UnitResult[], idOf: IdOf): PlacedFinding[] {
  let launched: ReadonlySet<string> | undefined;
  // One unit may have several findings of a rule at one place, as at the use of a macro.
  const findings = new Map<string, { from: UnitResult; alike: PlacedFinding[] }>();
  for (const result of results)
    for (const finding of result.findings) {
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
  return [...findings.values()].flatMap(({ alike }) => alike);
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

function worthOf({ isLaunched, skipped }: PlacedKernel): number {
  return (isLaunched ? 2 : 0) + (skipped ? 0 : 1);
}

function rankOf({ severity }: PlacedFinding): number {
  return SEVERITIES.indexOf(severity);
}

function byPlace({ place: a }: { place: Place }, { place: b }: { place: Place }): number {
  return a.file === b.file ? a.start - b.start : a.file < b.file ? -1 : 1;
}
