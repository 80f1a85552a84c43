import { placeOf, type Explanation } from "../../server/src/api";
import type { Namer } from "../workspace";

export function formatJson({ kernels, launches, isOneLine }: Explanation, nameOf: Namer): string {
  const described = kernels.map(({ name, nameLocation, block, isBlockAssumed, assumptions, skipped, accesses }) => ({
    name,
    file: nameOf(placeOf(nameLocation).file),
    cell: placeOf(nameLocation).cell,
    line: placeOf(nameLocation).line,
    block,
    blockAssumed: isBlockAssumed,
    assumptions: assumptions.map((assumed) => ({ name: assumed.name, value: assumed.value })),
    skipped,
    accesses: accesses.map((access) => {
      const { location, array, space, op, transactions, ideal } = access;
      const lanes = isOneLine ? access.picture()?.lanes : undefined;
      const { file: written, cell, line, column } = placeOf(location);
      const file = written === placeOf(nameLocation).file ? undefined : nameOf(written);
      return { file, cell, line, column, array, space, op, transactions, ideal, lanes };
    }),
  }));
  const grids = launches.map(({ kernel, grid, block, data, remainder, assumptions }) => ({
    kernel,
    grid,
    block,
    data,
    remainder,
    assumptions,
  }));
  return `${JSON.stringify({ kernels: described, launches: isOneLine ? grids : undefined }, null, 2)}\n`;
}
