// What buffers hold: inputs that were never written, and results that are never read.
import type { Launch } from "../scenario";
import type { Check } from "./check";
import { Journal, type Deed } from "./journal";
import { confirmUnused, unusedResults, type UnusedResult } from "./results";
import {
  confirmInput,
  confirmResult,
  launchesThatMatter,
  suspectsOf,
  type ForgottenUpload,
  type UnwrittenInput,
  type UnwrittenResult,
  type Write,
} from "./unwritten";

/** What may have written a buffer before a launch. */
export interface Past {
  readonly writes: readonly (Write & Pick<Deed, "isSure">)[];
  /** Something that is not followed may have, too. */
  readonly isOpen: boolean;
}

const MAX_PICTURED_WRITES = 8;
const pasts = new WeakMap<Launch, Map<number, Past>>();

/** Undefined for a buffer that was not seen being allocated. */
export function pastOf(launch: Launch, id: number): Past | undefined {
  return pasts.get(launch)?.get(id);
}

function notePasts(id: number, deeds: readonly Deed[], startsBlank: boolean): void {
  let past: Past = { writes: [], isOpen: !startsBlank };
  for (const { kind, span, offset, bytes, given, isSure } of deeds) {
    if (given?.launch.cases.length)
      pasts.set(given.launch, (pasts.get(given.launch) ?? new Map<number, Past>()).set(id, past));
    if (kind === "read" || (past.isOpen && past.writes.length >= MAX_PICTURED_WRITES)) continue;
    const isFollowed = (given !== undefined || bytes !== "unknown") && past.writes.length < MAX_PICTURED_WRITES;
    past = isFollowed
      ? { ...past, writes: [...past.writes, { span, offset, bytes, given, isSure }] }
      : { ...past, isOpen: true };
  }
}

type WrongContents = UnwrittenInput | ForgottenUpload | UnwrittenResult | UnusedResult;

/** A doubtful fault does not stand for a sure one at its place. */
function subjectOf(fault: WrongContents): string {
  if (fault.kind === "unused-result") return `${fault.given.name} ${fault.twins[0]?.name}  ${fault.twins[0]?.isSure}`;
  return `${fault.name} ${fault.kind === "unwritten-input" && fault.matters}`;
}

export const contents: Check<WrongContents> = {
  start(m, report) {
    const journal = new Journal(m);
    return {
      ...journal.listener(),
      end() {
        const matters = launchesThatMatter(m, journal);
        for (const buffer of m.buffers) {
          notePasts(buffer.id, journal.of(buffer), buffer.allocation?.allocator.isUninitialised === true);
          for (const fault of suspectsOf(journal, buffer, matters)) report(fault);
        }
        for (const fault of unusedResults(m, journal)) report(fault);
      },
    };
  },
  isSame: (a, b) => subjectOf(a) === subjectOf(b),
  confirm(fault, surroundings) {
    if (fault.kind === "unused-result") return confirmUnused(fault, surroundings);
    if (fault.kind === "unwritten-input") return confirmInput(fault, surroundings);
    return fault.kind === "forgotten-upload" || confirmResult(fault, surroundings);
  },
};
