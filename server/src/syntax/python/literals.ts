// The text of a string literal, fragment by fragment, and how new text is written inside it.
import { textAt, type Location } from "../../source/file";
import { plainQuoting, type Fragment, type Quoting } from "../../source/offset-map";
import type { PythonNode } from "./parser";

export interface Literal {
  readonly quoting: Quoting;
  /** The text, and between it the `interpolation` nodes of an f-string. */
  readonly parts: readonly (Fragment | PythonNode)[];
}

const SIMPLE_ESCAPES: Readonly<Record<string, string>> = {
  n: "\n",
  t: "\t",
  r: "\r",
  a: "\x07",
  b: "\b",
  f: "\f",
  v: "\v",
};
const ESCAPE = String.raw`\\(?:\r\n?|[\n\\'"ntrabfv]|[0-7]{1,3}|x[\da-fA-F]{2}|u[\da-fA-F]{4}|U00[01][\da-fA-F]{5}|N\{[\w -]*\})`;

function unescaped(written: string): string {
  // Python reads every line end of a file as \n.
  if (!written.startsWith("\\")) return written.startsWith("\r") ? "\n" : written[0]!;
  const mark = written[1]!;
  if (/[\r\n]/.test(mark)) return "";
  if (/[0-7]/.test(mark)) return String.fromCharCode(parseInt(written.slice(1), 8));
  if (/[xuU]/.test(mark)) return String.fromCodePoint(Math.min(0x10ffff, parseInt(written.slice(2), 16)));
  return mark === "N" ? "?" : (SIMPLE_ESCAPES[mark] ?? mark);
}

function quotingOf({ file }: Location, quote: string, isRaw: boolean, isFormatted: boolean): Quoting {
  const mark = quote[0]!;
  const isLong = quote.length === 3;
  return {
    encode(text) {
      // A quote at an edge may meet the literal's own.
      const endsIt = isLong ? text.includes(quote) || text.endsWith(mark) : text.includes(mark);
      if (isRaw && (endsIt || text.endsWith("\\") || (!isLong && /[\r\n]/.test(text)))) return undefined;
      let written = isRaw ? text : text.replaceAll("\\", "\\\\");
      if (endsIt) written = written.replaceAll(mark, `\\${mark}`);
      if (isFormatted) written = written.replace(/[{}]/g, "$&$&");
      return isLong ? plainQuoting(file).encode(written) : written.replace(/\r?\n/g, "\\n");
    },
  };
}

const literals = new WeakMap<PythonNode, Literal>();

export function readLiteral(node: PythonNode): Literal {
  if (!literals.has(node)) literals.set(node, read(node));
  return literals.get(node)!;
}

function read(node: PythonNode): Literal {
  const { file, children } = node;
  const [opening, closing] = [children[0] ?? node, children.find(({ type }) => type === "string_end")];
  const [, prefix = "", quote = '"'] = /^(\w*)("""|'''|"|')/.exec(textAt(opening)) ?? [];
  const [isRaw, isFormatted] = [/r/i.test(prefix), /f/i.test(prefix)];
  const quoting = quotingOf(node, quote, isRaw, isFormatted);
  const special = new RegExp(
    ["\\r\\n?", !isRaw && ESCAPE, isFormatted && "\\{\\{|\\}\\}"].filter(Boolean).join("|"),
    "g",
  );
  const parts: (Fragment | PythonNode)[] = [];
  let at = opening.end;

  function take(end: number, escaped?: string): void {
    const from = { file, start: at, end };
    if (end > at) parts.push({ text: escaped ?? textAt(from), from, kind: escaped ? "escaped" : "copied", quoting });
    at = end;
  }

  function readUpTo(end: number): void {
    const start = at;
    for (const { 0: written, index } of file.text.slice(start, end).matchAll(special)) {
      take(start + index);
      const text = unescaped(written);
      if (text) take(at + written.length, text);
      else at += written.length;
    }
    take(end);
  }

  for (const interpolation of children.filter(({ type }) => type === "interpolation")) {
    readUpTo(interpolation.start);
    parts.push(interpolation);
    at = interpolation.end;
  }
  // The grammar counts the backslashes before the closing quote of a raw string to that quote.
  readUpTo(closing && closing.end > closing.start ? closing.end - quote.length : node.end);
  return { quoting, parts };
}
