// Rewords the expressions that the grammar reads wrongly or not at all.
import { ASSEMBLY_WORDS, isIdentifier, looksLikeMacro, QUALIFIERS, TYPE_WORDS } from "../words";
import type { Draft } from "./draft";
import type { Names } from "./names";

/** Put before a name, this makes it the start of an expression and never of a type. Lowering leaves it out. */
export const FORCED_VALUE = "1 , x";

const MAY_FOLLOW_CAST = new Set(["+", "-", "*", "&", "&&", "(", "++", "--", "[", "and"]);
/** An initialiser of more tokens than this, all of them literals, is data that no analysis reads. */
const LARGEST_TABLE = 4096;

export function spellExpressions(draft: Draft, names: Names): void {
  for (let index = 0; index < draft.texts.length; index++) {
    const text = draft.texts[index]!;
    if (draft.spelt[index] === "") continue;
    if (text === "(") spellParentheses(draft, names, index);
    else if (draft.spelt[index] === "<<<") nameBareLists(draft, index, endOfLaunch(draft, index));
    else if (text === "throw" && ["?", ":", "(", ","].includes(draft.text(index - 1))) spellThrow(draft, index);
    else if (text === "template" && draft.text(index + 1) === "<") leaveOutCompoundDefaults(draft, index + 1);
    else if (text === "new") spellNew(draft, index);
    else if (text === "{") spellTable(draft, index);
    else if (ASSEMBLY_WORDS.has(text)) spellAssembly(draft, index);
  }
}

/** The last identifier of the name `a::b<c>::d` that starts at `start`, and the index after the name. */
export function measureName(draft: Draft, start: number): { identifier: number; end: number } {
  let identifier = start;
  for (;;) {
    const close = draft.text(identifier + 1) === "<" ? draft.partnerOf(identifier + 1) : -1;
    const end = Math.max(identifier, close) + 1;
    const next = draft.text(end + 1) === "template" ? end + 2 : end + 1;
    if (draft.text(end) !== "::" || !isIdentifier(draft.tokens[next])) return { identifier, end };
    identifier = next;
  }
}

/** The grammar takes `(a) + b`, `(a[i]) * b` and `(float(x)) - 1` for casts. */
function spellParentheses(draft: Draft, names: Names, open: number): void {
  const close = draft.partnerOf(open);
  if (close < 0) return;
  const before = draft.text(open - 1);
  if (before !== "for" && before !== "if") nameBareLists(draft, open, close);
  if (isIdentifier(draft.tokens[open - 1])) {
    if (looksLikeMacro(before) || before === "va_arg") spellMacroArguments(draft, open, close);
    return;
  }
  const isConversion = draft.spelt[open + 1] === "int" && draft.text(open + 2) === "(";
  if ((draft.spelt[open + 1] !== "x" && !isConversion) || !MAY_FOLLOW_CAST.has(draft.text(close + 1))) return;
  const closesTemplate = before[0] === ">" && draft.partnerOf(open - 1) >= 0;
  const followsOperator = draft.text(draft.previous(draft.previous(open))) === "operator";
  const takesType = draft.spelt[open - 1] === "sizeof" || before === "decltype";
  if (closesTemplate || followsOperator || takesType || draft.spelt[open - 1]?.endsWith(">>>")) return;

  const name = measureName(draft, open + 1);
  let end = name.end;
  while (end < close && ["(", "["].includes(draft.text(end)) && draft.partnerOf(end) > 0) {
    if (["*", "&"].includes(draft.text(end + 1)) && draft.text(end + 2) === ")") return;
    end = draft.partnerOf(end) + 1;
  }
  if (end !== close) return;
  const isType = names.isType(draft.text(name.identifier)) || precedesCast(draft, close);
  if (isConversion) draft.spelt[open + 1] = "1 , int";
  else if (name.end < close || !isType) draft.spelt[open + 1] = FORCED_VALUE;
  else if (close === open + 2) draft.spelt[open + 1] = "int";
}

/** In `(A)(B) c` both are types. */
function precedesCast(draft: Draft, close: number): boolean {
  const operand = draft.text(close + 1) === "(" ? draft.partnerOf(close + 1) + 1 : 0;
  return operand > 0 && ["x", "1"].includes(draft.spelt[operand] ?? "");
}

function endOfLaunch(draft: Draft, open: number): number {
  let close = open + 1;
  while (!/(?:<<<|>>>|;)$/.test(draft.spelt[close] ?? ";")) close++;
  return close;
}

/** The grammar has no bare `{1, 2}` as a default argument or in a launch, but it has `x{1, 2}`. */
function nameBareLists(draft: Draft, open: number, close: number): void {
  const isLaunch = draft.text(open) !== "(";
  for (let index = open + 1; index < close; index = Math.max(index, draft.partnerOf(index)) + 1) {
    if (draft.spelt[index] !== "{") continue;
    const before = draft.previous(index);
    if (isLaunch ? before === open || draft.text(before) === "," : draft.text(before) === "=")
      draft.spelt[index] = "x {";
  }
}

/** The grammar has `throw` only as a statement. Lowering makes any `sizeof` that is not one unknown. */
function spellThrow(draft: Draft, keyword: number): void {
  const isAfterLabel =
    draft.text(keyword - 1) === ":" && draft.texts.lastIndexOf("?", keyword) <= draft.texts.lastIndexOf(";", keyword);
  if (!isAfterLabel) draft.spelt[keyword] = "sizeof";
}

/** An unknown macro may take a keyword or an operator where a function would take a value. */
function spellMacroArguments(draft: Draft, open: number, close: number): void {
  for (let index = open + 1; index < close; index = Math.max(index, draft.partnerOf(index)) + 1) {
    const isAlone = ["(", ","].includes(draft.text(index - 1)) && [",", ")"].includes(draft.text(draft.next(index)));
    if (isAlone && !/^(?:|1|this|auto|\.\.\.|[,;([{])$/.test(draft.spelt[index]!)) draft.spelt[index] = "x";
  }
}

/** The grammar allows only a plain type after `typename T =`. The parameter is read as having no default. */
function leaveOutCompoundDefaults(draft: Draft, open: number): void {
  const close = draft.partnerOf(open);
  let equals = -1;
  for (let index = open + 1; index <= close; index = Math.max(index, draft.partnerOf(index)) + 1) {
    const text = draft.text(index);
    if (text === "=" && [index - 1, index - 2].some((at) => /^(?:typename|class)$/.test(draft.spelt[at] ?? "")))
      equals = index;
    if (text !== "," && index < close) continue;
    const isCompound = QUALIFIERS.has(draft.text(equals + 1)) || /^[*&]+$/.test(draft.text(index - 1));
    if (equals >= 0 && isCompound) draft.leaveOut(equals, index - 1);
    equals = -1;
  }
}

/** The grammar has no `new T*[n]`. */
function spellNew(draft: Draft, keyword: number): void {
  let index = keyword + 1;
  if (isIdentifier(draft.tokens[index])) index = measureName(draft, index).end;
  for (; TYPE_WORDS.has(draft.text(index)) || QUALIFIERS.has(draft.text(index)); index++) {
    if (QUALIFIERS.has(draft.text(index))) draft.leaveOut(index);
  }
  while (draft.text(index) === "*") draft.leaveOut(index++);
}

function spellTable(draft: Draft, open: number): void {
  const close = draft.partnerOf(open);
  if (close - open < LARGEST_TABLE || draft.text(open - 1) !== "=") return;
  for (let index = open; index < close; index++) if (draft.tokens[index]!.kind === "name") return;
  draft.leaveOut(open, close);
  draft.spelt[open] = "1";
}

/** `asm volatile("…" : "=r"(a) : "r"(b))` is spelt as the call `x(1, (a), (b))`. */
function spellAssembly(draft: Draft, keyword: number): void {
  let open = keyword + 1;
  while (QUALIFIERS.has(draft.text(open)) || draft.text(open) === "inline" || draft.text(open) === "goto") open++;
  const close = draft.text(open) === "(" ? draft.partnerOf(open) : -1;
  if (close < 0) return;
  draft.leaveOut(keyword + 1, open);
  draft.spelt[open] = "( 1";
  for (let index = open + 1; index < close; index++) {
    if (draft.text(index) === "(" && draft.tokens[index - 1]!.kind === "string" && draft.partnerOf(index) > 0) {
      draft.spelt[index] = ", (";
      index = draft.partnerOf(index);
    } else draft.leaveOut(index);
  }
}
