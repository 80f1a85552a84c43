import { lex } from "../source/lexer";
import type { Token } from "../source/token";
import type { TranslationUnit } from "../syntax/unit";
import { launchSites } from "./calls";
import { kernelsOf, matchingKernels, printKernel } from "./functions";
import { codeBlock, describeEntry, paragraphs } from "./markdown";
import { describeRange } from "./range-text";
import { referenceAt } from "./reference-at";
import { isMemberName, locationOf, nameIndexAt } from "./tokens";
import type { AnalysedDocument, Hover, HoverOptions, ReferenceEntry } from "./types";

export function hoverAt(document: AnalysedDocument, offset: number, options: HoverOptions): Hover | undefined {
  const { unit } = document;
  const { tokens } = lex(unit.file);
  const index = nameIndexAt(tokens, offset);
  const name = tokens[index];
  if (!name) return undefined;

  const entry = referenceAt(unit, index, options) ?? builtInBefore(unit, index);
  const range = options.indexRange ? document.summary.rangeAt(name.start) : undefined;
  const markdown = paragraphs(
    range && describeRange(range),
    entry && describeReference(entry, options),
    !options.besideCppTools && describeLaunchedKernel(unit, name),
  );
  return markdown ? { location: locationOf(name), markdown } : undefined;
}

/** The `x` of `threadIdx.x` is described by `threadIdx`. */
function builtInBefore(unit: TranslationUnit, index: number): ReferenceEntry | undefined {
  const entry = index >= 2 && isMemberName(lex(unit.file).tokens, index) ? referenceAt(unit, index - 2, {}) : undefined;
  return entry?.kind === "variable" ? entry : undefined;
}

function describeReference(entry: ReferenceEntry, { besideCppTools }: HoverOptions): string {
  // Other C++ tools show every signature, and the comments with which the runtime's headers describe their names.
  const summary = besideCppTools && entry.side === "host" ? "" : entry.summary;
  return describeEntry({ ...entry, summary }, { withSignature: !besideCppTools });
}

function describeLaunchedKernel(unit: TranslationUnit, name: Token): string | undefined {
  const site = launchSites(lex(unit.file).tokens).find((each) => each.name === name);
  const kernel = site && matchingKernels(kernelsOf(unit), site).at(-1);
  return kernel && codeBlock([printKernel(unit, kernel)]);
}
