// Follows directives and includes, and feeds the code that remains to the macro expander.
import * as l10n from "@vscode/l10n";
import path from "node:path";
import { evaluateCondition, WORD_OPERATORS } from "./condition";
import { expandAll, Expander, type Expansions } from "./expander";
import type { Location, SourceFile } from "./file";
import { includeCandidates, readInclude } from "./include";
import { guardOf } from "./guard";
import { lex, type LexedFile } from "./lexer";
import { LIMITS, LimitError } from "./limits";
import { macrosFromFlags, PREDEFINED_MACROS, readDefinition, type Macro } from "./macro";
import { refusal, type ReadingProblem } from "./problem";
import type { StrayCharacter } from "./stray";
import { StretchRecorder, type StretchedTokens } from "./stretch";
import { closingParenthesis, endOfLine, makeToken, startsDirective, type Token } from "./token";

export interface ReadingOptions {
  readonly includePaths: readonly string[];
  readonly defines: Readonly<Record<string, string>>;
  /** Undefined where there is no such file. The same object for an unchanged file saves reading it again. */
  load(path: string): SourceFile | undefined;
}

export interface Preprocessed extends StretchedTokens {
  readonly headers: readonly SourceFile[];
  readonly strayCharacters: readonly StrayCharacter[];
  readonly problems: readonly ReadingProblem[];
  readonly namesInSkippedCode: readonly { readonly name: string; readonly location: Location }[];
  /** Indices into `tokens` where `#pragma pack` starts and stops changing the layout of records. */
  readonly packingChanges: readonly number[];
  readonly history: History;
}

/** What a reading depended on, and what it takes to resume it at any stretch. */
export interface History {
  readonly flags: Omit<ReadingOptions, "load">;
  readonly loaded: ReadonlyMap<string, SourceFile | undefined>;
  /** In order. An `#undef` has no macro. */
  readonly macroChanges: readonly MacroChange[];
  /** What has been counted against the limits. */
  readonly work: { readonly tokensEntered: number; readonly tokensProduced: number; readonly characters: number };
  readonly hasUsedLine: boolean;
  readonly includesItself: boolean;
}

type MacroChange = readonly [name: string, macro: Macro | undefined];

/** An `#if` with its other branches. */
interface Group {
  isTaken: boolean;
  /** It tested a macro that the files do not define, so another build may take another branch. */
  isUncertain: boolean;
}

interface OpenFile {
  readonly file: SourceFile;
  readonly lexed: LexedFile;
  readonly groups: Group[];
  readonly definitionsAtEntry: number;
  readonly includedBy?: Token;
  next: number;
  nextStray: number;
}

/** A few uses of a macro with a huge string in it are as costly as very many tokens. */
const MOST_CHARACTERS = 16 * LIMITS.expandedTokens;
const OPENS_GROUP = new Set(["if", "ifdef", "ifndef"]);
const ENDS_BRANCH = new Set(["elif", "elifdef", "elifndef", "else", "endif"]);
const HOLDS_FREE_TEXT = new Set(["pragma", "error", "warning", "else", "endif"]);

export function preprocess(file: SourceFile, options: ReadingOptions): Preprocessed {
  return new Preprocessor(file, options).run();
}

/** Reads a part of a file as it would be read after the first `macroChanges` of its history. */
export function preprocessExcerpt(
  excerpt: SourceFile,
  options: ReadingOptions,
  history: History,
  macroChanges: number,
  linesBefore: number,
): Preprocessed {
  const past = { ...history, macroChanges: history.macroChanges.slice(0, macroChanges) };
  return new Preprocessor(excerpt, options, past, linesBefore).run();
}

class Preprocessor {
  private readonly expansions: Expansions;
  private readonly openFiles: OpenFile[] = [];
  private readonly loaded = new Map<string, SourceFile | undefined>();
  private readonly headers = new Set<SourceFile>();
  /** Files with `#pragma once`. */
  private readonly closedFiles = new Set<SourceFile>();
  private readonly tokens: Token[] = [];
  private readonly strays = new Set<StrayCharacter>();
  private readonly problems = new Map<Token, ReadingProblem>();
  private readonly skippedNames = new Set<Token>();
  private readonly packingChanges: number[] = [];
  private packingDepth = 0;
  private definitionCount = 0;
  private tokensEntered: number;
  private characters: number;
  private readonly macroChanges: MacroChange[] = [];
  private readonly recorder: StretchRecorder;
  private includesItself = false;
  /** The latest token taken from the file itself, not from a header. */
  private lastOwnToken?: Token;
  private lastDirective?: Token;

  constructor(
    private readonly file: SourceFile,
    private readonly options: ReadingOptions,
    past?: History,
    linesBefore = 0,
  ) {
    const macros = new Map(PREDEFINED_MACROS);
    for (const macro of macrosFromFlags(options.defines)) macros.set(macro.name, macro);
    this.expansions = {
      macros,
      active: new Set(),
      spent: new Set(),
      tokensProduced: past?.work.tokensProduced ?? 0,
      linesBefore,
      hasUsedLine: past?.hasUsedLine ?? false,
    };
    this.tokensEntered = past?.work.tokensEntered ?? 0;
    this.characters = past?.work.characters ?? 0;
    for (const change of past?.macroChanges ?? []) this.changeMacro(change);
    this.recorder = new StretchRecorder(file, this.macroChanges.length);
  }

  run(): Preprocessed {
    const { file, tokens } = this;
    const refusals: ReadingProblem[] = [];
    try {
      this.enter(file);
      const expander = new Expander(() => this.nextCodeToken(), this.expansions);
      for (let token = expander.next(); token; token = expander.next()) {
        if ((this.characters += token.text.length) > MOST_CHARACTERS) throw new LimitError("expandedTokens");
        tokens.push(token);
        if (token === this.lastOwnToken) this.recorder.passed(token, tokens.length, this.macroChanges.length);
      }
    } catch (error) {
      if (!(error instanceof LimitError)) throw error;
      const isInMacro = error.limit === "expandedTokens" || error.limit === "macroDepth";
      const culprit = isInMacro ? this.expansions.outermostUse : this.lastDirective;
      refusals.push(refusal(error.limit, culprit ?? { file, start: 0, end: 0 }));
      if (!isInMacro) tokens.length = 0;
    }
    return {
      file,
      tokens,
      stretches: this.recorder.stretches(),
      headers: [...this.headers].filter((header) => header !== file),
      strayCharacters: [...this.strays],
      problems: [...this.problems.values(), ...refusals],
      namesInSkippedCode: Array.from(this.skippedNames, (token) => ({ name: token.text, location: token })),
      packingChanges: this.packingChanges,
      history: this.history(),
    };
  }

  private history(): History {
    const { loaded, macroChanges, tokensEntered, characters, includesItself } = this;
    const { includePaths, defines } = this.options;
    const { tokensProduced, hasUsedLine } = this.expansions;
    const work = { tokensEntered, tokensProduced, characters };
    return { flags: { includePaths, defines }, loaded, macroChanges, work, hasUsedLine, includesItself };
  }

  private enter(file: SourceFile, includedBy?: Token): void {
    if (file.text.length > LIMITS.fileBytes) throw new LimitError("fileBytes");
    const lexed = lex(file);
    this.tokensEntered += lexed.tokens.length + 1;
    if (lexed.isCutShort || this.tokensEntered > LIMITS.tokens) throw new LimitError("tokens");
    const definitionsAtEntry = this.definitionCount;
    this.openFiles.push({ file, lexed, groups: [], definitionsAtEntry, includedBy, next: 0, nextStray: 0 });
  }

  private nextCodeToken(): Token | undefined {
    const { openFiles } = this;
    while (openFiles.length > 0) {
      const open = openFiles[openFiles.length - 1]!;
      const token = open.lexed.tokens[open.next];
      if (!token) {
        this.passStrays(open, Infinity, true);
        openFiles.pop();
        this.lastOwnToken = undefined;
      } else if (startsDirective(token)) this.directive(open, token);
      else {
        open.next++;
        this.lastOwnToken = open.includedBy ? undefined : token;
        return token;
      }
    }
    return undefined;
  }

  /** Moves past the stray characters before an offset, which either count or stand in text that is not code. */
  private passStrays(open: OpenFile, end: number, areInCode: boolean): void {
    const { strays } = open.lexed;
    for (; open.nextStray < strays.length && strays[open.nextStray]!.location.start < end; open.nextStray++) {
      if (areInCode) this.strays.add(strays[open.nextStray]!);
    }
  }

  /** Leaves out the stray characters from the end of one token to the start of another. */
  private ignoreStrays(open: OpenFile, after: Token, before: Token | undefined): void {
    this.passStrays(open, after.end, true);
    this.passStrays(open, before ? before.start - before.indent : Infinity, false);
  }

  private directive(open: OpenFile, hash: Token): void {
    const { tokens } = open.lexed;
    const end = endOfLine(tokens, open.next);
    const keyword = open.next + 1 < end ? tokens[open.next + 1]! : hash;
    const line = tokens.slice(open.next + 2, end);
    const name = keyword.text;
    open.next = end;
    this.lastDirective = hash;
    this.recorder.isPlain &&= name === "pragma" && line[0]?.text !== "once" && line[0]?.text !== "pack";
    if (HOLDS_FREE_TEXT.has(name)) this.ignoreStrays(open, keyword, tokens[end]);

    if (OPENS_GROUP.has(name)) open.groups.push({ isTaken: false, isUncertain: false });
    if (name === "endif") open.groups.pop();
    else if (OPENS_GROUP.has(name) || ENDS_BRANCH.has(name)) this.branch(open, name, line);
    else if (name === "include") this.include(open, hash, line);
    else if (name === "pragma") this.pragma(open, line);
    else if (name === "undef") this.changeMacro([line[0]?.text ?? "", undefined]);
    else if (name === "define") {
      const macro = readDefinition(line);
      if (macro && !this.expansions.macros.has(macro.name)) this.definitionCount++;
      if (macro) this.changeMacro([macro.name, macro]);
    }
  }

  private changeMacro(change: MacroChange): void {
    const [name, macro] = change;
    if (macro) this.expansions.macros.set(name, macro);
    else this.expansions.macros.delete(name);
    this.macroChanges.push(change);
  }

  private branch(open: OpenFile, name: string, line: readonly Token[]): void {
    const group = open.groups.at(-1);
    if (!group) return;
    if (!group.isTaken && this.holds(open, group, name, line)) group.isTaken = true;
    else this.skipBranch(open, group);
  }

  private holds(open: OpenFile, group: Group, name: string, line: readonly Token[]): boolean {
    if (name === "else") return true;
    if (name.endsWith("def")) return this.isDefined(line[0]?.text ?? "", group) !== name.endsWith("ndef");
    const expanded = expandAll(this.answerQueries(open, group, line), this.expansions);
    // A macro may itself expand to `defined(X)`.
    const condition = this.answerQueries(open, group, expanded);
    group.isUncertain ||=
      condition.some((token) => token.kind === "name" && !WORD_OPERATORS.has(token.text)) ||
      line.some((token) => PREDEFINED_MACROS.has(token.text));
    return evaluateCondition(condition);
  }

  private isDefined(name: string, group: Group): boolean {
    const isDefined = this.expansions.macros.has(name);
    group.isUncertain ||= !isDefined || PREDEFINED_MACROS.has(name);
    return isDefined || name === "__has_include";
  }

  /** Replaces each `defined X` and `__has_include(X)` with 1 or 0. */
  private answerQueries(open: OpenFile, group: Group, line: readonly Token[]): Token[] {
    const answered: Token[] = [];
    for (let index = 0; index < line.length; index++) {
      const token = line[index]!;
      if (token.text !== "defined" && token.text !== "__has_include") {
        answered.push(token);
        continue;
      }
      const close = line[index + 1]?.text === "(" ? closingParenthesis(line, index + 1) : -1;
      const operand = close < 0 ? line.slice(index + 1, index + 2) : line.slice(index + 2, close);
      const answer =
        token.text === "defined"
          ? this.isDefined(operand[0]?.text ?? "", group)
          : this.findHeader(open, operand) !== undefined;
      group.isUncertain ||= !answer;
      answered.push(makeToken("number", answer ? "1" : "0", token, -1, true));
      index = close < 0 ? index + 1 : close;
    }
    return answered;
  }

  /** Stops at the directive that ends the branch. */
  private skipBranch(open: OpenFile, group: Group): void {
    const { tokens } = open.lexed;
    const last = tokens[open.next - 1]!;
    let depth = 0;
    while (open.next < tokens.length) {
      const token = tokens[open.next]!;
      if (startsDirective(token)) {
        const name = tokens[open.next + 1]?.text ?? "";
        if (depth === 0 && ENDS_BRANCH.has(name)) break;
        if (OPENS_GROUP.has(name)) depth++;
        else if (name === "endif") depth--;
        open.next = endOfLine(tokens, open.next);
      } else {
        if (group.isUncertain && token.kind === "name") this.skippedNames.add(token);
        open.next++;
      }
    }
    this.ignoreStrays(open, last, tokens[open.next]);
  }

  private pragma(open: OpenFile, line: readonly Token[]): void {
    const words = line.map((token) => token.text);
    if (words[0] === "once") this.closedFiles.add(open.file);
    if (words[0] !== "pack") return;
    const wasPacked = this.packingDepth > 0;
    if (words[2] === "push") this.packingDepth++;
    else if (words[2] === "pop") this.packingDepth = Math.max(0, this.packingDepth - 1);
    else this.packingDepth = words[2] === ")" ? 0 : Math.max(1, this.packingDepth);
    if (wasPacked !== this.packingDepth > 0) this.packingChanges.push(this.tokens.length);
  }

  private findHeader(open: OpenFile, operand: readonly Token[]): SourceFile | undefined {
    const include = readInclude(operand) ?? readInclude(expandAll(operand, this.expansions));
    for (const candidate of include ? includeCandidates(include, open.file.path, this.options.includePaths) : []) {
      const header = this.load(candidate);
      if (header) return header;
    }
    return undefined;
  }

  private load(name: string): SourceFile | undefined {
    if (name === path.normalize(this.file.path)) {
      this.includesItself = true;
      return this.file;
    }
    if (!this.loaded.has(name)) this.loaded.set(name, this.options.load(name));
    return this.loaded.get(name);
  }

  private include(open: OpenFile, hash: Token, line: readonly Token[]): void {
    const header = this.findHeader(open, line);
    if (!header || this.closedFiles.has(header)) return;
    if (this.headers.has(header) || header === this.openFiles[0]?.file) {
      if (this.expansions.macros.has(guardOf(header) ?? "")) return;
    }
    const location = { file: open.file, start: hash.start, end: line.at(-1)!.end };
    if (this.wouldNeverEnd(header, hash)) {
      const message = l10n.t(
        "'{0}' includes itself in a cycle. Add #pragma once at the top of it.",
        path.basename(header.path),
      );
      this.problems.set(hash, { location, message, isRefusal: false });
    } else if (this.openFiles.length > LIMITS.includeDepth) this.problems.set(hash, refusal("includeDepth", location));
    else {
      this.headers.add(header);
      this.enter(header, hash);
    }
  }

  /** A file may include itself on purpose, but only after defining a macro that leads it down another branch. */
  private wouldNeverEnd(header: SourceFile, hash: Token): boolean {
    const main = this.openFiles[0]!.file;
    if (header === main && hash.file !== main) return true;
    return this.openFiles.some(
      (open) => open.includedBy === hash || (open.file === header && open.definitionsAtEntry === this.definitionCount),
    );
  }
}
