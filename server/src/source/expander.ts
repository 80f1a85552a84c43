// Macro expansion over a stream of tokens.
import { positionAt, type Location } from "./file";
import { LIMITS, LimitError } from "./limits";
import type { Macro, MacroTable } from "./macro";
import { substitute } from "./substitute";
import { makeToken, type Token } from "./token";

/** What the expanders of one segment share. */
export interface Expansions {
  readonly macros: MacroTable;
  /** Macros whose replacement is being read, and so do not expand again. */
  readonly active: Set<Macro>;
  /** Names that were met inside their own macro, and never expand. */
  readonly spent: Set<Token>;
  /** The arguments that `#` made into strings. */
  readonly quoted: (readonly Token[])[];
  tokensProduced: number;
  /** The lines of the file that come before the text being read. */
  readonly linesBefore: number;
  usesLine: boolean;
  usesGiven: boolean;
  /** The latest use in a file's own text, which is blamed when a limit is passed. */
  outermostUse?: Location;
}

interface Replacement {
  readonly macro: Macro;
  readonly tokens: readonly Token[];
  next: number;
}

export function startExpansions(macros: MacroTable, tokensProduced: number, linesBefore: number): Expansions {
  const flags = { usesLine: false, usesGiven: false };
  return { macros, active: new Set(), spent: new Set(), quoted: [], tokensProduced, linesBefore, ...flags };
}

/**
 * In code, `__LINE__` stays a number of unknown value, so that a new line changes nothing below it.
 * Only a condition and a pasted name need its digits.
 */
export function withLineNumber(token: Token, shared: Expansions): Token {
  if (token.kind !== "number" || token.text !== "__LINE__") return token;
  shared.usesLine = true;
  return respell(token, "number", `${shared.linesBefore + positionAt(token.file, token.start).line}`);
}

export function expandAll(tokens: readonly Token[], shared: Expansions, depth = 0): readonly Token[] {
  if (!tokens.some((token) => token.kind === "name" && shared.macros.get(token.text))) return tokens;
  let next = 0;
  const expander = new Expander(() => tokens[next++], shared, depth);
  const expanded: Token[] = [];
  for (let token = expander.next(); token; token = expander.next()) expanded.push(token);
  return expanded;
}

export class Expander {
  private readonly replacements: Replacement[] = [];
  /** Tokens that were read ahead and given back, the next one last. */
  private readonly returned: Token[] = [];

  constructor(
    private readonly source: () => Token | undefined,
    private readonly shared: Expansions,
    private readonly depth = 0,
  ) {
    if (depth > LIMITS.macroDepth) throw new LimitError("macroDepth");
  }

  next(): Token | undefined {
    for (;;) {
      const token = this.read();
      if (token?.kind !== "name") return token;
      const macro = this.shared.macros.get(token.text);
      if (!macro || this.shared.spent.has(token)) return token;
      if (this.shared.active.has(macro)) {
        this.shared.spent.add(token);
        return token;
      }
      this.shared.usesGiven ||= macro.isGiven;
      if (macro.name === "__LINE__") return respell(token, "number", macro.name);
      // The real path would keep units from sharing a header's chunks, and no analysis reads it.
      if (macro.name === "__FILE__") return respell(token, "string", '"file"');
      if (!this.expand(macro, token)) return token;
    }
  }

  private read(): Token | undefined {
    const { replacements } = this;
    while (replacements.length > 0) {
      const replacement = replacements[replacements.length - 1]!;
      if (replacement.next < replacement.tokens.length) return replacement.tokens[replacement.next++];
      this.shared.active.delete(replacement.macro);
      replacements.pop();
    }
    return this.returned.length > 0 ? this.returned.pop() : this.source();
  }

  /** Gives back the token that `read` returned last. */
  private unread(token: Token): void {
    const replacement = this.replacements.at(-1);
    if (replacement) replacement.next--;
    else this.returned.push(token);
  }

  private expand(macro: Macro, name: Token): boolean {
    const { shared } = this;
    if (this.depth === 0 && this.replacements.length === 0) shared.outermostUse = name;
    const call = macro.parameters ? this.readCall(macro) : { args: [], close: name };
    if (!call) return false;
    const end = call.close.file === name.file ? Math.max(name.end, call.close.end) : name.end;
    const tokens = substitute(macro, call.args, {
      use: makeToken(
        name.kind,
        name.text,
        { file: name.file, start: name.start, end },
        name.indent,
        name.hasSpaceBefore,
      ),
      expand: (argument) => expandAll(argument, shared, this.depth + 1),
      withLineNumber: (token) => withLineNumber(token, shared),
      quoted: shared.quoted,
      charge: (count) => this.charge(count),
    });
    this.replacements.push({ macro, tokens, next: 0 });
    shared.active.add(macro);
    return true;
  }

  private charge(tokenCount: number): void {
    this.shared.tokensProduced += tokenCount;
    if (this.shared.tokensProduced > LIMITS.expandedTokens) throw new LimitError("expandedTokens");
  }

  /** A call that is still being typed is left as it stands, so that it does not swallow the rest of the file. */
  private readCall(macro: Macro): { args: Token[][]; close: Token } | undefined {
    const open = this.read();
    if (open?.text !== "(") {
      if (open) this.unread(open);
      return undefined;
    }
    const taken = [open];
    const args: Token[][] = [[]];
    let parentheses = 0;
    let braces = 0;
    for (let token = this.read(); token; token = this.read()) {
      const { text } = token;
      if (text === ")" && parentheses === 0) return { args, close: token };
      this.charge(1);
      taken.push(token);
      if (text === "(") parentheses++;
      else if (text === ")") parentheses--;
      else if (text === "{") braces++;
      else if (text === "}" && --braces < 0) break;
      // The last argument takes the rest also where there are too many, since a comma may be a stray character.
      const takesRest = args.length === macro.parameters?.length;
      if (text === "," && parentheses === 0 && !takesRest) args.push([]);
      else args.at(-1)!.push(token);
    }
    this.giveBack(taken);
    return undefined;
  }

  private giveBack(taken: Token[]): void {
    const replacement = this.replacements.pop();
    if (!replacement) for (const token of taken.reverse()) this.returned.push(token);
    else {
      const tokens = taken.concat(replacement.tokens.slice(replacement.next));
      this.replacements.push({ macro: replacement.macro, tokens, next: 0 });
    }
  }
}

function respell(token: Token, kind: Token["kind"], text: string): Token {
  return makeToken(kind, text, token, token.indent, token.hasSpaceBefore);
}
