// The `sizeof` in a size.
import type { Derivation, NumberValue } from "../values/value";

type SizeOf = Extract<Derivation, { kind: "sizeof" }>;

const MAX_DERIVATION_DEPTH = 12;

export function hasSizeOf({ derivation }: NumberValue, depth = 0): boolean {
  if (!derivation || derivation.kind === "garbage") return false;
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
