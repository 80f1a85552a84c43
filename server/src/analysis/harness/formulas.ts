// Finds the expression behind a number that was measured under several sets of sizes.

/** The value of each term, such as `n` or `grid.x`. */
export type Point = ReadonlyMap<string, number>;

export interface Formula {
  readonly terms: readonly string[];
  /** The terms' product is multiplied by this, or divided by its inverse and rounded up. */
  readonly factor: number;
  /** Added to each term. */
  readonly border: number;
  /** Added to the whole: a number, or another term. */
  readonly extra: number | string;
}

const MAX_TERMS = 10;
const MAX_REPEATS = 3;
const MAX_EXTRA = 64;
const MAX_BORDER = 16;
/** A buffer may be this much larger than what is touched of it, as when a stencil leaves out the edge. */
const SLACK = 1.6;

/** Every product of the terms, the shortest first. */
export function productsOf(terms: readonly string[], maxRepeats = MAX_REPEATS): string[][] {
  const usable = terms.slice(0, MAX_TERMS);
  const products: string[][] = [[]];
  for (const product of products) {
    if (product.length >= 5) break;
    for (const term of usable.slice(Math.max(0, usable.indexOf(product.at(-1)!))))
      if (product.filter((each) => each === term).length < maxRepeats) products.push([...product, term]);
  }
  return products.slice(1);
}

export function productOf(terms: readonly string[], point: Point, border = 0): number {
  return terms.reduce((product, term) => product * (point.get(term)! + border), 1);
}

export function evaluateFormula({ terms, factor, border, extra }: Formula, point: Point): number {
  const scaled =
    factor >= 1 ? productOf(terms, point, border) * factor : productOf(terms, point) / Math.round(1 / factor);
  return Math.ceil(scaled) + (typeof extra === "number" ? extra : point.get(extra)!);
}

export function printFormula({ terms, factor, border, extra }: Formula, nameOf: (term: string) => string): string {
  const parts = terms.map((term) =>
    border ? `(${nameOf(term)} ${border < 0 ? "-" : "+"} ${Math.abs(border)})` : nameOf(term),
  );
  const product = [...(factor > 1 || terms.length === 0 ? [factor] : []), ...parts].join(" * ");
  const divisor = Math.round(1 / factor);
  const scaled = factor < 1 ? `(${product} + ${divisor - 1}) / ${divisor}` : product;
  return extra === 0 ? scaled : `${scaled} + ${typeof extra === "number" ? extra : nameOf(extra)}`;
}

/** The simplest formula that gives each amount at its point, or a little more. */
export function fitFormula(points: readonly Point[], amounts: readonly number[]): Formula | undefined {
  const [first, amount] = [points[0]!, amounts[0]!];
  const plain = { border: 0, extra: 0 };
  if (amounts.length > 1 && amounts.every((each) => each === amount)) return { ...plain, terms: [], factor: amount };
  const terms = [...first.keys()];
  const products = productsOf(terms);
  const ratios = products.map((product) => ({ terms: product, ratio: amount / productOf(product, first) }));
  const within = (slack: number, spare: number) => (formula: Formula) =>
    points.every((point, i) => {
      const value = evaluateFormula(formula, point);
      return value >= amounts[i]! && value <= amounts[i]! * slack + spare;
    });
  const scaledBy = (factorOf: (ratio: number) => number): Formula[] =>
    ratios
      .map((each) => ({ ...plain, terms: each.terms, factor: factorOf(each.ratio) }))
      // A long product with an odd factor fits by chance.
      .filter(
        ({ terms, factor }) =>
          factor > 0 && (factor === 1 || terms.length <= (factor < 1 || factor > MAX_BORDER ? 2 : 4)),
      )
      .sort((a, b) => Math.abs(Math.log(a.factor)) - Math.abs(Math.log(b.factor)));
  const whole = scaledBy((ratio) => (ratio > 0.6 ? Math.round(ratio) : 1 / Math.round(1 / ratio)));
  const added = whole.flatMap((formula) => {
    const extra = amount - evaluateFormula(formula, first);
    return extra > 0 && extra <= MAX_EXTRA ? [{ ...formula, extra }] : [];
  });
  const short = products.slice(0, 100);
  const borders = Array.from({ length: MAX_BORDER }, (_, i) => [i + 1, -i - 1]).flat();
  const bordered = short.flatMap((each) => borders.map((border) => ({ terms: each, factor: 1, border, extra: 0 })));
  const sums = short.flatMap((each) => terms.map((extra) => ({ terms: each, factor: 1, border: 0, extra })));
  // Among so many products, some fit loosely by chance.
  const sizes = terms.filter((term) => !term.startsWith("grid."));
  const loose = productsOf(sizes, sizes.length > 1 ? 1 : MAX_REPEATS)
    .map((each) => ({ each, ratio: amount / productOf(each, first) }))
    .filter(({ ratio }) => ratio <= MAX_EXTRA && ratio >= 1 / MAX_EXTRA)
    .flatMap(({ each, ratio }) =>
      (ratio > 1 ? [Math.ceil(ratio)] : [1, 1 / Math.floor(1 / ratio)]).map((factor) => ({
        ...plain,
        terms: each,
        factor,
      })),
    )
    .sort((a, b) => Math.abs(Math.log(a.factor)) - Math.abs(Math.log(b.factor)));
  return (
    whole.filter((each) => each.factor >= 1 && each.terms.every((term) => sizes.includes(term))).find(within(1, 0)) ??
    whole.find(within(1, 0)) ??
    added.find(within(1, 0)) ??
    whole.find(within(1, MAX_EXTRA)) ??
    bordered.filter(({ terms }) => terms.length > 1).find(within(1, 0)) ??
    sums.find(within(1, 1)) ??
    loose.find(within(SLACK, 0))
  );
}
