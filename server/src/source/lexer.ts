import { UNDECODED } from "./decode";
import type { Location, SourceFile } from "./file";
import { detached, intern } from "./intern";
import { LIMITS } from "./limits";
import { INVISIBLE, replaceLookAlikes, replacementOf, type StrayCharacter } from "./stray";
import { makeToken, type Token, type TokenKind } from "./token";

export interface LexedFile {
  readonly tokens: readonly Token[];
  readonly comments: readonly Location[];
  /** Outside comments and literals, in order. */
  readonly strays: readonly StrayCharacter[];
  /** The file passes a limit, and the lists hold only its beginning. */
  readonly isCutShort: boolean;
  /** The opening of a comment or a raw string that takes the rest of the file. */
  readonly unclosed?: Location;
}

const LINE_FEED = 10;
const CARRIAGE_RETURN = 13;
const SPACE = 32;
const QUOTE = 34;
const APOSTROPHE = 39;
const STAR = 42;
const DOT = 46;
const SLASH = 47;
const BACKSLASH = 92;
const INVISIBLE_CODE = INVISIBLE.charCodeAt(0);

const SPLICE = /\\[ \t]*(?:\r\n?|\n)/y;
const UNSEEN = new RegExp(`${SPLICE.source}|${INVISIBLE}`, "g");
const LINE_END = /[\r\n]/g;
const NUMBER = /(?:[eEpP][+-]|'(?=\w)|[\w.])/y;
const OPERATOR = /<<<|>>>|<=>|<<=|>>=|\.\.\.|->\*|::|->|\+\+|--|<<|>>|&&|\|\||##|\.\*|[-+*/%&|^!=<>]=/y;
const LITERAL_PREFIX = /^(?:u8|[uUL])?R?$/;
/** The rest of the line holds nothing that could upset the code round it, as a brace or an open quote would. */
const STATEMENT = /\/\/[ \t]*warpwise-(?:(assume)[ \t:]+(?=[\w \t()<>=!&|%*/+.:-]+(?:[\r\n]|$))|arguments\b[ \t:]*)/y;
const RAW_OPENING = /"([^\s()\\]{0,16})\(/y;

const ASCII = Array.from({ length: 128 }, (_, code) => String.fromCharCode(code));
const IS_NAME_PART = Uint8Array.from(ASCII, (character) => Number(/[\w$]/.test(character)));
const MAY_END_OPERATOR = Uint8Array.from(ASCII, (character) => Number("<>=.:+-&|#*".includes(character)));

const BATCH_TOKENS = 4000;

const lexedFiles = new WeakMap<SourceFile, LexedFile>();

/** Any text gives tokens: an unclosed literal ends with its line. The result lives as long as `file` does. */
export function lex(file: SourceFile): LexedFile {
  let lexed = lexedFiles.get(file);
  if (!lexed) lexedFiles.set(file, (lexed = lexUncached(file)));
  return lexed;
}

/** For text that is read once, where keeping the tokens would only hold memory. */
export function lexUncached(file: SourceFile): LexedFile {
  if (file.text.length > LIMITS.fileBytes) return { tokens: [], comments: [], strays: [], isCutShort: true };
  return new Lexer(file).run();
}

/** The tokens, whole statements at a time, for a caller that keeps none and so lets them die young. */
export function* lexInBatches(file: SourceFile): Generator<readonly Token[]> {
  const lexer = new Lexer(file);
  for (let batch = lexer.nextTokens(BATCH_TOKENS); batch.length > 0; batch = lexer.nextTokens(BATCH_TOKENS))
    yield batch;
}

function isDigit(code: number): boolean {
  return code >= 48 && code <= 57;
}

function isNamePart(code: number): boolean {
  return code >= 128 || IS_NAME_PART[code] === 1;
}

/** Where a sticky pattern's match at `start` ends; `start` if there is none. */
function endOfMatch(pattern: RegExp, text: string, start: number): number {
  pattern.lastIndex = start;
  return pattern.test(text) ? pattern.lastIndex : start;
}

/** The offset of the quote that closes a literal, or of the line end that cuts it short. */
function findClosingQuote(text: string, open: number, quote: number): number {
  let at = open + 1;
  while (at < text.length) {
    const code = text.charCodeAt(at);
    if (code === quote || code === LINE_FEED || code === CARRIAGE_RETURN) return at;
    at = code === BACKSLASH ? Math.max(endOfMatch(SPLICE, text, at), at + 2) : at + 1;
  }
  return text.length;
}

class Lexer {
  /** The text with look-alikes replaced. Comments and literals are measured in the original. */
  private readonly plain: string;
  /** The same as numbers, which are faster to walk, with zeros after the end. */
  private readonly codes: Uint16Array;
  private readonly lookAlikes: readonly number[];
  private nextLookAlike = 0;
  private tokens: Token[] = [];
  private tokensLeft: number = LIMITS.tokens;
  private at = 0;
  private readonly comments: Location[] = [];
  private readonly strays: StrayCharacter[] = [];
  private lineStart = 0;
  private isFirstOnLine = true;
  private previousEnd = 0;
  private unclosed?: Location;

  constructor(private readonly file: SourceFile) {
    ({ plain: this.plain, offsets: this.lookAlikes } = replaceLookAlikes(file.text));
    this.codes = new Uint16Array(this.plain.length + 1);
    Buffer.from(this.codes.buffer).write(this.plain, "utf16le");
  }

  run(): LexedFile {
    const tokens = this.nextTokens(Infinity);
    this.keepOutOfStrays(this.at, this.at);
    const { comments, strays, unclosed } = this;
    return { tokens, comments, strays, isCutShort: this.tokensLeft < 0, unclosed };
  }

  /** Goes on to the end, or to the first `;` that ends a line once there are enough. */
  nextTokens(enough: number): Token[] {
    const { codes, tokensLeft } = this;
    const { length } = this.plain;
    const tokens: Token[] = (this.tokens = []);
    let { at } = this;
    while (at < length && tokens.length <= tokensLeft) {
      const code = codes[at]!;
      if (code === LINE_FEED || code === CARRIAGE_RETURN) {
        if (tokens.length >= enough && tokens.at(-1)!.text === ";") break;
        this.isFirstOnLine = true;
        this.lineStart = ++at;
      } else if (code <= SPACE || code === INVISIBLE_CODE) at++;
      else if (isDigit(code) || (code === DOT && isDigit(codes[at + 1]!))) at = this.number(at);
      else if (isNamePart(code)) at = this.name(at);
      else if (code === QUOTE || code === APOSTROPHE) at = this.literal(at, at);
      else at = this.punctuatorOrGap(at, code);
    }
    this.at = at;
    this.tokensLeft -= tokens.length;
    return tokens;
  }

  private intern(start: number, end: number): string {
    return intern(this.plain, this.codes, start, end);
  }

  private add(kind: TokenKind, text: string, start: number, end: number): number {
    const indent = this.isFirstOnLine ? start - this.lineStart : -1;
    this.tokens.push(makeToken(kind, text, { file: this.file, start, end }, indent, start > this.previousEnd));
    this.isFirstOnLine = false;
    return (this.previousEnd = end);
  }

  /** Records the look-alikes before `start` as stray, and passes over those from there to `end`. */
  private keepOutOfStrays(start: number, end: number): void {
    const { file, lookAlikes, strays } = this;
    for (; this.nextLookAlike < lookAlikes.length; this.nextLookAlike++) {
      const offset = lookAlikes[this.nextLookAlike]!;
      if (offset >= end || strays.length >= LIMITS.strayCharacters) return;
      if (offset >= start) continue;
      const location = { file, start: offset, end: offset + 1 };
      strays.push({ location, replacement: replacementOf(file.text[offset]!) });
    }
  }

  private number(start: number): number {
    let end = start + 1;
    while (isDigit(this.codes[end]!)) end++;
    for (let next = end; (next = endOfMatch(NUMBER, this.plain, end)) > end;) end = next;
    return this.add("number", this.intern(start, end), start, end);
  }

  private name(start: number): number {
    const { plain, codes } = this;
    let end = start;
    let hasUnseenParts = false;
    let code: number;
    for (;;) {
      while (isNamePart((code = codes[end]!))) {
        if (code === INVISIBLE_CODE) hasUnseenParts = true;
        end++;
      }
      const afterSplice = code === BACKSLASH ? endOfMatch(SPLICE, plain, end) : end;
      if (afterSplice === end || !isNamePart(codes[afterSplice]!)) break;
      hasUnseenParts = true;
      end = afterSplice;
    }
    const text = this.intern(start, end);
    if ((code === QUOTE || code === APOSTROPHE) && LITERAL_PREFIX.test(text)) return this.literal(start, end);
    return this.add("name", hasUnseenParts ? text.replace(UNSEEN, "") : text, start, end);
  }

  private literal(start: number, open: number): number {
    const { plain } = this;
    const { text } = this.file;
    if (open > start && plain[open - 1] === "R") {
      RAW_OPENING.lastIndex = open;
      const opening = RAW_OPENING.exec(text);
      if (opening) return this.rawString(start, open, `)${opening[1]}"`);
    }
    const quote = plain.charCodeAt(open);
    const opensWithAscii = text.charCodeAt(open) === quote;
    let close = findClosingQuote(opensWithAscii ? text : plain, open, quote);
    // Curly quotes inside a proper string are text, so one ends the string only where nothing else does.
    if (opensWithAscii && text.charCodeAt(close) !== quote) close = findClosingQuote(plain, open, quote);
    this.keepOutOfStrays(open + 1, close);
    const closing = plain.charCodeAt(close) === quote ? plain[close]! : "";
    const spelling = plain.slice(start, open + 1) + text.slice(open + 1, close) + closing;
    return this.add(quote === QUOTE ? "string" : "character", detached(spelling), start, close + closing.length);
  }

  private rawString(start: number, open: number, closing: string): number {
    const { text } = this.file;
    const close = text.indexOf(closing, open);
    if (close < 0) this.unclosed = { file: this.file, start, end: open + closing.length };
    const end = close < 0 ? text.length : close + closing.length;
    this.keepOutOfStrays(open, end);
    return this.add("string", detached(text.slice(start, end)), start, end);
  }

  private punctuatorOrGap(start: number, code: number): number {
    const { plain } = this;
    const following = this.codes[start + 1]!;
    if (code === SLASH && following === SLASH) {
      const end = this.endOfLineComment(start);
      if (this.isFirstOnLine) this.statement(start, end);
      return this.comment(start, end);
    }
    if (code === SLASH && following === STAR) {
      const close = this.file.text.indexOf("*/", start + 2);
      if (close < 0) this.unclosed = { file: this.file, start, end: start + 2 };
      return this.comment(start, close < 0 ? plain.length : close + 2);
    }
    if (code === BACKSLASH) {
      const afterSplice = endOfMatch(SPLICE, plain, start);
      if (afterSplice > start) {
        if (this.previousEnd === start) this.previousEnd = afterSplice;
        return afterSplice;
      }
    }
    const end = following < 128 && MAY_END_OPERATOR[following] === 1 ? endOfMatch(OPERATOR, plain, start) : start;
    if (end === start) return this.add("punctuator", ASCII[code]!, start, start + 1);
    return this.add("punctuator", this.intern(start, end), start, end);
  }

  /** `// warpwise-assume n % TILE == 0` becomes an attribute of the function below it, so that macros work in it. */
  private statement(start: number, end: number): void {
    const { text } = this.file;
    STATEMENT.lastIndex = start;
    const match = STATEMENT.exec(text);
    if (!match) return;
    const from = STATEMENT.lastIndex;
    const stated = text.slice(from, end).replace(/\s--\s.*/, "");
    const inner = match[1] ? lexUncached({ path: "", text: stated }).tokens : [];
    let depth = 0;
    if (inner.some((token) => (depth += Number(token.text === "(") - Number(token.text === ")")) < 0) || depth > 0)
      return;
    this.add("name", match[1] ? "__warpwise_assume" : "__warpwise_arguments", start, from - 1);
    this.add("punctuator", "(", from - 1, from);
    for (const token of inner) this.add(token.kind, token.text, from + token.start, from + token.end);
    if (!match[1]) this.add("string", detached(`"${text.slice(from, end).replace(/["\\\s]+/g, " ")}"`), from, end);
    this.add("punctuator", ")", end, end);
  }

  private endOfLineComment(start: number): number {
    const { text } = this.file;
    for (let lineStart = (LINE_END.lastIndex = start); LINE_END.test(text); lineStart = LINE_END.lastIndex) {
      const end = LINE_END.lastIndex - 1;
      let last = end - 1;
      while (text[last] === " " || text[last] === "\t") last--;
      if (text[last] !== "\\") return end;
      // Among bytes that were not decoded, a backslash is the second half of a character.
      if (text.charCodeAt(last - 1) > 127 && text.slice(lineStart, last).includes(UNDECODED)) return end;
      LINE_END.lastIndex = endOfMatch(SPLICE, text, last);
    }
    return text.length;
  }

  private comment(start: number, end: number): number {
    this.keepOutOfStrays(start + 2, end);
    this.comments.push({ file: this.file, start, end });
    return end;
  }
}
