// What one warp's request costs. The model is checked against hardware counters in test/content/patterns.
import type { AccessOperation, MemorySpace } from "../summary";
import { WARP_SIZE } from "./trace";

export const SECTOR_BYTES = 32;
const BANK_BYTES = 4;
const BANKS = 32;

export interface Cost {
  readonly transactions: number;
  readonly ideal: number;
}

/** Byte offsets of a warp's lanes; undefined for an idle one. */
export type Request = readonly (number | undefined)[];

function unitsTouched(request: Request, size: number, unit: number): Set<number> {
  const units = new Set<number>();
  for (const offset of request) {
    if (offset === undefined) continue;
    for (let index = Math.floor(offset / unit); index * unit < offset + size; index++) units.add(index);
  }
  return units;
}

function globalCost(request: Request, size: number): Cost {
  const distinct = new Set(request.filter((offset) => offset !== undefined)).size;
  const transactions = unitsTouched(request, size, SECTOR_BYTES).size;
  return { transactions, ideal: Math.min(transactions, Math.ceil((distinct * size) / SECTOR_BYTES)) };
}

/** Wide accesses go in phases of 128 bytes. Loads whose neighbouring lanes agree go in phases twice as wide. */
function sharedCost(request: Request, size: number, op: AccessOperation): Cost {
  const agreesWith = (partner: number): boolean =>
    request.every((offset, lane) => offset === undefined || (request[lane ^ partner] ?? offset) === offset);
  const isPaired =
    op === "load" &&
    request.every((offset, lane) => (offset === undefined) === (request[lane ^ 1] === undefined)) &&
    (agreesWith(1) || agreesWith(2));
  const lanesPerPhase = Math.min(WARP_SIZE, ((BANKS * BANK_BYTES) / size) * (isPaired ? 2 : 1));
  let transactions = 0;
  let ideal = 0;
  for (let first = 0; first < WARP_SIZE; first += lanesPerPhase) {
    const words = unitsTouched(request.slice(first, first + lanesPerPhase), size, BANK_BYTES);
    const depths = new Array<number>(BANKS).fill(0);
    for (const word of words) depths[word & (BANKS - 1)]!++;
    transactions += Math.max(...depths);
    ideal += Math.ceil(words.size / BANKS);
  }
  return { transactions, ideal };
}

/** Constant memory serves one address at a time. */
function constantCost(request: Request): Cost {
  return { transactions: new Set(request.filter((offset) => offset !== undefined)).size, ideal: 1 };
}

export function costOf(request: Request, size: number, space: MemorySpace, op: AccessOperation): Cost | undefined {
  switch (space) {
    case "global":
      return globalCost(request, size);
    case "shared":
      return [1, 2, 4, 8, 16].includes(size) ? sharedCost(request, size, op) : undefined;
    case "constant":
      return constantCost(request);
    case "local":
      return undefined;
  }
}
