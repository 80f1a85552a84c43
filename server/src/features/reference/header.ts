// Finds the public functions, enumerators and flags of one toolkit header, from its tokens alone.
import { textAt, type Location } from "../../source/file";
import { lexUncached } from "../../source/lexer";
import { closingParenthesis, endOfLine, startsDirective, type Token } from "../../source/token";
import { firstEndingAfter, joinTokens } from "../tokens";
import type { ReferenceEntry } from "../types";
import { readDocumentation } from "./doxygen";

export interface Header {
  readonly name: string;
  /** Where its functions run, unless a declaration says otherwise. */
  readonly side: ReferenceEntry["side"];
}

/** What marks a declaration as CUDA's, as `__host__` and `__SM_30_INTRINSICS_DECL__` do. */
const MARK = /^__(?:host|device|device_builtin|cudart_builtin|\w+_DECL|CUDA_(?:HOST)?DEVICE)__$/;
const DECORATION = /^(?:__\w+__|extern|static|inline|enum|struct|__cdecl|_*[A-Z][A-Z\d_]{3,})$/;
const INTERNAL = /^(?:__nv|__internal|__cuda|__\w+Atomic|_[^_]|operator$)|__$/;
/** Undocumented device functions with any other name, such as `any` or `dmul`, are relics of early CUDA. */
const CURRENT = /^(?:__|atomic|clock)/;

interface Scanned {
  readonly header: Header;
  /** Without directives. */
  readonly code: readonly Token[];
  readonly comments: readonly Location[];
}

export function readHeader(header: Header, text: string): ReferenceEntry[] {
  const { tokens, comments } = lexUncached({ path: header.name, text });
  const code: Token[] = [];
  const scanned = { header, code, comments };
  const entries: ReferenceEntry[] = [];
  for (let index = 0; index < tokens.length;) {
    const end = endOfLine(tokens, index);
    const line = tokens.slice(index, end);
    if (!startsDirective(line[0]!)) line.forEach((token) => code.push(token));
    else if (line[1]?.text === "define") entries.push(...readFlag(scanned, line.slice(2)));
    index = end;
  }
  let start = 0;
  code.forEach(({ text }, index) => {
    if (text === ";" || text === "}" || text === "__DEF_IF_HOST") start = index + 1;
    else if (text === "{") {
      if (code.slice(start, index).some((token) => token.text === "enum")) entries.push(...readEnum(scanned, index));
      start = index + 1;
    } else if (text === "(" && index > start) {
      const entry = readFunction(scanned, start, index);
      if (entry) entries.push(entry);
    }
  });
  // Copied, because a slice of a string keeps the whole header alive.
  return structuredClone(entries);
}

function commentBefore({ comments, code }: Scanned, index: number): string {
  const comment = comments[firstEndingAfter(comments, code[index]!.start) - 1];
  const isAdjacent = comment !== undefined && comment.start >= (code[index - 1]?.end ?? 0);
  return isAdjacent && /^\/\*[*!](?![<*])/.test(textAt(comment)) ? textAt(comment) : "";
}

function commentAfter({ comments }: Scanned, last: Token): string {
  const comment = comments[firstEndingAfter(comments, last.end)];
  const isAdjacent = comment !== undefined && /^[ \t,]*$/.test(last.file.text.slice(last.end, comment.start));
  return isAdjacent && /^\/\*[*!]</.test(textAt(comment)) ? textAt(comment) : "";
}

function constantEntry({ name: header }: Header, signature: string, name: string, comment: string): ReferenceEntry {
  const kind = name.startsWith("cudaError") ? "error" : "constant";
  return { name, kind, side: "host", signatures: [signature], summary: readDocumentation(comment).summary, header };
}

function readFlag(scanned: Scanned, [name, ...value]: readonly Token[]): ReferenceEntry[] {
  if (!name || !/^cuda[A-Z]/.test(name.text) || value.length === 0) return [];
  const comment = commentAfter(scanned, value.at(-1)!);
  // A macro that only renames a function has no such comment.
  if (!comment && value[0]!.text !== "(") return [];
  return [constantEntry(scanned.header, `#define ${name.text} ${joinTokens(value)}`, name.text, comment)];
}

function readEnum(scanned: Scanned, open: number): ReferenceEntry[] {
  const { code, header } = scanned;
  const entries: ReferenceEntry[] = [];
  for (let start = open + 1, end = start; end < code.length && code[start - 1]!.text !== "}"; end++) {
    if (code[end]!.text !== "," && code[end]!.text !== "}") continue;
    const name = code[start]!.text;
    if (name.startsWith("cuda")) {
      const comment = commentAfter(scanned, code[end - 1]!) || commentBefore(scanned, start);
      entries.push(constantEntry(header, joinTokens(code.slice(start, end)), name, comment));
    }
    start = end + 1;
  }
  return entries;
}

/** What stands before a function's name, less the macros that take arguments and any template head. */
function specifiers(tokens: readonly Token[]): Token[] {
  const afterMacro = tokens.findLastIndex(({ text }) => text === ")") + 1;
  const marks = tokens.slice(0, afterMacro).filter(({ text }) => MARK.test(text));
  const rest = tokens.slice(afterMacro);
  return [...marks, ...rest.slice(rest[0]?.text === "template" ? rest.findIndex(({ text }) => text === ">") + 1 : 0)];
}

function sideOf(header: Header, name: string, marks: readonly string[]): ReferenceEntry["side"] {
  if (marks.some((mark) => mark.includes("HOSTDEVICE"))) return "both";
  return header.side === "both" && name.startsWith("__") ? "device" : header.side;
}

function readFunction(scanned: Scanned, start: number, open: number): ReferenceEntry | undefined {
  const { code, header } = scanned;
  const { text: name, kind } = code[open - 1]!;
  if (kind !== "name" || INTERNAL.test(name) || DECORATION.test(name)) return undefined;
  const before = specifiers(code.slice(start, open - 1));
  const marks = before.map(({ text }) => text).filter((text) => MARK.test(text));
  const returns = before.filter(({ text }) => !DECORATION.test(text));
  const isType = returns.length > 0 && returns.every(({ text }) => /^(?!operator|explicit)[\w*]+$/.test(text));
  const close = closingParenthesis(code, open);
  if (marks.length === 0 || !isType || close < 0) return undefined;

  const parameters = joinTokens(code.slice(open + 1, close).filter(({ text }) => text !== "enum" && text !== "struct"))
    .replace(/ __dv\(([^()]*)\)/g, " = $1")
    .replace(/^void$/, "");
  const signatures = [`${joinTokens(returns)} ${name}(${parameters})`];
  const documentation = readDocumentation(commentBefore(scanned, start));
  if (header.side === "device" && !documentation.summary && !CURRENT.test(name)) return undefined;
  return {
    name,
    kind: "function",
    side: sideOf(header, name, marks),
    signatures,
    header: header.name,
    ...documentation,
  };
}
