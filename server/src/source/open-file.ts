// The preprocessor's place in one file, and which of the file's stray characters turn out to stand in code.
import type { Location, SourceFile } from "./file";
import { lex, type LexedFile } from "./lexer";
import type { StrayCharacter } from "./stray";
import { endOfLine, startsDirective, type Token } from "./token";

export interface Directive {
  readonly hash: Token;
  readonly name: string;
  readonly operands: readonly Token[];
}

export const OPENS_GROUP: ReadonlySet<string> = new Set(["if", "ifdef", "ifndef"]);
export const ENDS_BRANCH: ReadonlySet<string> = new Set(["elif", "elifdef", "elifndef", "else", "endif"]);
const HOLDS_FREE_TEXT = new Set(["pragma", "error", "warning", "else", "endif"]);

/** The indices of a file's next token and next stray character. */
export interface Cursor {
  readonly token: number;
  readonly stray: number;
}

/** Where the last token before the cursor ends. */
export function offsetOf(file: SourceFile, { token }: Cursor): number {
  return token === 0 ? 0 : lex(file).tokens[token - 1]!.end;
}

export class OpenFile {
  readonly straysInCode: StrayCharacter[] = [];
  private readonly lexed: LexedFile;
  private next: number;
  private nextStray: number;

  constructor(
    private readonly file: SourceFile,
    from: Cursor,
  ) {
    this.lexed = lex(file);
    this.next = from.token;
    this.nextStray = from.stray;
  }

  /** Where to go on. */
  close(): Cursor {
    this.passStrays(this.lexed.tokens[this.next - 1]?.end ?? 0, true);
    return { token: this.next, stray: this.nextStray };
  }

  /** Undefined at a directive and at the end. */
  takeCode(): Token | undefined {
    const token = this.lexed.tokens[this.next];
    if (!token || startsDirective(token)) return undefined;
    this.next++;
    return token;
  }

  /** For when `takeCode` has nothing. Undefined at the end. */
  takeDirective(): Directive | undefined {
    const { tokens } = this.lexed;
    const hash = tokens[this.next];
    if (!hash) {
      this.passStrays(Infinity, true);
      return undefined;
    }
    const end = endOfLine(tokens, this.next);
    const [keyword = hash, ...operands] = tokens.slice(this.next + 1, end);
    this.next = end;
    if (HOLDS_FREE_TEXT.has(keyword.text)) this.ignoreStraysAfter(keyword);
    return { hash, name: keyword.text, operands };
  }

  /** Stops at the directive that ends the branch. Gives the text that was skipped, if it holds a token. */
  skipBranch(): Location | undefined {
    const { tokens } = this.lexed;
    const first = this.next;
    const last = tokens[this.next - 1]!;
    let depth = 0;
    while (this.next < tokens.length) {
      const token = tokens[this.next]!;
      if (startsDirective(token)) {
        const name = tokens[this.next + 1]?.text ?? "";
        if (depth === 0 && ENDS_BRANCH.has(name)) break;
        if (OPENS_GROUP.has(name)) depth++;
        else if (name === "endif") depth--;
        this.next = endOfLine(tokens, this.next);
      } else this.next++;
    }
    this.ignoreStraysAfter(last);
    if (this.next === first) return undefined;
    return { file: this.file, start: tokens[first]!.start, end: tokens[this.next - 1]!.end };
  }

  /** Up to the line that is read next. */
  private ignoreStraysAfter(token: Token): void {
    const following = this.lexed.tokens[this.next];
    this.passStrays(token.end, true);
    this.passStrays(following ? following.start - following.indent : Infinity, false);
  }

  private passStrays(end: number, areInCode: boolean): void {
    const { strays } = this.lexed;
    for (; this.nextStray < strays.length && strays[this.nextStray]!.location.start < end; this.nextStray++) {
      if (areInCode) this.straysInCode.push(strays[this.nextStray]!);
    }
  }
}
