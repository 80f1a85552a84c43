// The cost of each access in a kernel, and those that waste most of what they move.
import type { Span } from "../../syntax/ir";
import { CALLERS_ARGUMENT, GUESSED_ARGUMENT, NOT_OWN, OVERFLOWED, UNSIZED } from "../values/basis";
import { inLane, isLanes } from "../values/lanes";
import { alignmentOf, sizeOf } from "../values/types";
import { siteOf, type CostlyAccess, type Site } from "./faults";
import { laneCount, WARP_SIZE, type Access, type Trace } from "./trace";
import { costOf, SECTOR_BYTES, type Cost, type Request } from "./transactions";

export interface SiteCost {
  readonly site: Site;
  readonly cost?: Cost;
}

const WASTE_FACTOR = 4;
/** A few stray lanes cost too little to speak of. */
const LEAST_SECTORS = 8;
const CACHE_LINE_BYTES = 128;
const SMALL_STRUCT_BYTES = 16;
/** Swapped axes slow a kernel down once a warp can span this many rows, even at twice the ideal; see docs/analyser.md. */
const LEAST_SWAPPED_ROWS = 8;

/** Lanes that may run are counted in. Undefined if one of them has an address that is not known. */
export function requestOf(trace: Trace, access: Access, warp: number): Request | undefined {
  const request = Array.from({ length: WARP_SIZE }, (_, i) => {
    const lane = warp * WARP_SIZE + i;
    return lane < laneCount(trace) && inLane(access.active, lane) !== 0 ? inLane(access.offset, lane) : undefined;
  });
  return request.some(Number.isNaN) || access.basis & UNSIZED ? undefined : request;
}

export function warpCost(trace: Trace, access: Access, warp: number): Cost | undefined {
  const request = requestOf(trace, access, warp);
  return request && costOf(request, access.size, access.memory.space, access.op);
}

/** The first of the warps with the most threads in the access. */
export function fullestWarp(trace: Trace, { active }: Access): number {
  if (!isLanes(active)) return 0;
  const counts = Array.from({ length: Math.ceil(laneCount(trace) / WARP_SIZE) }, () => 0);
  active.forEach((on, lane) => (counts[Math.floor(lane / WARP_SIZE)]! += Number(on !== 0)));
  return counts.indexOf(Math.max(...counts));
}

/** Each place in the code that accesses memory, with its executions in order. */
function executionsBySite(trace: Trace): Access[][] {
  const bySpan = new Map<Span, Map<string, Access[]>>();
  for (const access of trace.accesses) {
    if (access.isCollective) continue;
    const byKind = bySpan.get(access.span) ?? new Map<string, Access[]>();
    const kind = `${access.op} ${access.memory.space} ${access.array}`;
    bySpan.set(access.span, byKind);
    if (!byKind.get(kind)?.push(access)) byKind.set(kind, [access]);
  }
  return [...bySpan.values()].flatMap((byKind) => [...byKind.values()]);
}

export function siteCosts(trace: Trace): SiteCost[] {
  return executionsBySite(trace).map(([first]) => ({
    site: siteOf(first!),
    cost: warpCost(trace, first!, fullestWarp(trace, first!)),
  }));
}

/** The bytes between a thread's own accesses that are near enough to be served together with this one. */
function bytesUsedTogether(trace: Trace, access: Access, lane: number, stride: number): number {
  const used = new Map<number, number>();
  for (const other of trace.accesses) {
    if (other.memory !== access.memory || (other.op === "load") !== (access.op === "load")) continue;
    const distance = inLane(other.offset, lane) - inLane(access.offset, lane);
    // Rounds of one loop follow each other too slowly to share more than a sector.
    const reach = other.span === access.span && stride > SECTOR_BYTES * 2 ? 1 : Math.min(stride, CACHE_LINE_BYTES);
    if (Math.abs(distance) < reach) used.set(distance, other.size);
  }
  const [least, most] = [Math.min(...used.keys()), Math.max(...used.keys())];
  const isLoop = trace.accesses.some(
    (other) =>
      other.span === access.span &&
      other !== access &&
      used.has(inLane(other.offset, lane) - inLane(access.offset, lane)),
  );
  return isLoop && used.size > 2 ? most - least + access.size : [...used.values()].reduce((sum, size) => sum + size, 0);
}

/** Whether the second thread takes the next element, or the same field of the next small struct. */
function areNeighbours({ offset, size }: Access, lane: number, next: number): boolean {
  const distance = Math.abs(inLane(offset, next) - inLane(offset, lane));
  return distance >= size && distance <= Math.max(size, SMALL_STRUCT_BYTES);
}

/** Whether threads along x take neighbours within a row. In a table with short rows, whole rows lie that close too. */
function isAlongX({ shape }: Trace, access: Access, lane: number): boolean {
  const [x, y, z] = shape.block;
  const distanceTo = (next: number): number => Math.abs(inLane(access.offset, next) - inLane(access.offset, lane));
  const across = [y > 1 ? distanceTo(lane + x) : 0, z > 1 ? distanceTo(lane + x * y) : 0];
  const isTaken = access.memory.space === "global" && inLane(access.active, lane + 1) !== 0;
  return isTaken && areNeighbours(access, lane, lane + 1) && !across.every((each) => each < distanceTo(lane + 1));
}

function contiguousAlong(trace: Trace, executions: readonly Access[], lane: number): CostlyAccess["contiguousAlong"] {
  const [access, next] = executions as [Access, Access?];
  const [x, y, z] = trace.shape.block;
  if (y > 1 && areNeighbours(access, lane, lane + x)) return "y";
  if (z > 1 && areNeighbours(access, lane, lane + x * y)) return "z";
  return next && Math.abs(inLane(next.offset, lane) - inLane(access.offset, lane)) === access.size ? "loop" : undefined;
}

function tileOf({ sharedArrays }: Trace, { memory }: Access): CostlyAccess["tile"] {
  const array = sharedArrays.find((shared) => shared.memory === memory);
  let row = array?.type;
  while (row?.kind === "array" && row.of.kind === "array") row = row.of;
  return row?.kind === "array" && row !== array!.type
    ? { name: array!.span, rowBytes: sizeOf(row), elementBytes: sizeOf(row.of) }
    : undefined;
}

function costlyAccess(trace: Trace, executions: readonly Access[], access: Access): CostlyAccess | undefined {
  const { memory, size, active, offset, basis } = access;
  if (!isLanes(offset) || basis & OVERFLOWED || (memory.space !== "global" && memory.space !== "shared"))
    return undefined;
  if (memory.space === "shared" && size > alignmentOf(access.type)) return undefined;
  const warp = fullestWarp(trace, access);
  const lanes = Array.from({ length: WARP_SIZE }, (_, i) => warp * WARP_SIZE + i).filter(
    (lane) => lane < offset.length && inLane(active, lane) !== 0,
  );
  const cost = warpCost(trace, access, warp);
  if (!cost || cost.transactions <= cost.ideal) return undefined;

  const [first] = lanes as [number];
  const stride = Math.abs(offset[lanes.find((lane) => offset[lane] !== offset[first])!]! - offset[first]!);
  const along = contiguousAlong(trace, executions, first);
  const isSideways = memory.space === "global" && (along === "y" || along === "z");
  const alongX = (isSideways ? trace.accesses : []).filter((other) => isAlongX(trace, other, first));
  const picksRow = lanes[1] === first + 1 && offset[first + 1] !== offset[first];
  const isSwapped = isSideways && picksRow && alongX.length === 0 && trace.shape.block[0] >= LEAST_SWAPPED_ROWS;
  const isWasteful =
    cost.transactions >= WASTE_FACTOR * cost.ideal && lanes.every((lane) => inLane(active, lane) === 1);
  if (!isSwapped && !isWasteful) return undefined;
  // A stride that is a guess, or up to a caller, may well be 1, unless the code shows that it is a row's length.
  if (basis & GUESSED_ARGUMENT && (!along || memory.space === "shared")) return undefined;
  if (basis & CALLERS_ARGUMENT && !along) return undefined;
  if (memory.space === "global" && !isSwapped) {
    const useful = Math.min(bytesUsedTogether(trace, access, first, stride), SECTOR_BYTES);
    if (cost.transactions < LEAST_SECTORS || cost.transactions * size < WASTE_FACTOR * cost.ideal * useful)
      return undefined;
  }

  return {
    kind: "costly-access",
    site: siteOf(access),
    ...cost,
    stride,
    contiguousAlong: along,
    isTranspose: alongX.some((other) => (other.op === "load") !== (access.op === "load")),
    isSerious: isWasteful && cost.transactions >= WARP_SIZE / 2,
    tile: tileOf(trace, access),
    basis: basis & NOT_OWN,
  };
}

export function findCostlyAccesses(trace: Trace): CostlyAccess[] {
  return executionsBySite(trace).flatMap((executions) => {
    // A stride that doubles each round, as in a naive reduction, only hurts in the later ones.
    const judged = executions[0]!.memory.space === "shared" ? executions.slice(0, 4) : executions.slice(0, 1);
    const faults = judged.flatMap((access) => costlyAccess(trace, executions, access) ?? []);
    return faults.sort((a, b) => b.transactions - a.transactions).slice(0, 1);
  });
}
