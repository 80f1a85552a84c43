// A stencil on a flattened table whose neighbour, at the end of a row, lies in another row.
import { AXES, GUESSED, NOT_OWN, UNSIZED } from "../values/basis";
import { inLane, isLanes } from "../values/lanes";
import { touchOf, type Wrapped } from "./faults";
import { certainOffset, isFlat, laneCount, threadId, type Access, type Trace } from "./trace";

const MAX_RADIUS = 4;

/** Elements from one thread to the next, along each axis on which the block has several. */
function stridesOf({ shape: { block } }: Trace, { offset, size }: Access): number[] {
  const lanes = [1, block[0], block[0] * block[1]];
  return AXES.filter((axis) => block[axis] > 1).map(
    (axis) => (inLane(offset, lanes[axis]!) - inLane(offset, 0)) / size,
  );
}

function isPlain({ memory, offset, origin, supposition, basis, trust }: Access): boolean {
  const isKnown = !((basis | trust) & GUESSED) && !(basis & UNSIZED);
  return memory.space === "global" && isLanes(offset) && origin === 0 && !supposition && isKnown;
}

/** The element that a thread writes says where in the table it stands. */
export function findWrappedNeighbours(trace: Trace): Wrapped[] {
  const own = isFlat(trace.shape) ? undefined : trace.accesses.find((each) => each.op === "store" && isPlain(each));
  const strides = own ? stridesOf(trace, own) : [];
  const [first, ...outer] = strides.toSorted((a, b) => a - b);
  if (!own || first !== 1 || outer.length === 0) return [];
  const sides = outer.map((stride, i) => ({ step: outer[i - 1] ?? 1, length: stride / (outer[i - 1] ?? 1) }));

  return trace.accesses.flatMap((access): Wrapped[] => {
    if (access.op !== "load" || !isPlain(access) || stridesOf(trace, access).join() !== strides.join()) return [];
    const distance = inLane(access.offset, 0) / access.size - inLane(own.offset, 0) / own.size;
    const side = sides.find(
      ({ step, length }) => distance % step === 0 && Math.abs(distance / step) <= Math.min(MAX_RADIUS, length / 4),
    );
    if (!side || distance === 0 || !Number.isInteger(side.length)) return [];
    for (let lane = 0; lane < laneCount(trace); lane++) {
      const at = certainOffset(access, lane);
      const element = certainOffset(own, lane) / own.size;
      const column = (Math.floor(element / side.step) % side.length) + distance / side.step;
      if (at / access.size - element !== distance || (column >= 0 && column < side.length)) continue;
      const [touch, basis] = [touchOf(access, threadId(trace, lane), at), (access.basis | access.trust) & NOT_OWN];
      return [{ kind: "wrapped", touch, length: side.length, basis }];
    }
    return [];
  });
}
