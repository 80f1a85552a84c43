// Cuts a file as it is written into pieces that can be left out, and finds those that a call needs.
import type { SourceFile } from "../../source/file";
import { groupBy } from "../../source/grouping";
import { readInclude } from "../../source/include";
import { lex } from "../../source/lexer";
import { endOfLine, startsDirective, type Token } from "../../source/token";
import { cutIntoChunks } from "../../syntax/chunker";
import type { Declaration } from "../../syntax/ir";
import type { TranslationUnit } from "../../syntax/unit";
import { ATTRIBUTES, GRAMMAR_WORDS, TYPE_WORDS } from "../../syntax/words";

export interface Piece {
  /** A `scope` is the start or the end of a namespace. */
  readonly kind: "directive" | "scope" | "declaration";
  readonly tokens: readonly Token[];
  readonly declarations: readonly Declaration[];
  /** What it declares. Absent where it must stay. */
  readonly names?: readonly string[];
}

export function wordsOf(tokens: readonly Token[]): string[] {
  return tokens.flatMap(({ kind, text }) => (kind === "name" ? text : []));
}

export function startsWith({ tokens }: Pick<Piece, "tokens">, ...texts: string[]): boolean {
  return texts.every((text, i) => tokens[i]?.text === text);
}

export function includeOf(piece: Piece): string | undefined {
  return startsWith(piece, "#", "include") ? readInclude(piece.tokens.slice(2))?.name.replace(/\\+/g, "/") : undefined;
}

/** For code that the analysis did not read, such as a branch for another architecture. */
function namesDeclaredBy(tokens: readonly Token[]): string[] | undefined {
  if (startsWith({ tokens }, "using", "namespace")) return undefined;
  let depth = 0;
  return tokens.flatMap(({ kind, text }, i) => {
    depth += Number(/^[({[]$/.test(text)) - Number(/^[)}\]]$/.test(text));
    const isWord = [GRAMMAR_WORDS, TYPE_WORDS, ATTRIBUTES].some((words) => words.has(text));
    return depth === 0 && kind === "name" && !isWord && /^[(=[;{]$/.test(tokens[i + 1]?.text ?? "") ? text : [];
  });
}

/** In order. A directive inside a declaration comes after it. */
export function piecesOf(unit: TranslationUnit, file: SourceFile): Piece[] {
  const { tokens } = lex(file);
  const pieces: Piece[] = [];
  const code: Token[] = [];
  for (let at = 0; at < tokens.length;)
    if (!startsDirective(tokens[at]!)) code.push(tokens[at++]!);
    else pieces.push({ kind: "directive", tokens: tokens.slice(at, (at = endOfLine(tokens, at))), declarations: [] });
  const declared = groupBy([...new Set([...unit.declarations, ...unit.hostDeclarations])], ({ nameSpan }) => {
    const place = unit.locate(nameSpan);
    return place.file.path === file.path ? place.start : -1;
  });
  let next = 0;
  const keepUpTo = (end: number): void => {
    while (next < end)
      pieces.push({
        kind: "scope",
        tokens: code.slice(next, (next = Math.min(end, endOfLine(code, next)))),
        declarations: [],
      });
  };
  for (const { start, end, isCut } of cutIntoChunks(code)) {
    keepUpTo(start);
    const own = code.slice(start, (next = end));
    const declarations = own.flatMap((token) => declared.get(token.start) ?? []);
    const names = declarations.length > 0 ? declarations.map(({ name }) => name) : namesDeclaredBy(own);
    pieces.push({ kind: "declaration", tokens: own, declarations, names: isCut ? undefined : names });
  }
  keepUpTo(code.length);
  return pieces.sort((a, b) => a.tokens[0]!.start - b.tokens[0]!.start);
}

function isForHost(each: Declaration): boolean {
  if (each.kind === "function") return each.space === "host" && !each.isConstexpr;
  return each.kind === "variable" && !each.space && !each.isConstant;
}

/** The declarations that `wanted` and `named` lead to, and all the names in them. A kernel's names lead to no host code. */
export function follow(
  unit: TranslationUnit,
  pieces: readonly Piece[],
  wanted: readonly Declaration[],
  named: readonly string[],
): { needed: Set<Piece>; names: Set<string> } {
  const macros = groupBy(
    pieces.filter((piece) => startsWith(piece, "#", "define")),
    ({ tokens }) => tokens[2]?.text,
  );
  const records = new Set(unit.declarations.flatMap(({ kind, name }) => (kind === "record" ? name : [])));
  const [names, hostNames, needed] = [new Set(named), new Set<string>(), new Set<Piece>()];
  const isNeeded = ({ kind, names: own, declarations }: Piece): boolean => {
    if (!own) return kind === "declaration";
    const isHost = declarations.length > 0 && declarations.every(isForHost);
    const isMember = declarations.some(({ scope }) => scope.some((name) => records.has(name) && names.has(name)));
    const isNamed = (name: string): boolean =>
      isHost ? hostNames.has(name) : names.has(name) || /^operator\W/.test(name);
    return isMember || own.some(isNamed) || declarations.some((each) => wanted.includes(each));
  };
  for (let size = -1; size < needed.size;) {
    size = needed.size;
    for (const piece of pieces.filter((each) => !needed.has(each) && isNeeded(each))) {
      needed.add(piece);
      // The expanded tokens hold the names that a macro pastes together.
      const words = new Set([...wordsOf(piece.tokens), ...piece.declarations.flatMap(({ span }) => unit.tokens(span))]);
      for (const word of words)
        for (const { tokens } of macros.get(word) ?? []) for (const inner of wordsOf(tokens)) words.add(inner);
      for (const into of piece.declarations.some(isForHost) ? [names, hostNames] : [names])
        for (const word of words) into.add(word);
    }
  }
  return { needed, names };
}
