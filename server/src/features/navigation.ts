// From a launch to its kernel, and back. `others` are the units of other files that mention the kernel's name.
import type { Location } from "../source/file";
import { lex } from "../source/lexer";
import type { FunctionDeclaration } from "../syntax/ir";
import type { TranslationUnit } from "../syntax/unit";
import { descendants } from "../syntax/walk";
import { launchSites } from "./calls";
import { isInOwnFile, kernelsOf, matchingKernels } from "./functions";
import { contains, locationOf, nameIndexAt, tokensIn } from "./tokens";

const keyOf = ({ file, start }: Location): string => `${start}:${file.path}`;

function distinct(locations: readonly Location[]): Location[] {
  return [...new Map(locations.map((location) => [keyOf(location), locationOf(location)])).values()];
}

function declarationsOf(unit: TranslationUnit, name: string): FunctionDeclaration[] {
  return kernelsOf(unit).filter((kernel) => kernel.name === name);
}

function nameLocations(unit: TranslationUnit, kernels: readonly FunctionDeclaration[]): Location[] {
  return kernels.map(({ nameSpan }) => unit.locate(nameSpan));
}

function definitionLocations(unit: TranslationUnit, name: string): Location[] {
  return nameLocations(
    unit,
    declarationsOf(unit, name).filter(({ body }) => body),
  );
}

/** Launches, and uses as a value, such as in `cudaLaunchKernel`. A variable of the same name is not the kernel. */
function usesOf(unit: TranslationUnit, name: string): Location[] {
  const written = [unit.file, ...unit.headers]
    .filter((file) => file.text.includes(name))
    .flatMap((file) => launchSites(lex(file).tokens).map((site) => site.name))
    .filter(({ text }) => text === name);
  const isDeclared = declarationsOf(unit, name).length > 0;
  const parsed = unit.declarations.flatMap((declaration) => {
    const nodes = descendants(declaration);
    const canBeValue = isDeclared && !nodes.some((node) => node.kind === "variable" && node.name === name);
    const called = new Set(nodes.flatMap((node) => (node.kind === "call" ? [node.callee] : [])));
    return nodes.flatMap((node) => {
      const use = node.kind === "launch" ? node.callee : canBeValue ? node : undefined;
      if (use?.kind !== "name" || use.name.at(-1)?.text !== name || called.has(use)) return [];
      return tokensIn(unit.locate(use.span)).filter(({ text }) => text === name);
    });
  });
  return distinct([...written, ...parsed]).sort((a, b) => a.file.path.localeCompare(b.file.path) || a.start - b.start);
}

function holdsCursor(unit: TranslationUnit, locations: readonly Location[], offset: number): boolean {
  return locations.some((location) => isInOwnFile(unit, location) && contains(location, offset));
}

/** The kernel whose declaration, launch or other use the cursor is on. */
export function kernelNameAt(unit: TranslationUnit, offset: number): string | undefined {
  const { tokens } = lex(unit.file);
  const name = tokens[nameIndexAt(tokens, offset)]?.text;
  if (name === undefined) return undefined;
  const isKernel =
    holdsCursor(unit, nameLocations(unit, declarationsOf(unit, name)), offset) ||
    holdsCursor(unit, usesOf(unit, name), offset);
  return isKernel ? name : undefined;
}

/** A folder of examples defines one name many times; a unit with a definition of its own means that one. */
function unitsSharing(unit: TranslationUnit, name: string, others: readonly TranslationUnit[]): TranslationUnit[] {
  const ours = new Set(definitionLocations(unit, name).map(keyOf));
  if (ours.size === 0) return [unit, ...others];
  const isPrivate = declarationsOf(unit, name).some(({ isStatic }) => isStatic);
  const shares = (other: TranslationUnit): boolean => {
    const theirs = definitionLocations(other, name);
    return theirs.length === 0 ? !isPrivate : theirs.some((location) => ours.has(keyOf(location)));
  };
  return [unit, ...others.filter(shares)];
}

/** A launch or a prototype leads to the kernel; the kernel's own name leads to its launches. */
export function definitionsAt(
  unit: TranslationUnit,
  offset: number,
  others: readonly TranslationUnit[] = [],
): Location[] {
  const name = kernelNameAt(unit, offset);
  if (name === undefined) return [];
  if (holdsCursor(unit, definitionLocations(unit, name), offset)) return referencesAt(unit, offset, false, others);

  const site = launchSites(lex(unit.file).tokens).find((each) => contains(each.name, offset));
  const meant = (each: TranslationUnit): FunctionDeclaration[] =>
    site ? matchingKernels(kernelsOf(each), site) : declarationsOf(each, name);
  const definitions = unitsSharing(unit, name, others).flatMap((each) =>
    nameLocations(
      each,
      meant(each).filter(({ body }) => body),
    ),
  );
  return distinct(definitions.length > 0 ? definitions : nameLocations(unit, meant(unit)));
}

export function referencesAt(
  unit: TranslationUnit,
  offset: number,
  includeDeclaration: boolean,
  others: readonly TranslationUnit[] = [],
): Location[] {
  const name = kernelNameAt(unit, offset);
  if (name === undefined) return [];
  return distinct(
    unitsSharing(unit, name, others).flatMap((each) => [
      ...(includeDeclaration ? nameLocations(each, declarationsOf(each, name)) : []),
      ...usesOf(each, name),
    ]),
  );
}
