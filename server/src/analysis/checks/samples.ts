// Compares two amounts that rest on open values, by finding values for them that the program allows.
import type { Assumption } from "../summary";
import { Evaluation } from "../values/evaluation";
import { apply, type Scalar } from "../values/scalar";
import { outcomesOf, Term, Variable, variablesOf, type Operand } from "../values/term";
import { INT } from "../values/types";
import { isStuck, modelFor } from "../host/evidence";
import type { Host } from "../host/host";

export interface Sample {
  readonly amounts: readonly [number, number];
  readonly assumptions: readonly Assumption[];
}

const USUAL_SIZE = 1024;

function openValuesOf(scalar: Scalar): Variable[] {
  return variablesOf(scalar as Operand).filter(({ freedom }) => freedom !== "status");
}

/** The open values in an amount, where one that a branch or an option decides counts as one. */
function inputsOf(scalar: Scalar, found: Set<Term> = new Set(), seen: Set<Term> = new Set()): Set<Term> {
  if (!(scalar instanceof Term) || seen.has(scalar)) return found;
  seen.add(scalar);
  if (scalar instanceof Variable || scalar.operator === "select") found.add(scalar);
  else for (const operand of scalar.operands) inputsOf(operand, found, seen);
  return found;
}

/** @param sizeFor The value to try first for each open value but the number of arguments. */
function sampleWith(
  m: Host,
  pair: readonly [Scalar, Scalar],
  sizeFor: (variable: Variable) => number,
  conditions: readonly Scalar[] = [],
): (Sample & { readonly used: readonly Variable[] }) | undefined {
  const choose = (variable: Variable): number =>
    variable.freedom === "status" ? 0 : variable.freedom === "count" ? 1 : sizeFor(variable);
  const model = modelFor(m, conditions, (variable) => [choose(variable), 0, 1]);
  if (!model) return undefined;
  const evaluation = new Evaluation(model, choose);
  const valueOf = (scalar: Scalar): number => evaluation.of(scalar as Operand) as number;
  const amounts = [valueOf(pair[0]), valueOf(pair[1])] as const;
  const behind = new Set(pair.flatMap((amount) => evaluation.variablesBehind(amount as Operand)));
  const used = [...behind].filter(
    (each) => each.freedom !== "status" && (each.freedom !== "count" || valueOf(each) !== 1),
  );
  const named = used.filter(({ name, freedom }) => name && (freedom === "input" || freedom === "parameter"));
  return { amounts, used, assumptions: named.map((variable) => ({ name: variable.name, value: valueOf(variable) })) };
}

/** Both amounts rest on one size that an option may set. */
function sampleOption(m: Host, a: Scalar, b: Scalar): Sample | undefined {
  const [[size, ...others], ofB] = [[...inputsOf(a)], inputsOf(b)];
  if (!size || others.length > 0 || ofB.size !== 1 || !ofB.has(size)) return undefined;
  const inputs = outcomesOf(size).filter(
    (outcome) => outcome instanceof Variable && outcome.freedom !== "status" && outcome.freedom !== "count",
  );
  const sizeFor = (variable: Variable): number => (inputs.includes(variable) ? USUAL_SIZE : 0);
  return inputs.length > 0 ? sampleWith(m, [a, b], sizeFor, [apply("==", INT, size, USUAL_SIZE)]) : undefined;
}

/** Both amounts under one choice of the values that they share. Undefined if they do not rest on the same ones. */
export function sample(m: Host, a: Scalar, b: Scalar): Sample | undefined {
  if (isStuck(m)) return undefined;
  const [ofA, ofB] = [openValuesOf(a), openValuesOf(b)];
  if (ofA.length !== ofB.length || ofA.some((variable) => !ofB.includes(variable))) return undefined;
  const isPlain = ofA.filter(({ freedom }) => freedom === "opaque").length <= 1;
  const plain = isPlain ? sampleWith(m, [a, b], (variable) => (ofA.includes(variable) ? USUAL_SIZE : 0)) : undefined;
  return plain?.amounts.some(Boolean) ? plain : sampleOption(m, a, b);
}

/** What the amounts are when the program is given no arguments, if that settles them. */
function sampleDefaults(m: Host, a: Scalar, b: Scalar): Sample | undefined {
  const hasDefault = [a, b].some((amount) => openValuesOf(amount).some(({ freedom }) => freedom === "count"));
  const found = hasDefault ? sampleWith(m, [a, b], () => 0) : undefined;
  return found?.used.length === 0 ? found : undefined;
}

/** Sizes that are typed on the command line are free of each other, so those in `a` alone may be the larger. */
function sampleApart(m: Host, a: Scalar, b: Scalar): Sample | undefined {
  const [ofA, ofB] = [openValuesOf(a), openValuesOf(b)];
  const isTyped = [...ofA, ...ofB].every(({ origin }) => origin === "command-line");
  // With nothing in common, one is most likely a part of the other.
  if (!isTyped || !ofA.some((variable) => ofB.includes(variable))) return undefined;
  return sampleWith(m, [a, b], (variable) => (ofB.includes(variable) ? USUAL_SIZE / 2 : USUAL_SIZE));
}

/** Values under which `bytes` is more than `capacity`. */
export function sampleExcess(m: Host, bytes: Scalar, capacity: Scalar): Sample | undefined {
  if (bytes === capacity || isStuck(m)) return undefined;
  const found = sample(m, bytes, capacity) ?? sampleDefaults(m, bytes, capacity) ?? sampleApart(m, bytes, capacity);
  return found && found.amounts[0] > found.amounts[1] && found.amounts[1] >= 0 ? found : undefined;
}
