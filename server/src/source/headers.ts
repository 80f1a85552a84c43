// Finds the headers of one unit, and knows which of them need not be read again.
import path from "node:path";
import { expandAll, type Expansions } from "./expander";
import type { SourceFile } from "./file";
import { includeCandidates, readInclude } from "./include";
import { lex } from "./lexer";
import type { MacroTable } from "./macro";
import { HOST_PLATFORM } from "./platform";
import type { ReadingOptions } from "./preprocessed";
import { isSystemHeader } from "./system-headers";
import { endOfLine, startsDirective, type Token } from "./token";

/** Joining paths anew would be a good part of the work for a header that is shared. */
const candidatesOfOperand = new WeakMap<readonly Token[], { folders: string; paths: readonly string[] }>();

export class Headers {
  /** Every path that was tried, with what was there. */
  readonly loaded = new Map<string, SourceFile | undefined>();
  readonly entered = new Set<SourceFile>();
  readonly withPragmaOnce = new Set<SourceFile>();
  hasFoundMainFile = false;
  private readonly mainPath: string;
  private readonly folders: string;

  constructor(
    private readonly main: SourceFile,
    private readonly options: ReadingOptions,
    private readonly macros: MacroTable,
  ) {
    this.mainPath = path.normalize(main.path);
    this.folders = options.includePaths.join("\0");
  }

  find(operand: readonly Token[], includer: SourceFile, expansions: Expansions): SourceFile | undefined {
    for (const candidate of this.candidatesFor(operand, includer, expansions)) {
      const header = this.load(candidate);
      if (header) return header;
    }
    return undefined;
  }

  exists(operand: readonly Token[], includer: SourceFile, expansions: Expansions): boolean {
    const include = readInclude(operand) ?? readInclude(expandAll(operand, expansions));
    if (include && isSystemHeader(include.name, this.options.platform ?? HOST_PLATFORM)) return true;
    return this.find(operand, includer, expansions) !== undefined;
  }

  private candidatesFor(operand: readonly Token[], includer: SourceFile, expansions: Expansions): readonly string[] {
    const known = candidatesOfOperand.get(operand);
    if (known?.folders === this.folders) return known.paths;
    const written = readInclude(operand);
    const include = written ?? readInclude(expandAll(operand, expansions));
    const paths = include ? includeCandidates(include, includer.path, this.options.includePaths) : [];
    if (written) candidatesOfOperand.set(operand, { folders: this.folders, paths });
    return paths;
  }

  hasNothingNew(header: SourceFile): boolean {
    if (this.withPragmaOnce.has(header)) return true;
    return (this.entered.has(header) || header === this.main) && this.macros.get(guardOf(header)) !== undefined;
  }

  load(name: string): SourceFile | undefined {
    if (name === this.mainPath) {
      this.hasFoundMainFile = true;
      return this.main;
    }
    if (!this.loaded.has(name)) this.loaded.set(name, this.options.load(name));
    return this.loaded.get(name);
  }
}

const GUARD_TEST = /^# (?:ifndef (\S+)|if ! defined (?:\( (\S+) \)|(\S+)))$/;

const guards = new WeakMap<SourceFile, string>();

/** The macro of an `#ifndef` that encloses the whole file; empty if there is none. */
function guardOf(file: SourceFile): string {
  if (!guards.has(file)) guards.set(file, findGuard(lex(file).tokens) ?? "");
  return guards.get(file)!;
}

function findGuard(tokens: readonly Token[]): string | undefined {
  const firstLine = tokens.slice(0, endOfLine(tokens, 0)).map((token) => token.text);
  const test = GUARD_TEST.exec(firstLine.join(" "));
  if (!test) return undefined;
  let depth = 0;
  for (let index = 0; index < tokens.length; index++) {
    const name = startsDirective(tokens[index]!) ? (tokens[index + 1]?.text ?? "") : "";
    if (name.startsWith("if")) depth++;
    else if (depth === 1 && name.startsWith("el")) return undefined;
    else if (name === "endif" && --depth === 0) {
      return endOfLine(tokens, index) === tokens.length ? (test[1] ?? test[2] ?? test[3]) : undefined;
    }
  }
  return undefined;
}
