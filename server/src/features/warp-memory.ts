// Where a warp's lanes land in memory. The headline count is the analyser's; this only arranges it for drawing.
import type { AccessPicture } from "../analysis/summary";

export const SECTOR_BYTES = 32;
const BANK_COUNT = 32;
export const WORD_BYTES = 4;

/** The part of a unit that one lane touches, in bytes from the unit's start. */
export interface Touch {
  readonly lane: number;
  readonly start: number;
  readonly end: number;
}

/** What memory moves as a whole: a sector, or one word of a bank. */
export interface Unit {
  /** Counted from the start of the array; negative before it. */
  readonly index: number;
  readonly touches: readonly Touch[];
}

/** The units of `unitBytes` that the active lanes touch, in address order. */
export function unitsTouched({ lanes, bytesPerLane }: AccessPicture, unitBytes: number): Unit[] {
  const touchesOf = new Map<number, Touch[]>();
  lanes.forEach(({ state, offset }, lane) => {
    if (state !== "active" || offset === undefined) return;
    for (let index = Math.floor(offset / unitBytes); index * unitBytes < offset + bytesPerLane; index++) {
      const start = offset - index * unitBytes;
      const touch = { lane, start: Math.max(start, 0), end: Math.min(start + bytesPerLane, unitBytes) };
      touchesOf.set(index, [...(touchesOf.get(index) ?? []), touch]);
    }
  });
  return [...touchesOf].map(([index, touches]) => ({ index, touches })).sort((a, b) => a.index - b.index);
}

/** Bytes that at least one lane asked for. */
export function bytesUsed(units: readonly Unit[]): number {
  let used = 0;
  for (const { touches } of units) {
    let reached = 0;
    for (const { start, end } of touches.toSorted((a, b) => a.start - b.start)) {
      used += Math.max(end - Math.max(start, reached), 0);
      reached = Math.max(reached, end);
    }
  }
  return used;
}

export function bankOf(word: number): number {
  return ((word % BANK_COUNT) + BANK_COUNT) % BANK_COUNT;
}

/** For each bank, the distinct words asked of it. Lanes that share a word are served together. */
export function wordsByBank(picture: AccessPicture): Unit[][] {
  const banks = Array.from({ length: BANK_COUNT }, (): Unit[] => []);
  for (const word of unitsTouched(picture, WORD_BYTES)) banks[bankOf(word.index)]!.push(word);
  return banks;
}

export function deepestBank(picture: AccessPicture): number {
  return Math.max(...wordsByBank(picture).map((words) => words.length));
}

/** How many words a bank can be asked for at no extra cost: any number, unless the analyser counted a conflict. */
export function freeDepth({ transactions, ideal }: AccessPicture): number {
  return transactions !== null && ideal !== null && transactions > ideal ? ideal : Infinity;
}
