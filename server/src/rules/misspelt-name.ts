import * as l10n from "@vscode/l10n";
import type { ProgramFacts } from "../analysis/facts";
import { onceEach } from "../source/remembering";
import { namesIn, simpleName } from "../analysis/interpreter/shapes";
import { lineText, positionAt, textAt, type Location, type SourceFile } from "../source/file";
import { lex } from "../source/lexer";
import type { Declaration, Span } from "../syntax/ir";
import type { TranslationUnit } from "../syntax/unit";
import { descendants, type IrNode } from "../syntax/walk";
import { variableNamed } from "./fixes/scope";
import { isBuiltInVector, spellingMeantBy, type Role, type Spelling } from "./support/cuda-spellings";
import { CLEAR, withBuffer } from "./support/examples";
import { defineRule } from "./support/rule";
import { filesOf, hasUnreadHeader } from "./support/sight";

interface Slip {
  readonly location: Location;
  readonly meant: Spelling;
}

/** `_global_` or `__shared` at the head of a declaration. That may not parse, so the text is searched. */
const MISSPELT_QUALIFIER =
  /\b(?!__(?:global|device|shared|constant)__\b)_+[gdsc][a-z]{4,8}_*(?=[ \t]+(?:void|bool|char|int|unsigned|long|float|double)\b)/gi;
const IS_WHOLE_PROGRAM = /\.cu$/i;
const IN_DIRECTIVE = /^[ \t]*#/;

/** What a node uses in that role. */
function usedAs(role: Role, node: IrNode): IrNode | undefined {
  if (role === "vector") return node.kind === "member" && /^[xyz]$/.test(node.member.text) ? node.base : undefined;
  if (role === "function") return node.kind === "call" ? node.callee : undefined;
  return role === "constant" ? node : undefined;
}

const suspectsIn = onceEach((declaration: Declaration): { word: string; span: Span; meant: Spelling }[] =>
  [...namesIn(declaration)].flatMap((word) => {
    const meant = spellingMeantBy(word);
    if (!meant) return [];
    return descendants(declaration).flatMap((node) => {
      const used = usedAs(meant.role, node);
      return used?.kind === "name" && simpleName(used) === word ? [{ word, span: used.span, meant }] : [];
    });
  }),
);

const qualifierSuspectsIn = onceEach((file: SourceFile): Slip[] =>
  [...file.text.matchAll(MISSPELT_QUALIFIER)].flatMap(({ 0: word, index: start }) => {
    const meant = spellingMeantBy(word);
    if (meant?.role !== "qualifier" || IN_DIRECTIVE.test(lineText(file, positionAt(file, start).line))) return [];
    return [{ location: { file, start, end: start + word.length }, meant }];
  }),
);

function isUnderCondition({ file, start }: Location): boolean {
  const before = file.text.slice(0, start);
  const count = (pattern: RegExp): number => before.match(pattern)?.length ?? 0;
  return count(/^[ \t]*#[ \t]*if/gm) > count(/^[ \t]*#[ \t]*endif/gm);
}

function keyOf({ file, start }: Location): string {
  return `${start} ${file.path}`;
}

function suspectsOf(unit: TranslationUnit): Slip[] {
  const used = unit.declarations
    .filter((declaration) => suspectsIn(declaration).length > 0)
    .flatMap(suspectsIn)
    .map(({ word, span, meant }) => ({ word, location: unit.locate(span), meant }))
    .filter(({ word, location }) => textAt(location) === word);
  // Code for another language, such as OpenCL's `__global`, stands in a branch that nvcc does not read.
  const qualifiers = qualifierSuspectsIn(unit.file).filter(({ location }) => !isUnderCondition(location));
  if (IS_WHOLE_PROGRAM.test(unit.file.path)) return [...used, ...qualifiers];
  // What includes a header, or pastes a string, may declare more. Nobody declares `threadidx`, though.
  return used.filter(({ meant }) => meant.role === "vector" && meant.hasSameLetters);
}

/** A word is undeclared for certain only if every mention of it, in every branch and directive, is such a use. */
function slipsIn({ unit }: ProgramFacts): Slip[] {
  const suspects = new Map(suspectsOf(unit).map((slip) => [keyOf(slip.location), slip]));
  if (suspects.size === 0 || hasUnreadHeader(unit)) return [];
  const words = new Set([...suspects.values()].map(({ location }) => textAt(location)));
  const mentions = filesOf(unit).flatMap((file) => lex(file).tokens.filter(({ text }) => words.has(text)));
  for (const mention of mentions) if (!suspects.has(keyOf(mention))) words.delete(mention.text);
  return mentions.filter(({ text }) => words.has(text)).map((mention) => suspects.get(keyOf(mention))!);
}

const capitalAxesIn = onceEach((declaration: Declaration) =>
  ["X", "Y", "Z"].some((axis) => namesIn(declaration).has(axis))
    ? descendants(declaration).flatMap((node) =>
        node.kind === "member" && /^[XYZ]$/.test(node.member.text) && isBuiltInVector(simpleName(node.base))
          ? node
          : [],
      )
    : [],
);

/** `threadIdx.X`, unless the user has a `threadIdx` of their own. */
function capitalAxes(facts: ProgramFacts): Slip[] {
  const owners = facts.unit.declarations.filter((declaration) => capitalAxesIn(declaration).length > 0);
  return owners.flatMap(capitalAxesIn).flatMap(({ span, base, member }) => {
    const name = `${simpleName(base)!}.${member.text.toLowerCase()}`;
    const isCertain = facts.unit.isEditable(span) && !variableNamed(facts, simpleName(base), span);
    return isCertain
      ? { location: facts.locate(span), meant: { name, role: "vector" as const, hasSameLetters: true } }
      : [];
  });
}

export const misspeltName = defineRule<Slip>({
  id: "misspelt-name",
  group: "text",
  severity: "error",
  doc: () => ({
    summary: l10n.t("A name that nothing declares is one slip away from one of CUDA's."),
    why: l10n.t(
      "The file does not compile, and until it is mended nothing is known of the index or the call that the name stands in. `threadIdx` has a capital I, and `__syncthreads` two underscores.",
    ),
    limits: l10n.t(
      "It knows the built-in variables, the qualifiers and the commonest calls. It is silent in a macro's body, and where the file includes a header that was not found, since that could declare the name.",
    ),
    bad: withBuffer(CLEAR.replace("threadIdx", "threadidx"), 1024, "clear<<<4, 256>>>(v, n);"),
    good: withBuffer(CLEAR, 1024, "clear<<<4, 256>>>(v, n);"),
  }),

  check: (facts) => [...slipsIn(facts), ...capitalAxes(facts)],

  describe: ({ location, meant }) => ({
    at: location,
    message: l10n.t(
      "Nothing declares '{0}', so this does not compile. CUDA spells it {1}.",
      textAt(location),
      meant.name,
    ),
    subject: String(location.start),
  }),

  fix: ({ location, meant }) => ({
    title: l10n.t("Change to {0}", meant.name),
    isSafe: meant.hasSameLetters,
    edits: [{ location, text: meant.name }],
    mayReveal: "any",
  }),
});
