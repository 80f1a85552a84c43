import { onceEach } from "../source/remembering";
import type { SourceFile } from "../source/file";
import { lex } from "../source/lexer";
import { readDefinition, type Macro } from "../source/macro";
import { endOfLine, startsDirective } from "../source/token";
import type { TranslationUnit } from "../syntax/unit";

const macrosIn = onceEach((file: SourceFile): Macro[] => {
  const { tokens } = lex(file);
  return tokens.flatMap((token, at) =>
    startsDirective(token) && tokens[at + 1]?.text === "define"
      ? (readDefinition(tokens.slice(at + 2, endOfLine(tokens, at))) ?? [])
      : [],
  );
});

/** Those of the headers, then the file's own; in every branch of an `#if`. */
export function macrosOf({ file, headers }: TranslationUnit): Macro[] {
  return [...headers, file].flatMap(macrosIn);
}
