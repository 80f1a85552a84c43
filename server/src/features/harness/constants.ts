// The numbers in the source that a kernel and its launch are built from.
import { namesReachedFrom } from "../../analysis/harness/signature";
import type { ProgramFacts } from "../../analysis/facts";
import { textAt, type Location } from "../../source/file";
import type { Expression, FunctionDeclaration, LaunchExpression, VariableDeclaration } from "../../syntax/ir";
import type { TranslationUnit } from "../../syntax/unit";
import { contains, descendants } from "../../syntax/walk";
import { functionsIn } from "../functions";
import { macrosOf } from "../macros";
import { wordsAt, type Entry } from "./entries";

/** A launch as it is written. */
export interface LaunchSite {
  readonly unit: TranslationUnit;
  readonly owner: FunctionDeclaration;
  readonly expression: LaunchExpression;
}

const WHOLE_NUMBER = /^[1-9]\d*(?=[uUlL]*$)|^0$/;
const MAX_STEPS = 8;

export function launchSiteOf(facts: ProgramFacts, { trial }: Entry): LaunchSite | undefined {
  if (!trial) return undefined;
  const { span } = trial.launch;
  const unit = facts.unitOf(span);
  const owner = functionsIn(unit.hostDeclarations).find((each) => contains(each.span, span));
  const expression = owner && descendants(owner).find((node) => node.kind === "launch" && node.span === span);
  return expression?.kind === "launch" ? { unit, owner: owner!, expression } : undefined;
}

/** Where the digits are, if a whole number is all that stands here. */
function digitsAt(location: Location): Location | undefined {
  const digits = WHOLE_NUMBER.exec(textAt(location))?.[0];
  return digits === undefined ? undefined : { ...location, end: location.start + digits.length };
}

/** What names mean inside some functions of a unit. */
export class Definitions {
  constructor(
    readonly unit: TranslationUnit,
    private readonly functions: readonly FunctionDeclaration[],
    /** Only declarations before this are in scope. */
    private readonly before?: Expression,
  ) {}

  variable(name: string): VariableDeclaration | undefined {
    const { before } = this;
    const isInScope = (variable: VariableDeclaration): boolean =>
      !before ||
      (variable.span.first < before.span.first &&
        descendants(this.functions[0]!).every(
          (node) => node.kind !== "block" || !contains(node.span, variable.span) || contains(node.span, before.span),
        ));
    const locals = this.functions.flatMap((each) => descendants(each));
    const isNamed = (node: (typeof locals)[number]): node is VariableDeclaration =>
      node.kind === "variable" && node.name === name;
    return locals.filter(isNamed).findLast(isInScope) ?? this.unit.declarations.find(isNamed);
  }

  /** Each place where the name is given its value. A macro may have one in each branch of an `#if`. */
  bodiesOf(name: string): Location[] {
    const macros = macrosOf(this.unit).filter((macro) => macro.name === name && macro.body.length > 0);
    if (macros.length > 0)
      return macros.map(({ body }) => {
        const inner = body.length === 3 && body[0]!.text === "(" ? body.slice(1, 2) : body;
        return { file: inner[0]!.file, start: inner[0]!.start, end: inner.at(-1)!.end };
      });
    const { initialiser, constructorArguments = [] } = this.variable(name) ?? {};
    return (initialiser ? [initialiser] : constructorArguments).map(({ span }) => this.unit.locate(span));
  }

  /** The digits behind a number, or behind a name that stands for one. */
  digitsOf(location: Location, steps = 0): Location[] {
    const digits = digitsAt(location);
    if (digits) return [digits];
    const text = textAt(location);
    if (!/^\w+$/.test(text) || steps > MAX_STEPS || this.variable(text)?.constructorArguments) return [];
    return this.bodiesOf(text).flatMap((body) => this.digitsOf(body, steps + 1));
  }

  /** The names that these places are computed from and that are defined as plain numbers. */
  numbersBehind(places: readonly Location[], mustBeConstant: boolean): Map<string, Location[]> {
    const names = new Set(places.flatMap(wordsAt));
    const found = new Map<string, Location[]>();
    for (const name of names) {
      const variable = this.variable(name);
      if (variable && mustBeConstant && !variable.isConstant) continue;
      const bodies = this.bodiesOf(name);
      const digits = variable?.constructorArguments ? [] : bodies.flatMap((body) => digitsAt(body) ?? []);
      if (digits.length > 0 && digits.length === bodies.length) found.set(name, digits);
      else for (const word of bodies.flatMap(wordsAt)) names.add(word);
    }
    return found;
  }
}

export function definitionsAt({ unit, owner, expression }: LaunchSite): Definitions {
  return new Definitions(unit, [owner], expression);
}

/** The macros and constants in a kernel and in what it calls. */
export function constantsIn({ code: { unit, program }, declaration }: Entry): Map<string, Location[]> {
  const callees = [...namesReachedFrom(program, declaration)]
    .flatMap((name) => program.named(name))
    .filter((each): each is FunctionDeclaration => each.kind === "function" && each.space !== "host");
  const functions = [...new Set([declaration, ...callees])];
  return new Definitions(unit, functions).numbersBehind(
    functions.map(({ span }) => unit.locate(span)),
    true,
  );
}
