import { compute, type Operator } from "./arithmetic";
import { applyToLanes, selectLanes, type DeviceScalar } from "./lanes";
import { applyToTerms, selectTerms, Term, Variable, type Operand } from "./term";
import { INT, type NumberType } from "./types";

/** Host code computes with numbers and terms, device code with numbers, lanes and data. The two never meet. */
export type Scalar = DeviceScalar | Term;

export function apply(operator: Operator, type: NumberType, a: Scalar, b: Scalar = 0): Scalar {
  if (typeof a === "number" && typeof b === "number") return compute(operator, type, a, b);
  switch (operator) {
    case "+":
      if (a === 0 || b === 0) return a === 0 ? b : a;
      break;
    case "*":
    case "&&":
      if (a === 0 || b === 0) return 0;
      if (a === 1 || b === 1) return a === 1 ? b : a;
      break;
    case "||":
      if (a === 1 || b === 1) return 1;
      if (a === 0 || b === 0) return a === 0 ? b : a;
      break;
    default:
  }
  if (a instanceof Term || b instanceof Term) return applyToTerms(operator, type, a as Operand, b as Operand);
  return applyToLanes(operator, type, a, b);
}

/** `and`, `or`, `not` and `select` take conditions: 0, 1 or unknown. */
export function and(a: Scalar, b: Scalar): Scalar {
  return apply("&&", INT, a, b);
}

export function or(a: Scalar, b: Scalar): Scalar {
  return apply("||", INT, a, b);
}

export function not(a: Scalar): Scalar {
  return apply("==", INT, a, 0);
}

export function select(when: Scalar, a: Scalar, b: Scalar): Scalar {
  if (when === 1 || a === b) return a;
  if (when === 0) return b;
  if (when instanceof Term) return selectTerms(when, a as Operand, b as Operand);
  if (a instanceof Term || b instanceof Term) return new Variable("opaque", "", INT);
  return selectLanes(when, a, b);
}

/** The number, if it is one that is known and the same everywhere. */
export function constantOf(scalar: Scalar): number | undefined {
  return typeof scalar === "number" && scalar === scalar ? scalar : undefined;
}
