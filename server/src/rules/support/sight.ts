// What must be known before code can be said not to compile: that nothing out of sight declares more.
import { onceEach } from "../../source/remembering";
import type { SourceFile } from "../../source/file";
import { readInclude } from "../../source/include";
import { lex } from "../../source/lexer";
import { isSystemHeader } from "../../source/system-headers";
import { endOfLine, startsDirective } from "../../source/token";
import type { TranslationUnit } from "../../syntax/unit";

/** Like the system's, these declare nothing that a user's own name could mean. */
const PYTORCH_HEADER = /^(?:torch|ATen|c10|pybind11)\//;

/** In every branch of an `#if`. Undefined stands for one that a macro names. */
const includesOf = onceEach((file: SourceFile) => {
  const { tokens } = lex(file);
  return tokens.flatMap((token, at) =>
    startsDirective(token) && tokens[at + 1]?.text === "include"
      ? [readInclude(tokens.slice(at + 2, endOfLine(tokens, at)))?.name.replace(/\\+/g, "/")]
      : [],
  );
});

export function filesOf(unit: TranslationUnit): SourceFile[] {
  return [unit.file, ...unit.headers];
}

export const hasUnreadHeader: (unit: TranslationUnit) => boolean = onceEach((unit) => {
  const paths = filesOf(unit).map(({ path }) => `/${path.replaceAll("\\", "/")}`);
  const isKnown = (name: string): boolean =>
    isSystemHeader(name, "linux") ||
    isSystemHeader(name, "windows") ||
    PYTORCH_HEADER.test(name) ||
    paths.some((path) => path.endsWith(`/${name.replace(/^(?:\.\.?\/)+/, "")}`));
  return filesOf(unit).some((file) => includesOf(file).some((name) => name === undefined || !isKnown(name)));
});
