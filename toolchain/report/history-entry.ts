import { totalsOf } from "./compare";
import { toolFailureOf } from "./outcome";
import { problemsOf } from "./problems";
import { median } from "./statistics";
import type { Outcome, Report, RunMode } from "./types";

/** Enough of a report to list it. */
export interface HistoryEntry {
  readonly id: string;
  readonly createdAt: string;
  readonly mode: RunMode;
  readonly outcome: Outcome;
  readonly args: readonly string[];
  readonly wallNs: number;
  /** Absent for a run with no trace. */
  readonly kernelsNs?: number;
  readonly problems: number;
  /** The sanitizer or the profiler gave nothing. */
  readonly isUnchecked?: boolean;
  readonly isPinned: boolean;
}

export function historyEntryOf(report: Report, isPinned = false): HistoryEntry {
  const { id, createdAt, mode, outcome, program, benchmark, trace } = report;
  const totals = totalsOf(report);
  return {
    id,
    createdAt,
    mode,
    outcome,
    args: program.args,
    wallNs: median(benchmark?.wallNs ?? [totals.wallNs]),
    kernelsNs: trace && median(benchmark?.kernelsNs ?? [totals.kernelsNs]),
    problems: problemsOf(report).length,
    isUnchecked: toolFailureOf(report) !== undefined,
    isPinned,
  };
}
