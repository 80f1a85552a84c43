// Completes a launch with its kernel's parameters.
import type { Location } from "../source/file";
import { lex } from "../source/lexer";
import type { FunctionDeclaration } from "../syntax/ir";
import type { TranslationUnit } from "../syntax/unit";
import { launchSites, openCallsAt } from "./calls";
import { kernelsOf, matchingKernels, printKernel } from "./functions";
import { firstEndingAfter } from "./tokens";
import type { Completion } from "./types";

/** Text, or a name for the user to overtype. */
type Piece = string | { readonly placeholder: string };

function placeholders(names: readonly string[]): Piece[] {
  return names.flatMap((placeholder, index) => (index === 0 ? [{ placeholder }] : [", ", { placeholder }]));
}

function argumentsOf({ parameters }: FunctionDeclaration): Piece[] {
  return placeholders(parameters.map(({ name }, index) => name || `argument${index + 1}`));
}

/** Those that the launch must spell out: all up to the last that has no default and that no argument implies. */
function templateArgumentsOf(unit: TranslationUnit, kernel: FunctionDeclaration): Piece[] {
  const implied = new Set(kernel.parameters.flatMap(({ span }) => unit.tokens(span)));
  const all = kernel.templateParameters ?? [];
  const needed = all.findLastIndex(({ name, fallback, isPack }) => !fallback && !isPack && !implied.has(name)) + 1;
  return needed === 0 ? [] : ["<", ...placeholders(all.slice(0, needed).map(({ name }) => name)), ">"];
}

function completion(
  unit: TranslationUnit,
  kernel: FunctionDeclaration,
  pieces: Piece[],
  replaces: Location,
): Completion {
  const escape = (text: string): string => text.replace(/[$}\\]/g, "\\$&");
  let stop = 0;
  const text = pieces.map((piece) => (typeof piece === "string" ? piece : piece.placeholder)).join("");
  const snippet = pieces
    .map((piece) => (typeof piece === "string" ? escape(piece) : `\${${++stop}:${escape(piece.placeholder)}}`))
    .join("");
  return {
    label: text,
    kind: "launch",
    detail: printKernel(unit, kernel),
    replaces,
    text,
    snippet,
    sortText: `0${text}`,
  };
}

/** A prototype and its definition give one item. */
function distinct(completions: readonly Completion[]): Completion[] {
  return [...new Map(completions.map((each) => [each.text, each])).values()];
}

/** Whole launches, where a statement starts and none is written yet. */
export function launchCompletions(unit: TranslationUnit, replaces: Location, wordEnd: number): Completion[] {
  const { tokens } = lex(unit.file);
  const previous = tokens[firstEndingAfter(tokens, replaces.start) - 1];
  const startsLine = !previous || /[\r\n]/.test(unit.file.text.slice(previous.end, replaces.start));
  const startsStatement =
    /^(?:[;{}):]|::|else|do)$/.test(previous?.text ?? ";") || (startsLine && previous?.kind !== "punctuator");
  const isContinued = /^[ \t]*[<(]/.test(unit.file.text.slice(wordEnd, wordEnd + 80));
  if (!startsStatement || isContinued) return [];
  return distinct(
    kernelsOf(unit).map((kernel) => {
      const configuration = ["<<<", ...placeholders(["grid", "block"]), ">>>"];
      const pieces = [
        kernel.name,
        ...templateArgumentsOf(unit, kernel),
        ...configuration,
        "(",
        ...argumentsOf(kernel),
        ");",
      ];
      return { ...completion(unit, kernel, pieces, replaces), filterText: kernel.name };
    }),
  );
}

/** The arguments alone, just after `>>>` or inside its empty parentheses. */
export function argumentCompletions(unit: TranslationUnit, replaces: Location): Completion[] {
  const { tokens } = lex(unit.file);
  const [call] = openCallsAt(tokens, replaces.end).filter(({ kind }) => kind === "kernel-arguments");
  const isEmpty = call?.kind === "kernel-arguments" && !call.launch.args?.starts.some(Boolean);
  const site = isEmpty
    ? call.launch
    : launchSites(tokens).find(
        ({ configuration: { after }, args }) => !args && after && tokens[after - 1]!.end === replaces.end,
      );
  if (!site) return [];
  return distinct(
    matchingKernels(kernelsOf(unit), { ...site, args: undefined })
      .map((kernel) =>
        completion(unit, kernel, site.args ? argumentsOf(kernel) : ["(", ...argumentsOf(kernel), ");"], replaces),
      )
      .filter(({ text }) => text !== ""),
  );
}
