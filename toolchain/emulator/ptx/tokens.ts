export class PtxSyntaxError extends Error {
  constructor(
    readonly line: number,
    readonly found: string,
    readonly expected: string,
  ) {
    super(`PTX line ${line}: expected ${expected}, found ${found || "the end"}`);
  }
}

export type TokenKind = "word" | "directive" | "number" | "string" | "mark" | "end";

const BLANK = /\s+|\/\/.*|\/\*[^]*?(?:\*\/|$)/y;
const PATTERNS: [TokenKind, RegExp][] = [
  ["word", /(?:[A-Za-z_$]|%(?=[\w$]))[\w$.]*(?:::[\w.]+)*/y],
  ["number", /0[fF][\da-fA-F]{8}|0[dD][\da-fA-F]{16}|0[xXbB][\da-fA-F]+U?|\d+\.?\d*(?:[eE][-+]?\d+)?U?/y],
  ["directive", /\.\w+(?:::\w+)*/y],
  ["string", /"(?:[^"\\\n]|\\.)*"/y],
  ["mark", /<<|>>|[^]/y],
];
const MAX_NESTING = 200;

/** The text's tokens, one at a time. */
export class Tokens {
  kind: TokenKind = "end";
  text = "";
  private end = 0;
  private nesting = 0;

  constructor(private readonly source: string) {
    this.next();
  }

  /** Moves on, and gives the token that it leaves. */
  next(): string {
    const left = this.text;
    while (this.matches(BLANK));
    const start = this.end;
    this.kind = PATTERNS.find(([, pattern]) => this.matches(pattern))?.[0] ?? "end";
    this.text = this.source.slice(start, this.end);
    return left;
  }

  at(text: string): boolean {
    return this.text === text;
  }

  is(kind: TokenKind): boolean {
    return this.kind === kind;
  }

  accept(text: string): boolean {
    if (this.text !== text) return false;
    this.next();
    return true;
  }

  expect(text: string): void {
    if (!this.accept(text)) this.fail(text);
  }

  take(kind: TokenKind): string {
    return this.kind === kind ? this.next() : this.fail(`a ${kind}`);
  }

  count(): number {
    const value = this.is("number") ? Number(this.text) : NaN;
    if (!Number.isSafeInteger(value)) this.fail("a whole number");
    this.next();
    return value;
  }

  separated<T>(item: () => T): T[] {
    const items = [item()];
    while (this.accept(",")) items.push(item());
    return items;
  }

  /** The items up to `close`, which may be none. */
  until<T>(close: string, item: () => T): T[] {
    const items = this.at(close) ? [] : this.nested(() => this.separated(item));
    this.expect(close);
    return items;
  }

  nested<T>(parse: () => T): T {
    if (++this.nesting > MAX_NESTING) this.fail(`at most ${MAX_NESTING} levels of nesting`);
    const result = parse();
    this.nesting--;
    return result;
  }

  skipPast(text: string): void {
    while (!this.accept(text)) if (!this.next()) this.fail(text);
  }

  fail(expected: string): never {
    throw new PtxSyntaxError(this.source.slice(0, this.end).split("\n").length, this.text.slice(0, 40), expected);
  }

  private matches(pattern: RegExp): boolean {
    pattern.lastIndex = this.end;
    if (!pattern.test(this.source)) return false;
    this.end = pattern.lastIndex;
    return true;
  }
}
