// Replaces a look-alike with the ASCII character that was meant.
import * as l10n from "@vscode/l10n";
import { lookUpIn } from "../../analysis/declarations";
import type { ProgramFacts } from "../../analysis/facts";
import { GUESS } from "../../analysis/guesses";
import { onceEach } from "../../source/remembering";
import { lineText, positionAt, type SourceFile } from "../../source/file";
import { lex } from "../../source/lexer";
import { closingParenthesis } from "../../source/token";
import type { StrayCharacter, TranslationUnit } from "../../syntax/unit";
import type { Fix } from "../finding";

/** Where a file calls a macro that is defined out of sight, and so may turn its arguments into text. */
const unknownCallsIn = onceEach((unit: TranslationUnit) =>
  onceEach((file: SourceFile) => {
    const { tokens } = lex(file);
    const texts = [unit.file, ...unit.headers].map(({ text }) => text);
    const defined = new Set(texts.flatMap((text) => [...text.matchAll(/#\s*define\s+(\w+)/g)].map(([, name]) => name)));
    return tokens.flatMap(({ text, start }, index) => {
      const isUnknown = GUESS.isMacro(text) && !defined.has(text) && lookUpIn(unit)(text).length === 0;
      const close =
        isUnknown && tokens[index + 1]?.text === "(" ? tokens[closingParenthesis(tokens, index + 1)] : undefined;
      return close ? { start, end: close.start } : [];
    });
  }),
);

const quotesByLine = onceEach(({ strayCharacters }: TranslationUnit) => {
  const lines = new Map<string, StrayCharacter[]>();
  for (const stray of strayCharacters.filter(isQuote))
    if (!lines.get(lineOf(stray))?.push(stray)) lines.set(lineOf(stray), [stray]);
  return lines;
});

function isQuote({ replacement }: StrayCharacter): boolean {
  return replacement === '"' || replacement === "'";
}

function lineOf({ location: { file, start } }: StrayCharacter): string {
  return `${file.path}\n${positionAt(file, start).line}`;
}

export function useAscii(stray: StrayCharacter, { unit }: ProgramFacts): Fix | undefined {
  const { file, start } = stray.location;
  // A straight quote between two curly ones would end the string early.
  if (/“[^”"]*(?<!\\)"[^“”]*”/.test(lineText(file, positionAt(file, start).line))) return undefined;
  // One straight quote alone would open a string that nothing closes.
  const together = isQuote(stray) ? quotesByLine(unit).get(lineOf(stray))! : [stray];
  const mayBeText = unknownCallsIn(unit)(file).some((call) => call.start < start && start < call.end);
  return {
    title: l10n.t("Replace with the ASCII character"),
    isSafe: !mayBeText,
    edits: together.map(({ location, replacement }) => ({ location, text: replacement })),
  };
}
