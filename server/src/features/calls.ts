// Calls and launches as tokens show them, closed or not.
import type { Token } from "../source/token";
import { firstEndingAfter } from "./tokens";

export interface ArgumentList {
  /** The first token of each argument; undefined for an empty one. */
  readonly starts: readonly (Token | undefined)[];
  readonly commas: readonly Token[];
  /** The index of the closing token, or of whatever cut the list short. */
  readonly end: number;
  /** The index after the closing `)` or `>>>`; absent where there is none. */
  readonly after?: number;
}

export interface LaunchSite {
  readonly name: Token;
  /** The `ns` of `ns::kernel`. */
  readonly qualifier?: string;
  readonly configuration: ArgumentList;
  readonly args?: ArgumentList;
}

export type OpenCall = { readonly argument: number } & (
  | { readonly kind: "configuration" | "kernel-arguments"; readonly launch: LaunchSite }
  | { readonly kind: "call"; readonly nameIndex: number }
);

/** No real argument list has more tokens. */
const REACH = 600;
const OPENERS = new Set(["(", "[", "{"]);
const CLOSERS = new Set([")", "]", "}"]);

/** How many tokens spell `<<<` or `>>>` here, which formatters split as `<< <`; 0 if they do not. */
function chevronLength(tokens: readonly Token[], index: number, angle: "<" | ">"): number {
  const text = tokens[index]?.text;
  if (text === angle.repeat(3)) return 1;
  return text === angle.repeat(2) && tokens[index + 1]?.text === angle ? 2 : 0;
}

/** The index of the `>` that makes the `<` at `open` start template arguments, as in `max<int, 4>(…)`. */
function endOfTemplateArguments(tokens: readonly Token[], open: number): number | undefined {
  for (let index = open + 1, depth = 1; index < open + REACH && tokens[index]; index++) {
    const { text, kind } = tokens[index]!;
    if (text === "<") depth++;
    else if (text === ">" || text === ">>") depth -= text.length;
    else if (kind === "punctuator" && ![",", "::", "*"].includes(text)) return undefined;
    if (depth <= 0) return ["(", "::", "{"].includes(tokens[index + 1]?.text ?? "") ? index : undefined;
  }
  return undefined;
}

function readArguments(tokens: readonly Token[], first: number, closing: ")" | ">>>"): ArgumentList {
  const starts: (Token | undefined)[] = [undefined];
  const commas: Token[] = [];
  let end = first;
  for (let depth = 0; end < first + REACH && tokens[end]; end++) {
    const token = tokens[end]!;
    if (depth === 0) {
      const length = closing === ")" ? Number(token.text === ")") : chevronLength(tokens, end, ">");
      if (length > 0) return { starts, commas, end, after: end + length };
      if (token.text === ";" || CLOSERS.has(token.text)) break;
      if (token.text === ",") {
        commas.push(token);
        starts.push(undefined);
        continue;
      }
      starts[starts.length - 1] ??= token;
    }
    if (OPENERS.has(token.text)) depth++;
    else if (CLOSERS.has(token.text)) depth--;
    else if (token.text === "<") end = endOfTemplateArguments(tokens, end) ?? end;
  }
  return { starts, commas, end };
}

/** The index of the name before `open`, past its template arguments; -1 if there is none. */
function calleeIndex(tokens: readonly Token[], open: number): number {
  for (let index = open - 1, depth = 0; index > open - REACH && tokens[index]; index--) {
    const { text, kind } = tokens[index]!;
    if (/^>+$/.test(text)) depth += text.length;
    else if (depth <= 0) return kind === "name" && text !== "operator" ? index : -1;
    else if (text === "<") depth--;
    else if (text === ";") break;
  }
  return -1;
}

function launchSiteAt(tokens: readonly Token[], open: number): LaunchSite | undefined {
  const length = chevronLength(tokens, open, "<");
  const nameIndex = length > 0 ? calleeIndex(tokens, open) : -1;
  if (nameIndex < 0) return undefined;
  const configuration = readArguments(tokens, open + length, ">>>");
  const { after } = configuration;
  return {
    name: tokens[nameIndex]!,
    qualifier: tokens[nameIndex - 1]?.text === "::" ? tokens[nameIndex - 2]?.text : undefined,
    configuration,
    args: after !== undefined && tokens[after]?.text === "(" ? readArguments(tokens, after + 1, ")") : undefined,
  };
}

/** Those in macro bodies and in every branch of an `#if` too. */
export function launchSites(tokens: readonly Token[]): LaunchSite[] {
  const sites: LaunchSite[] = [];
  tokens.forEach(({ text }, index) => {
    const site = text.startsWith("<<") ? launchSiteAt(tokens, index) : undefined;
    if (site) sites.push(site);
  });
  return sites;
}

/** The calls and launches whose arguments hold the cursor, innermost first. */
export function openCallsAt(tokens: readonly Token[], offset: number): OpenCall[] {
  const next = firstEndingAfter(tokens, offset);
  const argument = ({ commas }: ArgumentList): number => commas.filter((comma) => comma.end <= offset).length;
  const calls: OpenCall[] = [];
  for (let open = next - 1; open > next - REACH && tokens[open] && tokens[open]!.text !== ";"; open--) {
    const launch = launchSiteAt(tokens, open);
    if (launch) {
      const { configuration, args } = launch;
      if (next <= configuration.end) calls.push({ kind: "configuration", launch, argument: argument(configuration) });
      else if (args && next > configuration.after! && next <= args.end) {
        calls.push({ kind: "kernel-arguments", launch, argument: argument(args) });
      }
    } else if (tokens[open]!.text === "(") {
      const args = readArguments(tokens, open + 1, ")");
      const nameIndex = calleeIndex(tokens, open);
      if (next <= args.end && nameIndex >= 0) calls.push({ kind: "call", nameIndex, argument: argument(args) });
    }
  }
  return calls;
}
