// Decides what each `<` is. The grammar alone takes `i < n && j > (m)` for a template, so a comparison is spelt `<=`.
import { CAST_WORDS, isIdentifier, QUALIFIERS, TYPE_WORDS } from "../words";
import type { Draft } from "./draft";
import type { Names } from "./names";

/** How far the closing `>` is looked for. */
const REACH = 600;
const ENDS_SEARCH = new Set([";", ")", "]", "}", "<<<", "+=", "-=", "*=", "/=", "|=", "&="]);
const LOGIC = new Set(["&&", "||", "?", "and", "or"]);
const STARTS_OPERAND = new Set(["(", "*", "&", "+", "-", "!", "~", "++", "--"]);

interface Candidate {
  /** The `<` tokens of the list and of lists inside it, with their closers. */
  readonly pairs: readonly (readonly [open: number, close: number])[];
  readonly close: number;
  readonly hasLogic: boolean;
  readonly hasComma: boolean;
}

export function spellAngles(draft: Draft, names: Names): void {
  const { texts, spelt, partner } = draft;
  for (let index = 0; index < texts.length; index++) {
    if (texts[index]![0] === "<") spellLaunch(draft, index);
  }
  for (let index = 0; index < texts.length; index++) {
    if (spelt[index] !== "<" || partner[index]! >= 0) continue;
    const candidate = mayOpenArguments(draft, names, index) ? findClose(draft, names, index) : undefined;
    if (!candidate || !opensArguments(draft, names, index, candidate)) spelt[index] = "<=";
    else {
      for (const [open, close] of candidate.pairs) {
        partner[(partner[open] = close)] = open;
        if (spelt[close] === texts[close]) spelt[close] = [...texts[close]!].join(" ");
      }
    }
  }
}

/** The run of tokens from `start` that consist of one character, and how many of that character they hold. */
function measureRun(draft: Draft, start: number, character: string): { last: number; length: number } {
  let last = start - 1;
  let length = 0;
  while (length < 8 && draft.text(last + 1) === character.repeat(Math.max(1, draft.text(last + 1).length))) {
    length += draft.text(++last).length;
  }
  return { last, length };
}

/** Accepts `<< <g, b >> >`, as some formatters leave it. */
function spellLaunch(draft: Draft, start: number): void {
  const opening = measureRun(draft, start, "<");
  if (opening.length !== 3 || draft.text(start - 1) === "operator" || draft.spelt[start] === "") return;
  for (let index = opening.last + 1; index < Math.min(draft.texts.length, start + REACH); index++) {
    if (ENDS_SEARCH.has(draft.text(index))) return;
    const closing = measureRun(draft, index, ">");
    if (closing.length >= 3 && draft.text(closing.last + 1) === "(") {
      draft.leaveOut(start, opening.last);
      draft.spelt[start] = "<<<";
      draft.leaveOut(index, closing.last);
      draft.spelt[index] = `${"> ".repeat(closing.length - 3)} >>>`;
      return;
    }
    index = Math.max(index, draft.partnerOf(index));
  }
}

/** Nothing else can follow these. */
function isCertain(draft: Draft, open: number): boolean {
  const before = draft.text(open - 1);
  const first = draft.text(open + 1);
  if (before === "template" || CAST_WORDS.has(before) || draft.text(open - 2) === "template") return true;
  if (first === ">" || first === "typename" || first === "class" || QUALIFIERS.has(first)) return true;
  return TYPE_WORDS.has(first) && draft.text(open + 2) !== "(" && draft.text(open + 2) !== "{";
}

function mayOpenArguments(draft: Draft, names: Names, open: number): boolean {
  if (draft.text(open - 1) === "operator") return false;
  if (isCertain(draft, open)) return true;
  if (!isIdentifier(draft.tokens[open - 1])) return false;
  return ["::", ".", "->"].includes(draft.text(open - 2)) || !names.isValue(draft.text(open - 1));
}

function findClose(draft: Draft, names: Names, start: number): Candidate | undefined {
  const open = [start];
  const pairs: [number, number][] = [];
  const allowsDefaults = isCertain(draft, start);
  let hasLogic = false;
  let hasComma = false;
  for (let index = start + 1, steps = 0; index < draft.texts.length && steps < REACH; index++, steps++) {
    const text = draft.text(index);
    const spelt = draft.spelt[index]!;
    if (ENDS_SEARCH.has(text) || spelt === "<<<" || (text === "=" && !allowsDefaults)) return undefined;
    if (text === "(" || text === "[" || text === "{") {
      if ((index = draft.partnerOf(index)) < 0) return undefined;
    } else if (spelt === "<" && mayOpenArguments(draft, names, index)) open.push(index);
    else if (text === ">" || text === ">>" || text === ">>>") {
      const endsLaunch = spelt.endsWith(" >>>");
      const count = endsLaunch ? spelt.replaceAll(" ", "").length - 3 : text.length;
      if (count > open.length || (endsLaunch && count < open.length)) return undefined;
      for (let closed = 0; closed < count; closed++) pairs.push([open.pop()!, index]);
      if (open.length === 0) return { pairs, close: index, hasLogic, hasComma };
    } else if (text === ",") hasComma = true;
    else if (LOGIC.has(text) && !/^(?:>+|,|\.\.\.)$/.test(draft.text(index + 1))) hasLogic = true;
  }
  return undefined;
}

function opensArguments(draft: Draft, names: Names, open: number, { close, hasLogic, hasComma }: Candidate): boolean {
  if (isCertain(draft, open)) return true;
  const follower = draft.tokens[close + 1];
  if (!follower || (follower.kind === "punctuator" && !STARTS_OPERAND.has(follower.text))) return true;
  if (draft.spelt[close + 1] === "1" || follower.text === "sizeof") return false;
  const qualifier = draft.text(open - 2);
  if (qualifier === "." || qualifier === "->") return follower.text === "(" && !hasLogic;
  if (hasLogic)
    return names.isTemplate(draft.text(open - 1)) || /^(?:enable_if|conditional)/.test(draft.text(open - 1));
  const followsAsValue = follower.kind === "punctuator" && !["(", "*", "&"].includes(follower.text);
  return !(followsAsValue && hasComma) || qualifier === "::" || names.isTemplate(draft.text(open - 1));
}
