// Gives a kernel that is not told its length a parameter for it, and passes it at each launch.
import { lookUpIn } from "../../analysis/declarations";
import type { ProgramFacts, Trial } from "../../analysis/facts";
import { namesIn } from "../../analysis/interpreter/shapes";
import type { Axis } from "../../analysis/values/basis";
import { lex } from "../../source/lexer";
import type { Expression, FunctionDeclaration, LaunchExpression } from "../../syntax/ir";
import { sourceOf } from "../support/code";
import { insertAt, surround, type Edits } from "./editing";
import { hostLength, launchOf, lengthText } from "./lengths";
import { plainName, variableNamed } from "./scope";

const NAMES = [
  ["n", "length", "count", "itemCount"],
  ["rows", "height", "rowCount"],
  ["depth", "layers", "layerCount"],
] as const;

/** Whether these are all the places that name the kernel: no other file can, nor a branch that was not read. */
function areAllUses(facts: ProgramFacts, kernel: FunctionDeclaration, uses: number): boolean {
  const { file, headers } = facts.unit;
  const count = (source: typeof file): number => lex(source).tokens.filter(({ text }) => text === kernel.name).length;
  const isHeader = /\.(cuh|h|hh|hpp|hxx|inl|inc)$/i.test(file.path);
  return !isHeader && count(file) === uses && headers.every((header) => count(header) === 0);
}

function fitsInt(facts: ProgramFacts, factor: Expression): boolean {
  const isInt = (name: string): boolean => plainName(variableNamed(facts, name, factor.span)?.type) === "int";
  return [...namesIn(factor)].every(isInt) && (factor.kind !== "number" || factor.type === "int");
}

export function addLengthParameter(
  facts: ProgramFacts,
  trials: readonly Trial[],
  axis: Axis,
  memoryKey: string,
): { name: string; edits: Edits } | undefined {
  const { kernel } = trials[0]!;
  const lengths = new Map<LaunchExpression, Expression[]>();
  for (const trial of trials) {
    const [launch, factors] = [launchOf(facts, trial), hostLength(facts, trial, axis, memoryKey)];
    if (!launch || !facts.unit.owns(launch.span) || launch.args.length !== kernel.parameters.length) return undefined;
    if (factors) lengths.set(launch, factors);
  }
  const declarations = lookUpIn(facts.unit)(kernel.name).filter((each) => each.kind === "function");
  const isAlike = ({ parameters, body, isVariadic }: FunctionDeclaration): boolean =>
    parameters.length === kernel.parameters.length &&
    (!body || body === kernel.body) &&
    !isVariadic &&
    !parameters.some(({ initialiser }) => initialiser);
  if (kernel.parameters.length === 0 || !declarations.every(isAlike)) return undefined;
  if (!areAllUses(facts, kernel, declarations.length + lengths.size)) return undefined;

  const taken = new Set(facts.unit.tokens(kernel.span));
  const isMacro = (name: string): boolean => new RegExp(`#\\s*define\\s+${name}\\b`).test(facts.unit.file.text);
  const name = NAMES[axis].find((each) => !taken.has(each) && !isMacro(each));
  const type = [...lengths.values()].flat().every((factor) => fitsInt(facts, factor)) ? "int" : "size_t";
  const edits = [
    ...declarations.flatMap(({ parameters }) => surround(facts, parameters.at(-1)!.span, "", `, ${type} ${name}`)),
    ...[...lengths].map(([launch, factors]) => {
      const text = lengthText(facts, factors);
      // Before the closing parenthesis, since the last argument may have parentheses of its own.
      const location = facts.locate(launch.span);
      return text && sourceOf(facts, launch.span)?.endsWith(")")
        ? insertAt(location, location.end - 1, `, ${text}`)
        : undefined;
    }),
  ];
  return name && { name, edits };
}
