// Rewords the starts of statements and declarations: unknown macros, and what could be either kind.
import { ASSEMBLY_WORDS, isIdentifier, looksLikeMacro, RECORD_WORDS, STATEMENT_WORDS } from "../words";
import type { Draft } from "./draft";
import { FORCED_VALUE, measureName } from "./expressions";
import type { Names } from "./names";

/** What stands between a pair of braces, or at the top level. */
export type Region = "file" | "record" | "code" | "list";

const BEFORE_CODE = new Set([")", ";", "}", ":", "else", "do", "try", "const", "&"]);
const HAS_HEADER = new Set(["if", "for", "while", "switch"]);
const STARTS_DECLARATION = new Set(["int", "auto", "template", "typedef", "using", "struct", "class", "enum", "union"]);

/** Returns the region that each opening brace starts. */
export function spellStatements(draft: Draft, names: Names): Map<number, Region> {
  const regions = new Map<number, Region>();
  const outer: { region: Region; start: number }[] = [];
  let region: Region = "file";
  let start = draft.next(-1);
  for (let index = start; index < draft.texts.length; index = draft.next(index)) {
    if (index === start && region !== "list") {
      if (spellStart(draft, names, index, region) === "ended")
        start = draft.next(Math.max(index, draft.partnerOf(index + 1)));
      else if (draft.isLeftOut(index)) start = draft.next(index);
      if (draft.isLeftOut(index)) continue;
    }
    const text = draft.text(index);
    if (text === "{" && draft.spelt[index] !== "1") {
      outer.push({ region, start });
      regions.set(index, (region = regionOpenedAt(draft, index, start, region)));
      start = draft.next(index);
    } else if (text === "}") {
      const wasCode = region === "code";
      ({ region, start } = outer.pop() ?? { region, start });
      // The grammar reads the member `void f() {};` as a field with an initialiser.
      const isEmptyMethod = wasCode && region === "record" && draft.text(index - 1) === "{";
      if (isEmptyMethod && draft.text(index + 1) === ";") draft.leaveOut(index + 1);
      if (wasCode) start = draft.next(index);
    } else if (endsStatementOrPrefix(draft, index, start)) start = draft.next(index);
  }
  return regions;
}

function endsStatementOrPrefix(draft: Draft, index: number, start: number): boolean {
  const text = draft.text(index);
  if (text === ";" || text === "else" || text === "do") return true;
  const first = draft.text(start);
  if (text === ":") return first === "case" || draft.next(start) === index;
  if (draft.partnerOf(draft.next(start)) === index) return HAS_HEADER.has(draft.spelt[start]!) || first === "template";
  return false;
}

function regionOpenedAt(draft: Draft, brace: number, start: number, outer: Region): Region {
  if (brace === start) return outer === "list" ? "list" : "code";
  const before = draft.text(draft.previous(brace));
  if (outer === "list") return before === ")" ? "code" : "list";
  if (BEFORE_CODE.has(before) || (before === "]" && isLambdaCapture(draft, draft.previous(brace)))) return "code";
  if (before === "=" || before === "," || before === "(") return "list";
  for (let index = draft.previous(brace); index >= start; index = draft.previous(index)) {
    const text = draft.text(index);
    if (RECORD_WORDS.has(text)) return draft.text(index - 1) === "enum" ? "list" : "record";
    if (text === "->" && [")", "const"].includes(draft.text(draft.previous(index)))) return "code";
    if (text === "=" || text === "(" || text === "}") break;
    if (draft.partnerOf(index) >= 0) index = Math.min(index, draft.partnerOf(index));
  }
  return "list";
}

function isLambdaCapture(draft: Draft, close: number): boolean {
  return ["=", "(", ",", "return"].includes(draft.text(draft.partnerOf(close) - 1));
}

function spellStart(draft: Draft, names: Names, start: number, region: Region): "ended" | "open" {
  if (RECORD_WORDS.has(draft.text(start))) leaveOutRecordMacro(draft, start);
  if (draft.spelt[start] === "x" && draft.text(start + 1) === "(" && draft.partnerOf(start + 1) > 0) {
    if (spellMacroCall(draft, names, start, region)) return "ended";
  }
  leaveOutMacroWords(draft, start);
  if (region !== "record") forceConstructorArguments(draft, names, start);
  if (region === "code" && !draft.isLeftOut(start)) forceReading(draft, names, start);
  return "open";
}

/** `struct EXPORT Name {` and `struct ALIGN(16) Name {`. */
function leaveOutRecordMacro(draft: Draft, keyword: number): void {
  const macro = draft.next(keyword);
  if (draft.spelt[macro] !== "x" || !looksLikeMacro(draft.text(macro))) return;
  const last = draft.text(macro + 1) === "(" ? Math.max(macro, draft.partnerOf(macro + 1)) : macro;
  const name = draft.next(last);
  const isDefinition = draft.spelt[name] === "x" && ["{", ":"].includes(draft.text(draft.next(name)));
  if (isDefinition || (last > macro && draft.text(name) === "{")) draft.leaveOut(macro, last);
}

/** Returns whether `NAME(...)` is a macro that stands for a whole statement or for the head of one. */
function spellMacroCall(draft: Draft, names: Names, start: number, region: Region): boolean {
  const name = draft.text(start);
  const close = draft.partnerOf(start + 1);
  const after = draft.next(close);
  const isMacro = looksLikeMacro(name) && !ASSEMBLY_WORDS.has(name);
  const isFollowedByMore = draft.tokens[after]?.kind === "name" || draft.text(after) === "}";
  if (region === "record") {
    const isIgnored = name === "static_assert" || (isMacro && !names.isType(name) && draft.text(after) !== "{");
    if (isIgnored) draft.leaveOut(start, draft.text(after) === ";" ? after : close);
    return isIgnored;
  }
  if (draft.text(after) === "{") {
    draft.leaveOut(start + 2, close - 1);
    if (region === "file") return false;
    draft.spelt[start] = "while";
    draft.spelt[start + 1] = "( 1";
    return true;
  }
  if (!isMacro || !isFollowedByMore) return false;
  if (region === "file") draft.leaveOut(start, close);
  else draft.spelt[close] = ") ;";
  return true;
}

/** Of `EXPORT void CALLBACK f(` or `UNROLL for (`, only a type and a name can be more than macros. */
function leaveOutMacroWords(draft: Draft, start: number): void {
  const words: number[] = [];
  let end = start;
  for (; ["x", "int", "const", "auto"].includes(draft.spelt[end] ?? ""); end = draft.next(end)) {
    if (draft.spelt[end] !== "const") words.push(end);
  }
  const follower = draft.text(end);
  const builtIn = words.findIndex((word) => STARTS_DECLARATION.has(draft.spelt[word]!));
  const startsAnother = STATEMENT_WORDS.has(follower) || STARTS_DECLARATION.has(follower);
  const room = startsAnother ? 0 : ["*", "&", "&&", "operator"].includes(follower) ? 1 : 2;
  let excess = Math.max(words.length - room, builtIn);
  for (const word of room === 2 ? words.slice(0, -1) : words) {
    if (excess <= 0 || !isIdentifier(draft.tokens[word]) || !looksLikeMacro(draft.text(word))) continue;
    draft.leaveOut(word);
    excess--;
  }
}

/** `a * b;` declares unless `a` is a value, and `T (*p)[4] = q;` declares where `T` is a type. */
function forceReading(draft: Draft, names: Names, start: number): void {
  const spelt = draft.spelt[start];
  const name = draft.text(start);
  const next = draft.next(start);
  const operator = draft.text(next);
  if (spelt === "~") draft.spelt[start] = "!";
  else if (spelt === "x" && (operator === "*" || operator === "&" || operator === "&&")) {
    const isGuardedCall = operator === "&&" && draft.text(next + 2) === "(" && !names.isType(name);
    const isInitialised = draft.text(draft.next(draft.next(next))) === "=";
    if (isGuardedCall || (names.isValue(name) && !isInitialised)) draft.spelt[start] = FORCED_VALUE;
  } else if (operator === "(" && ["*", "&"].includes(draft.text(next + 1))) {
    const continuesDeclarator = ["[", "("].includes(draft.text(draft.partnerOf(next) + 1));
    const isType = spelt === "int" || (spelt === "x" && names.isType(name));
    if (isType && continuesDeclarator) draft.spelt[start] = `static ${spelt}`;
  }
}

/** `T x(n * m);` declares no function where `n` is a value. In a body, lowering parses the other cases again. */
function forceConstructorArguments(draft: Draft, names: Names, start: number): void {
  const type = draft.spelt[start] === "const" ? draft.next(start) : start;
  if (draft.spelt[type] !== "x") return;
  const variable = measureName(draft, type).end;
  const argument = variable + 2;
  if (draft.spelt[variable] !== "x" || draft.text(variable + 1) !== "(" || draft.spelt[argument] !== "x") return;
  const isFunction =
    draft.text(draft.partnerOf(variable + 1) + 1) === "{" || draft.tokens[argument + 1]?.kind === "name";
  const name = draft.text(argument);
  if (!isFunction && (names.isValue(name) || draft.kindOf(name) === "variable")) draft.spelt[argument] = FORCED_VALUE;
}
