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

/** More than any block rounds 1000 up to. */
const LARGER_SIZE = 1400;
/** Up to this, it is a flag, or the size of a filter. */
const SMALL_SIZE = 16;

function openSizes(block: Parts["block"], choice: Choice): (values: readonly NumberValue[]) => Variable[] {
  const openIn = (values: readonly NumberValue[]): Variable[] =>
    [...new Set(values.flatMap(({ scalar }) => choice.ingredients(scalar)))].filter(
      (each) =>
        (each.freedom === "input" || each.freedom === "parameter") &&
        !each.sideOf &&
        !each.type.isFloat &&
        each.origin !== "gpu",
    );
  const inBlock = openIn(block);
  return (values) => openIn(values).filter((each) => !inBlock.includes(each) && choice.valueOf(each) > SMALL_SIZE);
}

/**
 * For a flat grid of flat blocks, sizes that show all that the usual ones do: work for several blocks, and a second size that differs
 * from the first where no buffer's size is in sight.
 */
export function tellingSizes({ grid, block, numbers, sizes }: Parts, choice: Choice, perBlock = 0): Sizes | undefined {
  const sizesIn = openSizes(block, choice);
  const [inGrid, told] = [sizesIn(grid), sizesIn([...grid, ...numbers])];
  if (inGrid.length === 0 || sizesIn(grid.slice(1)).length > 0 || block[1]!.scalar !== 1) return undefined;
  const isPair = told.length === 2 && sizesIn(sizes).length === 0;
  const usual = choice.valueOf(inGrid[0]!);
  const isOneBlock =
    inGrid.length === 1 && perBlock >= usual && choice.valueOf(grid[0]!.scalar) === 1 && (isPair || told.length === 1);
  const factor = isOneBlock ? 2 * Math.ceil(perBlock / usual) + 1 : 1;
  const second = inGrid.length === 1 ? LARGER_SIZE * factor : PASSED[0]![1]!;
  return isPair || isOneBlock ? new Map(told.map((each, i) => [each, i === 0 ? usual * factor : second])) : undefined;
}

/** For each order worth trying, the sizes to prefer, and then smaller ones. */
export function unequalSizes({ grid, block, numbers, sizes }: Parts, choice: Choice): Sizes[][] {
  const sizesIn = openSizes(block, choice);
  const told = sizesIn([...grid, ...numbers]);
  const measuring = sizesIn([...grid, ...sizes]).filter((each) => told.includes(each));
  const [across = [], down = []] = grid.map((blocks) => sizesIn([blocks]));
  const sides = across.length === 1 && down.length === 1 && across[0] !== down[0] ? [...across, ...down] : [];
  const hasExtents = sizesIn(sizes).length > 0;
  // The inner size of a product measures neither the grid nor, out of sight, a buffer.
  const inner = sides.length > 0 && told.length <= MAX_UNEQUAL ? told.filter((each) => !sides.includes(each)) : [];
  const unequal = hasExtents && told.length <= MAX_UNEQUAL ? measuring : [...sides, ...inner];
  const tables = unequal.every(({ freedom }) => freedom === "input") ? TYPED : PASSED;
  // One size that is typed has none to differ from, but may be odd.
  if (unequal.length < (hasExtents && tables === TYPED ? 1 : 2)) return [];
  // With no buffer to leave, only a grid with its axes swapped can show, and either order shows that.
  return (hasExtents && unequal.length > 1 ? [unequal, unequal.toReversed()] : [unequal]).map((order) =>
    tables.map((table) => new Map(order.map((variable, i) => [variable, table[i]!]))),
  );
}
