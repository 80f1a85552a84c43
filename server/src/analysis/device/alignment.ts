// Accesses at an address that is no multiple of their type's alignment.
import { CHOSEN, GUESSED_ARGUMENT, NOT_OWN, OVERFLOWED, UNSIZED } from "../values/basis";
import { alignmentOf } from "../values/types";
import { touchOf, type Misaligned } from "./faults";
import { certainOffset, lanesOf, threadId, type Access, type Trace } from "./trace";

function misalignmentOf(trace: Trace, access: Access): Misaligned | undefined {
  const { memory, type, basis, trust, supposition, unit, origin, isCollective, range } = access;
  const alignment = alignmentOf(type);
  // Elements of the declared type are aligned by its own arithmetic.
  if (!(alignment > Math.min(unit, origin & -origin || unit)) || !(range[0] < range[1])) return undefined;
  if (supposition || isCollective || memory.space === "local") return undefined;
  // A size that had to be chosen may break a rule that every caller keeps.
  if (basis & (CHOSEN | GUESSED_ARGUMENT | UNSIZED | OVERFLOWED) || trust & GUESSED_ARGUMENT) return undefined;
  const lanes = lanesOf(trace);
  const lane = lanes.find((each) => certainOffset(access, each) % alignment > 0);
  // A buffer out of sight may start anywhere, but two threads that disagree cannot both be right.
  const isStartKnown = memory.extent !== undefined || memory.space === "shared";
  if (lane === undefined || !(isStartKnown || lanes.some((each) => certainOffset(access, each) % alignment === 0)))
    return undefined;
  const offset = certainOffset(access, lane);
  const touch = touchOf(access, threadId(trace, lane), offset);
  return { kind: "misaligned", touch, offset, alignment, basis: (basis | trust) & NOT_OWN };
}

export function findMisaligned(trace: Trace): Misaligned[] {
  return trace.accesses.flatMap((access) => misalignmentOf(trace, access) ?? []);
}
