// Sets of bytes, as sorted ranges that do not touch.
import { firstIndexWhere } from "../../source/halving";

/** An empty range runs backwards. */
export type ByteRange = readonly [start: number, end: number];
export type Bytes = readonly ByteRange[];

export function merged(ranges: Iterable<ByteRange>): Bytes {
  const result: [number, number][] = [];
  for (const [start, end] of [...ranges].sort((a, b) => a[0] - b[0])) {
    const last = result.at(-1);
    if (last && start <= last[1]) last[1] = Math.max(last[1], end);
    else if (start < end) result.push([start, end]);
  }
  return result;
}

export function common(a: Bytes, b: Bytes): Bytes {
  const result: ByteRange[] = [];
  for (let i = 0, j = 0; i < a.length && j < b.length;) {
    const [start, end] = [Math.max(a[i]![0], b[j]![0]), Math.min(a[i]![1], b[j]![1])];
    if (start < end) result.push([start, end]);
    if (a[i]![1] < b[j]![1]) i++;
    else j++;
  }
  return result;
}

export function without(a: Bytes, b: Bytes): Bytes {
  const edges = [-Infinity, ...b.flat(), Infinity];
  return common(
    a,
    Array.from({ length: b.length + 1 }, (_, i): ByteRange => [edges[2 * i]!, edges[2 * i + 1]!]),
  );
}

/** Whether all of the range lies in the set. */
export function holds(bytes: Bytes, [start, end]: ByteRange): boolean {
  const range = bytes[firstIndexWhere(bytes, (each) => each[1] > start)];
  return range !== undefined && range[0] <= start && end <= range[1];
}

export function overlap(a: ByteRange | undefined, b: ByteRange | undefined): boolean {
  return a !== undefined && b !== undefined && a[0] < b[1] && b[0] < a[1];
}

export function hull(a: ByteRange | undefined, b: ByteRange): ByteRange {
  return a ? [Math.min(a[0], b[0]), Math.max(a[1], b[1])] : b;
}

export function countOf(bytes: Bytes): number {
  return bytes.reduce((sum, [start, end]) => sum + end - start, 0);
}
