// A notebook's cells, in order: Python among IPython's magics, and the cells that are CUDA whole.
import path from "node:path";
import { textAt, type Location, type SourceFile } from "../../source/file";
import { copyOf, textOf, type Fragment } from "../../source/offset-map";
import { generated } from "./compilers";
import type { Machine } from "./machine";
import type { PythonNode, PythonParser } from "./parser";
import type { Compilation, Text } from "./values";

export type Section =
  /** `isApart`: it is written to a script of its own, and shares no names with the notebook. */
  | { readonly kind: "python"; readonly tree: PythonNode; readonly isApart?: boolean }
  | { readonly kind: "cuda"; readonly body: Location; readonly options: string; readonly name?: string }
  | { readonly kind: "other"; readonly body: Location };

/** Colab allows comments before it. */
const CELL_MAGIC = /^(?:\s*#.*\n)*\s*%%(\w+)(.*)(?:\r?\n|$)/;
const RUNS_PYTHON = /^(?:time|timeit|capture|prun)$/;
const C_FILE = /\.(?:cuh?|c|cc|cpp|cxx|h|hh|hpp|inl|inc)$/i;

/** Python of the same length. Strings are read from the file itself, so a line of one may be taken for a magic. */
function withoutMagics(code: string): string {
  return code
    .replace(/(?=%)(?<=^[ \t]*)%time(?:it)?(?: +-\w+(?: +\d+)?)* /gm, (magic) => "_=".padEnd(magic.length))
    .replace(/(?=[%!])(?<=^[ \t]*(?:\w+ *= *)?)(?:%(?=[a-z])|!(?!=))[^\r\n]*/gm, (magic) =>
      /"""|'''/.test(magic) ? magic : "_".padEnd(magic.length),
    );
}

function sectionOf(parser: PythonParser, cell: Location): Section {
  const [line = "", magic, options = ""] = CELL_MAGIC.exec(textAt(cell)) ?? [];
  const body = { ...cell, start: cell.start + line.length };
  const python = (): PythonNode => parser.parse(cell.file, body.start, withoutMagics(textAt(body)));
  if (magic === undefined || RUNS_PYTHON.test(magic)) return { kind: "python", tree: python() };
  const words = options.match(/"[^"]*"|'[^']*'|\S+/g)?.map((word) => word.replace(/^["']|["']$/g, "")) ?? [];
  const name = words.find((word) => C_FILE.test(word));
  const isWritten = /^(?:write)?file$/.test(magic);
  if (/^cu(?:da\w*)?$/.test(magic) || (isWritten && name)) return { kind: "cuda", body, options, name };
  const isScript = isWritten && words.some((word) => word.endsWith(".py"));
  return isScript ? { kind: "python", tree: python(), isApart: true } : { kind: "other", body };
}

export function sectionsOf(parser: PythonParser, file: SourceFile): Section[] {
  if (!file.notebook) return [{ kind: "python", tree: parser.parse(file, 0, file.text) }];
  return file.notebook.cells.map(({ start, end }) => sectionOf(parser, { file, start, end }));
}

/** Of the cell's own line, and of the next line of the notebook that runs nvcc on its file. */
function flagsFor({ body, options, name }: Section & { kind: "cuda" }): string[] {
  const commands = name ? (body.file.text.slice(body.end).match(/^[ \t]*!.*\bnvcc\b.*/gm) ?? []) : [];
  return `${options} ${commands.find((command) => command.includes(name!)) ?? ""}`.split(/["'\s]+/);
}

export function writeCell(m: Machine, cell: Section & { kind: "cuda" }): void {
  const { body, options, name } = cell;
  const file = name && path.join(path.dirname(m.file.path), name);
  const before = file && /(?:^|\s)(?:-a|--append)\b/.test(options) ? m.written.get(file) : undefined;
  const fragments: Fragment[] = [
    ...(before?.fragments ?? []),
    copyOf(body),
    generated("\n", { ...body, start: body.end }),
  ];
  if (file) m.written.set(file, { kind: "text", fragments } satisfies Text);
  const begun = m.compilations.findIndex((each) => each.fragments === before?.fragments);
  if (begun >= 0) m.compilations.splice(begun, 1);
  m.compilations.push({
    ...{ compiler: "nvcc", name, at: body, fragments, ingredients: [], flags: flagsFor(cell) },
    ...{ launches: [], calls: [], isForeign: false },
  });
}

/** A cell that another source includes, or that Python reads and compiles, is judged there. */
export function isPartOfAnother(cell: Compilation, all: readonly Compilation[]): boolean {
  if (cell.compiler !== "nvcc" || !cell.name) return false;
  const include = `${path.basename(cell.name)}"`;
  const isLatest = all.findLast(({ name }) => name === cell.name) === cell;
  return all.some(
    (other) =>
      other !== cell &&
      (other.fragments.includes(cell.fragments[0]!) ||
        (isLatest &&
          textOf(other.fragments)
            .match(/^[ \t]*#[ \t]*include.*/gm)
            ?.some((line) => line.includes(include)))),
  );
}
