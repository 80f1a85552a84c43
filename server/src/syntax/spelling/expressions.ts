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

/** The grammar takes `(a) + b`, `(a[i]) * b` and `(f(x)) - 1` for casts. */
function spellParentheses(draft: Draft, names: Names, open: number): void {
  const close = draft.partnerOf(open);
  if (close < 0) return;
  const before = draft.text(open - 1);
  if (isIdentifier(draft.tokens[open - 1])) {
    if (looksLikeMacro(before)) spellTypesAsArguments(draft, open, close);
    return;
  }
  if (draft.spelt[open + 1] !== "x" || !MAY_FOLLOW_CAST.has(draft.text(close + 1))) return;
  const closesTemplate = before[0] === ">" && draft.partnerOf(open - 1) >= 0;
  const followsOperator = draft.text(open - 2) === "operator" || draft.text(open - 3) === "operator";
  const takesType = draft.spelt[open - 1] === "sizeof" || before === "decltype";
  if (closesTemplate || followsOperator || takesType || draft.spelt[open - 1]?.endsWith(">>>")) return;

  const name = measureName(draft, open + 1);
  let end = name.end;
  while (end < close && ["(", "["].includes(draft.text(end)) && draft.partnerOf(end) > 0) {
    if (["*", "&"].includes(draft.text(end + 1)) && draft.text(end + 2) === ")") return;
    end = draft.partnerOf(end) + 1;
  }
  if (end !== close) return;
  if (name.end < close || !names.isType(draft.text(name.identifier))) draft.spelt[open + 1] = FORCED_VALUE;
  else if (close === open + 2) draft.spelt[open + 1] = "int";
}

/** An unknown macro may take a built-in type where a function would take a value. */
function spellTypesAsArguments(draft: Draft, open: number, close: number): void {
  for (let index = open + 1; index < close; index = Math.max(index, draft.partnerOf(index)) + 1) {
    const isAlone = ["(", ","].includes(draft.text(index - 1)) && [",", ")"].includes(draft.text(draft.next(index)));
    if (isAlone && draft.spelt[index] === "int") draft.spelt[index] = "x";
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
