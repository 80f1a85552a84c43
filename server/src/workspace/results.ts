// What a check found, cut loose from the source texts, so that it can be kept for long and passed between threads.
import type { Gap } from "../analysis/facts";
import type { KernelSummary } from "../analysis/summary";
import type { Severity } from "../rules/finding";
import type { Premise } from "../rules/severity";
import type { Place } from "../source/place";
import type { Damage } from "../syntax/damage";

export { placeOf, type Place } from "../source/place";

export interface PlacedFix {
  readonly title: string;
  readonly isSafe: boolean;
  readonly edits: readonly { readonly place: Place; readonly text: string }[];
}

export interface PlacedFinding {
  readonly rule: string;
  readonly severity: Severity;
  /** What it takes for granted. */
  readonly assumes: readonly Premise[];
  readonly place: Place;
  readonly message: string;
  readonly related: readonly { readonly place: Place; readonly message: string }[];
  /** Empty unless they were asked for. */
  readonly fixes: readonly PlacedFix[];
  /** The text of the first line. */
  readonly code: string;
  /** The kernel in whose body it lies. */
  readonly kernel?: string;
  /** It concerns a kernel of which this unit shows no launch, so a unit that does knows better. */
  readonly lacksLaunch: boolean;
}

export interface PlacedKernel {
  readonly name: string;
  /** Of the name. */
  readonly place: Place;
  readonly isLaunched: boolean;
  /** `unresolved`: it is in a Python string that cannot be worked out. */
  readonly skipped?: KernelSummary["skipped"] | "unresolved";
  readonly damage?: { readonly kind: Damage["kind"]; readonly place: Place };
}

export interface SuppressedFinding extends PlacedFinding {
  /** What follows `--` in the comment. */
  readonly reason?: string;
}

/** One rule of a comment that silences findings, or the comment itself where it names none. */
export interface PlacedSuppression {
  readonly place: Place;
  readonly rule?: string;
  /** It silenced something, or may do so in a branch of an `#if` that was not read. */
  readonly isNeeded: boolean;
}

/** Why a part of the input was left unchecked, though no file was refused. */
export type UncheckedReason = Gap["kind"] | "kernel" | "macro" | "syntax" | "branch" | "error" | "callers" | "search";

/** Something other than a finding that the user must hear of. */
export interface Problem {
  readonly file: string;
  readonly place?: Place;
  readonly message: string;
  /** The file was not checked, or not all of it. */
  readonly isRefusal: boolean;
  readonly unchecked?: UncheckedReason;
}

/** The outcome of analysing one file with its headers. */
export interface UnitResult {
  readonly file: string;
  readonly wasRead: boolean;
  readonly headers: readonly string[];
  readonly kernels: readonly PlacedKernel[];
  readonly findings: readonly PlacedFinding[];
  readonly suppressed: readonly SuppressedFinding[];
  readonly suppressions: readonly PlacedSuppression[];
  readonly problems: readonly Problem[];
  /** By file, the text that the fixes were made for. Only where they were asked for. */
  readonly texts?: Readonly<Record<string, string>>;
}

export function refusedUnit(file: string, problems: readonly Problem[]): UnitResult {
  return { file, wasRead: false, headers: [], kernels: [], findings: [], suppressed: [], suppressions: [], problems };
}

export { SEVERITIES } from "../rules/severity";

export function countBySeverity(findings: readonly PlacedFinding[]): Record<Severity, number> {
  const counts = { error: 0, warning: 0, info: 0, hint: 0 };
  for (const { severity } of findings) counts[severity]++;
  return counts;
}
