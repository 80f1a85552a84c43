// Builds one macro call's replacement: arguments, `#`, `##` and `__VA_OPT__`.
import { lexUncached } from "./lexer";
import type { Macro } from "./macro";
import { closingParenthesis, makeToken, type Token } from "./token";

export interface CallSite {
  /** The macro's name, with the location of the whole call. */
  readonly use: Token;
  expand(argument: readonly Token[]): readonly Token[];
  withLineNumber(token: Token): Token;
  readonly quoted: (readonly Token[])[];
  /** Counts work against the expansion limit. */
  charge(tokenCount: number): void;
}

/** Long strings and pasted names count as several tokens, since each can double at every step. */
const CHARACTERS_PER_TOKEN = 8;

export function substitute(macro: Macro, args: readonly (readonly Token[])[], site: CallSite): Token[] {
  const { parameters = [] } = macro;
  const { use } = site;
  const expandedArgs: (readonly Token[] | undefined)[] = [];
  const expanded = (position: number): readonly Token[] =>
    (expandedArgs[position] ??= site.expand(args[position] ?? []));
  const rest = macro.isVariadic ? parameters.length - 1 : -1;
  const body = rest < 0 ? macro.body : resolveOptionalParts(macro.body, () => expanded(rest).length > 0);
  const output: Token[] = [];
  let leftIsEmpty = true;
  site.charge(body.length + 1);

  for (let index = 0; index < body.length; index++) {
    const token = body[index]!;
    if (token.text === "##") continue;
    const isPasted = body[index - 1]?.text === "##";
    const position = parameters.indexOf(token.text);
    const quoted = token.text === "#" ? parameters.indexOf(body[index + 1]?.text ?? "") : -1;
    let piece: readonly Token[];
    if (quoted >= 0) {
      piece = [makeToken("string", quote(args[quoted] ?? [], site), use, -1, token.hasSpaceBefore)];
      index++;
    } else if (position >= 0) {
      piece = isPasted || body[index + 1]?.text === "##" ? (args[position] ?? []) : expanded(position);
      site.charge(piece.length);
    } else if (index === 0) piece = [makeToken(token.kind, token.text, use, use.indent, use.hasSpaceBefore)];
    else piece = [makeToken(token.kind, token.text, use, -1, token.hasSpaceBefore)];

    let from = 0;
    if (isPasted && position >= 0 && position === rest && body[index - 2]?.text === ",") {
      // In `, ## __VA_ARGS__` the comma goes with the arguments.
      if (piece.length === 0) output.pop();
    } else if (isPasted && !leftIsEmpty && piece[0] && output.length > 0) {
      output.push(...paste(output.pop()!, piece[0], site));
      from = 1;
    }
    for (; from < piece.length; from++) output.push(piece[from]!);
    leftIsEmpty = piece.length === 0 && (leftIsEmpty || !isPasted);
  }
  return output;
}

function resolveOptionalParts(body: readonly Token[], hasRest: () => boolean): readonly Token[] {
  const resolved: Token[] = [];
  let keptUntil = -1;
  for (let index = 0; index < body.length; index++) {
    const token = body[index]!;
    const close = token.text === "__VA_OPT__" ? closingParenthesis(body, index + 1) : -1;
    if (close >= 0) {
      keptUntil = close;
      index = hasRest() ? index + 1 : close;
    } else if (index !== keptUntil) resolved.push(token);
  }
  return resolved;
}

function quote(tokens: readonly Token[], site: CallSite): string {
  site.quoted.push(tokens);
  site.charge(tokens.reduce((total, token) => total + token.text.length, 0) / CHARACTERS_PER_TOKEN);
  const text = tokens.map((token, index) => (index > 0 && token.hasSpaceBefore ? " " : "") + token.text).join("");
  return `"${text.replace(/["\\]/g, "\\$&")}"`;
}

function paste(left: Token, right: Token, site: CallSite): Token[] {
  const text = site.withLineNumber(left).text + site.withLineNumber(right).text;
  site.charge(text.length / CHARACTERS_PER_TOKEN);
  const { tokens } = lexUncached({ path: "", text });
  if (tokens.length !== 1) return [left, right];
  return [makeToken(tokens[0]!.kind, text, site.use, left.indent, left.hasSpaceBefore)];
}
