// Several units may see one header. This gives each finding and kernel once, from the unit that knows it best.
import * as l10n from "@vscode/l10n";
import type { Projects } from "./projects";
import {
  SEVERITIES,
  type Place,
  type PlacedFinding,
  type PlacedKernel,
  type Problem,
  type UnitResult,
} from "./results";

export interface Verdict {
  readonly findings: readonly PlacedFinding[];
  readonly kernels: readonly PlacedKernel[];
  readonly problems: readonly Problem[];
}

export interface MergeOptions {
  readonly projects: Projects;
  isWanted(file: string): boolean;
  /** The same for every path that leads to one file. */
  identify?(file: string): string;
}

export function mergeResults(results: readonly UnitResult[], options: MergeOptions): Verdict {
  const { projects } = options;
  const idOf = (file: string): string => options.identify?.(file) ?? file;
  const keyOf = ({ file, start }: Place, name: string): string => `${idOf(file)}\n${start}\n${name}`;
  const wanted = new Map<string, boolean>();
  const isWanted = (file: string): boolean => {
    if (!wanted.has(file)) wanted.set(file, options.isWanted(file) && !projects.isExcluded(file));
    return wanted.get(file)!;
  };

  const kernels = new Map<string, PlacedKernel>();
  const launched = new Set<string>();
  for (const kernel of results.flatMap((result) => result.kernels)) {
    if (!isWanted(kernel.place.file)) continue;
    const key = keyOf(kernel.place, kernel.name);
    const known = kernels.get(key);
    if (!known || worthOf(kernel) > worthOf(known)) kernels.set(key, kernel);
    if (kernel.isLaunched)
      launched.add(`${idOf(kernel.place.file)}\n${kernel.name}`).add(`${idOf(kernel.place.file)}\n`);
  }

  // One unit may have several findings of a rule at one place, as at the use of a macro.
  const findings = new Map<string, { from: UnitResult; alike: PlacedFinding[] }>();
  for (const result of results)
    for (const finding of result.findings) {
      if (!isWanted(finding.place.file)) continue;
      if (finding.lacksLaunch && launched.has(`${idOf(finding.place.file)}\n${finding.kernel ?? ""}`)) continue;
      const key = keyOf(finding.place, finding.rule);
      const known = findings.get(key);
      if (known?.from === result) known.alike.push(finding);
      else if (!known || known.alike.every((other) => rankOf(finding) < rankOf(other)))
        findings.set(key, { from: result, alike: [finding] });
    }

  const problems = new Map<string, Problem>();
  for (const problem of results.flatMap((result) => result.problems))
    if (isWanted(problem.file))
      problems.set(`${idOf(problem.file)}\n${problem.place?.start}\n${problem.message}`, problem);

  return {
    findings: [...findings.values()]
      .flatMap(({ alike }) => alike)
      .flatMap((finding) => {
        const level = projects.levelFor(finding.place.file, finding.rule) ?? finding.severity;
        return level === "off" ? [] : [{ ...finding, severity: level }];
      })
      .sort(byPlace),
    kernels: [...kernels.values()].sort(byPlace),
    problems: [...problems.values()],
  };
}

/** Silence must not pass for a clean result. */
export function skippedKernelsOf({ kernels }: Verdict): Problem[] {
  return kernels.flatMap(({ name, place, skipped }) =>
    skipped ? [{ file: place.file, place, message: describeSkipping(name, skipped), isRefusal: false }] : [],
  );
}

export function describeSkipping(kernel: string, reason: NonNullable<PlacedKernel["skipped"]>): string {
  return reason === "budget"
    ? l10n.t("Kernel '{0}' was skipped: it passes the limit of work per kernel.", kernel)
    : l10n.t("Kernel '{0}' was skipped: its code could not be read.", kernel);
}

export function countKernels({ kernels }: Verdict): { analysed: number; skipped: number } {
  const skipped = kernels.filter((kernel) => kernel.skipped).length;
  return { analysed: kernels.length - skipped, skipped };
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
