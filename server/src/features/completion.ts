import type { Location } from "../source/file";
import { lex } from "../source/lexer";
import { startsDirective, type Token } from "../source/token";
import type { TranslationUnit } from "../syntax/unit";
import { sideAt, type Side } from "./functions";
import { argumentCompletions, launchCompletions } from "./launch-completion";
import { macrosOf } from "./macros";
import { describeEntry } from "./markdown";
import { lookUp, ownEntries, toolkitEntries } from "./reference/lookup";
import { sizeCompletions } from "./size-completion";
import { firstEndingAfter, isInsideText, isMemberName } from "./tokens";
import type { Completion, ReferenceEntry, ReferenceOptions } from "./types";

export const COMPLETION_TRIGGERS = ["."];

const INDEX_VARIABLES = new Set(["threadIdx", "blockIdx", "blockDim", "gridDim"]);

export function completionsAt(unit: TranslationUnit, offset: number, options: ReferenceOptions): Completion[] {
  const { file } = unit;
  const { tokens } = lex(file);
  const next = firstEndingAfter(tokens, offset - 1);
  const touched = tokens[next] && tokens[next].start < offset ? tokens[next] : undefined;
  if (isInsideText(file, offset) || touched?.kind === "number") return [];

  const word = touched?.kind === "name" ? touched : undefined;
  const replaces = { file, start: word?.start ?? offset, end: offset };
  // Where the word being typed stands among the tokens, or will.
  const index = firstEndingAfter(tokens, replaces.start);
  if (isMemberName(tokens, index)) {
    return options.besideCppTools ? [] : axisCompletions(tokens[index - 2], replaces);
  }

  const directive = directiveAt(tokens, index, replaces);
  if (directive !== undefined && directive !== "define") return [];
  const side = directive === "define" ? "both" : sideAt(unit, offset);
  const launches = [
    ...argumentCompletions(unit, replaces),
    ...(side === "host" ? launchCompletions(unit, replaces, word?.end ?? offset) : []),
  ];
  if (options.besideCppTools) return launches;
  const sizes = sizeCompletions(unit, replaces);
  const offered = new Set(sizes.map(({ label }) => label));
  const words = [
    ...tokens.filter((token) => token.kind === "name" && token !== word).map(({ text }) => text),
    ...macrosOf(unit).map(({ name }) => name),
  ].filter((each) => !offered.has(each));
  return [
    ...launches,
    ...sizes,
    ...referenceCompletions(side, replaces, options),
    ...wordCompletions(new Set(words), replaces, options),
  ];
}

export function completionDocumentation(reference: string, options: ReferenceOptions): string | undefined {
  const entry = lookUp(reference, options);
  return entry && describeEntry(entry, { withSignature: false });
}

/** The name of the directive whose line the cursor is on; empty while that name is being typed. */
function directiveAt(tokens: readonly Token[], index: number, { file, start }: Location): string | undefined {
  const gap = file.text.slice(tokens[index - 1]?.end ?? 0, start);
  if (/(?<![\\\r])[\r\n]/.test(gap)) return undefined;
  let first = index - 1;
  while (first > 0 && tokens[first]!.indent < 0) first--;
  if (!tokens[first] || !startsDirective(tokens[first]!)) return undefined;
  return first + 1 < index ? tokens[first + 1]!.text : "";
}

function axisCompletions(base: Token | undefined, replaces: Location): Completion[] {
  if (!base || !INDEX_VARIABLES.has(base.text)) return [];
  return ["x", "y", "z"].map((axis) => ({
    label: axis,
    kind: "field",
    detail: "unsigned int",
    replaces,
    text: axis,
    sortText: axis,
    reference: base.text,
  }));
}

function isUsable(entry: ReferenceEntry, side: Side): boolean {
  if (side === "file-scope") return entry.kind !== "function" && entry.kind !== "variable";
  return side === "both" || entry.side === "both" || entry.side === side;
}

function referenceCompletions(side: Side, replaces: Location, options: ReferenceOptions): Completion[] {
  const names = new Set([...ownEntries().keys(), ...toolkitEntries(options).keys()]);
  return [...names].flatMap((name) => {
    const entry = lookUp(name, options)!;
    if (!isUsable(entry, side)) return [];
    // The names that people use most come before the rest of the toolkit's.
    const sortText = `${entry.header ? 3 : 2}${name}`;
    const detail = entry.signatures[0];
    return [{ label: name, kind: entry.kind, detail, replaces, text: name, sortText, reference: name }];
  });
}

/** An editor stops offering the file's own words as soon as a server offers anything, so we must. */
function wordCompletions(words: ReadonlySet<string>, replaces: Location, options: ReferenceOptions): Completion[] {
  const isOurs = (word: string): boolean => ownEntries().has(word) || lookUp(word, options)?.side === "both";
  return [...words]
    .filter((word) => !isOurs(word) && !(/^(?:cuda|__)/.test(word) && lookUp(word, options)))
    .map((word) => ({ label: word, kind: "word", replaces, text: word, sortText: `1${word}` }));
}
