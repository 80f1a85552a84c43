// The edits that fixes are made of. Each gives undefined where the text cannot be changed just so.
import type { ProgramFacts } from "../../analysis/facts";
import { lineText, positionAt, type Location } from "../../source/file";
import type { Block, Expression, Span, Statement } from "../../syntax/ir";
import type { Edit, Fix } from "../finding";
import { ancestorsOf, sourceOf } from "../support/code";

/** How many characters round a statement are read for its layout. */
const NEARBY = 500;

const TIGHT_KINDS: ReadonlySet<string> = new Set(["number", "name", "call", "index", "member", "sizeof"]);

/** An undefined one could not be made, and spoils the fix. */
export type Edits = (Edit | undefined)[];

/** In parentheses, unless it binds tighter than any operator. */
export function operandText(facts: ProgramFacts, expression: Expression): string | undefined {
  const text = sourceOf(facts, expression.span);
  return text && (TIGHT_KINDS.has(expression.kind) || /^\w+$/.test(text) ? text : `(${text})`);
}

/** In parentheses if a comma would split it. */
export function argumentText(facts: ProgramFacts, expression: Expression): string | undefined {
  const isList = expression.kind === "binary" && expression.operator === ",";
  return isList ? operandText(facts, expression) : sourceOf(facts, expression.span);
}

export function surround(facts: ProgramFacts, span: Span, before: string, after: string): Edits {
  if (sourceOf(facts, span) === undefined) return [undefined];
  const location = facts.locate(span);
  const edits = [insertAt(location, location.start, before), insertAt(location, location.end, after)];
  return edits.filter(({ text }) => text !== "");
}

export function swap(facts: ProgramFacts, a: Span | undefined, b: Span | undefined): Edits {
  return [replace(facts, a, sourceOf(facts, b)), replace(facts, b, sourceOf(facts, a))];
}

export function replace(facts: ProgramFacts, span: Span | undefined, text: string | undefined): Edit | undefined {
  return text === undefined || sourceOf(facts, span) === undefined
    ? undefined
    : { location: facts.locate(span!), text };
}

export function lineEndOf({ file }: Location): string {
  return /\r\n?|\n/.exec(file.text)?.[0] ?? "\n";
}

export function indentOf({ file, start }: Location): string {
  return /^[ \t]*/.exec(lineText(file, positionAt(file, start).line))![0];
}

export function insertAt({ file }: Location, offset: number, text: string): Edit {
  return { location: { file, start: offset, end: offset }, text };
}

export interface PlacedStatement {
  readonly statement: Statement;
  /** It is the whole body of an `if` or a loop, so a second statement there needs braces. */
  readonly isBare: boolean;
}

const HOLDS_STATEMENTS: ReadonlySet<string> = new Set(["block", "switch"]);

/** The innermost statement round a span that the user wrote outside any macro's body. */
export function statementAt(facts: ProgramFacts, span: Span): PlacedStatement | undefined {
  const path = ancestorsOf(facts, span);
  for (let i = path.length - 1; i > 0; i--) {
    const [parent, node] = [path[i - 1]!, path[i]!];
    const isBare =
      (parent.kind === "if" && (node === parent.then || node === parent.otherwise)) ||
      ("body" in parent && parent.kind !== "function" && node === parent.body);
    if ((isBare || HOLDS_STATEMENTS.has(parent.kind)) && sourceOf(facts, node.span) !== undefined)
      return { statement: node as Statement, isBare };
  }
  return undefined;
}

function textBefore({ file, start }: Location): string {
  return file.text.slice(Math.max(0, start - NEARBY), start);
}

/** Gives one undefined edit where it cannot be done. */
export function insertBeside(
  facts: ProgramFacts,
  placed: PlacedStatement | undefined,
  side: "before" | "after",
  code: string,
): Edits {
  if (!placed || sourceOf(facts, placed.statement.span) === undefined) return [undefined];
  const location = facts.locate(placed.statement.span);
  const { file, start, end } = location;
  if (placed.isBare) {
    const [open, close] = side === "before" ? [`{ ${code} `, " }"] : ["{ ", ` ${code} }`];
    return [insertAt(location, start, open), insertAt(location, end, close)];
  }
  const [lineEnd, indent] = [lineEndOf(location), indentOf(location)];
  if (side === "after") {
    // A comment at the end of the line stays with its statement.
    const rest = /^[ \t]*(\/\/[^\r\n]*)?(?=[\r\n])/.exec(file.text.slice(end, end + NEARBY))?.[0];
    return [insertAt(location, end + (rest?.length ?? 0), rest === undefined ? ` ${code}` : lineEnd + indent + code)];
  }
  // So do the comments and the `#pragma unroll` above it.
  const lead = /(?<=[\r\n])([ \t]*(#[ \t]*pragma|\/\/)[^\r\n]*(\r\n?|\n))*[ \t]*$/.exec(textBefore(location))?.[0];
  return [insertAt(location, start - (lead?.length ?? 0), lead === undefined ? `${code} ` : indent + code + lineEnd)];
}

/** Adds a last statement to a block. */
export function appendTo(facts: ProgramFacts, block: Block, code: string): Edit | undefined {
  if (!sourceOf(facts, block.span)?.endsWith("}")) return undefined;
  const whole = facts.locate(block.span);
  const brace = { ...whole, start: whole.end - 1 };
  const margin = /(?<=[\r\n])[ \t]*$/.exec(textBefore(brace))?.[0];
  if (margin === undefined) return insertAt(brace, brace.start, `${code} `);
  const last = block.statements.at(-1);
  const indent = last ? indentOf(facts.locate(last.span)) : `${margin}  `;
  return insertAt(brace, brace.start - margin.length, indent + code + lineEndOf(brace));
}

/** Removes a statement, and its line if nothing else is on it. */
export function remove(facts: ProgramFacts, span: Span): Edit | undefined {
  return sourceOf(facts, span) === undefined ? undefined : removeText(facts.locate(span));
}

function removeText({ file, start, end }: Location): Edit {
  const before = /(\r\n?|\n)?[ \t]*$/.exec(textBefore({ file, start, end }))![0];
  const [, gap = "", lineEnd] = /^([ \t]*)([\r\n])?/.exec(file.text.slice(end, end + NEARBY))!;
  // What follows on the line, such as a comment, takes the statement's place.
  const location = lineEnd ? { file, start: start - before.length, end } : { file, start, end: end + gap.length };
  return { location, text: "" };
}

/** Leaves of a branch only the statements of its block, indented as the branch was. */
export function unwrap(facts: ProgramFacts, branch: Span, block: Block): Edits {
  const first = block.statements[0];
  if (!first || sourceOf(facts, branch) === undefined || !sourceOf(facts, block.span)?.startsWith("{"))
    return [undefined];
  const [whole, { file, start, end }] = [facts.locate(branch), facts.locate(block.span)];
  const [head, tail] = [removeText({ ...whole, end: start + 1 }), removeText({ file, start: end - 1, end })];
  const step = indentOf(facts.locate(first.span)).slice(indentOf(whole).length);
  const inside = file.text.slice(head.location.end, tail.location.start);
  const margins = step ? [...inside.matchAll(new RegExp(`(?<=[\\r\\n])${step}`, "g"))] : [];
  const dedents = margins.map(({ index }) => head.location.end + index);
  return [head, ...dedents.map((at) => ({ location: { file, start: at, end: at + step.length }, text: "" })), tail];
}

function byPlace({ location: a }: Edit, { location: b }: Edit): number {
  return a.file.path.localeCompare(b.file.path) || a.start - b.start || a.end - b.end;
}

export function anyOverlap(edits: readonly Edit[]): boolean {
  const places = edits.toSorted(byPlace).map(({ location }) => location);
  return places.some(({ file, end }, i) => file.path === places[i + 1]?.file.path && places[i + 1]!.start < end);
}

/** Undefined unless every edit could be made. Of two insertions at one place, the earlier comes first. */
export function fixOf(title: string, isSafe: boolean, ...wanted: Edits): Fix | undefined {
  if (wanted.length === 0 || !wanted.every((edit) => edit !== undefined) || anyOverlap(wanted)) return undefined;
  const edits: Edit[] = [];
  // Edits that touch become one, since not every tool keeps their order.
  for (const edit of wanted.toSorted(byPlace)) {
    const last = edits.at(-1);
    if (last?.location.file !== edit.location.file || last.location.end !== edit.location.start) edits.push(edit);
    else
      edits[edits.length - 1] = { location: { ...last.location, end: edit.location.end }, text: last.text + edit.text };
  }
  return { title, isSafe, edits };
}
