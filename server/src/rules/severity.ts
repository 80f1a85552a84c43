// The one policy that turns what a finding would do, and what it takes for granted, into its severity.
import { CHOSEN, FROM_CALLER, GUESSED, type Basis } from "../analysis/values/basis";

export type Severity = "error" | "warning" | "info" | "hint";

/** Most severe first. */
export const SEVERITIES: readonly Severity[] = ["error", "warning", "info", "hint"];

/** How bad it is if all its premises hold. A risk may go unpunished; a serious cost counts as one. */
const SEVERITY_OF_HARM = { fault: "error", risk: "warning", cost: "info" } as const satisfies Record<string, Severity>;

/** What is right less often than this is no warning. */
const LEAST_PRECISION = 0.9;

/** Of the labelled findings that rest on each, how many are true, and of how many: `npm run accuracy -- --assumptions`. */
const PRECISIONS = {
  /** A value that the program reads as input, and allows. */
  "chosen-input": [86, 87],
  /** A value from a caller out of sight, which may keep rules that the code does not state. */
  "unseen-caller": [118, 129],
  /** A grid, a block or an argument of a launch that is out of sight. */
  "guessed-launch": [95, 101],
  /** That a buffer is no larger than the work. */
  "unseen-size": [41, 44],
  /** That some data leads there. */
  data: [20, 20],
  /** That the threads of a warp do not run in step. */
  "warp-order": [60, 61],
  /** That the author meant something else. */
  intent: [21, 22],
  /** A size that the project's own code sets, in a way that was not followed. */
  "unfollowed-size": [59, 142],
  /** That a launch out of sight has the shape that was guessed, and threads to spare. */
  "guessed-shape": [2, 8],
  /** That a thread which has returned, and left nothing unwritten, still holds up a barrier. */
  "exit-counts": [0, 12],
  /** That it matters which value a thread sees, though it only tests it as a flag, or leaves its use to thread 0. */
  "read-matters": [0, 5],
  /** That blocks which pack their results together are meant to fill the buffer. */
  "whole-buffer": [1, 2],
  /** That a copy to pageable memory returns before it has ended, which CUDA allows. */
  "pageable-overlap": [0, 4],
} as const satisfies Record<string, readonly [right: number, of: number]>;

/** The most that a finding can be which rests on one of the others. Most suppose that the program will be changed. */
const CEILINGS = {
  // Most false leaks rested on these two. Each was mended, so a count would show only the true ones.
  /** That nothing frees a buffer which has left the function that allocated it, or gone into a field or a global. */
  "no-other-owner": "info",
  /** That a buffer exists, and the program goes on, where a call has just failed. */
  "after-failure": "info",
  /** That a function out of sight uses the pointer that it is given. */
  "unseen-use": "warning",
  /** That a buffer and an array of the host, alike in type and size, were meant to be copied into each other. */
  "meant-to-copy": "info",
  /** That what a stencil computes at the edge of its table is used. */
  "edge-matters": "info",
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
export type Premise = keyof typeof PRECISIONS | keyof typeof CEILINGS;

function ceilingOf(premise: Premise): Severity {
  if (premise in CEILINGS) return CEILINGS[premise as keyof typeof CEILINGS];
  const [right, of] = PRECISIONS[premise as keyof typeof PRECISIONS];
  return right / of >= LEAST_PRECISION ? "warning" : "info";
}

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
  const limits = [harm ? SEVERITY_OF_HARM[harm] : usual, ...premises.map(ceilingOf)];
  return SEVERITIES.findLast((severity) => limits.includes(severity))!;
}
