// The extents of an array, from the text of its declaration and its true size.

/** No axis of a tile is longer. */
const MOST_GUESSED = 1024;

/** Sums of products, which is how tiles are sized. Anything else is NaN. */
function valueOf(text: string, named: (name: string) => number): number {
  const factor = (word: string): number => (/^[a-z_]\w*$/i.test(word) ? named(word) : Number(word));
  const product = (term: string): number => term.split("*").reduce((all, word) => all * factor(word), 1);
  const terms = text.replace(/\s/g, "").replace(/^\(([^()]*)\)$/, "$1");
  return terms.split("+").reduce((all, term) => all + product(term), 0);
}

function constantNamed(lines: readonly string[], name: string): number {
  const pattern = new RegExp(String.raw`(?:#\s*define\s+${name}\s+|\b${name}\s*=\s*)(\d+)\s*(?:[;,]|$)`);
  const values = new Set(lines.flatMap((line) => (line.includes(name) && pattern.exec(line)?.[1]) || []));
  return values.size === 1 ? Number([...values][0]) : NaN;
}

/** Where the elements' size is known, one name may be unknown, as a template's parameter is: the size then gives it. */
export function extentsOf(
  lines: readonly string[],
  texts: readonly string[],
  bytes: number,
  elementBytes: number | undefined,
): number[] | undefined {
  const names = new Set(texts.join().match(/[a-z_]\w*/gi));
  const known = new Map([...names].map((name) => [name, constantNamed(lines, name)]));
  const unknown = [...known.values()].filter(Number.isNaN).length;
  if (unknown > (elementBytes ? 1 : 0)) return undefined;
  for (let guess = 1; guess <= (unknown ? MOST_GUESSED : 1); guess++) {
    const extents = texts.map((text) => valueOf(text, (name) => known.get(name) || guess));
    const count = extents.reduce((all, extent) => all * extent, 1);
    if (!extents.every((extent) => Number.isInteger(extent) && extent > 0)) return undefined;
    if (elementBytes ? count * elementBytes === bytes : bytes % count === 0) return extents;
  }
  return undefined;
}
