// What a buffer's bar shows, worked out from the bytes that a launch must and may reach.
import type { BufferPicture, ByteRange, ByteSet } from "../../../server/src/api";

type Ranges = readonly ByteRange[];

export interface Part {
  readonly must: Ranges;
  /** It may or may not reach these. */
  readonly doubtful: Ranges;
}

export type PartName = "writtenBefore" | "read" | "written" | "untouched" | "outside";

const EVERYWHERE: Ranges = [[-Infinity, Infinity]];

function union(...all: Ranges[]): Ranges {
  const joined: [number, number][] = [];
  for (const [start, end] of all.flat().toSorted(([a], [b]) => (a < b ? -1 : Number(a > b)))) {
    const last = joined.at(-1);
    if (last && start <= last[1]) last[1] = Math.max(last[1], end);
    else if (start < end) joined.push([start, end]);
  }
  return joined;
}

function complement(ranges: Ranges): Ranges {
  const edges = [-Infinity, ...union(ranges).flat(), Infinity];
  return edges.flatMap((edge, at): Ranges => (at % 2 === 0 && edge < edges[at + 1]! ? [[edge, edges[at + 1]!]] : []));
}

function without(ranges: Ranges, taken: Ranges): Ranges {
  return complement(union(complement(ranges), taken));
}

function partWithin(area: Ranges, { must, may }: ByteSet): Part {
  const rest = complement(area);
  return { must: without(must, rest), doubtful: without(may ?? EVERYWHERE, union(must, rest)) };
}

export function partsOf({ bytes, writtenBefore, read, written }: BufferPicture): Record<PartName, Part> {
  const inside: Ranges = [[0, bytes ?? Infinity]];
  const touched = {
    must: union(read.must, written.must),
    may: union(read.may ?? EVERYWHERE, written.may ?? EVERYWHERE),
  };
  const untouched = { must: bytes === null ? [] : complement(touched.may), may: complement(touched.must) };
  return {
    writtenBefore: partWithin(inside, writtenBefore),
    read: partWithin(inside, read),
    written: partWithin(inside, written),
    untouched: partWithin(inside, untouched),
    outside: bytes === null ? { must: [], doubtful: touched.may } : partWithin(complement(inside), touched),
  };
}
