import type { Explanation } from "../find/types";
import type { Check, CheckStatus } from "./report";

export type Verdict = Omit<Check, "id" | "title">;

export const SEVERITY: Readonly<Record<CheckStatus, number>> = { fail: 3, warn: 2, skip: 1, ok: 0 };

export function ok(summary: string): Verdict {
  return { status: "ok", summary };
}

export function skip(summary: string): Verdict {
  return { status: "skip", summary };
}

export function warn(problem: string, { cause, cure, command }: Explanation, detail?: string): Verdict {
  return { status: "warn", problem, summary: cause, fix: cure, command, detail: detail || undefined };
}

export function fail(problem: string, explanation: Explanation, detail?: string): Verdict {
  return { ...warn(problem, explanation, detail), status: "fail" };
}

/** The first of the gravest. There must be at least one. */
export function worst(verdicts: readonly Verdict[]): Verdict {
  return verdicts.reduce((gravest, each) => (SEVERITY[each.status] > SEVERITY[gravest.status] ? each : gravest));
}
