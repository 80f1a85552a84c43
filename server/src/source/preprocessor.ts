// Joins the segments of a file and of the headers that it includes.
import * as l10n from "@vscode/l10n";
import path from "node:path";
import { startExpansions } from "./expander";
import type { Location, SourceFile } from "./file";
import { readHeaderSegment } from "./header-cache";
import { Headers } from "./headers";
import { lex } from "./lexer";
import { LIMITS, LimitError } from "./limits";
import { MacroTable } from "./macro";
import { offsetOf, type Directive } from "./open-file";
import type { Side } from "./platform";
import { flagsOf, type History, type Preprocessed, type ReadingOptions } from "./preprocessed";
import { refusal, type ReadingProblem } from "./problem";
import { EMPTY_SEGMENT, FILE_START, readSegment, type Place, type Segment, type Work } from "./segment";
import type { Stretch } from "./stretch";
import type { Token } from "./token";
import { torchMacrosFor } from "./torch-headers";

/** One level of the stack of includes. */
interface Inclusion {
  readonly file: SourceFile;
  place: Place | undefined;
  readonly namesAtEntry: number;
  readonly includedBy?: Token;
}

/** Where in an earlier reading a part of the file is read again. */
export interface Resumption {
  readonly history: History;
  readonly stretch: Stretch;
  readonly linesBefore: number;
}

export function preprocess(file: SourceFile, options: ReadingOptions, side: Side = "device"): Preprocessed {
  return new Preprocessor(file, options, side).run();
}

export function preprocessExcerpt(excerpt: SourceFile, options: ReadingOptions, at: Resumption): Preprocessed {
  return new Preprocessor(excerpt, options, at.history.side, at).run();
}

class Preprocessor {
  private readonly macros: MacroTable;
  private readonly headers: Headers;
  private readonly inclusions: Inclusion[] = [];
  private readonly stretches: Stretch[] = [];
  private packingDepth: number;
  private work: Work;
  private tokenCount = 0;
  /** How far the file itself has been read. */
  private offset = 0;
  private lastDirective?: Location;

  constructor(
    private readonly file: SourceFile,
    private readonly options: ReadingOptions,
    private readonly side: Side,
    private readonly resumed?: Resumption,
  ) {
    this.macros = new MacroTable(options, side);
    this.headers = new Headers(file, options, this.macros);
    this.packingDepth = Number(resumed?.stretch.isPacked ?? false);
    this.work = resumed?.history.work ?? { tokensEntered: 0, tokensProduced: 0, characters: 0 };
    for (const change of resumed?.history.macroChanges.slice(0, resumed.stretch.macroChanges) ?? [])
      this.macros.change(change);
  }

  run(): Preprocessed {
    const { file, headers, stretches, side } = this;
    let isWhole = false;
    try {
      isWhole = this.readAll();
    } catch (error) {
      if (!(error instanceof LimitError)) throw error;
      stretches.length = this.tokenCount = 0;
      this.addProblem(refusal(error.limit, this.lastDirective ?? { file, start: 0, end: 0 }));
    }
    const history: History = {
      side,
      flags: flagsOf(this.options),
      loaded: headers.loaded,
      macroChanges: this.macros.changes,
      work: this.work,
      canResume: isWhole && !headers.hasFoundMainFile,
    };
    return { file, stretches, headers: [...headers.entered].filter((each) => each !== file), history };
  }

  /** False where a macro passed a limit. */
  private readAll(): boolean {
    const { file, inclusions, resumed } = this;
    const preIncludes = resumed ? [] : [...(this.options.preIncludes ?? [])];
    this.enter(file, { ...FILE_START, group: resumed?.stretch.group });
    for (let innermost = inclusions.at(-1); innermost; innermost = inclusions.at(-1)) {
      if (inclusions.length === 1 && preIncludes.length > 0) {
        const header = this.headers.load(path.normalize(preIncludes.shift()!));
        if (header && header !== file && !this.headers.hasNothingNew(header)) this.enter(header, FILE_START);
      } else if (!innermost.place) inclusions.pop();
      else if (!this.readOn(innermost, innermost.place)) return false;
    }
    return true;
  }

  private readOn(inclusion: Inclusion, place: Place): boolean {
    const { macros, work } = this;
    const { file } = inclusion;
    const isOwn = this.inclusions.length === 1;
    const macroChanges = macros.changes.length;
    const segment = (isOwn ? readSegment : readHeaderSegment)(file, place, {
      macros,
      work,
      linesBefore: isOwn ? (this.resumed?.linesBefore ?? 0) : 0,
      isShort: isOwn,
      hasHeader: (operand, expansions) => this.headers.exists(operand, file, expansions),
    });
    this.add(segment, isOwn, macroChanges, place);
    this.work = {
      tokensEntered: work.tokensEntered,
      tokensProduced: work.tokensProduced + segment.tokensProduced,
      characters: work.characters + segment.characters,
    };
    inclusion.place = segment.next;
    if (isOwn && segment.next) this.offset = offsetOf(file, segment.next);
    if (segment.passedLimit === "nesting") {
      this.lastDirective = segment.problems.at(-1)!.location;
      throw new LimitError("nesting");
    }
    if (segment.stop) this.follow(segment.stop, file);
    return !segment.passedLimit;
  }

  private add(segment: Segment, isOwn: boolean, macroChanges: number, { group }: Place): void {
    const { file: origin, offset: start, tokenCount: firstToken } = this;
    const startsLine = start === 0 || origin.text[start] === "\n" || origin.text[start] === "\r";
    const isPlain = isOwn && startsLine && !segment.stop && !segment.usesFiles && segment.macroChanges.length === 0;
    const isPacked = this.packingDepth > 0;
    this.stretches.push({ start, firstToken, segment, macroChanges, group, isPacked, isPlain, origin, shift: 0 });
    this.tokenCount += segment.tokens.length;
  }

  private addProblem(problem: ReadingProblem): void {
    this.add({ ...EMPTY_SEGMENT, problems: [problem] }, false, this.macros.changes.length, FILE_START);
  }

  private enter(file: SourceFile, place: Place, includedBy?: Token): void {
    if (file.text.length > LIMITS.fileBytes) throw new LimitError("fileBytes");
    const lexed = lex(file);
    this.work = { ...this.work, tokensEntered: this.work.tokensEntered + lexed.tokens.length + 1 };
    if (lexed.isCutShort || this.work.tokensEntered > LIMITS.tokens) throw new LimitError("tokens");
    if (this.inclusions.length > 0) this.headers.entered.add(file);
    this.inclusions.push({ file, place, namesAtEntry: this.macros.newNames, includedBy });
  }

  private follow(directive: Directive, file: SourceFile): void {
    const { hash, name, operands } = directive;
    this.lastDirective = hash;
    if (name === "include") this.include(directive, file);
    else if (operands[0]?.text === "once") this.headers.withPragmaOnce.add(file);
    else this.pack(operands[2]?.text);
  }

  private pack(argument: string | undefined): void {
    if (argument === "push") this.packingDepth++;
    else if (argument === "pop") this.packingDepth = Math.max(0, this.packingDepth - 1);
    else this.packingDepth = argument === ")" ? 0 : Math.max(1, this.packingDepth);
  }

  private include({ hash, operands }: Directive, includer: SourceFile): void {
    const modelled = torchMacrosFor(operands);
    for (const macro of modelled ?? []) if (!this.macros.get(macro.name)) this.macros.change([macro.name, macro]);
    if (modelled) return;
    const expansions = startExpansions(this.macros, this.work.tokensProduced, 0);
    const header = this.headers.find(operands, includer, expansions);
    this.work = { ...this.work, tokensProduced: expansions.tokensProduced };
    if (!header || this.headers.hasNothingNew(header)) return;
    const location = { file: includer, start: hash.start, end: operands.at(-1)!.end };
    if (this.wouldNeverEnd(header, hash)) {
      const message = l10n.t(
        "'{0}' includes itself in a cycle. Add #pragma once at the top of it.",
        path.basename(header.path),
      );
      this.addProblem({ location, message, isRefusal: false });
    } else if (this.inclusions.length > LIMITS.includeDepth) this.addProblem(refusal("includeDepth", location));
    else this.enter(header, FILE_START, hash);
  }

  /** A file may include itself on purpose, but only after defining a macro that leads it down another branch. */
  private wouldNeverEnd(header: SourceFile, hash: Token): boolean {
    if (header === this.file && hash.file !== this.file) return true;
    return this.inclusions.some(
      ({ file, includedBy, namesAtEntry }) =>
        includedBy === hash || (file === header && namesAtEntry === this.macros.newNames),
    );
  }
}
