// Reads a Jupyter notebook as one text, that of its code cells, with a map back to the JSON that is saved.
import * as l10n from "@vscode/l10n";
import { findNodeAtLocation, parseTree, type Node, type ParseError } from "jsonc-parser";
import type { TextEdit } from "./byte-edits";
import type { SourceFile } from "./file";
import { checkFileSize } from "./limits";
import { editIn, mapOf, textOf, type Fragment, type OffsetMap, type Quoting } from "./offset-map";

export interface Cell {
  /** From 1, over cells of every kind. */
  readonly number: number;
  readonly start: number;
  readonly end: number;
}

export interface Notebook {
  /** The code cells. Each starts a line. */
  readonly cells: readonly Cell[];
  /** Absent where there is no code. */
  readonly saved?: OffsetMap;
}

/** Throws, with a message for the user, if the text is no notebook. */
export function readNotebook(json: SourceFile): SourceFile {
  const errors: ParseError[] = [];
  // An editor makes a new notebook as an empty file.
  const root = parseTree(json.text.trim() ? json.text : '{"cells":[]}', errors);
  const list = root && errors.length === 0 ? findNodeAtLocation(root, ["cells"]) : undefined;
  if (list?.type !== "array")
    throw new Error(l10n.t("The file is not a notebook of format 4: that is valid JSON with a list of cells."));
  const fragments: Fragment[] = [];
  const cells: Cell[] = [];
  let length = 0;
  for (const [index, cell] of list.children!.entries()) {
    const source = findNodeAtLocation(cell, ["source"]);
    if (!source || findNodeAtLocation(cell, ["cell_type"])?.value !== "code") continue;
    const quoting = quotingOf(json, source);
    const start = length;
    for (const line of source.children ?? [source])
      for (const fragment of line.type === "string" ? fragmentsOf(json, line, quoting) : []) {
        checkFileSize((length += fragment.text.length));
        fragments.push(fragment);
      }
    cells.push({ number: index + 1, start, end: length++ });
    const end = source.offset + source.length;
    fragments.push({ text: "\n", from: { file: json, start: end, end }, kind: "generated" });
  }
  return { ...json, text: textOf(fragments), notebook: { cells, saved: cells[0] && mapOf(fragments) } };
}

/** Jupyter saves a cell as a list of its lines, and new lines join that list. */
function quotingOf({ text: json }: SourceFile, source: Node): Quoting {
  const first = source.children?.[0];
  const between = first ? `",${json.slice(source.offset + 1, first.offset)}"` : "";
  return {
    encode: (text) =>
      text
        .split(/(?<=\n)/)
        .map((line) => JSON.stringify(line).slice(1, -1) + (line.endsWith("\n") ? between : ""))
        .join(""),
  };
}

function* fragmentsOf(file: SourceFile, { offset, length }: Node, quoting: Quoting): Generator<Fragment> {
  const written = file.text.slice(offset + 1, offset + length - 1);
  for (const { 0: part, index } of written.matchAll(/\\u.{4}|\\.|[^\\]+/g)) {
    const from = { file, start: offset + 1 + index, end: offset + 1 + index + part.length };
    if (part.startsWith("\\")) yield { text: JSON.parse(`"${part}"`) as string, from, kind: "escaped", quoting };
    else yield { text: part, from, kind: "copied", quoting };
  }
}

export function cellAt({ notebook }: SourceFile, offset: number): Cell | undefined {
  return notebook?.cells.findLast(({ start }) => start <= offset);
}

/** The edits to the JSON that make these in the cells, and touch nothing else. */
export function savedEdits({ saved }: Notebook, edits: readonly TextEdit[]): TextEdit[] {
  return edits.map((edit) => {
    const made = saved && editIn(saved, edit, edit.text);
    if (!made) throw new Error(l10n.t("The edits overlap or lie outside the file, so it was left as it was."));
    return { start: made.location.start, end: made.location.end, text: made.text };
  });
}

/** A notebook of code cells with these texts, as it would be saved. */
export function notebookOf(cells: readonly string[]): string {
  return JSON.stringify({ cells: cells.map((source) => ({ cell_type: "code", source })) });
}
