// A preprocessed file is a row of stretches, each of which can be read again without the others.
import type { Group } from "./branch";
import type { Location, SourceFile } from "./file";
import { lastWhere } from "./halving";
import type { ReadingProblem } from "./problem";
import type { Segment } from "./segment";
import type { StrayCharacter } from "./stray";
import { makeToken, type Token } from "./token";

/** A segment of the file or of a header, at its place in one unit. */
export interface Stretch {
  /** Where it starts in the file's text, and among the unit's tokens. A header's starts after its `#include`. */
  readonly start: number;
  readonly firstToken: number;
  /** It has the locations of `origin`. The functions here give today's. */
  readonly segment: Segment;
  /** How many times a macro was defined or undefined before it. */
  readonly macroChanges: number;
  readonly group: Group | undefined;
  /** `#pragma pack` changes the layout of its records. */
  readonly isPacked: boolean;
  /** It is the file's own, and holds no directive that bears on other text, conditions apart. */
  readonly isPlain: boolean;
  /** The text that its tokens were lexed from, and how far they have moved since. */
  readonly origin: SourceFile;
  readonly shift: number;
}

/** The index of the last stretch whose `key` is at most `value`. */
export function findStretch(stretches: readonly Stretch[], key: "start" | "firstToken", value: number): number {
  return lastWhere(0, stretches.length, (index) => stretches[index]![key] <= value);
}

export interface StretchedTokens {
  readonly file: SourceFile;
  readonly stretches: readonly Stretch[];
}

/** Calls `visit` for the part of each stretch that lies between two of the unit's tokens. */
function forEachPart(
  stretches: readonly Stretch[],
  from: number,
  to: number,
  visit: (stretch: Stretch, start: number, end: number) => void,
): void {
  for (let index = findStretch(stretches, "firstToken", from); index < stretches.length; index++) {
    const stretch = stretches[index]!;
    if (stretch.firstToken >= to) return;
    visit(
      stretch,
      Math.max(0, from - stretch.firstToken),
      Math.min(stretch.segment.tokens.length, to - stretch.firstToken),
    );
  }
}

/** The text that holds a slice of the tokens, in the file of the first. Undefined for an empty slice. */
export function enclose({ file, stretches }: StretchedTokens, from: number, to: number): Location | undefined {
  let home: SourceFile | undefined;
  let start = Infinity;
  let end = 0;
  forEachPart(stretches, from, to, ({ segment: { tokens }, origin, shift }, first, stop) => {
    for (let index = first; index < stop; index++) {
      const token = tokens[index]!;
      const isOwn = token.file === origin;
      home ??= isOwn ? file : token.file;
      if (home !== (isOwn ? file : token.file)) continue;
      start = Math.min(start, token.start + (isOwn ? shift : 0));
      end = Math.max(end, token.end + (isOwn ? shift : 0));
    }
  });
  return home && { file: home, start, end };
}

/** A slice of the tokens, located in the file as it now is. */
export function placedTokens({ file, stretches }: StretchedTokens, from = 0, to = Infinity): Token[] {
  const placed: Token[] = [];
  forEachPart(stretches, from, to, ({ segment: { tokens }, origin, shift }, first, stop) => {
    for (let index = first; index < stop; index++) {
      const token = tokens[index]!;
      placed.push(origin === file || token.file !== origin ? token : movedTo(file, token, shift));
    }
  });
  return placed;
}

function movedTo(file: SourceFile, { kind, text, start, end, indent, hasSpaceBefore }: Token, shift: number): Token {
  return makeToken(kind, text, { file, start: start + shift, end: end + shift }, indent, hasSpaceBefore);
}

/** So many arguments can be spread into a call. */
const MOST_ARGUMENTS = 10_000;

/** All the tokens, for their text: after an edit their locations are stale. */
export function joinedTokens({ stretches }: StretchedTokens): Token[] {
  let joined: Token[] = [];
  for (let index = 0; index < stretches.length; index += MOST_ARGUMENTS)
    joined = joined.concat(...stretches.slice(index, index + MOST_ARGUMENTS).map(({ segment }) => segment.tokens));
  return joined;
}

/** What the segments noted beside their tokens, located in the file as it now is. */
function placedNotes<Note extends { readonly location: Location }>(
  { file, stretches }: StretchedTokens,
  notesOf: (segment: Segment) => readonly Note[],
): Note[] {
  const placed: Note[] = [];
  for (const { segment, origin, shift } of stretches)
    for (const note of notesOf(segment)) {
      const { file: home, start, end } = note.location;
      placed.push(home === origin ? { ...note, location: { file, start: start + shift, end: end + shift } } : note);
    }
  return placed;
}

export function straysOf(source: StretchedTokens): StrayCharacter[] {
  return placedNotes(source, ({ strays }) => strays);
}

export function problemsOf(source: StretchedTokens): ReadingProblem[] {
  return placedNotes(source, ({ problems }) => problems);
}

export function unreadBranchesOf(source: StretchedTokens): Location[] {
  const notes = placedNotes(source, ({ unreadBranches }) => unreadBranches.map((location) => ({ location })));
  return notes.map(({ location }) => location);
}
