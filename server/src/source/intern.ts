// A file repeats a few hundred spellings. Sharing one string for each saves memory and makes them quick to compare.

const SLOTS = 1 << 14;
const SHORTEST_SLICE = 13;
const LONGEST_SHARED = 100;

const recent = new Array<string>(SLOTS).fill("");

/** One step of an FNV-1a hash, kept small enough for the engine to hold as an integer. */
export function mixHash(hash: number, code: number): number {
  return Math.imul(hash ^ code, 0x01000193) & 0x3fffffff;
}

/** Equal to `text.slice(start, end)`, where `codes` holds the text's UTF-16 units. */
export function intern(text: string, codes: Uint16Array, start: number, end: number): string {
  if (end - start > LONGEST_SHARED) return detached(text.slice(start, end));
  let hash = 0;
  for (let at = start; at < end; at++) hash = mixHash(hash, codes[at]!);
  const slot = hash & (SLOTS - 1);
  const known = recent[slot]!;
  let isSame = known.length === end - start;
  for (let at = start; isSame && at < end; at++) isSame = known.charCodeAt(at - start) === codes[at];
  // A property's name is the engine's one copy of that string.
  return isSame ? known : (recent[slot] = Object.keys({ [text.slice(start, end)]: 0 })[0]!);
}

/** A copy for text that may outlive its file: V8 keeps a whole string alive for as long as a long slice of it is. */
export function detached(slice: string): string {
  return slice.length < SHORTEST_SLICE ? slice : Buffer.from(slice, "utf16le").toString("utf16le");
}
