// What the report on show is set against.
import type { RunState } from "../panel/protocol";
import {
  compareReports,
  describeUnusedPin,
  historyEntryOf,
  whyNotCompared,
  type History,
  type HistoryEntry,
  type Report,
} from "../../../toolchain/api";

export type Compared = Pick<RunState, "comparison" | "notCompared">;

/** A run or a report file that the user picked for this report alone. */
export interface Chosen {
  readonly report: Report;
  readonly fileName?: string;
}

export function compareWithChosen(report: Report, { report: other, fileName }: Chosen): Compared {
  const notCompared = whyNotCompared(historyEntryOf(other), historyEntryOf(report));
  if (notCompared) return { notCompared };
  const against = { kind: "chosen", createdAt: other.createdAt, fileName } as const;
  return { comparison: { against, result: compareReports(other, report) } };
}

export async function compareInHistory(
  report: Report,
  history: History,
  entries: readonly HistoryEntry[],
): Promise<Compared> {
  const other = await history.reference(report);
  const notCompared = describeUnusedPin(entries, historyEntryOf(report));
  if (!other) return { notCompared };
  const kind = entries.some(({ id, isPinned }) => isPinned && id === other.id) ? "pinned" : "previous";
  const against = { kind, createdAt: other.createdAt } as const;
  return { notCompared, comparison: { against, result: compareReports(other, report) } };
}
