// Open sizes that differ from each other, so that a mix-up between them shows.
import type { Variable } from "../../values/term";
import type { NumberValue } from "../../values/value";
import type { Choice } from "./choices";
import type { Parts } from "./launch-values";

export type Sizes = ReadonlyMap<Variable, number>;

/** More than this, as with the rows and columns of two matrices, are likely to be tied by a rule that is not stated. */
const MAX_UNEQUAL = 3;
/** Largest first. The second of each pair is for sizes whose product would be too large. */
const TYPED = [
  [1001, 603, 407],
  [101, 67, 43],
];
/** A caller out of sight may keep to sizes that fit vector loads. */
const PASSED = [
  [1000, 600, 408],
  [104, 72, 40],
];

/** For each order worth trying, the sizes to prefer, and then smaller ones. */
export function unequalSizes({ grid, block, numbers, sizes }: Parts, choice: Choice): Sizes[][] {
  const openIn = (values: readonly NumberValue[]): Variable[] =>
    [...new Set(values.flatMap(({ scalar }) => choice.ingredients(scalar)))].filter(
      (each) => (each.freedom === "input" || each.freedom === "parameter") && !each.sideOf && !each.type.isFloat,
    );
  const inBlock = openIn(block);
  const sizesIn = (values: readonly NumberValue[]): Variable[] =>
    openIn(values).filter((each) => !inBlock.includes(each) && choice.valueOf(each) > 1);
  const told = sizesIn([...grid, ...numbers]);
  const measuring = sizesIn([...grid, ...sizes]).filter((each) => told.includes(each));
  const [across = [], down = []] = grid.map((blocks) => sizesIn([blocks]));
  const sides = across.length === 1 && down.length === 1 && across[0] !== down[0] ? [...across, ...down] : [];
  const hasExtents = sizesIn(sizes).length > 0;
  // The inner size of a product measures neither the grid nor, out of sight, a buffer.
  const inner = sides.length > 0 && told.length <= MAX_UNEQUAL ? told.filter((each) => !sides.includes(each)) : [];
  // With a block for each row, the other size is the length of a row.
  const isByRows = told.length === 2 && across.length === 1 && grid[0]!.scalar === across[0] && down.length === 0;
  const outOfSight = isByRows ? [...across, ...told.filter((each) => each !== across[0])] : [...sides, ...inner];
  const unequal = hasExtents && told.length <= MAX_UNEQUAL ? measuring : outOfSight;
  const tables = unequal.every(({ freedom }) => freedom === "input") ? TYPED : PASSED;
  // One size that is typed has none to differ from, but may be odd.
  if (unequal.length < (hasExtents && tables === TYPED ? 1 : 2)) return [];
  // With no buffer to leave, only a grid with its axes swapped can show, and either order shows that.
  return (hasExtents && unequal.length > 1 ? [unequal, unequal.toReversed()] : [unequal]).map((order) =>
    tables.map((table) => new Map(order.map((variable, i) => [variable, table[i]!]))),
  );
}
