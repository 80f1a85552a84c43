// What the checks on the way to this point have established, such as `TORCH_CHECK(x.dim() == 2)`.
import type { Host } from "../../host/host";
import type { Path } from "../../interpreter/state";
import { constantOf, type Scalar } from "../../values/scalar";
import { yieldsBoolean } from "../../values/arithmetic";
import { Term, unwrapped, type Operand } from "../../values/term";

type Equality = readonly [Operand, Operand];

const known = new WeakMap<Path, readonly Equality[]>();

function equalitiesIn(condition: Scalar, holds = true): Equality[] {
  if (!(condition instanceof Term)) return [];
  const { operator } = condition;
  const [a, b] = condition.operands as Equality;
  if (operator === (holds ? "&&" : "||")) return [...equalitiesIn(a, holds), ...equalitiesIn(b, holds)];
  if (operator !== "==" && operator !== "!=") return [];
  const isEqual = (operator === "==") === holds;
  if (b === 0 && a instanceof Term && yieldsBoolean(a.operator)) return equalitiesIn(a, !isEqual);
  return isEqual ? [[a, b]] : [];
}

function equalitiesOn(path: Path): readonly Equality[] {
  let equalities = known.get(path);
  if (!equalities) {
    const [own, earlier] = [equalitiesIn(path.condition), path.parent ? equalitiesOn(path.parent) : []];
    known.set(path, (equalities = own.length > 0 ? [...earlier, ...own] : earlier));
  }
  return equalities;
}

/** All that it is known to equal, directly or not, after itself. */
export function equalsOf(m: Host, operand: Operand): Operand[] {
  const equalities = equalitiesOn(m.state.path);
  const found = new Set([operand]);
  for (const each of found) {
    if (typeof each === "number") continue;
    for (const equality of equalities) {
      const [a, b] = equality.map(unwrapped) as unknown as Equality;
      if (a === each || b === each) found.add(a === each ? b : a);
    }
  }
  return [...found];
}

export function knownValue(m: Host, scalar: Scalar): number | undefined {
  return scalar instanceof Term ? equalsOf(m, scalar).find((each) => typeof each === "number") : constantOf(scalar);
}
