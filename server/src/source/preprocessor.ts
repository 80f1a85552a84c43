// Follows directives and includes, and feeds the code that remains to the macro expander.
import * as l10n from "@vscode/l10n";
import path from "node:path";
import { BranchGroup } from "./branch";
import { Expander, type Expansions } from "./expander";
import type { SourceFile } from "./file";
import { Headers } from "./headers";
import { lex } from "./lexer";
import { LIMITS, LimitError } from "./limits";
import { macrosFromFlags, PREDEFINED_MACROS, readDefinition } from "./macro";
import { ENDS_BRANCH, OpenFile, OPENS_GROUP, type Directive } from "./open-file";
import type { History, MacroChange, Preprocessed, ReadingOptions } from "./preprocessed";
import { refusal, type ReadingProblem } from "./problem";
import type { StrayCharacter } from "./stray";
import { StretchRecorder } from "./stretch";
import type { Token } from "./token";

/** One level of the stack of includes. */
interface Inclusion {
  readonly open: OpenFile;
  readonly groups: BranchGroup[];
  readonly definitionsAtEntry: number;
  readonly includedBy?: Token;
}

/** A few uses of a macro with a huge string in it are as costly as very many tokens. */
const MOST_CHARACTERS = 16 * LIMITS.expandedTokens;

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
  private readonly headers: Headers;
  private readonly inclusions: Inclusion[] = [];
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
    this.headers = new Headers(file, options, this.expansions);
    this.tokensEntered = past?.work.tokensEntered ?? 0;
    this.characters = past?.work.characters ?? 0;
    for (const change of past?.macroChanges ?? []) this.changeMacro(change);
    this.recorder = new StretchRecorder(file, this.macroChanges.length);
  }

  run(): Preprocessed {
    const { file, recorder } = this;
    const refusals: ReadingProblem[] = [];
    try {
      this.enter(file);
      const expander = new Expander(() => this.nextCodeToken(), this.expansions);
      for (let token = expander.next(); token; token = expander.next()) {
        if ((this.characters += token.text.length) > MOST_CHARACTERS) throw new LimitError("expandedTokens");
        recorder.add(token);
        if (token === this.lastOwnToken) recorder.mayEndAt(token, this.macroChanges.length);
      }
    } catch (error) {
      if (!(error instanceof LimitError)) throw error;
      const isInMacro = error.limit === "expandedTokens" || error.limit === "macroDepth";
      const culprit = isInMacro ? this.expansions.outermostUse : this.lastDirective;
      refusals.push(refusal(error.limit, culprit ?? { file, start: 0, end: 0 }));
      if (!isInMacro) recorder.dropAll();
    }
    return {
      file,
      stretches: recorder.stretches(),
      headers: [...this.headers.entered].filter((header) => header !== file),
      strayCharacters: [...this.strays],
      problems: [...this.problems.values(), ...refusals],
      namesInSkippedCode: Array.from(this.skippedNames, (token) => ({ name: token.text, location: token })),
      packingChanges: this.packingChanges,
      history: this.history(),
    };
  }

  private history(): History {
    const { macroChanges, tokensEntered, characters } = this;
    const { loaded, hasFoundMainFile: includesItself } = this.headers;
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
    const open = new OpenFile(file, lexed, this.strays);
    this.inclusions.push({ open, groups: [], definitionsAtEntry: this.definitionCount, includedBy });
  }

  private nextCodeToken(): Token | undefined {
    const { inclusions } = this;
    while (inclusions.length > 0) {
      const innermost = inclusions[inclusions.length - 1]!;
      const token = innermost.open.takeCode();
      this.lastOwnToken = innermost.includedBy ? undefined : token;
      if (token) return token;
      const directive = innermost.open.takeDirective();
      if (directive) this.follow(directive, innermost);
      else inclusions.pop();
    }
    return undefined;
  }

  private follow(directive: Directive, { open, groups }: Inclusion): void {
    const { hash, name, operands } = directive;
    const first = operands[0]?.text ?? "";
    this.lastDirective = hash;
    this.recorder.isPlain &&= name === "pragma" && first !== "once" && first !== "pack";

    if (OPENS_GROUP.has(name))
      groups.push(new BranchGroup(this.expansions, (operand) => this.headers.find(operand, open.file) !== undefined));
    if (name === "endif") groups.pop();
    else if (OPENS_GROUP.has(name) || ENDS_BRANCH.has(name)) {
      const group = groups.at(-1);
      if (group && !group.takes(directive)) open.skipBranch(group.isUncertain ? this.skippedNames : undefined);
    } else if (name === "include") this.include(directive, open.file);
    else if (name === "pragma" && first === "once") this.headers.withPragmaOnce.add(open.file);
    else if (name === "pragma" && first === "pack") this.pack(operands[2]?.text);
    else if (name === "undef") this.changeMacro([first, undefined]);
    else if (name === "define") this.define(operands);
  }

  private define(operands: readonly Token[]): void {
    const macro = readDefinition(operands);
    if (!macro) return;
    if (!this.expansions.macros.has(macro.name)) this.definitionCount++;
    this.changeMacro([macro.name, macro]);
  }

  private changeMacro(change: MacroChange): void {
    const [name, macro] = change;
    if (macro) this.expansions.macros.set(name, macro);
    else this.expansions.macros.delete(name);
    this.macroChanges.push(change);
  }

  private pack(argument: string | undefined): void {
    const wasPacked = this.packingDepth > 0;
    if (argument === "push") this.packingDepth++;
    else if (argument === "pop") this.packingDepth = Math.max(0, this.packingDepth - 1);
    else this.packingDepth = argument === ")" ? 0 : Math.max(1, this.packingDepth);
    if (wasPacked !== this.packingDepth > 0) this.packingChanges.push(this.recorder.tokenCount());
  }

  private include({ hash, operands }: Directive, includer: SourceFile): void {
    const header = this.headers.find(operands, includer);
    if (!header || this.headers.hasNothingNew(header)) return;
    const location = { file: includer, start: hash.start, end: operands.at(-1)!.end };
    if (this.wouldNeverEnd(header, hash)) {
      const message = l10n.t(
        "'{0}' includes itself in a cycle. Add #pragma once at the top of it.",
        path.basename(header.path),
      );
      this.problems.set(hash, { location, message, isRefusal: false });
    } else if (this.inclusions.length > LIMITS.includeDepth) this.problems.set(hash, refusal("includeDepth", location));
    else {
      this.headers.entered.add(header);
      this.enter(header, hash);
    }
  }

  /** A file may include itself on purpose, but only after defining a macro that leads it down another branch. */
  private wouldNeverEnd(header: SourceFile, hash: Token): boolean {
    if (header === this.file && hash.file !== this.file) return true;
    return this.inclusions.some(
      ({ open, includedBy, definitionsAtEntry }) =>
        includedBy === hash || (open.file === header && definitionsAtEntry === this.definitionCount),
    );
  }
}
