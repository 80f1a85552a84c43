// Turns the tokens of one chunk into declarations: spell, parse, mend, lower.
import { LIMITS, LimitError, type Limit } from "../source/limits";
import type { Token } from "../source/token";
import type { Chunk } from "./chunker";
import type { Declaration } from "./ir";
import type { Context } from "./lowering/context";
import { lowerDeclaration } from "./lowering/declarations";
import type { CudaParser } from "./parser";
import { replaceUnreadable } from "./recovery";
import type { Reparse } from "./reparse";
import type { Draft, NameKind } from "./spelling/draft";
import type { Passage } from "./spelling/passage";
import { spell, type Spelling } from "./spelling/spell";
import { isIdentifier } from "./words";

/** It holds no token, so that a cached chunk does not keep an old version of its file alive. */
export interface LoweredChunk {
  /** The `chunk` of every span inside. */
  readonly identity: object;
  readonly declarations: readonly Declaration[];
  /** What it assumed of names from earlier chunks. It can be reused only where they still hold. */
  readonly assumptions: ReadonlyMap<string, NameKind | undefined>;
  /** Mending looks at where lines start, which the cache's key leaves out. */
  readonly wasMended: boolean;
  readonly passedLimit?: Limit;
}

export interface Surroundings {
  /** All that the chunk was cut from. */
  readonly tokens: readonly Token[];
  readonly chunk: Chunk;
  readonly isPacked: boolean;
  readonly hasShortLong: boolean;
  kindOf(name: string): NameKind | undefined;
}

/** @param reparse For a file that is being edited. */
export function readChunk(
  tokens: readonly Token[],
  surroundings: Surroundings,
  parser: CudaParser,
  reparse?: Reparse,
): LoweredChunk {
  const assumptions = new Map<string, NameKind | undefined>();
  const empty = { identity: {}, declarations: [], assumptions, wasMended: false };
  const { chunk, isPacked, hasShortLong } = surroundings;
  if (chunk.isTooDeep) return { ...empty, passedLimit: "nesting" };
  if (declaresNothing(tokens)) return empty;
  const spelling = spell(tokens, (name) => {
    const kind = surroundings.kindOf(name);
    assumptions.set(name, kind);
    return kind;
  });
  const { draft } = spelling;
  if (countShown(draft) > LIMITS.declarationTokens) return { ...empty, passedLimit: "declarationTokens" };

  try {
    const whole: Passage = { draft, first: 0, last: tokens.length - 1, after: missingEnd(spelling) };
    let root = reparse ? reparse(whole) : parser.parse(whole);
    const wasMended = !root;
    if (wasMended && tokens.length > LIMITS.garbledTokens) throw new LimitError("garbledTokens");
    const unreadable = wasMended ? replaceUnreadable(spelling, parser) : new Map<number, number>();
    root ??= parser.parseDespiteErrors(whole);
    const context: Context = {
      draft,
      parser,
      chunk: empty.identity,
      unreadable,
      isCut: chunk.isCut,
      isPacked,
      hasShortLong,
      damage: [],
    };
    const place = { scope: chunk.namespaces, isLocal: false };
    const declarations = root?.children.flatMap((node) => lowerDeclaration(context, node, place)) ?? [];
    return { ...empty, declarations, wasMended };
  } catch (error) {
    if (error instanceof LimitError) return { ...empty, passedLimit: error.limit };
    throw error;
  }
}

/** `using namespace a;`, an explicit instantiation, or `MACRO(...);`. */
function declaresNothing(tokens: readonly Token[]): boolean {
  const [first, second, third] = tokens;
  if (first?.text === "using") return second?.text === "namespace" || third?.text === "::";
  if (first?.text === "template") return second !== undefined && second.text !== "<";
  if (first?.text === "extern") return second?.text === "template";
  const isCall = isIdentifier(first) && second?.text === "(";
  return isCall && (tokens.at(-1)!.text === ")" || tokens.at(-2)!.text === ")");
}

function countShown(draft: Draft): number {
  return draft.spelt.reduce((count, spelt) => count + Number(spelt !== ""), 0);
}

/** The braces that were never closed, and a semicolon unless they end a function. */
function missingEnd({ draft, regions }: Spelling): string {
  const unclosed = [...regions].filter(([brace]) => draft.partnerOf(brace) < 0);
  return "} ".repeat(unclosed.length) + (unclosed[0] && unclosed[0][1] !== "code" ? ";" : "");
}
