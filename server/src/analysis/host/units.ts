// The `sizeof` in a size, and whether it measures the right type.
import { constantOf } from "../values/scalar";
import { BOOL, sizeOf, typeKey, typeName, VOID } from "../values/types";
import type { Derivation, NumberValue } from "../values/value";
import type { SizeProblem } from "./faults";
import type { Room } from "./sizes";

type SizeOf = Extract<Derivation, { kind: "sizeof" }>;

const MAX_DERIVATION_DEPTH = 12;
/** A `std::vector` itself is three pointers. */
const VECTOR_OBJECT_BYTES = 24;

export function hasSizeOf({ derivation }: NumberValue, depth = 0): boolean {
  if (!derivation) return false;
  return (
    derivation.kind === "sizeof" ||
    depth > MAX_DERIVATION_DEPTH ||
    hasSizeOf(derivation.left, depth + 1) ||
    hasSizeOf(derivation.right, depth + 1)
  );
}

export function factorsOf(value: NumberValue, depth = 0): NumberValue[] {
  const { derivation } = value;
  const isProduct = derivation?.kind === "operation" && derivation.operator === "*" && depth < MAX_DERIVATION_DEPTH;
  return isProduct ? [derivation.left, derivation.right].flatMap((factor) => factorsOf(factor, depth + 1)) : [value];
}

/** The one `sizeof` in a product. */
export function unitOf(size: NumberValue): SizeOf | undefined {
  const [measure, ...others] = factorsOf(size).filter((factor) => hasSizeOf(factor));
  return others.length === 0 && measure?.derivation?.kind === "sizeof" ? measure.derivation : undefined;
}

export function unitProblem(size: NumberValue, rooms: readonly Room[]): SizeProblem | undefined {
  const unit = unitOf(size);
  const element = rooms[0]?.element;
  if (!unit || !element || rooms.some((room) => room.element.kind === "pointer")) return undefined;
  const measured = unit.type;
  const factors = factorsOf(size);
  const facts = {
    sizeof: unit.span,
    measured: typeName(measured),
    measuredSize: sizeOf(measured),
    element: typeName(element),
    elementSize: sizeOf(element),
  };
  if (measured.kind === "pointer") {
    const isSized =
      sizeOf(element) > 1 ||
      element.kind === "number" ||
      (element !== VOID && typeKey(measured.to) === typeKey(element) && factors.length > 1);
    const isWholeBuffer = factors.length === 1 && rooms.every(({ bytes }) => bytes !== 8);
    return isSized && (sizeOf(element) !== 8 || isWholeBuffer) ? { kind: "pointer", ...facts } : undefined;
  }
  if (element.kind !== "number" || element.size === 1) return undefined;
  if (measured.kind === "foreign" && measured.name === "vector" && factors.length === 1)
    return { kind: "type", ...facts, measuredSize: VECTOR_OBJECT_BYTES };
  // `sizeof(char)` says that the other factors are bytes already.
  if (measured.kind !== "number" || (measured.size === 1 && measured !== BOOL)) return undefined;
  // `2 * n * sizeof(float)` is a fair way to measure n doubles.
  const isMadeUp =
    factors.length > 2 && factors.some(({ scalar }) => constantOf(scalar)! * measured.size === element.size);
  // So is `n / 2 * sizeof(float)` for n halves.
  const isPacked = factors.some(
    ({ derivation }) =>
      derivation?.kind === "operation" &&
      derivation.operator === "/" &&
      derivation.right.scalar === measured.size / element.size,
  );
  const fitsOneEnd = rooms.some((room) => sizeOf(room.element) === measured.size);
  return isMadeUp || isPacked || fitsOneEnd ? undefined : { kind: "type", ...facts };
}
