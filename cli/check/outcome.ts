import type { PlacedFinding, Report } from "../../server/src/api";
import type { Namer } from "../workspace";

/** What every format of `warpwise check` is made from. */
export interface Outcome {
  /** Without the findings that a baseline excuses. */
  readonly report: Report;
  readonly nameOf: Namer;
  readonly showsHints: boolean;
  /** Present with --fix. */
  readonly fixed?: number;
  /** Present with a baseline. */
  readonly baselined?: number;
}

export function isShown({ severity }: PlacedFinding, showsHints: boolean): boolean {
  return showsHints || severity !== "hint";
}
