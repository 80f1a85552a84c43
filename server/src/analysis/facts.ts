// Everything the analysis found out about a unit. Rules read this and nothing else.
import type { Span } from "../syntax/ir";
import type { Location } from "../source/file";
import type { TranslationUnit } from "../syntax/unit";
import type { HostFault } from "./checks";
import type { DeviceFault } from "./device/faults";
import type { LaunchProblem } from "./launch-limits";
import type { Launch, LaunchCase } from "./scenario";
import type { ProgramSummary } from "./summary";
import type { Trial } from "./trials";

export type { LaunchProblem, Trial };

/** A fault that a trial showed. */
export interface Found<Fault> {
  readonly fault: Fault;
  readonly trial: Trial;
  /** It turns on a size that was chosen, though the project's own code, which was not followed, sets it. */
  readonly isUnfollowed?: boolean;
}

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
  /** The kernels that a launch in sight names, whether or not it could be tried. */
  readonly launched: ReadonlySet<string>;
  readonly invalidLaunches: readonly InvalidLaunch[];
  readonly deviceFaults: readonly Found<DeviceFault>[];
  readonly hostFaults: readonly HostFault[];
  readonly gaps: readonly Gap[];
  /** The unit that a span belongs to: this one, or one that launches its kernels. */
  unitOf(span: Span): TranslationUnit;
  locate(span: Span): Location;
}
