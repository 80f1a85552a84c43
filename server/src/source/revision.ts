// Brings a preprocessed file up to date after an edit, by reading only the stretches that the edit touched.
import { isSameGroup } from "./branch";
import { positionAt, type SourceFile } from "./file";
import { detached } from "./intern";
import { LIMITS } from "./limits";
import { flagsOf, type Preprocessed, type ReadingOptions } from "./preprocessed";
import { preprocessExcerpt } from "./preprocessor";
import { findStretch, placedTokens, type Stretch } from "./stretch";
import type { Token } from "./token";

/** Texts are compared a block at a time, which the engine does far faster than a loop over characters. */
const BLOCK = 1024;

/** `splice` takes only so many arguments. */
const MOST_FRESH_TOKENS = 20_000;

/** `tokens` stand in place of the old ones from `start` to `end`. */
export interface Replacement {
  readonly start: number;
  readonly end: number;
  readonly tokens: readonly Token[];
}

export interface Revision extends Preprocessed {
  readonly replaced: Replacement;
}

const NOTHING: Replacement = { start: Number.MAX_SAFE_INTEGER, end: Number.MAX_SAFE_INTEGER, tokens: [] };

/** Gives what `preprocess` would, or undefined where the edit may reach beyond its own stretches. */
export function revise(old: Preprocessed, file: SourceFile, options: ReadingOptions): Revision | undefined {
  if (!old.history.canResume || !hasSameSurroundings(old, options)) return undefined;
  if (file === old.file) return { ...old, replaced: NOTHING };
  if (file.text.length > LIMITS.fileBytes) return undefined;

  const { stretches } = old;
  const changed = changedPart(old.file.text, file.text);
  // The line end that opens a stretch is what closes the one before.
  const from = findStretch(stretches, "start", changed.start - 1);
  const to = findStretch(stretches, "start", changed.end) + 1;
  if (!stretches.slice(from, to).every(({ isPlain }) => isPlain)) return undefined;

  const first = stretches[from]!;
  const next = stretches[to];
  const growth = file.text.length - old.file.text.length;
  const oldEnd = next?.start ?? old.file.text.length;
  // With the line end after it, so that the excerpt shows whether a stretch still ends there.
  const text = detached(file.text.slice(first.start, oldEnd + growth + 1));
  const linesBefore = positionAt(file, first.start).line - 1;
  const resumption = { history: old.history, stretch: first, linesBefore };
  const excerpt = preprocessExcerpt({ path: file.path, text }, options, resumption);
  if (!excerpt.history.canResume || !excerpt.stretches.every(({ isPlain }) => isPlain)) return undefined;
  const tokens = placedTokens(excerpt);
  if (tokens.length > MOST_FRESH_TOKENS) return undefined;
  const last = excerpt.stretches.at(-1)!;
  if (next && (last.start !== text.length - 1 || !isSameGroup(last.group, next.group))) return undefined;
  const later = stretches.slice(to);
  const movesLines = (): boolean => positionAt(old.file, oldEnd).line !== positionAt(file, oldEnd + growth).line;
  if (later.some(({ segment }) => segment.usesLine) && movesLines()) return undefined;

  const oldEndToken = stretches[to - 1]!.firstToken + stretches[to - 1]!.segment.tokens.length;
  const tokenGrowth = first.firstToken + tokens.length - oldEndToken;
  const fresh = (next ? excerpt.stretches.slice(0, -1) : excerpt.stretches).map((stretch) =>
    moved(stretch, first.start, first.firstToken),
  );
  return {
    file,
    headers: old.headers,
    replaced: { start: first.firstToken, end: oldEndToken, tokens },
    stretches: [...stretches.slice(0, from), ...fresh, ...later.map((stretch) => moved(stretch, growth, tokenGrowth))],
    history: { ...old.history, work: excerpt.history.work },
  };
}

function hasSameSurroundings({ history }: Preprocessed, options: ReadingOptions): boolean {
  if (history.flags !== flagsOf(options)) return false;
  for (const [path, header] of history.loaded) if (options.load(path) !== header) return false;
  return true;
}

/** In offsets of the old text. */
function changedPart(old: string, text: string): { start: number; end: number } {
  const growth = text.length - old.length;
  const shorter = Math.min(old.length, text.length);
  let start = 0;
  let end = old.length;
  for (const step of [BLOCK, 1]) {
    while (start + step <= shorter && old.slice(start, start + step) === text.slice(start, start + step)) start += step;
  }
  const earliestEnd = start - Math.min(0, growth);
  for (const step of [BLOCK, 1]) {
    while (end - step >= earliestEnd && old.slice(end - step, end) === text.slice(end + growth - step, end + growth)) {
      end -= step;
    }
  }
  return { start, end };
}

function moved(stretch: Stretch, byCharacters: number, byTokens: number): Stretch {
  const { start, firstToken, segment, macroChanges, group, isPacked, isPlain, origin, shift } = stretch;
  return {
    start: start + byCharacters,
    firstToken: firstToken + byTokens,
    segment,
    macroChanges,
    group,
    isPacked,
    isPlain,
    origin,
    shift: shift + byCharacters,
  };
}
