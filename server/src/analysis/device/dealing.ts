// Indices that deal the work out wrongly: blocks that do not follow each other, and rows of the wrong length.
import type { FunctionDeclaration } from "../../syntax/ir";
import { nodesOfKind } from "../../syntax/walk";
import { namesIn, simpleName } from "../interpreter/shapes";
import { volume } from "../scenario";
import type { Dim3 } from "../summary";
import { AXES, AXIS_NAMES, CHOSEN, GUESSED, NOT_OWN, OVERFLOWED, UNSIZED, type Axis } from "../values/basis";
import { inLane, isLanes } from "../values/lanes";
import { merged, without } from "../values/ranges";
import type { Footprints } from "./coverage";
import { runBlock, type BlockRun, type Execution } from "./execution";
import { siteOf, touchOf, type Misdealt, type WrongRows } from "./faults";
import { reachOf } from "./reach";
import { certainOffset, lanesOf, threadId, type Access } from "./trace";
import { comparisonsIn } from "./workload";

function isPlain({ memory, supposition, basis, trust, range, origin }: Access): boolean {
  const isSound = !supposition && !((basis | trust) & (GUESSED | UNSIZED | OVERFLOWED));
  return memory.space === "global" && memory.key !== "" && isSound && range[0] === origin;
}

/** How many elements the launch is for, if it has a thread for each. */
function itemsOf({ scenario: { rounding } }: Execution, first: BlockRun, access: Access): number | undefined {
  const { grid, block } = first.shape;
  const { memory, size, origin, op } = access;
  // Where no index tells the blocks apart, it does not matter how each deals out its own items.
  const perThread = first.builtIns.has("blockIdx.x") ? 1 : Math.ceil((rounding[0]?.perBlock ?? 1) / block[0]);
  const along = (axis: Axis): number =>
    rounding[axis]?.perBlock === block[axis] * (axis === 0 ? perThread : 1)
      ? rounding[axis].work
      : grid[axis] * block[axis] > 1
        ? NaN
        : 1;
  // With no size to go by, what is only read may be a small table that every block needs.
  const isTable = op === "load" && [...first.builtIns].some((name) => name.startsWith("blockIdx"));
  if (!first.accesses.some((each) => each.op !== "load" && each.memory.space === "global")) return undefined;
  const items = memory.extent ? (memory.extent.value - origin) / size : isTable ? NaN : along(0) * along(1) * along(2);
  const threads = volume(grid) * volume(block) * perThread;
  return items > volume(block) && items <= threads && threads < 4 * items ? items : undefined;
}

/** By how many threads' worth the address moves from one block to the next. */
function stepAlong(execution: Execution, traces: readonly BlockRun[], access: Access, axis: Axis): number {
  const { shape } = traces[0]!;
  const index = AXES.map((each) => Number(each === axis)) as unknown as Dim3;
  const next = traces.find(({ blockIndex }) => blockIndex.join() === index.join()) ?? runBlock(execution, shape, index);
  const there = next.accesses.find(({ span, op }) => span === access.span && op === access.op);
  const neighbour = [1, shape.block[0], shape.block[0] * shape.block[1]][axis]!;
  const start = inLane(access.offset, 0);
  return (inLane(there?.offset ?? NaN, 0) - start) / (inLane(access.offset, neighbour) - start);
}

function slipOf(
  { shape: { grid, block }, builtIns }: BlockRun,
  axis: Axis,
  step: number,
): Misdealt["slip"] | undefined {
  const reads = (variable: string): boolean => builtIns.has(`${variable}.${AXIS_NAMES[axis]}`);
  if (step === block[axis] || !Number.isInteger(step)) return undefined;
  if (!reads("blockIdx")) return "no-block";
  if (step === grid[axis] && reads("gridDim")) return "grid-for-block";
  if (step === 1) return "no-width";
  return step < block[axis] || block.includes(step) ? "other-width" : undefined;
}

/** A launch has a thread for each element, and yet its index brings none to some of them. */
export function findMisdealt(execution: Execution, traces: readonly BlockRun[], footprints: Footprints): Misdealt[] {
  const first = traces[0]!;
  const { grid, block, gridBasis, blockBasis } = first.shape;
  if ([blockBasis, ...gridBasis].some((basis) => basis & GUESSED)) return [];
  const candidates = first.accesses.filter((access) => !access.round && !access.isUpToData && isPlain(access));
  for (const access of candidates.sort((a, b) => Number(a.op === "load") - Number(b.op === "load"))) {
    const { memory, origin, size, op } = access;
    const items = itemsOf(execution, first, access);
    const { touched, written } = footprints.get(memory.key)!;
    if (!items || (op === "load" ? touched : written!)[1] >= origin + items * size) continue;
    for (const axis of AXES.filter((each) => grid[each] > 1 && block[each] > 1)) {
      const step = stepAlong(execution, traces, access, axis);
      const slip = slipOf(first, axis, step);
      // Blocks that add to the same cells mean to.
      if (op === "atomic" && step === 0 && slip === "other-width") continue;
      const reach = slip && reachOf(execution, first)?.get(memory.key);
      const [writes, reads] = [reach?.written.may, op === "load" ? reach?.read.may : []];
      const [gap] = writes && reads ? without([[origin, origin + items * size]], merged([...writes, ...reads])) : [];
      if (!slip || !gap) continue;
      const isPacked = isLanes(access.active) && access.active.filter(Boolean).length === step;
      const missed = Math.ceil((gap[0] - origin) / access.unit);
      const basis = (access.basis | access.trust | gridBasis[axis]) & NOT_OWN;
      return [{ kind: "misdealt", site: siteOf(access), axis, slip, step, missed, items, isPacked, basis }];
    }
  }
  return [];
}

/** The sizes that the launch counts its threads, or the kernel its loops, up to. A pitch is none of them. */
function dimensionsOf({ kernel, scenario }: Execution, { integers, bounds, shape }: BlockRun): Map<number, string> {
  const compared = new Set(
    comparisonsIn(kernel).flatMap((node) => (node.kind === "binary" ? [node.left, node.right].map(simpleName) : [])),
  );
  const counts = [
    ...bounds.map(({ limit }) => limit),
    ...scenario.rounding.flatMap((each) => each?.work ?? []),
    ...(shape.gridBasis[0] & CHOSEN && !scenario.rounding[0] ? [shape.grid[0]] : []),
  ];
  const named = [...integers].map(([name, { scalar }]) => [scalar as number, name] as const);
  return new Map([
    ...counts.map((count) => [count, String(count)] as const),
    ...named.filter(([value, name]) => compared.has(name) || (counts.includes(value) && namesIn(kernel).has(name))),
  ]);
}

/** A loop takes in the size itself, as `j <= n` does. */
function loopsThrough(kernel: FunctionDeclaration, size: string): boolean {
  return nodesOfKind(kernel, "loop").some(
    ({ condition }) =>
      condition?.kind === "binary" && condition.operator === "<=" && simpleName(condition.right) === size,
  );
}

/** A table of `rows` × `columns` ends at their product. One that ends elsewhere was indexed with another of the sizes. */
export function findWrongRows(execution: Execution, traces: readonly BlockRun[], footprints: Footprints): WrongRows[] {
  const first = traces[0]!;
  const dimensions = first.integers.size + first.bounds.length > 1 ? dimensionsOf(execution, first) : new Map();
  const sizes = [...dimensions.keys()].filter((size: number) => size > 2) as number[];
  if (sizes.length < 2 || sizes.length > 4) return [];
  return [...footprints].flatMap(([key, { touched }]): WrongRows[] => {
    const access = first.accesses.find(({ memory }) => memory.key === key);
    if (!access || !isPlain(access) || access.size !== access.unit) return [];
    const end = (touched[1] - access.origin) / access.unit;
    const pairs = sizes.flatMap((a) => sizes.map((b) => [a, b] as const));
    if (pairs.some(([a, b]) => end % (a * b) === 0)) return [];
    const shapes = pairs.flatMap(([rows, columns]) =>
      sizes.filter((pitch) => (rows - 1) * pitch + columns === end).map((pitch) => ({ rows, columns, pitch })),
    );
    for (const [rows, pitch] of pairs)
      if (rows * pitch + 1 === end && loopsThrough(execution.kernel, dimensions.get(pitch) as string))
        shapes.push({ rows, columns: pitch + 1, pitch });
    const { extent } = access.memory;
    const shape = shapes.find(({ rows, columns }) => !extent || extent.value === rows * columns * access.unit);
    if (!shape || (extent && shape.pitch > shape.columns)) return [];
    // An index that is held below both lies in a part of a wider table.
    const limitsAlong = (axis: Axis): number[] =>
      first.bounds.flatMap((each) => (each.axis === axis ? each.limit : []));
    if (AXES.some((axis) => [shape.pitch, shape.columns].every((size) => limitsAlong(axis).includes(size)))) return [];
    const trace = traces.find(({ accesses }) =>
      accesses.some((it) => it.memory.key === key && it.range[1] === touched[1]),
    )!;
    const last = trace.accesses.find(({ memory, range }) => memory.key === key && range[1] === touched[1])!;
    const offset = touched[1] - last.size;
    const lanes = lanesOf(trace);
    const touch = touchOf(
      last,
      threadId(
        trace,
        lanes.findLast((lane) => certainOffset(last, lane) === offset)!,
      ),
      offset,
    );
    const names = { pitch: dimensions.get(shape.pitch) as string, columns: dimensions.get(shape.columns) as string };
    const basis = (last.basis | last.trust) & NOT_OWN;
    return [{ kind: "wrong-rows", touch, ...shape, names, isSizeSeen: extent !== undefined, basis }];
  });
}
