// Matches what a run measured, line by line, to the accesses whose cost cannot be predicted.
import type { AccessOperation, MemorySpace } from "../analysis/summary";

/** Lines start at 1. */
export interface WrittenAccess {
  readonly array: string;
  readonly space: MemorySpace;
  readonly op: AccessOperation;
  readonly line: number;
  readonly endLine: number;
}

/** Sums over the warp requests of one line's accesses of one kind. */
export interface Measurement {
  readonly line: number;
  readonly space: MemorySpace;
  readonly operation: AccessOperation;
  /** The array, where the run knew it. */
  readonly name?: string;
  readonly requests: number;
  readonly transactions: number;
  readonly ideal: number;
}

/** Averages for one warp request. */
export interface MeasuredCost {
  readonly transactions: number;
  readonly ideal: number;
  readonly requests: number;
  /** The arrays of the accesses that the average is over. A run cannot tell apart all those of one line. */
  readonly arrays: readonly string[];
}

/** `all` holds each access of the file once, and `measurements` are of that file. */
export function measuredCostOf(
  access: WrittenAccess,
  all: readonly WrittenAccess[],
  measurements: readonly Measurement[],
): MeasuredCost | undefined {
  const { array, space, op, line, endLine } = access;
  const alike = all.filter(
    (each) => each.space === space && each.op === op && each.line <= endLine && line <= each.endLine,
  );
  const here = measurements.filter(
    (each) => each.space === space && each.operation === op && line <= each.line && each.line <= endLine,
  );
  const isNamed = (name: string | undefined): boolean => name !== undefined && here.some((each) => each.name === name);
  // A pointer may go by another name in the run, so what no name accounts for belongs to the accesses that are left.
  const isOwn = (name: string | undefined): boolean =>
    isNamed(array) ? name === array : !(isNamed(name) && alike.some((each) => each.array === name));
  const own = here.filter(({ name }) => isOwn(name));
  const sum = (field: "requests" | "transactions" | "ideal"): number =>
    own.reduce((total, each) => total + each[field], 0);
  const requests = sum("requests");
  if (requests === 0) return undefined;
  const arrays = alike.map((each) => each.array).filter(isOwn);
  return { transactions: sum("transactions") / requests, ideal: sum("ideal") / requests, requests, arrays };
}
