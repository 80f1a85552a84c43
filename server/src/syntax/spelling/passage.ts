import type { Draft } from "./draft";

/** Tokens `first` to `last` of a draft, with text around them that makes them a whole file. */
export interface Passage {
  readonly draft: Draft;
  readonly first: number;
  readonly last: number;
  readonly before?: string;
  readonly after?: string;
  readonly showsHidden?: boolean;
}

export interface WrittenPassage {
  readonly text: string;
  /** The offset after each token's spelling. */
  readonly ends: Int32Array;
}

/** They join with no neighbour, and a space costs the parser as much as any other character. */
const SEPARATORS = new Set(["(", ")", "{", "}", ",", ";"]);

export function writeOut({ draft, first, last, before = "", after = "", showsHidden }: Passage): WrittenPassage {
  const ends = new Int32Array(Math.max(0, last - first + 1));
  let text = before;
  let needsSpace = true;
  for (let index = first; index <= last; index++) {
    const spelt = draft.spelt[index]!;
    if (spelt !== "" && (showsHidden || draft.hidden[index] === 0)) {
      const isSeparator = SEPARATORS.has(spelt);
      text += needsSpace && !isSeparator ? ` ${spelt}` : spelt;
      needsSpace = !isSeparator;
    }
    ends[index - first] = text.length;
  }
  return { text: `${text} ${after}`, ends };
}
