// Comments that silence a rule: `// warpwise-disable-next-line bank-conflict, global-race -- the reason`.
import { onceEach } from "../source/remembering";
import { isPythonFile } from "../source/embedding";
import { lineText, offsetAt, positionAt, type Location, type SourceFile } from "../source/file";
import { cellAt } from "../source/notebook";
import { editAtOrigin, isGenerated, originOf } from "../source/offset-map";
import type { Edit } from "../rules/finding";

export interface Suppression {
  /** Absent where it holds for the whole file. */
  readonly line?: number;
  readonly location: Location;
  readonly reason?: string;
  /** None means every rule. */
  readonly rules: readonly { readonly id: string; readonly location: Location }[];
}

const PREFIX = "warpwise-disable-";
/** Strings and characters are matched only to be stepped over. */
export const COMMENT_OR_LITERAL =
  /\/\/[^\r\n]*|\/\*[^]*?(?:\*\/|$)|R"(\w{0,16})\([^]*?(?:\)\1"|$)|"(?:\\.|[^"\\\r\n])*"?|'(?:\\.[^'\r\n]{0,8}|[^'\\\r\n])'/g;
/** Those of C++ are found in the sources that the strings make up. */
const PYTHON_COMMENT = /#[ \t]*warpwise-disable-[^\r\n]*/g;
const DIRECTIVE = /warpwise-disable-(line|next-line|file)(?![\w-])[ \t:：]*((?:[a-z][\w-]*[ \t,，、]*)*)/gi;

/** What must stay at the top of a script or a cell. */
const FIRST_LINES = /^(?:\s*%%.*\r?\n)?(?:#!.*\r?\n)?(?:#.*coding[:=].*\r?\n)?/;

export const suppressionsIn: (file: SourceFile) => readonly Suppression[] = onceEach((file) =>
  file.text.includes(PREFIX) ? scan(file) : [],
);

function scan(file: SourceFile): Suppression[] {
  const suppressions: Suppression[] = [];
  for (const comment of file.text.matchAll(isPythonFile(file.path) ? PYTHON_COMMENT : COMMENT_OR_LITERAL)) {
    if (!/^[/#]/.test(comment[0])) continue;
    for (const directive of comment[0].matchAll(DIRECTIVE)) {
      const [whole, scope, list = ""] = directive;
      const listStart = comment.index + directive.index + whole.length - list.length;
      const rules = [...list.matchAll(/[\w-]+/g)].map(({ 0: id, index }) => ({
        id,
        location: { file, start: listStart + index, end: listStart + index + id.length },
      }));
      const end = listStart + list.trimEnd().length;
      const reason = /^[ \t]*--[ \t]*(.+?)\s*(?:\*\/)?$/m.exec(
        comment[0].slice(directive.index + whole.length).split(/[\r\n]/)[0]!,
      )?.[1];
      const common = { rules, reason, location: { file, start: comment.index + directive.index, end } };
      if (scope === "file") suppressions.push(common);
      else if (scope === "line") suppressions.push({ ...common, line: positionAt(file, listStart).line });
      else suppressions.push({ ...common, line: nextCodeLine(file, comment.index + comment[0].length) });
    }
  }
  return suppressions;
}

/** Steps over further line comments, so that directives and their reasons can be stacked. */
function nextCodeLine(file: SourceFile, offset: number): number {
  let line = positionAt(file, offset).line + 1;
  const opening = isPythonFile(file.path) ? "#" : "//";
  while (lineText(file, line).trimStart().startsWith(opening)) line++;
  return line;
}

/** The comments that silence a finding. */
export function suppressionsOf(rule: string, location: Location): Suppression[] {
  const written = originOf(location);
  const inPython = written !== location && isPythonFile(written.file.path) ? suppressionsAt(rule, written) : [];
  return [...suppressionsAt(rule, location), ...inPython];
}

function suppressionsAt(rule: string, { file, start }: Location): Suppression[] {
  const suppressions = suppressionsIn(file);
  if (suppressions.length === 0) return [];
  const { line } = positionAt(file, start);
  return suppressions.filter(
    (suppression) =>
      (suppression.line ?? line) === line &&
      (suppression.rules.length === 0 || suppression.rules.some(({ id }) => id === rule)),
  );
}

export function isSuppressed(rule: string, location: Location): boolean {
  return suppressionsOf(rule, location).length > 0;
}

/** Whether it covers any of these stretches of code. */
export function coversAny({ line, location: { file } }: Suppression, stretches: readonly Location[]): boolean {
  return stretches.some(
    ({ file: other, start, end }) =>
      other.path === file.path &&
      (line === undefined || (positionAt(file, start).line <= line && line <= positionAt(file, end).line)),
  );
}

/** An edit to the user's own file. Undefined where no comment can go there. */
export function editSuppressingLine(location: Location, rule: string): Edit | undefined {
  const isPython = isGenerated(location);
  const { file, start } = isPython ? originOf(location) : location;
  const { line } = positionAt(file, start);
  const indent = /^[ \t]*/.exec(lineText(file, line))![0];
  // A line of its own would end a macro or a statement that goes on from the line above.
  const isContinued = line > 1 && lineText(file, line - 1).endsWith("\\");
  const above = insertion(
    file,
    line,
    1,
    `${indent}${isPython ? "#" : "//"} ${PREFIX}next-line ${rule}${lineEndOf(file)}`,
  );
  const beside = isPython
    ? insertion(file, line, lineText(file, line).length + 1, `  # ${PREFIX}line ${rule}`)
    : insertion(file, line, indent.length + 1, `/* ${PREFIX}line ${rule} */ `);
  if (isPython && isContinued && lineText(file, line).endsWith("\\")) return undefined;
  return (isContinued ? undefined : editAtOrigin(above)) ?? editAtOrigin(beside);
}

/** In a notebook it goes at the top of the finding's cell, and in a cell of CUDA it holds for that cell alone. */
export function editSuppressingFile(location: Location, rule: string): Edit {
  const { file, start } = originOf(location);
  const top = cellAt(file, start)?.start ?? 0;
  const isPython = isPythonFile(file.path);
  const first = isPython ? FIRST_LINES.exec(file.text.slice(top, start))![0] : "";
  const opening = isPython && !/^\s*%%(?:cu|(?:write)?file(?!.*\.py\b))/.test(first) ? "#" : "//";
  const offset = top + first.length;
  return { location: { file, start: offset, end: offset }, text: `${opening} ${PREFIX}file ${rule}${lineEndOf(file)}` };
}

function insertion(file: SourceFile, line: number, column: number, text: string): Edit {
  const offset = offsetAt(file, { line, column });
  return { location: { file, start: offset, end: offset }, text };
}

function lineEndOf(file: SourceFile): string {
  return /\r\n?|\n/.exec(file.text)?.[0] ?? "\n";
}
