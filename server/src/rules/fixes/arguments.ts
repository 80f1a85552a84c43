// Finds which of a kernel's parameters a launch leaves out, and what the caller has to pass for them.
import * as l10n from "@vscode/l10n";
import type { ProgramFacts } from "../../analysis/facts";
import { haveSameStem, splitSide } from "../../analysis/guesses";
import { simpleName } from "../../analysis/interpreter/shapes";
import type { Expression, FunctionDeclaration, LaunchExpression, VariableDeclaration } from "../../syntax/ir";
import type { Fix } from "../finding";
import { sourceOf } from "../support/code";
import { fixOf, insertAt, type Edits } from "./editing";
import { isNumberType, variableNamed, withoutAliases } from "./scope";

export interface Miscount {
  readonly launch: LaunchExpression;
  readonly kernel: FunctionDeclaration;
}

type Sort = "pointer" | "number" | undefined;

function sortOf(facts: ProgramFacts, variable: VariableDeclaration | undefined): Sort {
  if (!variable) return undefined;
  const { kind } = withoutAliases(facts, variable.type);
  return kind === "pointer" || kind === "array" ? "pointer" : isNumberType(facts, variable.type) ? "number" : undefined;
}

/** How well an argument suits a parameter. */
function fit(facts: ProgramFacts, argument: Expression, parameter: VariableDeclaration): number {
  const name = simpleName(argument);
  const given = argument.kind === "number" ? "number" : sortOf(facts, variableNamed(facts, name, argument.span));
  const wanted = sortOf(facts, parameter);
  if (given && wanted && given !== wanted) return -Infinity;
  if (name === undefined) return 0;
  // The `h` of a number, as in `pad_h`, is no side.
  return Number(
    wanted === "number" ? name.toLowerCase() === parameter.name.toLowerCase() : haveSameStem(name, parameter.name),
  );
}

interface Pairing {
  readonly score: number;
  readonly missing: readonly VariableDeclaration[];
  readonly isTied: boolean;
}

function better(a: Pairing, b: Pairing): Pairing {
  return a.score === b.score ? { ...a, isTied: true } : a.score > b.score ? a : b;
}

/** Empty unless one way to pair the arguments with parameters, in order, suits better than all others. */
export function missingParameters({ launch: { args }, kernel }: Miscount, facts: ProgramFacts): VariableDeclaration[] {
  const impossible: Pairing = { score: -Infinity, missing: [], isTied: true };
  // For each number of arguments, the best pairing with the parameters so far.
  let best: Pairing[] = [{ score: 0, missing: [], isTied: false }, ...args.map(() => impossible)];
  for (const parameter of kernel.parameters.filter(({ initialiser }) => !initialiser))
    best = best.map((pairing, used) => {
      const skipping = { ...pairing, missing: [...pairing.missing, parameter] };
      const before = best[used - 1];
      return before
        ? better(skipping, { ...before, score: before.score + fit(facts, args[used - 1]!, parameter) })
        : skipping;
    });
  const { missing, isTied } = best.at(-1)!;
  return isTied ? [] : [...missing];
}

/** A variable or a macro named after the parameter. A pointer must be marked as the launch's other pointers are. */
function candidateFor(parameter: VariableDeclaration, { launch }: Miscount, facts: ProgramFacts): string | undefined {
  const sort = sortOf(facts, parameter);
  const sortOfName = (name: string): Sort => sortOf(facts, variableNamed(facts, name, launch.span));
  const passed = launch.args.flatMap((argument) => simpleName(argument) ?? []);
  const stem = sort === "number" ? parameter.name : splitSide(parameter.name).stem;
  const stems = [stem, stem.toUpperCase(), stem.toLowerCase(), stem.replace(/^./, (first) => first.toUpperCase())];
  const markedLike = (other: string): string[] => {
    const { before, after } = splitSide(other);
    return stems.map((each) => before + each + after);
  };
  const pointers = passed.filter((name) => sortOfName(name) === "pointer");
  const names =
    sort === "pointer"
      ? [...pointers, ...(pointers.length > 0 ? [] : ["d_x", "dev_x", "x_d", "x"])].flatMap(markedLike)
      : stems;
  const isMacro = (name: string): boolean =>
    sort === "number" && new RegExp(`^[ \\t]*#[ \\t]*define[ \\t]+${name}[ \\t]`, "m").test(facts.unit.file.text);
  return names.find(
    (name) =>
      /^\w+$/.test(name) &&
      !passed.includes(name) &&
      (sort ? sortOfName(name) === sort || isMacro(name) : variableNamed(facts, name, launch.span)),
  );
}

export function passMissing(miscount: Miscount, facts: ProgramFacts): Fix | undefined {
  const { launch, kernel } = miscount;
  const missing = missingParameters(miscount, facts);
  const names = missing.map((parameter) => candidateFor(parameter, miscount, facts));
  if (names.includes(undefined) || !sourceOf(facts, launch.span)?.endsWith(")")) return undefined;
  const whole = facts.locate(launch.span);
  const edits: Edits = missing.map((parameter, before) => {
    const position = kernel.parameters.indexOf(parameter);
    const next = launch.args[position - before];
    if (!next) return insertAt(whole, whole.end - 1, position === 0 ? names[before]! : `, ${names[before]!}`);
    // An argument's span leaves out its parentheses, so the place is found from the separator before it.
    const start = facts.locate(next.span).start;
    const lead = /[\s(]*$/.exec(whole.file.text.slice(whole.start, start))![0];
    const opening = position === before ? /^\s*\(\s*/ : /^\s*/;
    return insertAt(whole, start - lead.length + (opening.exec(lead)?.[0].length ?? 0), `${names[before]!}, `);
  });
  const fix = fixOf(l10n.t("Pass {0}", names.join(", ")), false, ...edits);
  return fix && { ...fix, mayReveal: "any" };
}
