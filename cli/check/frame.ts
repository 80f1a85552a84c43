// The line of a finding, with a row of carets beneath.
import type { Place } from "../../server/src/api";
import { printable, widthOf } from "../terminal";

const TAB_WIDTH = 4;
/** Of a longer line, only the part around the finding is shown. */
const MAX_LENGTH = 160;

export interface Frame {
  readonly code: string;
  readonly carets: string;
}

/** Undefined where the finding lies beyond the part of a huge line that was kept. */
export function frameOf(line: string, { line: first, column, endLine, endColumn }: Place): Frame | undefined {
  const start = column - 1;
  if (start > line.length) return undefined;
  const end = endLine === first ? endColumn - 1 : line.length;
  const from = line.length > MAX_LENGTH && start > MAX_LENGTH / 2 ? start - MAX_LENGTH / 4 : 0;
  const to = Math.min(line.length, from + MAX_LENGTH);
  const upTo = (offset: number): string =>
    expandTabs((from > 0 ? "..." : "") + printable(line.slice(from, Math.min(offset, to))));
  const indent = widthOf(upTo(start));
  return {
    code: upTo(to) + (to < line.length ? "..." : ""),
    carets: " ".repeat(indent) + "^".repeat(Math.max(1, widthOf(upTo(end)) - indent)),
  };
}

function expandTabs(text: string): string {
  return text.split("\t").reduce((left, part) => left + " ".repeat(TAB_WIDTH - (widthOf(left) % TAB_WIDTH)) + part);
}
