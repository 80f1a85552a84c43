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

/** `ends` holds the offset after each token's spelling. */
export function writeOut({ draft, first, last, before = "", after = "", showsHidden }: Passage): {
  text: string;
  ends: Int32Array;
} {
  const ends = new Int32Array(Math.max(0, last - first + 1));
  const words = [before];
  let length = before.length;
  for (let index = first; index <= last; index++) {
    const spelt = draft.spelt[index]!;
    if (spelt !== "" && (showsHidden || draft.hidden[index] === 0)) {
      words.push(spelt);
      length += spelt.length + 1;
    }
    ends[index - first] = length;
  }
  words.push(after);
  return { text: words.join(" "), ends };
}
