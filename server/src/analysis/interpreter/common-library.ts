// Library functions that host and device code share.
import { GUESS } from "../guesses";
import { remembering } from "../../source/remembering";
import type { Operator } from "../values/arithmetic";
import { BOOL, BUILT_IN_TYPES, DOUBLE, INT, VOID } from "../values/types";
import { numberValue, valueFrom, type NumberValue } from "../values/value";
import { asNumber, convertNumber, truthOf } from "./conversions";
import { expiring } from "./copying";
import type { ForeignCall, Machine } from "./machine";
import { newTemporary } from "./objects";
import { arithmetic } from "./operators";
import { read, temporary, write, type Place } from "./places";

function table(entries: Partial<Record<Operator, string>>): ReadonlyMap<string, Operator> {
  return new Map(
    Object.entries(entries).flatMap(([operator, names]) =>
      names.split(" ").map((name) => [name, operator as Operator]),
    ),
  );
}

const BINARY = table({
  min: "min umin llmin ullmin fmin fminf MIN",
  max: "max umax llmax ullmax fmax fmaxf MAX",
  "*": "__mul24 __umul24",
  pow: "pow powf __powf",
});
const UNARY = table({ abs: "abs labs llabs fabs fabsf" });
const UNARY_ON_FLOATS = table({
  ceil: "ceil ceilf",
  floor: "floor floorf",
  round: "round roundf lround",
  trunc: "trunc truncf",
  sqrt: "sqrt sqrtf",
  log2: "log2 log2f __log2f",
});

const IDENTITIES = new Set(["move", "forward", "__builtin_expect", "__builtin_assume_aligned", "likely", "unlikely"]);
const EXITS = new Set([
  "exit",
  "_exit",
  "_Exit",
  "quick_exit",
  "abort",
  "terminate",
  "glutMainLoop",
  "__trap",
  "__builtin_unreachable",
  "__builtin_trap",
]);

export function isCommon(name: string): boolean {
  return [BINARY, UNARY, UNARY_ON_FLOATS, IDENTITIES, EXITS].some((names) => names.has(name));
}

const isTreatedHere = remembering(
  (name) => isCommon(name) || GUESS.ends(name) || GUESS.asserts(name) || /^(ceil_div$|swap$|make_)/.test(name),
);

/** As the last statement of `main`, it is a way to write `return`. */
function endsMain({ frame }: Machine, { name, span }: ForeignCall): boolean {
  const last = frame?.declaration.name === "main" ? frame.declaration.body!.statements.at(-1) : undefined;
  return name === "exit" && last?.kind === "expression" && last.expression.span === span;
}

export function callCommon(m: Machine, call: ForeignCall): Place | undefined {
  const { name, args, span } = call;
  if (!isTreatedHere(name)) return undefined;
  const [first, second] = args;
  const number = (place: Place): NumberValue => asNumber(m, read(m, place));
  const calculate = (operator: Operator, a: NumberValue, b = numberValue(INT, 0)): NumberValue =>
    arithmetic(m, operator, a, b, span);
  const nothing = (): Place => temporary(valueFrom(m.unknown));

  if (EXITS.has(name) || (GUESS.ends(name) && (!call.prototype || call.returns === VOID))) {
    if (!endsMain(m, call)) m.stop();
    return nothing();
  }
  if (!first || args.some(({ type }) => type.kind === "record" && !IDENTITIES.has(name) && name !== "swap"))
    return undefined;
  if (IDENTITIES.has(name)) return name === "move" ? expiring(first) : first;
  if ((first.type === BOOL || (name === "assert" && first.type.kind === "number")) && GUESS.asserts(name)) {
    m.assume(truthOf(m, read(m, first)), span);
    return nothing();
  }
  if (second && args.length === 2) {
    if (BINARY.has(name)) return temporary(calculate(BINARY.get(name)!, number(first), number(second)));
    if (name === "ceil_div") {
      const divisor = number(second);
      return temporary(
        calculate("/", calculate("-", calculate("+", number(first), divisor), numberValue(INT, 1)), divisor),
      );
    }
    if (name === "swap") {
      const [a, b] = [read(m, first), read(m, second)];
      write(m, first, b);
      write(m, second, a);
      return nothing();
    }
  }
  if (UNARY.has(name)) return temporary(calculate(UNARY.get(name)!, number(first)));
  if (UNARY_ON_FLOATS.has(name))
    return temporary(calculate(UNARY_ON_FLOATS.get(name)!, convertNumber(m, number(first), DOUBLE)));
  const vector = name.startsWith("make_") ? BUILT_IN_TYPES.get(name.slice("make_".length)) : undefined;
  return vector?.kind === "record" && vector.fields.size === args.length
    ? temporary(newTemporary(m, vector, args, span))
    : undefined;
}
