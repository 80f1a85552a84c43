// Finds the statements and members of a chunk that do not parse, and spells placeholders for them. The parser's own
// recovery is not used, because it often takes healthy neighbours along.
import type { CudaParser } from "./parser";
import type { Draft } from "./spelling/draft";
import type { Spelling } from "./spelling/spell";
import { STATEMENT_WORDS } from "./words";

const HAS_HEADER = new Set(["if", "for", "while", "switch", "catch"]);
const STANDS_ALONE = new Set(["else", "do", "try", ";"]);
const ACCESS = new Set(["public", "private", "protected"]);
/** After this many, the rest of a block is one unreadable piece. */
const MOST_PIECES = 200;

/** Returns the unreadable stretches, the last token by the first. */
export function replaceUnreadable(spelling: Spelling, parser: CudaParser): Map<number, number> {
  const recovery = new Recovery(spelling, parser);
  recovery.insideBraces(0, spelling.draft.texts.length);
  return recovery.unreadable;
}

class Recovery {
  readonly unreadable = new Map<number, number>();
  private readonly draft: Draft;

  constructor(
    private readonly spelling: Spelling,
    private readonly parser: CudaParser,
  ) {
    this.draft = spelling.draft;
  }

  /** Mends every body that opens between two tokens. */
  insideBraces(first: number, end: number): void {
    for (let index = first; index < end; index++) {
      const region = this.spelling.regions.get(index);
      if (region !== "code" && region !== "record") continue;
      const close = this.closeOf(index);
      if (region === "code") this.statements(index, close);
      else this.members(index, close);
      index = close;
    }
  }

  private closeOf(brace: number): number {
    const close = this.draft.partnerOf(brace);
    return close < 0 ? this.draft.texts.length : close;
  }

  private isValid(first: number, last: number, before: string, after: string): boolean {
    return this.parser.isValid({ draft: this.draft, first, last, before, after });
  }

  private replace(first: number, last: number, head: string, tail: string): void {
    const { draft } = this;
    draft.leaveOut(first, last);
    draft.hidden[last] = 0;
    draft.spelt[first] = head;
    draft.spelt[last] += ` ${tail}`;
    this.unreadable.set(first, last);
  }

  private statements(open: number, close: number): void {
    const { draft } = this;
    let lastPrefix = -1;
    let ifsWithoutElse = 0;
    for (let start = draft.next(open); start < close;) {
      const word = draft.text(start);
      if (word !== "else" && lastPrefix < 0) ifsWithoutElse = 0;
      const isStray = word === "else" ? ifsWithoutElse-- <= 0 : this.lacksSecondHalf(start);
      if (isStray) this.replace(start, start, "goto x", ";");
      const prefixEnd = isStray ? start : this.prefix(start, close);
      if (word === "if" && prefixEnd >= 0) ifsWithoutElse++;
      lastPrefix = isStray || word === ";" ? -1 : prefixEnd;
      start = draft.next(prefixEnd >= 0 ? prefixEnd : this.statement(start, close));
    }
    // `if (a)` or `else` with nothing after it yet.
    if (lastPrefix >= 0 && draft.text(lastPrefix) !== ":") draft.spelt[lastPrefix] += " ;";
  }

  /** A `do` block with no `while` yet, or a `try` with no `catch`. */
  private lacksSecondHalf(keyword: number): boolean {
    const { draft } = this;
    const word = draft.text(keyword);
    const after = draft.text(keyword + 1) === "{" ? draft.text(this.closeOf(keyword + 1) + 1) : undefined;
    return word === "do" ? after !== undefined && after !== "while" : word === "try" && after !== "catch";
  }

  /** The last token of what may stand before a statement, such as `if (a)` or `case 1:`; -1 if there is none. */
  private prefix(start: number, end: number): number {
    const { draft } = this;
    const word = draft.spelt[start]!;
    const next = draft.next(start);
    if (STANDS_ALONE.has(word)) return start;
    if (draft.text(next) === ":" && (word === "x" || word === "default")) return next;
    if (word === "case") {
      const colon = draft.texts.indexOf(":", start);
      return colon >= 0 && colon < end && this.isValid(start, colon, "int x(){switch(1){", "}}") ? colon : -1;
    }
    const close = HAS_HEADER.has(word) && draft.text(next) === "(" ? draft.partnerOf(next) : -1;
    if (close < 0) return -1;
    if (word !== "catch" && !this.isValid(start, close, "int x(){", "{}}")) {
      if (word === "for") draft.spelt[start] = "while";
      this.replace(next, close, "( 1", ")");
    }
    return close;
  }

  /** Returns its last token. */
  private statement(start: number, end: number): number {
    const { draft } = this;
    if (draft.text(start) === "{") {
      this.insideBraces(start, start + 1);
      return this.closeOf(start);
    }
    const givesUp = this.unreadable.size >= MOST_PIECES;
    const whole = givesUp ? end - 1 : this.endOfStatement(start, end, false);
    if (!givesUp && this.mend(start, whole, "int x(){", "}")) return whole;
    const last = givesUp ? whole : this.endOfFirstLine(start, whole);
    this.replace(start, last, "goto x", ";");
    return last;
  }

  /** `f(a < b, c > d)` looks like a function's declaration where nothing is known of `a`. */
  private respellAsComparisons(first: number, last: number): boolean {
    const { draft } = this;
    let hasChanged = false;
    for (let index = first; index <= last; index++) {
      const close = draft.spelt[index] === "<" ? draft.partnerOf(index) : -1;
      if (close < 0 || draft.spelt[close + 1] !== "x" || !["(", ","].includes(draft.text(index - 2))) continue;
      draft.spelt[index] = "<=";
      hasChanged = true;
    }
    return hasChanged;
  }

  /** Whether the tokens parse, as they are or with a repair or with placeholders in the bodies that they hold. */
  private mend(first: number, last: number, before: string, after: string): boolean {
    const isValid = (): boolean => this.isValid(first, last, before, after);
    if (isValid()) return true;
    const holdsBody = this.draft.texts.slice(first, last + 1).includes("{");
    if (holdsBody) this.insideBraces(first, last + 1);
    return (holdsBody && isValid()) || (this.respellAsComparisons(first, last) && isValid());
  }

  private endOfStatement(start: number, end: number, endsAtBody: boolean): number {
    const { draft } = this;
    for (let index = start; index < end; index = draft.next(index)) {
      if (index > start && STATEMENT_WORDS.has(draft.text(index)) && draft.text(index - 1) !== "=") return index - 1;
      const region = this.spelling.regions.get(index);
      if (region) index = Math.min(this.closeOf(index), end - 1);
      else if (draft.text(index) !== "<") index = Math.max(index, draft.partnerOf(index));
      if (draft.spelt[index]!.endsWith(";")) return index;
      if (endsAtBody && region === "code" && draft.text(index + 1) !== ";") return index;
    }
    return end - 1;
  }

  /** A half-typed statement most likely ends with its line; what follows gets its own chance. */
  private endOfFirstLine(start: number, last: number): number {
    const { draft } = this;
    for (let index = start; index < last; index++) {
      if (draft.text(index) === "{") index = this.closeOf(index);
      else if (draft.text(index) !== "<") index = Math.max(index, draft.partnerOf(index));
      if (index < last && draft.tokens[index + 1]!.indent >= 0) return index;
    }
    return last;
  }

  private members(open: number, close: number): void {
    const { draft } = this;
    for (let start = draft.next(open); start < close;) {
      const isAccess = ACCESS.has(draft.text(start)) && draft.text(start + 1) === ":";
      start = draft.next(isAccess ? start + 1 : this.member(start, close));
    }
  }

  private member(start: number, end: number): number {
    const givesUp = this.unreadable.size >= MOST_PIECES;
    const last = givesUp ? end - 1 : this.endOfStatement(start, end, true);
    if (!givesUp && this.mend(start, last, "struct x{", "};")) return last;
    this.replace(start, last, "using x", ";");
    return last;
  }
}
