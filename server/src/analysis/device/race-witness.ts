// Describes the race between two threads that meet.
import type { Span } from "../../syntax/ir";
import type { Round } from "../interpreter/machine";
import { AXES, GUESSED, NOT_OWN, threadAxis } from "../values/basis";
import { touchOf, type Race } from "./faults";
import type { Party } from "./meetings";
import { certainOffset, threadId, WARP_SIZE, type Access } from "./trace";

export function reachOf(a: Party, b: Party): Race["reach"] {
  if (a.trace !== b.trace) return "grid";
  return Math.floor(a.lane / WARP_SIZE) === Math.floor(b.lane / WARP_SIZE) ? "warp" : "block";
}

function loopBetween(first: Access, second: Access): Span | undefined {
  for (let a: Round | undefined = first.round; a; a = a.outer) {
    for (let b: Round | undefined = second.round; b; b = b.outer)
      if (a.run === b.run && a.number !== b.number) return a.loop.span;
  }
  return undefined;
}

/** @param offset Where they meet, if data decides it. */
export function raceOf(a: Party, b: Party, offset?: number): Race {
  const [first, second] = a.order <= b.order ? [a, b] : [b, a];
  const touch = ({ access, trace, lane }: Party): Race["first"] =>
    touchOf(access, threadId(trace, lane), offset ?? certainOffset(access, lane));
  return {
    kind: "race",
    first: touch(first),
    second: touch(second),
    reach: reachOf(a, b),
    acrossRoundsOf: a.trace === b.trace ? loopBetween(first.access, second.access) : undefined,
    isGuarded: AXES.some((axis) => a.access.guards & b.access.guards & threadAxis(axis)),
    dependsOnData: offset !== undefined || a.access.isUpToData || b.access.isUpToData,
    basis:
      (a.access.basis | b.access.basis | a.access.trust | b.access.trust | (a.trace.shape.blockBasis & GUESSED)) &
      NOT_OWN,
  };
}
