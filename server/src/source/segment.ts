// Reads a file from one place up to a directive that reaches beyond the file: macros, conditions and `#error`.
import * as l10n from "@vscode/l10n";
import { afterDirective, type Group } from "./branch";
import { Expander, startExpansions, type Expansions } from "./expander";
import { textAt, type Location, type SourceFile } from "./file";
import { lex } from "./lexer";
import { LIMITS, LimitError, type Limit } from "./limits";
import { readDefinition, type MacroChange, type MacroTable } from "./macro";
import { ENDS_BRANCH, offsetOf, OpenFile, OPENS_GROUP, type Cursor, type Directive } from "./open-file";
import { refusal, type ReadingProblem } from "./problem";
import { withoutQuoted, type StrayCharacter } from "./stray";
import type { Token } from "./token";

/** What counts against the limits. */
export interface Work {
  readonly tokensEntered: number;
  readonly tokensProduced: number;
  readonly characters: number;
}

export interface Place extends Cursor {
  /** The innermost `#if` that is open. */
  readonly group?: Group;
}

export const FILE_START: Place = { token: 0, stray: 0 };

export interface Segment {
  readonly tokens: readonly Token[];
  readonly macroChanges: readonly MacroChange[];
  readonly strays: readonly StrayCharacter[];
  readonly problems: readonly ReadingProblem[];
  /** What an `#if` left out here, but may not in another build. */
  readonly unreadBranches: readonly Location[];
  /** Where to go on, unless the file has ended. */
  readonly next?: Place;
  /** The `#include`, `#pragma once` or `#pragma pack` that ended it, which the caller follows. */
  readonly stop?: Directive;
  readonly passedLimit?: Limit;
  readonly tokensProduced: number;
  readonly characters: number;
  /** It depends on more than its text and the macros: on its line numbers, or on which files exist. */
  readonly usesLine: boolean;
  readonly usesFiles: boolean;
}

export const EMPTY_SEGMENT: Segment = {
  tokens: [],
  macroChanges: [],
  strays: [],
  problems: [],
  unreadBranches: [],
  tokensProduced: 0,
  characters: 0,
  usesLine: false,
  usesFiles: false,
};

export interface SegmentSetting {
  readonly macros: MacroTable;
  readonly work: Work;
  /** The lines of the real file that come before this text. */
  readonly linesBefore: number;
  /** To end also after some hundred characters, at a `;` or `}` that ends its line outside any macro call. */
  readonly isShort: boolean;
  hasHeader(operand: readonly Token[], expansions: Expansions): boolean;
}

/** A few uses of a macro with a huge string in it are as costly as very many tokens. */
export const MOST_CHARACTERS = 16 * LIMITS.expandedTokens;
/** Reading this much again takes no time that shows. */
const SHORT_CHARACTERS = 500;
const LONGEST_QUOTE = 200;

/** Changes `setting.macros` as the text does. */
export function readSegment(file: SourceFile, from: Place, setting: SegmentSetting): Segment {
  const { macros, work, linesBefore, isShort } = setting;
  const expansions = startExpansions(macros, work.tokensProduced, linesBefore);
  const open = new OpenFile(file, from);
  const start = offsetOf(file, from);
  const changesBefore = macros.changes.length;
  const tokens: Token[] = [];
  const problems: ReadingProblem[] = [];
  const unreadBranches: Location[] = [];
  let { group } = from;
  let { characters } = work;
  let stop: Directive | undefined;
  let passedLimit: Limit | undefined;
  let lastCode: Token | undefined;
  let lastDirective: Token | undefined;
  /** The last directive, if the text after it was skipped. */
  let skippedFrom: Token | undefined;
  let usesFiles = false;
  let hasEnded = false;

  function hasHeader(operand: readonly Token[]): boolean {
    usesFiles = true;
    return setting.hasHeader(operand, expansions);
  }

  function follow(directive: Directive): void {
    const { hash, name, operands } = directive;
    const first = operands[0]?.text ?? "";
    lastDirective = hash;
    skippedFrom = undefined;
    if (name === "endif") group = group?.outer;
    else if (OPENS_GROUP.has(name) || (group && ENDS_BRANCH.has(name))) {
      const before = OPENS_GROUP.has(name) ? { outer: group, isTaken: false, isUncertain: false } : group!;
      group = afterDirective(before, directive, expansions, hasHeader);
      const skipped = before.isTaken || !group.isTaken ? open.skipBranch() : undefined;
      if (skipped) skippedFrom = hash;
      if (skipped && group.isUncertain) unreadBranches.push(skipped);
    } else if (name === "include" || (name === "pragma" && (first === "once" || first === "pack"))) stop = directive;
    else if (name === "error") problems.push(errorAt(directive));
    else if (name === "undef") macros.change([first, undefined]);
    else if (name === "define") {
      const macro = readDefinition(operands);
      if (macro) macros.change([macro.name, macro]);
    }
  }

  function nextCode(): Token | undefined {
    while (!stop && !hasEnded) {
      if ((lastCode = open.takeCode())) return lastCode;
      const directive = open.takeDirective();
      if (directive) follow(directive);
      else hasEnded = true;
    }
    return undefined;
  }

  function endsShortSegment({ text, end }: Token): boolean {
    if ((text !== ";" && text !== "}") || (file.text[end] !== "\n" && file.text[end] !== "\r")) return false;
    return macros.changes.length > changesBefore || end - start >= SHORT_CHARACTERS || end + 1 === file.text.length;
  }

  try {
    const expander = new Expander(nextCode, expansions);
    // nvcc obeys a `#pragma` that a macro gives, to the end of that line.
    let pragmaEnd = 0;
    for (let token = expander.next(); token; token = expander.next()) {
      if ((characters += token.text.length) > MOST_CHARACTERS) throw new LimitError("expandedTokens");
      if (token.text === "pragma" && tokens.at(-1)?.text === "#") pragmaEnd = endOfTextLine(file, tokens.pop()!.end);
      if (token.start < pragmaEnd) continue;
      tokens.push(token);
      if (isShort && token === lastCode && endsShortSegment(token)) break;
    }
  } catch (error) {
    if (!(error instanceof LimitError)) throw error;
    passedLimit = error.limit;
    const culprit = passedLimit === "nesting" ? lastDirective : expansions.outermostUse;
    problems.push(refusal(passedLimit, culprit ?? { file, start, end: start }));
  }
  if (hasEnded) problems.push(...leftOpenIn(file, group, skippedFrom));
  const cursor = open.close();
  return {
    tokens,
    macroChanges: macros.changes.slice(changesBefore),
    strays: withoutQuoted(open.straysInCode, expansions.quoted, tokens),
    problems,
    unreadBranches,
    next: (hasEnded && !stop) || passedLimit ? undefined : { ...cursor, group },
    stop,
    passedLimit,
    tokensProduced: expansions.tokensProduced - work.tokensProduced,
    characters: characters - work.characters,
    usesLine: expansions.usesLine,
    usesFiles,
  };
}

function endOfTextLine({ text }: SourceFile, offset: number): number {
  let end = offset;
  while (end < text.length && text[end] !== "\n" && text[end] !== "\r") end++;
  return end;
}

/** What the end of a file finds still open. A comment or a raw string may have taken an `#endif` with it. */
function leftOpenIn(file: SourceFile, group: Group | undefined, skippedFrom: Token | undefined): ReadingProblem[] {
  const { unclosed } = lex(file);
  if (!unclosed && !group) return [];
  const { start, end } = unclosed ?? skippedFrom ?? { start: file.text.length, end: file.text.length };
  const message = unclosed
    ? l10n.t("The rest of the file was not checked: {0} is never closed.", textAt(unclosed))
    : l10n.t(
        "An #if of this file has no #endif, so code that it was not meant to leave out may not have been checked.",
      );
  return [{ location: { file, start, end }, message, isRefusal: false, unchecked: "syntax" }];
}

/** No refusal, since the condition may rest on a header that is not read. */
function errorAt({ hash, name, operands }: Directive): ReadingProblem {
  const { file, start } = hash;
  const words = operands.map(({ text, hasSpaceBefore }) => (hasSpaceBefore ? " " : "") + text).join("");
  const message = l10n.t(
    "This directive is reached: {0}. Code that a real build compiles may not have been checked. Define its macros with -D or in warpwise.json, or choose the platform.",
    `#${name}${words.slice(0, LONGEST_QUOTE)}`,
  );
  return {
    location: { file, start, end: operands.at(-1)?.end ?? hash.end },
    message,
    isRefusal: false,
    unchecked: "error",
  };
}
