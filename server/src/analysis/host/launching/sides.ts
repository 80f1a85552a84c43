// The sides of a caller's arrays. Those of one array are free to differ; those of two may be tied by unstated rules.
import type { Variable } from "../../values/term";
import type { NumberValue } from "../../values/value";
import type { Choice } from "./choices";
import type { Parts } from "./launch-values";

const MAX_FREE_SIDES = 4;

function shareAnArray(a: Variable, b: Variable): boolean {
  return [...(a.sideOf ?? [])].some((array) => b.sideOf?.has(array));
}

/** Whether a buffer of this size must do for the grid, as the input of a pooling need not for any given output. */
export function fitsGrid(size: readonly Variable[], grid: ReadonlySet<Variable>): boolean {
  const others = [...grid].filter((variable) => variable.sideOf && !size.includes(variable));
  return size.every((variable) => grid.has(variable) || others.every((other) => shareAnArray(variable, other)));
}

/** The sides that may be smaller than all others that the launch uses, so that a mix-up between them shows. */
export function freeSides({ grid, block, numbers, sizes }: Parts, choice: Choice): Variable[] {
  const ingredients = (values: readonly NumberValue[]): Set<Variable> =>
    new Set(values.flatMap(({ scalar }) => choice.ingredients(scalar)));
  const [inGrid, used] = [ingredients(grid), ingredients([...numbers, ...grid, ...block])];
  const sides = [...used].filter(({ sideOf, settled }) => sideOf && settled === undefined);
  const isTelling = sides.length > 1 && sizes.some((size) => [...ingredients([size])].every((each) => used.has(each)));
  const isFree = (side: Variable): boolean =>
    sides.every((other) => shareAnArray(side, other) || (inGrid.has(side) && inGrid.has(other)));
  const free = sides.filter(isFree);
  if (isTelling) return free.slice(0, MAX_FREE_SIDES);
  // With no buffer to leave, only a grid with its axes swapped can show, and either side shows that.
  const [across, down] = grid.map((blocks) => free.find((side) => ingredients([blocks]).has(side)));
  return across && down && across !== down ? [down] : [];
}

export function hasSides({ grid }: Parts, choice: Choice): boolean {
  return grid.some(({ scalar }) => choice.ingredients(scalar).some(({ sideOf }) => sideOf));
}

export function restsOnOneArray(amounts: readonly NumberValue[], choice: Choice): boolean {
  const variables = amounts.flatMap(({ scalar }) => choice.ingredients(scalar));
  return variables.length > 0 && variables.every((a) => variables.every((b) => shareAnArray(a, b)));
}
