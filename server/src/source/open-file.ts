// The preprocessor's place in one file, and which of the file's stray characters turn out to stand in code.
import type { SourceFile } from "./file";
import type { LexedFile } from "./lexer";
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

export class OpenFile {
  private next = 0;
  private nextStray = 0;

  constructor(
    readonly file: SourceFile,
    private readonly lexed: LexedFile,
    private readonly straysInCode: Set<StrayCharacter>,
  ) {}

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

  /** Stops at the directive that ends the branch. */
  skipBranch(skippedNames?: Set<Token>): void {
    const { tokens } = this.lexed;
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
      } else {
        if (token.kind === "name") skippedNames?.add(token);
        this.next++;
      }
    }
    this.ignoreStraysAfter(last);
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
      if (areInCode) this.straysInCode.add(strays[this.nextStray]!);
    }
  }
}
