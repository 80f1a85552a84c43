import type { SourceFile } from "./file";
import { lex } from "./lexer";
import { endOfLine, startsDirective } from "./token";

const GUARD_TEST = /^# (?:ifndef (\S+)|if ! defined (?:\( (\S+) \)|(\S+)))$/;

const guards = new WeakMap<SourceFile, string | undefined>();

/** The macro of an `#ifndef` that encloses the whole file. While it is defined, the file need not be read again. */
export function guardOf(file: SourceFile): string | undefined {
  if (!guards.has(file)) guards.set(file, findGuard(file));
  return guards.get(file);
}

function findGuard(file: SourceFile): string | undefined {
  const { tokens } = lex(file);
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
