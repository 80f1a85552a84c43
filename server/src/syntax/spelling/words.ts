// Spells each token by itself. Every name becomes `x` and every literal `1`, which keeps the grammar's own ideas
// about particular names out of the way and the text short.
import {
  ASSEMBLY_WORDS,
  ATTRIBUTES,
  GRAMMAR_WORDS,
  isIdentifier,
  LITERAL_WORDS,
  looksLikeMacro,
  QUALIFIERS,
  SPECIFIERS,
  TYPE_WORDS,
  WORD_OPERATORS,
} from "../words";
import type { Draft } from "./draft";

const SPELLINGS = new Map<string, string>([
  ...[...GRAMMAR_WORDS].map((word) => [word, word] as const),
  ...[...TYPE_WORDS].map((word) => [word, "int"] as const),
  ...[...QUALIFIERS].map((word) => [word, "const"] as const),
  ...[...SPECIFIERS].map((word) => [word, ""] as const),
  ...[...LITERAL_WORDS].map((word) => [word, "1"] as const),
  ...WORD_OPERATORS,
  ["alignof", "sizeof"],
  ["__alignof__", "sizeof"],
  ["__alignof", "sizeof"],
  ["typeid", "sizeof"],
  ["typeof", "decltype"],
  ["__typeof__", "decltype"],
]);

export function spellWords(draft: Draft): void {
  const { tokens, spelt } = draft;
  for (let index = 0; index < tokens.length; index++) {
    const { kind, text } = tokens[index]!;
    if (kind === "name") spelt[index] = SPELLINGS.get(text) ?? "x";
    else if (kind !== "punctuator") spelt[index] = "1";
    else if (text === "~" && !startsDestructor(draft, index)) spelt[index] = "!";
    else if (text === "->*" || text === ".*") spelt[index] = "*";
  }
  for (let index = 0; index < tokens.length; index++) {
    const { kind, text } = tokens[index]!;
    if (kind === "string") joinStrings(draft, index);
    else if (kind === "name") respellInContext(draft, index, text);
    else if (text === "[" && opensAttribute(draft, index)) draft.hidden.fill(1, index, draft.partnerOf(index) + 1);
  }
}

function opensAttribute(draft: Draft, bracket: number): boolean {
  return draft.text(bracket + 1) === "[" && draft.partnerOf(bracket) === draft.partnerOf(bracket + 1) + 1;
}

function startsDestructor(draft: Draft, tilde: number): boolean {
  return draft.text(tilde + 2) === "(" && [")", "void"].includes(draft.text(tilde + 3));
}

function respellInContext(draft: Draft, index: number, text: string): void {
  const before = draft.text(index - 1);
  const after = draft.text(index + 1);
  if (TYPE_WORDS.has(text)) {
    const earlier = QUALIFIERS.has(before) ? draft.text(index - 2) : before;
    if (TYPE_WORDS.has(earlier)) draft.leaveOut(index);
  } else if (ATTRIBUTES.has(text) || (text === "throw" && after === "(" && endsFunctionHead(draft, index))) {
    draft.hidden.fill(1, index, Math.max(index, after === "(" ? draft.partnerOf(index + 1) : -1) + 1);
  } else if (text === "case") spellCaseRange(draft, index);
  else if (text === "operator") spellOperatorName(draft, index);
  else if (isNoise(draft, index, before, after)) draft.leaveOut(index);
}

/** The grammar lacks GCC's `case 1 ... 3:`, so it is shown the loosest operator. */
function spellCaseRange(draft: Draft, keyword: number): void {
  for (let index = keyword + 1; !["", ":", ";", "case"].includes(draft.text(index)); index++)
    if (draft.text(index) === "...") draft.spelt[index] = "||";
}

/** The grammar wants `operator[]` without spaces; every operator's name is spelt `operator +`. */
function spellOperatorName(draft: Draft, keyword: number): void {
  const symbol = draft.text(keyword + 1);
  const isAllocator = symbol === "new" || symbol === "delete";
  if (symbol === "::" || (draft.tokens[keyword + 1]?.kind !== "punctuator" && !isAllocator)) return;
  const isPair = draft.partnerOf(keyword + 1) === keyword + 2;
  if (!isPair && /^[(){}[\];]$/.test(symbol)) return;
  const isForArrays = isAllocator && draft.text(keyword + 2) === "[" && draft.partnerOf(keyword + 2) === keyword + 3;
  const last = keyword + (isPair ? 2 : isForArrays ? 3 : 1);
  draft.leaveOut(keyword + 1, last);
  draft.spelt[last] = "+";
}

function endsFunctionHead(draft: Draft, index: number): boolean {
  const close = draft.partnerOf(index + 1);
  return [")", "const"].includes(draft.text(index - 1)) && (close === index + 2 || draft.text(close + 1) === "{");
}

function isNoise(draft: Draft, index: number, before: string, after: string): boolean {
  switch (draft.text(index)) {
    case "template":
      return before === "." || before === "->" || before === "::";
    case "typename":
      return after === "::" || after === "decltype" || ["::", "<"].includes(draft.text(index + 2));
    case "restrict":
      return before === "*" && isIdentifier(draft.tokens[index + 1]);
    case "override":
    case "final":
      if (["const", "noexcept", "override", "final"].includes(before) || (before === ")" && after !== "=")) return true;
      return (isIdentifier(draft.tokens[index - 1]) || before === ">") && (after === "{" || after === ":");
    default:
      return false;
  }
}

/** Adjacent strings are one, also with an unknown macro such as `PRId64` among them. */
function joinStrings(draft: Draft, index: number): void {
  const { tokens } = draft;
  const before = draft.text(index - 1);
  if (before === "extern") return draft.leaveOut(index);
  if (draft.spelt[index] === "") return;
  if (isIdentifier(tokens[index - 1]) && looksLikeMacro(before) && !ASSEMBLY_WORDS.has(before))
    draft.leaveOut(index - 1);
  const isMacro = (at: number): boolean =>
    isIdentifier(tokens[at]) && /^(?:PRI|SCN|[A-Z_][A-Z\d_]+$)/.test(draft.text(at));
  for (let next = index + 1; tokens[next]?.kind === "string" || isMacro(next); next++) draft.leaveOut(next);
}
