// The one policy that turns what a finding would do, and what it takes for granted, into its severity.
import { CHOSEN, FROM_CALLER, GUESSED, type Basis } from "../analysis/values/basis";

export type Severity = "error" | "warning" | "info" | "hint";

/** Most severe first. */
export const SEVERITIES: readonly Severity[] = ["error", "warning", "info", "hint"];

/** How bad it is if all its premises hold. A risk may go unpunished; a serious cost counts as one. */
const SEVERITY_OF_HARM = { fault: "error", risk: "warning", cost: "info" } as const satisfies Record<string, Severity>;

/** The most that a finding can be which rests on each. */
const CEILINGS = {
  /** A value that the program reads as input, and allows. */
  "chosen-input": "warning",
  /** A value from a caller out of sight, which may keep rules that the code does not state. */
  "unseen-caller": "warning",
  /** A grid, a block or an argument of a launch that is out of sight. */
  "guessed-launch": "warning",
  /** That a buffer is no larger than the work. */
  "unseen-size": "warning",
  /** That a function out of sight uses the pointer that it is given. */
  "unseen-use": "warning",
  /** That some data leads there. */
  data: "warning",
  /** That the threads of a warp do not run in step. */
  "warp-order": "warning",
  /** That the author meant something else. */
  intent: "warning",
  /** A size that the project's own code sets, in a way that was not followed. */
  "unfollowed-size": "info",
  /** That a launch out of sight has the shape that was guessed, and threads to spare. */
  "guessed-shape": "info",
  /** That a thread which has returned, and left nothing unwritten, still holds up a barrier. */
  "exit-counts": "info",
  /** That the author did not leave it to a reset of the device. */
  "device-reset": "info",
  /** That a length which the kernel is given, and never reads, will be changed. */
  "other-length": "info",
  /** That a caller passes a tensor that is not contiguous. */
  "other-strides": "info",
  /** That a caller has made another stream the current one. */
  "other-stream": "info",
  /** That a size which the program fixes will be changed. */
  "other-size": "hint",
} as const satisfies Record<string, Severity>;

export type Harm = keyof typeof SEVERITY_OF_HARM;
export type Premise = keyof typeof CEILINGS;

export function premisesOf(basis: Basis): Premise[] {
  const chosen: Premise[] = basis & FROM_CALLER ? ["unseen-caller"] : basis & CHOSEN ? ["chosen-input"] : [];
  return basis & GUESSED ? [...chosen, "guessed-launch"] : chosen;
}

/** Where the project's own code sets the sizes, that is the one doubt in place of those about code out of sight. */
export function asUnfollowed(premises: readonly Premise[]): Premise[] {
  return [...premises.filter((premise) => !/^(unseen|guessed)-/.test(premise)), "unfollowed-size"];
}

/** @param usual The rule's own severity, for a finding that names no harm. */
export function severityOf(usual: Severity, harm: Harm | undefined, premises: readonly Premise[]): Severity {
  const limits = [harm ? SEVERITY_OF_HARM[harm] : usual, ...premises.map((premise) => CEILINGS[premise])];
  return SEVERITIES.findLast((severity) => limits.includes(severity))!;
}
