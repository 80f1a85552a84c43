import { lex } from "../source/lexer";
import type { TranslationUnit } from "../syntax/unit";
import { lookUp } from "./reference/lookup";
import { isMemberName } from "./tokens";
import type { ReferenceEntry, ReferenceOptions } from "./types";

/** What the reference says of the name at a token's index, unless that is the user's own thing of the same name. */
export function referenceAt(
  unit: TranslationUnit,
  index: number,
  options: ReferenceOptions,
): ReferenceEntry | undefined {
  const { tokens } = lex(unit.file);
  const name = tokens[index]!.text;
  const isQualified = tokens[index - 1]?.text === "::" && tokens[index - 2]?.kind === "name";
  if (isMemberName(tokens, index) || (isQualified && tokens[index - 2]!.text !== "return")) return undefined;
  const entry = lookUp(name, options);
  if (!entry?.header) return entry;
  // The maths headers hold everyday words, such as `norm` and `y1`.
  if (entry.kind === "function" && !/^(?:cuda|__)/.test(name) && tokens[index + 1]?.text !== "(") return undefined;
  return unit.declarations.some((declaration) => declaration.name === name) ? undefined : entry;
}
