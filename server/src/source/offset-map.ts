// A text that is put together from parts of files, and the one way between its offsets and theirs.
import { textAt, type Location, type SourceFile } from "./file";
import { lastWhere } from "./halving";

/** How new text is written at some place, such as inside one string literal. */
export interface Quoting {
  /** Undefined where it cannot be written there. */
  encode(text: string): string | undefined;
  /** More may depend on the place than the text shows, so no edit there is safe. */
  readonly isTentative?: boolean;
}

export interface Fragment {
  readonly text: string;
  readonly from: Location;
  /**
   * - `copied`: it stands there as it is.
   * - `escaped`: it is spelt otherwise there.
   * - `computed`: it is the value of what stands there.
   * - `unknown`: the same, but the value is not known, and the text only holds its place.
   * - `generated`: it is code that says in C++ what stands there.
   */
  readonly kind: "copied" | "escaped" | "computed" | "unknown" | "generated";
  /** Absent where nothing can be written. */
  readonly quoting?: Quoting;
}

export interface OffsetMap {
  /** There is at least one. */
  readonly fragments: readonly Fragment[];
  readonly starts: readonly number[];
}

export interface MappedEdit {
  readonly location: Location;
  readonly text: string;
  readonly isTentative?: boolean;
}

type Stretch = Pick<Location, "start" | "end">;

export function textOf(fragments: readonly Fragment[]): string {
  return fragments.map(({ text }) => text).join("");
}

export function mapOf(fragments: readonly Fragment[]): OffsetMap {
  let length = 0;
  return { fragments, starts: fragments.map(({ text }) => (length += text.length) - text.length) };
}

export function assemble(path: string, fragments: readonly Fragment[]): SourceFile {
  return { path, text: textOf(fragments), origin: mapOf(fragments) };
}

/** The fragment that holds the character at `offset`, or else the last. */
function indexAt({ starts }: OffsetMap, offset: number): number {
  return lastWhere(0, starts.length, (index) => starts[index]! <= offset);
}

/** The fragments of a stretch. One that is not copied cannot be cut, so a part of it counts as computed. */
export function sliceOf(map: OffsetMap, start: number, end: number): Fragment[] {
  const slice: Fragment[] = [];
  for (let index = indexAt(map, start); start < end && (map.starts[index] ?? end) < end; index++) {
    const fragment = map.fragments[index]!;
    const { text, from, kind } = fragment;
    const [first, last] = [Math.max(0, start - map.starts[index]!), Math.min(text.length, end - map.starts[index]!)];
    const part = text.slice(first, last);
    if (part === text) slice.push(fragment);
    else if (kind !== "copied") slice.push({ text: part, from, kind: kind === "escaped" ? "computed" : kind });
    else slice.push({ ...fragment, text: part, from: { ...from, start: from.start + first, end: from.start + last } });
  }
  return slice;
}

function offsetIn(map: OffsetMap, index: number, offset: number, side: keyof Stretch): number {
  const { text, from, kind } = map.fragments[index]!;
  const within = Math.min(offset - map.starts[index]!, text.length);
  if (kind === "copied") return from.start + within;
  return within === text.length || (within > 0 && side === "end") ? from.end : from.start;
}

/** Where a stretch comes from. One that leaps to another file, or back, ends before the leap. */
export function locationIn(map: OffsetMap, { start, end }: Stretch): Location {
  const first = indexAt(map, start);
  const { file } = map.fragments[first]!.from;
  const from = offsetIn(map, first, start, "start");
  if (end <= start) return { file, start: from, end: from };
  const follows = ({ from: other }: Fragment): boolean => other.file === file && other.end >= from;
  let last = indexAt(map, end - 1);
  while (last > first && !follows(map.fragments[last]!)) last--;
  return { file, start: from, end: offsetIn(map, last, end, "end") };
}

/** Where the user sees it. */
export function originOf(location: Location): Location {
  const { origin } = location.file;
  return origin ? locationIn(origin, location) : location;
}

export function isGenerated({ file: { origin }, start }: Location): boolean {
  return origin?.fragments[indexAt(origin, start)]!.kind === "generated";
}

/** The offset in an assembled text of a place in one of its files. What was written there comes before generated code. */
export function offsetFrom({ origin }: SourceFile, path: string, offset: number): number | undefined {
  let best: { offset: number; rank: number } | undefined;
  for (const [index, { from, kind, text }] of origin?.fragments.entries() ?? []) {
    if (from.file.path !== path || offset < from.start || offset > from.end || from.start === from.end) continue;
    const isAtEnd = offset === from.end;
    const rank = kind === "generated" ? 2 + from.end - from.start : Number(isAtEnd);
    const within = kind === "copied" ? offset - from.start : isAtEnd ? text.length : 0;
    if (!best || rank < best.rank || (rank === best.rank && kind === "generated"))
      best = { offset: origin!.starts[index]! + within, rank };
  }
  return best?.offset;
}

/** Whether an offset is at the edge of a fragment, or inside one that can be cut. */
function canCut(map: OffsetMap, index: number, offset: number): boolean {
  const { text, kind } = map.fragments[index]!;
  return kind === "copied" || offset === map.starts[index] || offset === map.starts[index]! + text.length;
}

/** Where two literals meet, new text joins the line that it is on. */
function insertionIn(map: OffsetMap, offset: number, text: string): MappedEdit | undefined {
  const [before, after] = [indexAt(map, offset - 1), indexAt(map, offset)];
  const [left, right] = [map.fragments[before]!, map.fragments[after]!];
  for (const index of left.quoting === right.quoting || left.text.endsWith("\n") ? [after, before] : [before, after]) {
    const { from, kind, quoting } = map.fragments[index]!;
    const encoded = kind !== "generated" && canCut(map, index, offset) ? quoting?.encode(text) : undefined;
    const at = offsetIn(map, index, offset, "start");
    if (encoded !== undefined) return { location: { ...from, start: at, end: at }, text: encoded };
  }
  return undefined;
}

/** Undefined where the change cannot be made there just so: it spans two literals, say, or a value that is filled in. */
export function editIn(map: OffsetMap, { start, end }: Stretch, text: string): MappedEdit | undefined {
  if (start === end) return insertionIn(map, start, text);
  const [first, last] = [indexAt(map, start), indexAt(map, end - 1)];
  const replaced = map.fragments.slice(first, last + 1);
  const { quoting, kind } = replaced[0]!;
  const isWritten = (each: Fragment): boolean => each.quoting === quoting && !/computed|unknown/.test(each.kind);
  const encoded = quoting?.encode(text);
  if (encoded === undefined || !replaced.every(isWritten) || !canCut(map, first, start) || !canCut(map, last, end))
    return undefined;
  const location = locationIn(map, { start, end });
  if (kind === "generated") {
    const bare = (code: string | undefined): string | undefined => code?.replace(/[\s()]/g, "");
    const isAlike = bare(quoting!.encode(textOf(replaced))) === bare(textAt(location));
    return isAlike ? { location, text: encoded, isTentative: quoting!.isTentative } : undefined;
  }
  // What was left out before the next fragment, such as an indent, goes with the line end before it.
  const next = indexAt(map, end);
  const reach = map.fragments[next]!.quoting === quoting ? offsetIn(map, next, end, "start") : location.end;
  return { location: { ...location, end: reach }, text: encoded };
}

/** The edit to make in the user's file, for one in a text that may be assembled. */
export function editAtOrigin({ location, text }: MappedEdit): MappedEdit | undefined {
  const { origin } = location.file;
  if (!origin) return { location, text };
  const edit = editIn(origin, location, text);
  // A fix that names `256` where the user wrote `{BLOCK}` would hold for this value alone.
  const words = new Set(text.match(/\w+/g));
  const fixesValue = origin.fragments.some((each) => each.kind === "computed" && words.has(each.text));
  return edit && { ...edit, isTentative: edit.isTentative || fixesValue };
}

/** With the line ends that the file has. */
export function plainQuoting(file: SourceFile): Quoting {
  return { encode: (text) => text.replace(/\r?\n/g, /\r?\n/.exec(file.text)?.[0] ?? "\n") };
}

/** A stretch of a file, as it stands. */
export function copyOf(from: Location): Fragment {
  return { text: textAt(from), from, kind: "copied", quoting: plainQuoting(from.file) };
}
