// What the workspace index needs to know of a file, from its tokens alone: no macros, no parsing.
import type { SourceFile } from "./file";
import { readInclude, type Include } from "./include";
import { lexInBatches } from "./lexer";
import { closingParenthesis, endOfLine, startsDirective, type Token } from "./token";

export interface FileScan {
  readonly includes: readonly Include[];
  /** What `__has_include` asks for. */
  readonly headersAskedFor: readonly Include[];
  /** It includes or asks for a header whose name a macro gives. */
  readonly hasComputedHeader: boolean;
  /** Names have no namespace and no template arguments. A macro may stand for the `__global__`. */
  readonly kernelsDefined: readonly string[];
  readonly namesLaunched: readonly string[];
}

/** Past the last of these there is nothing to find, and in plain C++ that is near the top. */
const TELLING = /include|__global__|<<\s*<|cudaLaunch|threadIdx|blockIdx/g;
const LAUNCH_FUNCTION = /^cudaLaunch(?:Cooperative)?Kernel(?:ExC?)?$/;
const SHORTEST_LAUNCH_FUNCTION = "cudaLaunchKernel".length;
const TAKES_ARGUMENTS_BEFORE_NAME = /^(?:__\w+__|__declspec|__attribute|alignas|decltype)$/;
/** How far a declaration's name, or a template's arguments, are looked for. */
const REACH = 400;

/** Code in every branch of an `#if` and in macro bodies counts. Pauses every few hundred lines. */
export function* scanFile(file: SourceFile): Generator<void, FileScan> {
  const found: Found = {
    includes: [],
    headersAskedFor: [],
    hasComputedHeader: false,
    defined: new Set(),
    launched: new Set(),
  };
  let lastTelling = -1;
  for (const { index } of file.text.matchAll(TELLING)) lastTelling = index;
  for (const tokens of lastTelling < 0 ? [] : lexInBatches(file)) {
    scanTokens(tokens, found);
    if (tokens.at(-1)!.start > lastTelling) break;
    yield;
  }
  const { includes, headersAskedFor, hasComputedHeader, defined, launched } = found;
  return { includes, headersAskedFor, hasComputedHeader, kernelsDefined: [...defined], namesLaunched: [...launched] };
}

interface Found {
  readonly includes: Include[];
  readonly headersAskedFor: Include[];
  hasComputedHeader: boolean;
  readonly defined: Set<string>;
  readonly launched: Set<string>;
  /** The function that is being read, if it returns `void` and names no side. */
  unmarked?: { readonly name: string; depth: number };
}

/** One that asks which thread runs it has its side in a macro. */
function followUnmarked(found: Found, text: string): void {
  const unmarked = found.unmarked!;
  if (text === "{") unmarked.depth++;
  else if (text === "threadIdx" || text === "blockIdx") found.defined.add(unmarked.name);
  else if (text === "__device__" || (text === "}" && --unmarked.depth <= 0)) found.unmarked = undefined;
}

function namesSide(tokens: readonly Token[], before: number): boolean {
  for (let index = before - 1; index >= Math.max(0, before - REACH); index--) {
    const { text } = tokens[index]!;
    if (text === ";" || text === "}" || text === "{") return false;
    if (text === "__device__" || text === "__global__") return tokens[index - 2]?.text !== "define";
  }
  return false;
}

function scanTokens(tokens: readonly Token[], found: Found): void {
  const { includes, headersAskedFor, defined, launched } = found;
  for (let index = 0; index < tokens.length; index++) {
    const token = tokens[index]!;
    const { text } = token;
    if (found.unmarked) followUnmarked(found, text);
    if (startsDirective(token) && tokens[index + 1]?.text === "include") {
      const include = readInclude(tokens.slice(index + 2, endOfLine(tokens, index)));
      if (include) includes.push(include);
      else found.hasComputedHeader = true;
    } else if (text === "__has_include" && tokens[index + 1]?.text === "(") {
      const asked = readInclude(tokens.slice(index + 2, index + REACH));
      if (asked) headersAskedFor.push(asked);
      else found.hasComputedHeader = true;
    } else if (text === "__global__") {
      const kernel = findKernelName(tokens, index);
      if (kernel?.hasBody) defined.add(kernel.name.text);
    } else if (text === "void" && tokens[index + 1]?.kind === "name" && !namesSide(tokens, index)) {
      const head = findKernelName(tokens, index);
      if (head?.hasBody) found.unmarked = { name: head.name.text, depth: 0 };
    } else if (text === "<<<" || (text === "<<" && tokens[index + 1]?.text === "<")) {
      const name = nameBefore(tokens, index);
      if (name && name.text !== "operator") launched.add(name.text);
    } else if (
      text.length >= SHORTEST_LAUNCH_FUNCTION &&
      LAUNCH_FUNCTION.test(text) &&
      tokens[index + 1]?.text === "("
    ) {
      const name = nameInArgument(tokens, index + 1, text.includes("Ex") ? 1 : 0);
      if (name) launched.add(name.text);
    }
  }
}

/** The kernel that the `__global__` at `keyword` declares. One that is cut short counts as having a body. */
export function findKernelName(
  tokens: readonly Token[],
  keyword: number,
): { name: Token; hasBody: boolean } | undefined {
  for (let index = keyword + 1; index < Math.min(tokens.length, keyword + REACH); index++) {
    const { text } = tokens[index]!;
    if (text === ";" || text === "{" || text === "__global__") return undefined;
    if (text !== "(") continue;
    const name = nameBefore(tokens, index);
    const close = closingParenthesis(tokens, index, REACH);
    const after = close < 0 ? undefined : tokens[close + 1];
    const isMacro = name && /^[A-Z_\d]+$/.test(name.text) && after?.kind === "name";
    if (name && !isMacro && !TAKES_ARGUMENTS_BEFORE_NAME.test(name.text)) return { name, hasBody: after?.text !== ";" };
    if (close < 0) return undefined;
    index = close;
  }
  return undefined;
}

/** The name that ends just before `end`, past template arguments and closing parentheses. */
function nameBefore(tokens: readonly Token[], end: number): Token | undefined {
  let depth = 0;
  let parentheses = 0;
  for (let index = end - 1; index >= Math.max(0, end - REACH); index--) {
    const token = tokens[index]!;
    if (token.text === ";") return undefined;
    if (depth > 0 && (token.text === ")" || token.text === "(")) parentheses += token.text === ")" ? 1 : -1;
    else if (parentheses > 0) continue;
    else if (/^>+$/.test(token.text)) depth += token.text.length;
    else if (token.text === "<") depth--;
    else if (depth <= 0 && token.text !== ")") return token.kind === "name" ? token : undefined;
  }
  return undefined;
}

/** The last name of a call's argument, outside template arguments: `k` in `(void*)ns::k<float>`. */
function nameInArgument(tokens: readonly Token[], open: number, position: number): Token | undefined {
  const close = closingParenthesis(tokens, open);
  let name: Token | undefined;
  let argument = 0;
  let angles = 0;
  let parentheses = 0;
  for (let index = open + 1; index < close && argument <= position; index++) {
    const token = tokens[index]!;
    if (token.text === "<") angles++;
    else if (/^>+$/.test(token.text)) angles -= token.text.length;
    else if (token.text === "(") parentheses++;
    else if (token.text === ")") parentheses--;
    else if (token.text === "," && angles <= 0 && parentheses === 0) argument++;
    else if (token.kind === "name" && angles <= 0 && argument === position) name = token;
  }
  return name;
}
