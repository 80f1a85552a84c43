// Sets of values to try for a call's sizes.
import type { AxisRule } from "../../analysis/harness/grid";
import type { Values } from "../../analysis/harness/subject";

export type Share = Pick<AxisRule, "work" | "perBlock" | "isTiled">;
export type Scale = "small" | "large";

/** How many elements a buffer may have, and how often the innermost loop may go round in all. */
export const BUDGETS: Record<Scale, { elements: number; work: number }> = {
  small: { elements: 100_000, work: 4_000_000 },
  large: { elements: 2 ** 24, work: 2 ** 32 },
};

const RATIOS = [1, 0.8, 0.6, 0.9, 0.7, 0.5];
const TELLING_MULTIPLES = [7, 5, 3, 11, 4, 13, 9, 17];

const gcd = (a: number, b: number): number => (b === 0 ? a : gcd(b, a % b));

/** What each size is to be a multiple of, so that blocks and likely tiles fit it. */
export function unitsOf(sizes: readonly string[], rule: readonly (Share | undefined)[]): Values {
  const isCube = sizes.length === 1 && rule.filter((axis) => axis?.work.includes(sizes[0]!)).length === 3;
  const base = isCube ? 2 : sizes.length <= 3 ? 64 : sizes.length === 4 ? 8 : 4;
  const units = new Map(sizes.map((name) => [name, base]));
  for (const axis of rule) {
    const [first] = axis?.work ?? [];
    if (!axis || !units.has(first!)) continue;
    // A tile need not be square.
    const side = axis.isTiled ? 2 ** Math.ceil(Math.log2(axis.perBlock) / 2 + 0.5) : 1;
    for (const name of axis.work) if (units.get(name)! < side) units.set(name, side);
    const needed = axis.perBlock / gcd(axis.perBlock, base ** (axis.work.length - 1));
    units.set(first!, (units.get(first!)! * needed) / gcd(units.get(first!)!, needed));
  }
  return units;
}

/** Multiples that share no factor, so that each product of them tells which went into it. */
export function tellingSizes(units: Values): Values {
  return new Map([...units].map(([name, unit], i) => [name, unit * TELLING_MULTIPLES[i % TELLING_MULTIPLES.length]!]));
}

/** Each is `remainder` more than a multiple of its unit, and no two are equal, so that a mix-up shows. */
export function unequalSizes(units: Values, side: number, remainder = 0): Values {
  const values = new Map<string, number>();
  for (const [i, [name, unit]] of [...units].entries()) {
    const wanted = side * RATIOS[i % RATIOS.length]!;
    let value = Math.max(1, Math.round(wanted / unit)) * unit + remainder;
    while ([...values.values()].includes(value)) value += unit;
    values.set(name, value);
  }
  return values;
}

export function equalSizes(units: Values, side: number, remainder = 0): Values {
  const unit = [...units.values()].reduce((a, b) => (a * b) / gcd(a, b), 1);
  return new Map([...units.keys()].map((name) => [name, Math.max(1, Math.round(side / unit)) * unit + remainder]));
}

export function withUnit(units: Values, unitOf: (unit: number) => number): Values {
  return new Map([...units].map(([name, unit]) => [name, unitOf(unit)]));
}
