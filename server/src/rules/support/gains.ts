// Whether the cure of a cost is worth speaking of. `bench/costs.cu` measures what these numbers stand for.
import type { Effort, Waste } from "../../analysis/device/waste";
import type { Found, ProgramFacts, Trial } from "../../analysis/facts";
import { volume } from "../../analysis/scenario";
import { NOT_OWN } from "../../analysis/values/basis";

export const LEAST_GAIN = 1.1;

/** How many operations on floats a GPU does in the time that it moves one byte. */
export const OPERATIONS_PER_BYTE = 10;

/** In operations on floats. */
export function timeOf({ operations, bytes }: Effort, perByte = OPERATIONS_PER_BYTE): number {
  return Math.max(operations, bytes * perByte, 1);
}

export function wasteOf<Kind extends Waste["kind"]>(facts: ProgramFacts, kind: Kind): Found<Waste & { kind: Kind }>[] {
  return facts.trials.flatMap((trial) =>
    trial.run.waste
      .filter((fault): fault is Waste & { kind: Kind } => fault.kind === kind)
      .map((fault) => ({ fault, trial })),
  );
}

/** The blocks of the grid. Infinite where their number grows with something that the program leaves open. */
export function mostBlocks({ run: { shape } }: Trial): number {
  const grows = shape.grid.some((blocks, axis) => blocks > 1 && shape.gridBasis[axis]! & NOT_OWN);
  return grows ? Infinity : volume(shape.grid);
}
