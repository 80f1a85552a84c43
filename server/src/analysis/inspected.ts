// What answers about one place in the text are made from, and how that place is found.
import type { Span } from "../syntax/ir";
import type { TranslationUnit } from "../syntax/unit";
import type { Trial } from "./facts";
import type { Surroundings } from "./checks/check";
import type { Program } from "./interpreter/program";
import type { Assumption } from "./summary";

export interface Inspected {
  readonly unit: TranslationUnit;
  readonly program: Program;
  readonly trials: readonly Trial[];
  readonly surroundings: Surroundings;
}

/** What was chosen on the host and what was guessed in the kernel. */
export function assumptionsOf({ case: each, run }: Trial): Assumption[] {
  return [
    ...each.assumptions,
    ...run.integers.filter(({ isGuessed }) => isGuessed).map(({ name, value }) => ({ name, value })),
  ];
}

/** The span's length if it holds the offset, so that the smallest is the innermost. */
export function lengthAround(unit: TranslationUnit, span: Span, offset: number): number {
  if (!unit.owns(span)) return Infinity;
  const { file, start, end } = unit.locate(span);
  return file === unit.file && start <= offset && offset <= end ? end - start : Infinity;
}

export function innermost<Item>(items: readonly Item[], length: (item: Item) => number): Item | undefined {
  const lengths = items.map(length);
  const least = lengths.reduce((a, b) => Math.min(a, b), Infinity);
  return least === Infinity ? undefined : items[lengths.indexOf(least)];
}
