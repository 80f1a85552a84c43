import { positionAt, type Explanation } from "../../server/src/api";
import type { Namer } from "../workspace";

export function formatJson({ kernels, launches, isOneLine }: Explanation, nameOf: Namer): string {
  const described = kernels.map(({ name, nameLocation, block, isBlockAssumed, assumptions, skipped, accesses }) => ({
    name,
    file: nameOf(nameLocation.file.path),
    line: positionAt(nameLocation.file, nameLocation.start).line,
    block,
    blockAssumed: isBlockAssumed,
    assumptions: assumptions.map((assumed) => ({ name: assumed.name, value: assumed.value })),
    skipped,
    accesses: accesses.map((access) => {
      const { location, array, space, op, transactions, ideal } = access;
      const lanes = isOneLine ? access.picture()?.lanes : undefined;
      const file = location.file.path === nameLocation.file.path ? undefined : nameOf(location.file.path);
      return { file, ...positionAt(location.file, location.start), array, space, op, transactions, ideal, lanes };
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
