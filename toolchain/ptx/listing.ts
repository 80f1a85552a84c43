// Turns PTX and nvdisasm's output into listings whose lines know the source line that they came from.
import type { Listing } from "./types";

/** The file that was asked about. */
export interface ListedSource {
  /** Functions that have no code from it are left out. */
  readonly isHeader?: boolean;
  isNamed(path: string): boolean;
  lineText(line: number): string;
}

interface ListingWriter {
  add(text: string, line: number | null): void;
  /** A function starts or ends here. */
  divide(isFunctionNext: boolean): void;
  finish(): Listing;
}

function listingWriter(language: Listing["language"], source: ListedSource): ListingWriter {
  const lines: string[] = [];
  const sourceLines: (number | null)[] = [];
  let quoted: number | null = null;
  const push = (text: string, line: number | null): void => {
    lines.push(text);
    sourceLines.push(line);
  };
  let functionStart: number | undefined;
  const divide = (isFunctionNext: boolean): void => {
    if (
      source.isHeader &&
      functionStart !== undefined &&
      sourceLines.slice(functionStart).every((line) => line === null)
    )
      lines.length = sourceLines.length = functionStart;
    functionStart = isFunctionNext ? lines.length : undefined;
    quoted = null;
  };
  return {
    divide,
    add(text, line) {
      if (text.trim() === "" && lines.at(-1)?.trim() === "") return;
      if (line !== null && line !== quoted) push(`\t// ${line}: ${source.lineText(line).trim().slice(0, 120)}`, line);
      if (line !== null) quoted = line;
      push(text, line);
    },
    finish() {
      divide(false);
      return { language, text: lines.join("\n"), sourceLines };
    },
  };
}

/** Both tools write each byte beyond ASCII as an octal escape. */
function unescape(name: string): string {
  const bytes = name.replace(/\\([0-7]{3}|.)/g, (_, escape: string) =>
    escape.length === 3 ? String.fromCharCode(parseInt(escape, 8)) : escape,
  );
  return /\P{ASCII}/u.test(name)
    ? bytes
    : new TextDecoder().decode(Uint8Array.from(bytes, (character) => character.charCodeAt(0)));
}

function fileTable(ptx: string): Map<string, string> {
  return new Map(
    [...ptx.matchAll(/^[ \t]*\.file\s+(\d+)\s+"((?:\\.|[^"\\\n])*)"/gm)].map((match) => [
      match[1]!,
      unescape(match[2]!),
    ]),
  );
}

/** Where each kernel is defined, by its mangled name. */
export function kernelPlaces(ptx: string): Map<string, { file: string; line: number }> {
  const files = fileTable(ptx);
  const places = new Map<string, { file: string; line: number }>();
  for (const entry of ptx.split(/\.entry\s+/).slice(1)) {
    const [, index = "", line] = /\.loc\s+(\d+)\s+(\d+)/.exec(entry) ?? [];
    const file = files.get(index);
    if (file) places.set(/^[\w$]*/.exec(entry)![0], { file, line: Number(line) });
  }
  return places;
}

/** Code that was inlined from a header belongs to the line that called it. */
export function ptxListing(ptx: string, source: ListedSource): Listing {
  const own = new Set([...fileTable(ptx)].filter(([, path]) => source.isNamed(path)).map(([index]) => index));
  const writer = listingWriter("ptx", source);
  const lineOfPlace = new Map<string, number | null>();
  const ownLine = (place: string): number | null => {
    const [file = "", line] = place.split(/\s+/);
    return (own.has(file) && Number(line)) || null;
  };
  let current: number | null = null;
  for (const text of ptx.split(/\r?\n/)) {
    if (/^\s*\.section\s+\.debug_/.test(text)) break;
    const [, place, caller] = /^\s*\.loc\s+(\d+\s+\d+\s+\d+)(?:.*inlined_at\s+(\d+\s+\d+\s+\d+))?/.exec(text) ?? [];
    if (place) {
      current = ownLine(place) ?? (caller ? (ownLine(caller) ?? lineOfPlace.get(caller) ?? null) : null);
      lineOfPlace.set(place, current);
    } else if (!/^\s*\.file\s/.test(text)) {
      if (/^(?:\.\w+\s+)*\.entry\s/.test(text)) writer.divide(true);
      if (text.startsWith("}")) current = null;
      writer.add(text, /^\s+[@a-z]/.test(text) ? current : null);
      if (text.startsWith("}")) writer.divide(false);
    }
  }
  return writer.finish();
}

/** Reads `nvdisasm --print-code --print-line-info-inline`, which lists the innermost place first. */
export function sassListing(sass: string, source: ListedSource): Listing {
  const writer = listingWriter("sass", source);
  let current: number | null = null;
  let inPlaces = false;
  // ptxas takes a name's last backslash for the end of its folder, even one that starts an escape.
  const isOwn = (name: string): boolean =>
    [name, name.replace(/\/(?=[^/]*$)/, "\\")].some((spelling) => source.isNamed(unescape(spelling)));
  for (const text of sass.split(/\r?\n/)) {
    const isPlace = /^\s*\/\/## File "/.test(text);
    if ((isPlace && !inPlaces) || text.startsWith("//---")) current = null;
    if (text.startsWith("//---")) writer.divide(true);
    inPlaces = isPlace;
    if (isPlace)
      current ??= Number([...text.matchAll(/"([^"]*)", line (\d+)/g)].find((place) => isOwn(place[1]!))?.[2]) || null;
    else if (!/^\s+\.\w|^\.text\./.test(text)) writer.add(text, /^\s*\/\*[\da-f]+\*\//.test(text) ? current : null);
  }
  return writer.finish();
}

/** The lines of the listing, from 1, that came from a line of the source. */
export function listingLinesFor(listing: Pick<Listing, "sourceLines">, sourceLine: number): number[] {
  return listing.sourceLines.flatMap((line, index) => (line === sourceLine ? [index + 1] : []));
}

/** Only the code of these kernels, by their mangled names. */
export function listingOfKernels(listing: Listing, names: readonly string[]): Listing {
  const start = listing.language === "ptx" ? /^(?:\.\w+\s+)*\.(?:entry|func)\s+([\w$]*)/ : /^\/\/-+ (?:\.text\.)?(\S+)/;
  const lines = listing.text.split("\n");
  let isInside = false;
  const kept = lines.flatMap((text, index) => {
    const name = start.exec(text)?.[1];
    if (name !== undefined) isInside = names.includes(name);
    const isKept = isInside;
    if (text.startsWith("}")) isInside = false;
    return isKept ? index : [];
  });
  return {
    ...listing,
    text: kept.map((index) => lines[index]).join("\n"),
    sourceLines: kept.map((index) => listing.sourceLines[index]!),
  };
}
