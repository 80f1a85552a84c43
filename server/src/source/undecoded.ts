// Whether bytes that could not be decoded matter. In a comment they do not.
import * as l10n from "@vscode/l10n";
import { UNDECODED } from "./decode";
import type { SourceFile } from "./file";
import { lexUncached } from "./lexer";
import type { ReadingProblem } from "./problem";
import type { Token } from "./token";

/** Two bytes each in UTF-8, as many a character of GBK happens to be: the bytes of 图片 also spell two letters. */
const TWO_BYTE_TEXT = /^[\t\r\n -~]*[\u0080-\u07ff][\t\r\n -\u07ff]*$/;
/** What is left of words in an encoding of two bytes a character. A stray Latin-1 letter stands alone. */
const UNDECODED_WORD = /\ufffd[\u0080-\uffff]|[\u0080-\uffff]\ufffd/;

/** The first such place that a compiler would see. */
export function findUndecodedText(file: SourceFile): ReadingProblem | undefined {
  const { tokens } = file.text.includes(UNDECODED) ? lexUncached(file) : { tokens: [] };
  return undecodedProblems(tokens)[0];
}

/** One for each file at most. A literal's text changes no finding, but code that is misread may. */
export function undecodedProblems(tokens: readonly Token[]): ReadingProblem[] {
  const problems = new Map<SourceFile, ReadingProblem>();
  const hasUndecodedWords = new Map<SourceFile, boolean>();
  const mayBeChance = (text: string, file: SourceFile): boolean => {
    if (!file.hasUndecodedBytes || !TWO_BYTE_TEXT.test(text)) return false;
    if (!hasUndecodedWords.has(file)) hasUndecodedWords.set(file, UNDECODED_WORD.test(file.text));
    return hasUndecodedWords.get(file)!;
  };
  for (const { kind, text, file, start, end } of tokens) {
    const isDoubtful = text.includes(UNDECODED) || (kind === "string" && mayBeChance(text, file));
    if (!isDoubtful || problems.get(file)?.isRefusal) continue;
    // The second byte of a character may be that of a backslash, which then hides the closing quote.
    const isLiteral = (kind === "string" || kind === "character") && /^\w*(["']).*(?<!\ufffd\\)\1$/s.test(text);
    if (isLiteral && (problems.has(file) || !file.hasUndecodedBytes)) continue;
    const message = isLiteral
      ? l10n.t(
          'The encoding of this text is unknown. Name it as "encoding" in warpwise.json, or save the file as UTF-8.',
        )
      : l10n.t(
          'The encoding of this code is unknown, so it was not checked. Name it as "encoding" in warpwise.json, or save the file as UTF-8.',
        );
    problems.set(file, { location: { file, start, end }, message, isRefusal: !isLiteral });
  }
  return [...problems.values()];
}
