// Gathers the edits of several fixes to one text, as far as they leave each other alone.
import type { TextEdit } from "../source/byte-edits";
import { lastWhere } from "../source/halving";

/** Whole lines and whole statements can go in at one place in any order. */
function standsAlone({ start, end, text }: TextEdit): boolean {
  return start === end && /[\r\n]$|^[^{}]*; $/.test(text);
}

function keyOf({ start, end, text }: TextEdit): string {
  return `${start} ${end} ${text}`;
}

export class EditPlan<Edit extends TextEdit = TextEdit> {
  readonly edits: Edit[] = [];
  private readonly known = new Set<string>();
  private readonly replaced = new Set<number>();
  /** By offset: whether all that goes in there stands alone. */
  private readonly insertions = new Map<number, boolean>();

  /** A fix that is there already fits, and so does a line that two fixes both add, such as an `#include`. */
  fits(fix: readonly Edit[]): boolean {
    const isKnown = (edit: Edit): boolean => this.known.has(keyOf(edit));
    return fix.every(isKnown) || fix.every((edit) => (standsAlone(edit) && isKnown(edit)) || !this.collides(edit));
  }

  add(fix: readonly Edit[]): void {
    for (const edit of fix.filter((each) => !this.known.has(keyOf(each)))) {
      this.known.add(keyOf(edit));
      this.edits.push(edit);
      if (edit.start === edit.end) this.insertions.set(edit.start, standsAlone(edit));
      for (let offset = edit.start; offset < edit.end; offset++) this.replaced.add(offset);
    }
  }

  /** An insertion at the edge of another edit collides too, since the order of the two would be a guess. */
  private collides(edit: Edit): boolean {
    const { start, end } = edit;
    if (start === end) {
      const isTaken = this.insertions.has(start) && !(this.insertions.get(start) && standsAlone(edit));
      return isTaken || this.replaced.has(start - 1) || this.replaced.has(start);
    }
    for (let offset = start; offset <= end; offset++)
      if (this.insertions.has(offset) || (offset < end && this.replaced.has(offset))) return true;
    return false;
  }
}

export interface EditedText {
  readonly text: string;
  /** Where an offset of the new text was in the old. New text counts as the start of what it replaced. */
  oldOffset(offset: number): number;
}

export function applyEdits(old: string, edits: readonly TextEdit[]): EditedText {
  const stretches: { from: number; oldStart: number; isNew: boolean }[] = [];
  let text = "";
  let copied = 0;
  const append = (part: string, oldStart: number, isNew: boolean): void => {
    stretches.push({ from: text.length, oldStart, isNew });
    text += part;
  };
  for (const edit of edits.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    if (edit.start < copied) throw new RangeError("The edits overlap.");
    append(old.slice(copied, edit.start), copied, false);
    append(edit.text, edit.start, true);
    copied = edit.end;
  }
  append(old.slice(copied), copied, false);

  function oldOffset(offset: number): number {
    const { from, oldStart, isNew } = stretches[lastWhere(0, stretches.length, (i) => stretches[i]!.from <= offset)]!;
    return isNew ? oldStart : oldStart + offset - from;
  }
  return { text, oldOffset };
}
