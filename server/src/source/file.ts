import { lastWhere } from "./halving";
import type { Notebook } from "./notebook";
import type { OffsetMap } from "./offset-map";

/** A file's decoded text, with no BOM and its line ends as saved. */
export interface SourceFile {
  readonly path: string;
  readonly text: string;
  /** As `decode` gave it. Without it, a replacement character in a literal is what the author wrote. */
  readonly hasUndecodedBytes?: boolean;
  /** Of a text that is put together from parts of other files, as CUDA inside Python is. */
  readonly origin?: OffsetMap;
  /** Of a notebook, whose text is that of its code cells, one after another. */
  readonly notebook?: Notebook;
}

/** A stretch of a file, in UTF-16 offsets into its text. */
export interface Location {
  readonly file: SourceFile;
  readonly start: number;
  readonly end: number;
}

/** Both start at 1. Columns count UTF-16 units, as editors do. */
export interface Position {
  readonly line: number;
  readonly column: number;
}

const lineStartsOfFile = new WeakMap<SourceFile, number[]>();

function lineStarts(file: SourceFile): number[] {
  let starts = lineStartsOfFile.get(file);
  if (!starts) {
    const text = file.text.includes("\r") ? file.text.replace(/\r(?!\n)/g, "\n") : file.text;
    starts = [0];
    for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) starts.push(at + 1);
    lineStartsOfFile.set(file, starts);
  }
  return starts;
}

export function positionAt(file: SourceFile, offset: number): Position {
  const starts = lineStarts(file);
  const low = lastWhere(0, starts.length, (line) => starts[line]! <= offset);
  return { line: low + 1, column: offset - starts[low]! + 1 };
}

export function offsetAt(file: SourceFile, { line, column }: Position): number {
  return Math.min((lineStarts(file)[line - 1] ?? file.text.length) + column - 1, file.text.length);
}

/** A line's text without its line end. */
export function lineText(file: SourceFile, line: number): string {
  const starts = lineStarts(file);
  return file.text.slice(starts[line - 1] ?? file.text.length, starts[line]).replace(/[\r\n]+$/, "");
}

export function textAt({ file, start, end }: Location): string {
  return file.text.slice(start, end);
}
