// The macros that dispatch on a type of element, and those that check.
import type { Host } from "../../host/host";
import { invoke } from "../../interpreter/calls";
import { truthOf } from "../../interpreter/conversions";
import { operate } from "../../interpreter/operators";
import { read } from "../../interpreter/places";
import { Scope } from "../../interpreter/scope";
import type { ComparisonOperator } from "../../../syntax/ir";
import { FLOAT, INT, LONG } from "../../values/types";
import { valueFrom, type Value } from "../../values/value";
import type { Call, Model } from "../model";
import { elementFor, optionsIn } from "./options";

const COMPARISONS: Readonly<Record<string, ComparisonOperator>> = {
  EQ: "==",
  NE: "!=",
  LT: "<",
  LE: "<=",
  GT: ">",
  GE: ">=",
};

/** Runs the lambda once, for the usual type among those that the macro allows. */
function dispatch(m: Host, { name, values, span, prototype }: Call): Value | undefined {
  const closure = values.findLast((value) => value.kind === "function")?.closure;
  const dtype = optionsIn(values[0])?.dtype;
  if (!closure || prototype || !(dtype || name.startsWith("AT_"))) return undefined;
  const scope = new Scope(closure.scope);
  const usual = name.includes("INDEX") ? LONG : name.includes("INTEGRAL") ? INT : FLOAT;
  const type = (dtype && elementFor(m, dtype)) ?? usual;
  scope.bind(name.includes("INDEX") ? "index_t" : "scalar_t", { kind: "type", type });
  return read(m, invoke(m, closure.declaration, scope, { span, args: [] }));
}

function assumes(names: string, conditionOf: (m: Host, call: Call) => Value | undefined): Model {
  return {
    names,
    apply(m, call) {
      const condition = call.prototype ? undefined : conditionOf(m, call);
      if (condition) m.assume(truthOf(m, condition), call.span);
      return condition && valueFrom(m.unknown);
    },
  };
}

export const MACROS: readonly Model[] = [
  { names: "*DISPATCH_*", apply: dispatch },
  { names: "AT_DISPATCH_SWITCH", apply: (m) => valueFrom(m.unknown) },
  { names: "AT_WRAP", apply: (_m, { values }) => values[0] },
  assumes("TORCH_CHECK_[ENLG][QET]", (m, { name, values: [a, b], span }) => {
    const operator = COMPARISONS[name.slice(-2)];
    return a && b && operator && operate(m, operator, a, b, span);
  }),
  assumes("TORCH_CHECK TORCH_INTERNAL_ASSERT AT_ASSERT AT_ASSERTM", (_m, { values }) => values[0]),
  {
    names: "AT_ERROR C10_THROW_ERROR",
    apply(m) {
      m.stop();
      return valueFrom(m.unknown);
    },
  },
];
