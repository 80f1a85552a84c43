// Finds statements round a span and makes edits that keep the file's indentation and line ends.
import type { ProgramFacts } from "../../analysis/facts";
import { lineText, positionAt, textAt, type Location } from "../../source/file";
import type { Block, Expression, Span, Statement } from "../../syntax/ir";
import { childrenOf, contains, type IrNode } from "../../syntax/walk";
import type { Edit, Fix } from "../finding";

/** How many characters round a statement are read for its layout. */
const NEARBY = 500;

const TIGHT_KINDS: ReadonlySet<string> = new Set(["number", "name", "call", "index", "member", "sizeof"]);

/** An undefined one could not be made, and spoils the fix. */
export type Edits = (Edit | undefined)[];

export function statementsOf(body: Statement): readonly Statement[] {
  return body.kind === "block" ? body.statements : [body];
}

/** The nodes that hold a span, outermost first. */
export function ancestorsOf(facts: ProgramFacts, span: Span): IrNode[] {
  const path: IrNode[] = [];
  const holds = (node: IrNode): boolean => contains(node.span, span);
  let node: IrNode | undefined = facts.unitOf(span).declarations.findLast(holds);
  // The variables of `int a = 1, b = 2;` share one span, so they are told apart by where their names are.
  const isReached = (child: IrNode): boolean => child.kind !== "variable" || child.nameSpan.first <= span.first;
  while (node) {
    path.push(node);
    const children: IrNode[] = childrenOf(node).filter(holds);
    node = children[0]?.kind === "variable" ? (children.findLast(isReached) ?? children[0]) : children[0];
  }
  return path;
}

export function expressionAt(facts: ProgramFacts, span: Span): Expression | undefined {
  return ancestorsOf(facts, span).find((node) => contains(span, node.span)) as Expression | undefined;
}

/** The span's text as the user wrote it, unless it comes from a macro's body. */
export function sourceOf(facts: ProgramFacts, span: Span | undefined): string | undefined {
  return span && facts.unitOf(span).isEditable(span) ? textAt(facts.locate(span)) : undefined;
}

/** Whether two spans have the same tokens after macro expansion. */
export function isSameCode(facts: ProgramFacts, a: Span, b: Span): boolean {
  const textOf = (span: Span): string => facts.unitOf(span).tokens(span).join(" ");
  return textOf(a) === textOf(b);
}

/** In parentheses, unless it binds tighter than any operator. */
export function operandText(facts: ProgramFacts, expression: Expression): string | undefined {
  const text = sourceOf(facts, expression.span);
  return text && (TIGHT_KINDS.has(expression.kind) || /^\w+$/.test(text) ? text : `(${text})`);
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
): (Edit | undefined)[] {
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
  if (sourceOf(facts, span) === undefined) return undefined;
  const { file, start, end } = facts.locate(span);
  const before = /(\r\n?|\n)?[ \t]*$/.exec(textBefore({ file, start, end }))![0];
  const [, gap = "", lineEnd] = /^([ \t]*)([\r\n])?/.exec(file.text.slice(end, end + NEARBY))!;
  // What follows on the line, such as a comment, takes the statement's place.
  const location = lineEnd ? { file, start: start - before.length, end } : { file, start, end: end + gap.length };
  return { location, text: "" };
}

/** Undefined unless every edit could be made. */
export function fixOf(title: string, isSafe: boolean, ...edits: (Edit | undefined)[]): Fix | undefined {
  return edits.length > 0 && edits.every((edit) => edit !== undefined) ? { title, isSafe, edits } : undefined;
}
