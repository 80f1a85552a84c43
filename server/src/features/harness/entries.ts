// Finds what the user wants to run, and the code that it is compiled with.
import * as l10n from "@vscode/l10n";
import path from "node:path";
import type { ProgramFacts } from "../../analysis/facts";
import { namesReachedFrom, type Code } from "../../analysis/harness/signature";
import { Program } from "../../analysis/interpreter/program";
import { onceEach } from "../../source/remembering";
import { volume, type Launch } from "../../analysis/scenario";
import type { Trial } from "../../analysis/trials";
import { positionAt, textAt, type Location } from "../../source/file";
import type { FunctionDeclaration } from "../../syntax/ir";
import type { TranslationUnit } from "../../syntax/unit";
import { descendants } from "../../syntax/walk";
import { macrosOf } from "../macros";
import { HarnessRefusal, type HarnessEntry, type HarnessOptions } from "./types";

export interface Entry {
  readonly code: Code;
  readonly declaration: FunctionDeclaration;
  /** The files that a harness includes, in order. */
  readonly included: readonly string[];
  /** Its largest launch in sight. */
  readonly trial?: Trial & { readonly launch: Launch };
}

/** What coding-challenge sites call the function that they test. */
const EXERCISE = "solve";

const codeOf = onceEach((unit: TranslationUnit): Code => ({
  unit,
  program: new Program(unit.declarations, ({ nameSpan }) => unit.locate(nameSpan).file.path),
}));

export function lineOf(unit: TranslationUnit, { nameSpan }: FunctionDeclaration): number {
  const { file, start } = unit.locate(nameSpan);
  return positionAt(file, start).line;
}

export function placeText({ file, start }: Location): string {
  return `${path.basename(file.path)}:${positionAt(file, start).line}`;
}

export function wordsAt(location: Location): string[] {
  return (
    textAt(location)
      .replace(/\/\/.*|\/\*[^]*?\*\//g, "")
      .match(/[A-Za-z_]\w*/g) ?? []
  );
}

export function definitionsIn({ declarations }: TranslationUnit): FunctionDeclaration[] {
  return declarations.filter((each): each is FunctionDeclaration => each.kind === "function" && !!each.body);
}

function ownDefinitionsIn(unit: TranslationUnit): FunctionDeclaration[] {
  return definitionsIn(unit).filter(({ nameSpan }) => unit.locate(nameSpan).file === unit.file);
}

export function isExercise({ name, space, scope }: FunctionDeclaration): boolean {
  return name === EXERCISE && space === "host" && scope.length === 0;
}

export function launchesKernels({ program }: Code, declaration: FunctionDeclaration): boolean {
  const callees = [...namesReachedFrom(program, declaration)].flatMap((name) => program.named(name));
  return [declaration, ...callees].some((each) => descendants(each).some(({ kind }) => kind === "launch"));
}

/** The file's kernels, and the host functions that take a buffer. */
export function harnessEntries(unit: TranslationUnit): HarnessEntry[] {
  return definitionsIn(unit).flatMap((declaration): HarnessEntry[] => {
    const { name, space, parameters } = declaration;
    const line = lineOf(unit, declaration);
    if (space === "global") return [{ name, kind: "kernel", line }];
    const takesBuffer = parameters.some(({ type }) => ["pointer", "array", "reference"].includes(type.kind));
    if (space === "device" || name === "main" || !takesBuffer) return [];
    return [{ name, kind: launchesKernels(codeOf(unit), declaration) ? "launcher" : "host", line }];
  });
}

function choose(unit: TranslationUnit, { name, line }: HarnessOptions, isForTuning: boolean): FunctionDeclaration {
  const own = ownDefinitionsIn(unit);
  const everyKernel = definitionsIn(unit).filter(({ space }) => space === "global");
  const kernels = own.some(({ space }) => space === "global")
    ? own.filter((f) => everyKernel.includes(f))
    : everyKernel;
  const names = [...new Set(kernels.map((kernel) => kernel.name))];
  if (name === undefined) {
    const exercise = isForTuning ? undefined : own.find(isExercise);
    if (exercise || names.length === 1) return exercise ?? kernels[0]!;
    throw new HarnessRefusal(
      names.length === 0
        ? l10n.t("The file has no kernel that Warpwise can read.")
        : l10n.t("The file has several kernels: {0}. Choose one with --kernel.", names.join(", ")),
    );
  }
  const isMeant = (each: FunctionDeclaration): boolean =>
    `::${[...each.scope, each.name].join("::")}`.endsWith(`::${name}`) && each.space !== "device" && name !== "main";
  const named = [...own, ...definitionsIn(unit)].filter(isMeant);
  const ranked = named.toSorted((a, b) => Number(b.space === "global") - Number(a.space === "global"));
  const found = named.find((each) => lineOf(unit, each) === line) ?? ranked[0];
  if (found) return found;
  throw new HarnessRefusal(
    names.length === 0
      ? l10n.t("The file has no kernel that Warpwise can read.")
      : l10n.t("There is no kernel '{0}'. The file has: {1}.", name, names.join(", ")),
  );
}

/** A header may lean on macros and declarations that come before it in the file which includes it. */
function withIncluder(entry: Entry, includer: TranslationUnit): Entry {
  const { code, declaration } = entry;
  const place = code.unit.locate(declaration.nameSpan);
  const theirs = definitionsIn(includer).find(({ nameSpan }) => {
    const { file, start } = includer.locate(nameSpan);
    return file.path === place.file.path && start === place.start;
  });
  if (!theirs) return entry;
  const other = codeOf(includer);
  const spell = ({ unit }: Code, each: { span: FunctionDeclaration["span"] }): string =>
    unit.tokens(each.span).join(" ");
  const locals = new Set(descendants(declaration).flatMap((node) => (node.kind === "variable" ? [node.name] : [])));
  const names = new Set([...namesReachedFrom(code.program, declaration), ...code.unit.tokens(declaration.span)]);
  const isAlike = (name: string): boolean => {
    const [ours, all] = [code.program.named(name), other.program.named(name)];
    const known = new Set(all.map((each) => spell(other, each)));
    return (
      locals.has(name) || (ours.length > 0 ? ours.every((each) => known.has(spell(code, each))) : all.length === 0)
    );
  };
  if ([...names].every(isAlike)) return entry;
  const earlier = new Set(includer.declarations.slice(0, includer.declarations.indexOf(theirs)));
  const needed = [...names, ...namesReachedFrom(other.program, theirs)].filter((name) => !locals.has(name));
  const homes = needed
    .flatMap((name) => other.program.named(name))
    .filter((each) => earlier.has(each))
    .map(({ nameSpan }) => includer.locate(nameSpan).file);
  const raw = wordsAt(code.unit.locate(declaration.span));
  const macros = macrosOf(includer).filter(({ name }) => raw.includes(name) || needed.includes(name));
  const own = macrosOf(code.unit).map(({ name }) => name);
  const files = new Set([
    ...homes,
    ...macros.flatMap(({ name, body }) => (own.includes(name) || !body[0] ? [] : body[0].file)),
  ]);
  // The includer brings all that it uses with it, so other headers are enough where they hold what is needed.
  const before = includer.headers.filter((header) => files.has(header) && header.path !== place.file.path);
  const included = files.has(includer.file) ? [includer.file] : [...before, place.file];
  return { ...entry, code: other, declaration: theirs, included: included.map(({ path }) => path) };
}

export function findEntry(facts: ProgramFacts, options: HarnessOptions, isForTuning = false): Entry {
  const declaration = choose(facts.unit, options, isForTuning);
  if (declaration.isDamaged)
    throw new HarnessRefusal(l10n.t("'{0}' has a syntax error, or code that Warpwise cannot read.", declaration.name));
  const sizeOf = ({ case: { scenario } }: Trial): number =>
    (scenario.block ? volume(scenario.block.size) : 0) *
    scenario.grid.reduce((all, each) => all * (each?.value ?? 1), 1);
  const [trial] = facts.trials
    .filter((each): each is Trial & { launch: Launch } => each.kernel === declaration && each.launch !== undefined)
    .sort((a, b) => sizeOf(b) - sizeOf(a));
  const entry = { code: codeOf(facts.unit), declaration, trial, included: [facts.unit.file.path] };
  const launcher = trial && facts.unitOf(trial.launch.span);
  return launcher && launcher !== facts.unit ? withIncluder(entry, launcher) : entry;
}
