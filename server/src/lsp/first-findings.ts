// Where the whole of a long file takes a while, the findings of the function that was edited are shown ahead of the rest.
import type { Diagnostic, Range } from "vscode-languageserver";
import type { SourceFile } from "../source/file";
import type { Steps } from "../workspace/slices";
import { diagnosticsByFile } from "./diagnostics";
import { offsetOf, rangeOf } from "./documents";
import type { Session } from "./session";

export interface FirstFindings {
  /** Takes note of what the client now shows for the file's present text. */
  shown(file: string, diagnostics: readonly Diagnostic[]): void;
  forget(file: string): void;
  /** Whether the file is long, and was edited since. */
  canFollow(file: string): boolean;
  /** The edited function's new findings, among the others as last shown. Nothing unless just one function changed. */
  of(file: string): Steps<Diagnostic[] | undefined>;
}

interface Shown {
  readonly source: SourceFile;
  readonly diagnostics: readonly Diagnostic[];
}

/** Some 700 lines. A shorter file is soon done, and is better answered once and whole. */
const LONG_FILE_CHARACTERS = 25_000;

/** The stretch of `now` outside which it is the same as `before`. */
function changedStretch(before: string, now: string): { start: number; end: number } {
  const shorter = Math.min(before.length, now.length);
  let [start, tail] = [0, 0];
  while (start < shorter && before[start] === now[start]) start++;
  while (tail < shorter - start && before[before.length - 1 - tail] === now[now.length - 1 - tail]) tail++;
  return { start, end: now.length - tail };
}

export function createFirstFindings(session: Session): FirstFindings {
  const { documents, live, workspace } = session;
  const lastShown = new Map<string, Shown>();

  function sourceOf(file: string): SourceFile | undefined {
    const loaded = documents.isOpen(file) ? workspace.sources.load(file) : undefined;
    return loaded?.kind === "read" ? loaded.file : undefined;
  }

  function* of(file: string): Steps<Diagnostic[] | undefined> {
    const [last, source] = [lastShown.get(file), sourceOf(file)];
    if (!last || !source) return undefined;
    const change = changedStretch(last.source.text, source.text);
    const found = yield* live.verdictWithin({ file: source, ...change });
    if (!found) return undefined;

    const growth = source.text.length - last.source.text.length;
    const offsetsOf = (range: Range): { start: number; end: number } => {
      const moved = (offset: number): number =>
        offset <= change.start ? offset : Math.max(offset + growth, change.start);
      return { start: moved(offsetOf(last.source, range.start)), end: moved(offsetOf(last.source, range.end)) };
    };
    const move = (range: Range): Range => rangeOf({ file: source, ...offsetsOf(range) });
    const uri = documents.uriOf(file);
    const others = last.diagnostics
      .filter(({ range }) => offsetsOf(range).start < found.start || offsetsOf(range).start >= found.end)
      .map((diagnostic) => ({
        ...diagnostic,
        range: move(diagnostic.range),
        relatedInformation: diagnostic.relatedInformation?.map(({ location, message }) => ({
          location: location.uri === uri ? { uri, range: move(location.range) } : location,
          message,
        })),
      }));
    return [...others, ...(diagnosticsByFile(session, found.verdict).get(file) ?? [])];
  }

  return {
    of,
    canFollow: (file) => lastShown.has(file) && lastShown.get(file)?.source.text !== sourceOf(file)?.text,
    shown(file, diagnostics) {
      const source = sourceOf(file);
      if (source && source.text.length >= LONG_FILE_CHARACTERS) lastShown.set(file, { source, diagnostics });
      else lastShown.delete(file);
    },
    forget: (file) => void lastShown.delete(file),
  };
}
