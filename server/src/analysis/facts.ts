// Everything the analysis found out about a unit. Rules read this and nothing else.
import type { FunctionDeclaration, Span } from "../syntax/ir";
import type { Location } from "../source/file";
import type { TranslationUnit } from "../syntax/unit";
import type { HostFault } from "./checks";
import type { KernelRun } from "./device/kernel";
import type { Launch, LaunchCase } from "./scenario";
import type { ProgramSummary } from "./summary";

/** A kernel under one scenario. With no launch in sight, the scenario is a guess. */
export interface Trial {
  readonly kernel: FunctionDeclaration;
  readonly launch?: Launch;
  readonly case: LaunchCase;
  readonly run: KernelRun;
}

export type LaunchProblem =
  | { readonly kind: "too-many-threads"; readonly threads: number }
  | { readonly kind: "over-bounds"; readonly threads: number; readonly limit: number }
  | { readonly kind: "swapped"; readonly threads: number; readonly work: number }
  | {
      readonly kind: "extent";
      readonly of: "grid" | "block";
      readonly axis: number;
      readonly value: number;
      readonly limit: number;
    }
  | { readonly kind: "zero"; readonly of: "grid" | "block"; readonly axis: number }
  | { readonly kind: "too-much-shared"; readonly bytes: number; readonly limit: number }
  | { readonly kind: "unsized-shared"; readonly array: string; readonly declaration: Span };

export interface InvalidLaunch {
  readonly launch: Launch;
  readonly case: LaunchCase;
  readonly problem: LaunchProblem;
}

/**
 * Where a limit ended the work.
 * - `launches`: the kernel was not tried under this launch, and perhaps others, that differ from those it was.
 * - `steps`, `depth`: the rest of the host function was not checked, since it is too long or nests too deeply.
 */
export interface Gap {
  readonly kind: "launches" | "steps" | "depth";
  /** The kernel or the function. */
  readonly name: string;
  readonly span: Span;
}

export interface ProgramFacts extends ProgramSummary {
  readonly unit: TranslationUnit;
  readonly trials: readonly Trial[];
  readonly invalidLaunches: readonly InvalidLaunch[];
  readonly hostFaults: readonly HostFault[];
  readonly gaps: readonly Gap[];
  /** The unit that a span belongs to: this one, or one that launches its kernels. */
  unitOf(span: Span): TranslationUnit;
  locate(span: Span): Location;
}
