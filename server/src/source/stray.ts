// Characters that an input method or a web page leaves in code, and the ASCII that was meant.
import type { Location } from "./file";
import type { Token } from "./token";

/** It is read as its `replacement`. */
export interface StrayCharacter {
  readonly location: Location;
  readonly replacement: string;
}

/** Stands for every zero-width character in the text that the lexer reads. */
export const INVISIBLE = "\u200b";

const FULL_WIDTH_OFFSET = 0xfee0;

const LOOK_ALIKES: readonly (readonly [replacement: string, characters: string])[] = [
  ["", "\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff"],
  [" ", "\u00a0\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u2028\u2029\u202f\u205f\u3000"],
  ['"', "“”„″"],
  ["'", "‘’′"],
  ["-", "‐‑–—−"],
  ["*", "×∗"],
  [",", "、"],
  [".", "。"],
  [";", "\u037e"],
  ["[", "【〔"],
  ["]", "】〕"],
  ["<", "《〈"],
  [">", "》〉"],
];

const REPLACEMENTS = new Map(LOOK_ALIKES.flatMap(([ascii, characters]) => [...characters].map((c) => [c, ascii])));
const STRAY = new RegExp(`[\\uff01-\\uff5e${[...REPLACEMENTS.keys()].join("")}]`, "g");

export function replacementOf(stray: string): string {
  return REPLACEMENTS.get(stray) ?? String.fromCharCode(stray.charCodeAt(0) - FULL_WIDTH_OFFSET);
}

/** A text of the same length with every look-alike replaced, and where they stood. */
export function replaceLookAlikes(text: string): { plain: string; offsets: number[] } {
  const offsets: number[] = [];
  const plain = text.replace(STRAY, (stray: string, offset: number) => {
    offsets.push(offset);
    return replacementOf(stray) || INVISIBLE;
  });
  return { plain, offsets };
}

/** Leaves out those in a macro's argument that is only made into a string, where they are text. */
export function withoutQuoted(
  strays: readonly StrayCharacter[],
  quoted: readonly (readonly Token[])[],
  code: readonly Token[],
): readonly StrayCharacter[] {
  if (strays.length === 0 || quoted.length === 0) return strays;
  const compiled = new Set(code.map(({ start }) => start));
  const offsetsInText = new Set<number>();
  for (const argument of quoted) {
    const written = argument.filter(({ text, start, end }) => text.length === end - start);
    if (written.length === 0 || written.some(({ start }) => compiled.has(start))) continue;
    for (let offset = written[0]!.start; offset < written.at(-1)!.end; offset++) offsetsInText.add(offset);
  }
  return strays.filter(({ location }) => !offsetsInText.has(location.start));
}
