// Accesses that leave their array.
import type { Span } from "../../syntax/ir";
import { volume, type DeviceMemory, type Scenario } from "../scenario";
import {
  AXES,
  BLOCK_AXES,
  blockAxis,
  CHOSEN,
  FROM_CALLER,
  GUESSED,
  GUESSED_ARGUMENT,
  GUESSED_BLOCK,
  GUESSED_GRID,
  NOT_OWN,
  OVERFLOWED,
  threadAxis,
  UNSIZED,
  type Axis,
} from "../values/basis";
import { inLane, isLanes, type DeviceScalar } from "../values/lanes";
import { sizeOf, typeKey } from "../values/types";
import type { NumberValue, PointerValue } from "../values/value";
import type { DeviceMachine } from "./machine";
import { subscriptsOf, touchOf, type DeviceFault, type Overrun } from "./faults";
import { byteRange, certainOffset, laneCount, threadId, type Access, type Shape, type Trace } from "./trace";

function firstLane(trace: Trace, test: (lane: number) => boolean): number | undefined {
  for (let lane = 0; lane < laneCount(trace); lane++) if (test(lane)) return lane;
  return undefined;
}

function unguardedAxes({ basis, guards }: Access, { shape }: Trace): Axis[] {
  const bitsOf = (axis: Axis): number =>
    shape.grid[axis] > 1 ? blockAxis(axis) : shape.block[axis] > 1 ? threadAxis(axis) : 0;
  return AXES.filter((axis) => basis & bitsOf(axis) && !(guards & bitsOf(axis)));
}

/** Whether the access and the extent rest on values that belong together. */
export function isCredible({
  memory,
  basis,
  trust,
  localTrust,
  round,
  supposition,
  type,
  isCollective,
}: Access): boolean {
  const { extent, element, space } = memory;
  if (!extent || supposition || (isCollective && space === "shared") || basis & OVERFLOWED) return false;
  if ((basis | extent.basis) & UNSIZED && !(element && typeKey(element) === typeKey(type) && extent.basis & UNSIZED))
    return false;
  if ((basis | extent.basis) & GUESSED) return false;
  // An array of fixed size says which values the program allows; a chosen one proves nothing against it.
  if (extent.basis & CHOSEN) return !(trust & GUESSED) && (space === "global" || !(extent.basis & FROM_CALLER));
  return !((basis | (round?.basis ?? 0) | (space === "global" ? trust : localTrust)) & NOT_OWN);
}

/** Whether the launch has threads to spare. If it has none, the index is wrong and no guard is missing. */
function hasSurplus({ rounding }: Scenario, { grid, block }: Shape, elements: number): boolean {
  return (
    rounding.some((each) => each?.direction === "up" && each.work % each.perBlock !== 0) ||
    volume(grid) * volume(block) > elements
  );
}

function isAtWork({ rounding }: Scenario, trace: Trace, { basis }: Access, lane: number): boolean {
  const { shape, builtIns } = trace;
  const { thread, block } = threadId(trace, lane);
  const isOwn = AXES.some((axis) => basis & threadAxis(axis));
  const isWithin = (axis: Axis): boolean => {
    const { work, perBlock } = rounding[axis] ?? { work: 1, perBlock: 1 };
    const within = isOwn ? (perBlock === shape.block[axis] ? thread[axis] : perBlock - 1) : 0;
    return rounding[axis] ? block[axis] * perBlock + within < work : shape.grid[axis] * shape.block[axis] === 1;
  };
  return (
    (basis & BLOCK_AXES) !== 0 && AXES.every(isWithin) && ![...builtIns].some((name) => name.startsWith("gridDim"))
  );
}

function overrunOf(scenario: Scenario, trace: Trace, access: Access): Overrun | undefined {
  const { memory, range, size, unit, origin } = access;
  const { value: extent, basis } = memory.extent!;
  if (range[0] >= 0 && range[1] <= extent) return undefined;
  const lane = firstLane(
    trace,
    (lane) => certainOffset(access, lane) < 0 || certainOffset(access, lane) + size > extent,
  );
  if (lane === undefined) return undefined;
  const offset = certainOffset(access, lane);
  const isPastBuffer = offset >= 0 && memory.space === "global";
  const isSurplus = isPastBuffer && hasSurplus(scenario, trace.shape, extent / size);
  const overrun: Overrun = {
    kind: "overrun",
    touch: touchOf(access, threadId(trace, lane), offset < 0 ? offset : Math.max(offset, extent)),
    length: Math.max(0, Math.floor((extent - origin) / unit)),
    unguarded: isSurplus ? unguardedAxes(access, trace) : [],
    isAtWork: isPastBuffer && isAtWork(scenario, trace, access, lane),
    basis: (access.basis | access.trust | basis) & NOT_OWN,
  };
  const table = memory.declared;
  if (offset < extent || isSurplus || table?.kind !== "array" || table.of.kind !== "array") return overrun;
  const touch = { ...overrun.touch, subscripts: subscriptsOf(table, offset) };
  return { ...overrun, touch, length: table.length, dimension: "rows" };
}

/** An index past the end of its row, which lands in the next one. */
function rowOverrunOf(trace: Trace, access: Access): Overrun | undefined {
  const { subscript, memory, active, supposition, round, localTrust, size } = access;
  if (!subscript || !memory.declared || supposition) return undefined;
  const { index, length } = subscript;
  if ((index.basis | (round?.basis ?? 0) | localTrust) & NOT_OWN) return undefined;
  const columns = index.scalar as DeviceScalar;
  if (!(byteRange(columns, active, 0)[1] >= length)) return undefined;
  const lane = firstLane(trace, (lane) => inLane(columns, lane) >= length && certainOffset(access, lane) >= 0);
  if (lane === undefined) return undefined;
  const [offset, column] = [certainOffset(access, lane), inLane(columns, lane)];
  const subscripts = subscriptsOf(memory.declared, offset - column * size).with(-1, column);
  const touch = { ...touchOf(access, threadId(trace, lane), offset), subscripts };
  const staysInside = access.range[1] <= (memory.extent?.value ?? Infinity);
  return { kind: "overrun", touch, length, dimension: "row", staysInside, unguarded: [], basis: 0 };
}

/** `x[i - 1]` in thread 0, of a parameter whose launch is out of sight. */
function underrunOf(trace: Trace, access: Access): Overrun | undefined {
  const { memory, range, basis, supposition } = access;
  if (!memory.isGuessed || !(range[0] < 0) || supposition || basis & (GUESSED_ARGUMENT | UNSIZED)) return undefined;
  const lane = firstLane(trace, (lane) => certainOffset(access, lane) < 0)!;
  const touch = touchOf(access, threadId(trace, lane), certainOffset(access, lane));
  const assumed = trace.shape.gridBasis[0] & GUESSED ? GUESSED_GRID : CHOSEN | FROM_CALLER;
  return { kind: "overrun", touch, length: NaN, unguarded: [], basis: assumed };
}

/** The first thread of the first block runs under every launch, so its overrun holds though the shape was guessed. */
function firstThreadOverrunOf(scenario: Scenario, trace: Trace, access: Access): Overrun | undefined {
  const { memory, basis, localTrust, round, supposition, size } = access;
  const offset = memory.extent?.basis === 0 && memory.space !== "global" ? certainOffset(access, 0) : NaN;
  if (!(offset < 0 || offset + size > (memory.extent?.value ?? NaN)) || supposition || trace.blockIndex.some(Boolean))
    return undefined;
  const assumed = (basis | localTrust | (round?.basis ?? 0)) & (NOT_OWN | UNSIZED | OVERFLOWED);
  const readsShape = [...trace.builtIns].some((name) => name.includes("Dim."));
  return assumed === GUESSED_BLOCK && !readsShape && !access.isCollective
    ? overrunOf(scenario, trace, access)
    : undefined;
}

/** Every thread uses the element of its own number, whatever the sizes that an earlier loop has tested. */
function isOneEach({
  memory: { space, extent },
  offset,
  size,
  range,
  basis,
  guards,
  round,
  supposition,
  isCollective,
}: Access): boolean {
  if (space !== "shared" || extent?.basis !== 0 || range[1] <= extent.value || round || supposition || isCollective)
    return false;
  return !((basis | guards) & (NOT_OWN | UNSIZED)) && isLanes(offset) && offset.every((at, lane) => at === lane * size);
}

/** @param hasOneSize Any other integer argument may say where the work starts, or that there is a halo. */
export function findOverruns(scenario: Scenario, trace: Trace, hasOneSize: boolean): Overrun[] {
  const overruns: Overrun[] = [];
  for (const access of trace.accesses) {
    const overrun =
      rowOverrunOf(trace, access) ??
      (isCredible(access) || isOneEach(access)
        ? overrunOf(scenario, trace, access)
        : (firstThreadOverrunOf(scenario, trace, access) ?? (hasOneSize ? underrunOf(trace, access) : undefined)));
    if (overrun) overruns.push(overrun);
  }
  return overruns;
}

export function findIndexOverflows(trace: Trace): DeviceFault[] {
  return [...trace.overflows].flatMap(([position, { values, type, span }]): DeviceFault[] => {
    const access = trace.accesses.slice(position).find(({ basis }) => basis & OVERFLOWED);
    if (!access || access.supposition || (access.basis | access.trust) & NOT_OWN) return [];
    const limit = type === "int" ? 2 ** 31 : 2 ** 32;
    const lane = firstLane(trace, (lane) => inLane(access.active, lane) === 1 && inLane(values, lane) >= limit);
    if (lane === undefined) return [];
    const touch = touchOf(access, threadId(trace, lane), certainOffset(access, lane));
    return [{ kind: "index-overflow", touch, type, wanted: inLane(values, lane), computed: span, basis: 0 }];
  });
}

/** A 32-bit index that comes from data, from the start of a buffer that has more elements than it can count. */
export function noteNarrowIndex(m: DeviceMachine, pointer: PointerValue, index: NumberValue, span: Span): void {
  const { type, offset, label = "" } = pointer;
  const memory = pointer.memory as DeviceMemory | undefined;
  const length = memory?.extent?.basis === 0 && offset === 0 ? memory.extent.value / sizeOf(type.to) : 0;
  if (length > 2 ** (index.type.isSigned ? 31 : 32) && m.state.isLive)
    m.trace.faults.push({ kind: "narrow-index", span, array: label, length, type: index.type.name, basis: 0 });
}
