/**
 * The last whole number from `low` and below `high` for which a test holds that fails for all later ones.
 * The test is put to neither end: it is taken to hold for `low`.
 */
export function lastWhere(low: number, high: number, holds: (index: number) => boolean): number {
  while (high - low > 1) {
    const middle = Math.floor((low + high) / 2);
    if (holds(middle)) low = middle;
    else high = middle;
  }
  return low;
}

/** The index of the first item that passes a test which all later ones pass too; the length if there is none. */
export function firstIndexWhere<Item>(items: readonly Item[], holds: (item: Item) => boolean): number {
  return lastWhere(-1, items.length, (index) => !holds(items[index]!)) + 1;
}
