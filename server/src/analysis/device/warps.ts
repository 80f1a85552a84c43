// The functions of a warp that name their lanes by a mask.
import { callChain, type ForeignCall } from "../interpreter/machine";
import { GUESSED_ARGUMENT, GUESSED_BLOCK, NOT_OWN } from "../values/basis";
import { garbageFrom, garbageIn, type Garbage } from "../values/garbage";
import { inLane, type DeviceScalar } from "../values/lanes";
import type { Value } from "../values/value";
import type { WrongMask } from "./faults";
import type { DeviceMachine } from "./machine";
import type { Party } from "./meetings";
import type { Origin } from "./shadow";
import { isFlat, laneCount, threadId, WARP_SIZE, type Trace, type WarpCall } from "./trace";

const MASKED = /^__(syncwarp|(shfl(_\w+)?|ballot|any|all|match_\w+|reduce_\w+)_sync)$/;
const SHUFFLE = /^__shfl(?:_(up|down|xor))?_sync$/;
const FULL_MASK = 2 ** 32 - 1;

function scalarOf(value: Value | undefined, fallback: number): DeviceScalar {
  return value ? (value.kind === "number" ? (value.scalar as DeviceScalar) : NaN) : fallback;
}

/** Within the warp. A lane whose source would lie outside its part of the warp keeps its own value. */
function sourceLane(mode: string | undefined, lane: number, amount: number, width: number): number {
  const first = lane - (lane % width);
  if (Number.isNaN(amount + width)) return NaN;
  if (!mode) return first + (((amount % width) + width) % width);
  const source = mode === "up" ? lane - amount : mode === "down" ? lane + amount : lane ^ amount;
  return source >= first + width || source < (mode === "xor" ? 0 : first) ? lane : source;
}

/** Notes the call, and returns the garbage in its result. */
export function callInWarp(
  m: DeviceMachine,
  { name, span }: ForeignCall,
  values: readonly Value[],
): Garbage | undefined {
  if (!MASKED.test(name) || !m.state.isLive) return undefined;
  const { trace, trust } = m;
  const { active, supposition } = m.state.path;
  const [given, operand, amount, width] = values;
  const mask = scalarOf(given, FULL_MASK);
  const call: WarpCall = {
    name,
    span,
    calls: callChain(m.frame),
    mask,
    active,
    // A mask that is computed from an assumed size need not fit the assumed block.
    isCertain: !supposition && !(given?.kind === "number" && given.basis & NOT_OWN),
    basis: trust,
    accessesBefore: trace.accesses.length,
    barriersBefore: trace.barriers.length,
  };
  trace.warpCalls.push(call);
  // The lanes that it waits for may write in another branch, which has yet to be run.
  if (name === "__syncwarp" && awaitsAbsentLane(trace, call)) m.contents.loseOrder();
  const [shuffle, mode] = SHUFFLE.exec(name) ?? [];
  const [garbage, lanes] = [garbageIn(operand), laneCount(trace)];
  if (!shuffle || (!garbage && active === 1 && lanes % WARP_SIZE === 0)) return undefined;
  const [amounts, widths] = [scalarOf(amount, NaN), scalarOf(width, WARP_SIZE)];
  return garbageFrom(lanes, (lane): object | undefined => {
    if (inLane(active, lane) !== 1) return undefined;
    const own = lane % WARP_SIZE;
    const source = lane - own + sourceLane(mode, own, inLane(amounts, lane), inLane(widths, lane));
    if (Number.isNaN(source)) return undefined;
    const isAbsent = source >= lanes || inLane(active, source) === 0;
    return isAbsent ? ({ what: "absent-lane", name, span, lane, source } satisfies Origin) : garbage?.origins[source];
  });
}

function names({ mask }: WarpCall, caller: number, lane: number): boolean | undefined {
  const bits = inLane(mask, caller);
  return Math.abs(bits) <= FULL_MASK ? ((bits >>> (lane % WARP_SIZE)) & 1) === 1 : undefined;
}

function awaitsAbsentLane(trace: Trace, call: WarpCall): boolean {
  for (let lane = 0; call.active !== 1 && lane < laneCount(trace); lane++) {
    if (inLane(call.active, lane) !== 0) continue;
    const first = lane - (lane % WARP_SIZE);
    for (let caller = first; caller < first + WARP_SIZE; caller++)
      if (inLane(call.active, caller) === 1 && names(call, caller, lane)) return true;
  }
  return false;
}

/** Since sm_70, calls of one function in two branches wait for each other. */
export function meetsElsewhere({ warpCalls }: Trace, called: string, caller: number, lane: number): boolean {
  return warpCalls.some(
    ({ name, active }) => name === called && inLane(active, lane) !== 0 && inLane(active, caller) === 0,
  );
}

/** Whether one of two lanes had passed more of the calls in which they wait for each other from two branches. */
export function areApartAcrossBranches(a: Party, b: Party): boolean {
  const passed = ({ trace, order, lane }: Party, other: number): number =>
    trace.warpCalls.filter(
      (call) =>
        call.accessesBefore <= order &&
        inLane(call.active, lane) === 1 &&
        inLane(call.active, other) === 0 &&
        names(call, lane, other) &&
        meetsElsewhere(trace, call.name, lane, other),
    ).length;
  return passed(a, b.lane) !== passed(b, a.lane);
}

/** A lane that has nothing more to do counts as having left the kernel, and no warp waits for such a lane. */
function goesOnWithout(trace: Trace, call: WarpCall, caller: number, lane: number): boolean {
  const { accesses, barriers, warpCalls } = trace;
  const later = [
    ...accesses.slice(call.accessesBefore),
    ...barriers.slice(call.barriersBefore).map(({ path }) => path),
    ...warpCalls.slice(warpCalls.indexOf(call)),
  ];
  return !meetsElsewhere(trace, call.name, caller, lane) && later.some(({ active }) => inLane(active, lane) === 1);
}

function wrongMask(trace: Trace, call: WarpCall): WrongMask | undefined {
  const { name, span, calls, active, mask, basis } = call;
  const lanes = laneCount(trace);
  for (let first = 0; first < lanes; first += WARP_SIZE) {
    const warp = Array.from({ length: Math.min(WARP_SIZE, lanes - first) }, (_, i) => first + i);
    const callers = warp.filter((lane) => inLane(active, lane) === 1);
    const leftOut = callers.find((lane) => names(call, lane, lane) === false);
    const caller = leftOut ?? callers[0];
    if (caller === undefined) continue;
    const absent = warp.find((lane) => inLane(active, lane) === 0 && names(call, caller, lane));
    if (leftOut === undefined && (absent === undefined || !goesOnWithout(trace, call, caller, absent))) continue;
    return {
      kind: "wrong-mask",
      name,
      span,
      calls,
      mask: inLane(mask, caller) >>> 0,
      caller: threadId(trace, caller),
      lane: (leftOut ?? absent!) % WARP_SIZE,
      isLeftOut: leftOut !== undefined,
      isWholeWarp: active === 1 && lanes % WARP_SIZE === 0,
      basis: (basis | trace.shape.blockBasis) & NOT_OWN,
    };
  }
  return undefined;
}

export function findWrongMasks(trace: Trace): WrongMask[] {
  // Which threads share a warp depends on the block's shape.
  if (trace.shape.blockBasis & GUESSED_BLOCK && !isFlat(trace.shape)) return [];
  const found = new Map<object, WrongMask | undefined>();
  for (const call of trace.warpCalls) {
    const isPlain = call.active === 1 && (call.mask === FULL_MASK || call.mask === -1);
    if (!isPlain && call.isCertain && !(call.basis & GUESSED_ARGUMENT) && !found.get(call.span))
      found.set(call.span, wrongMask(trace, call));
  }
  return [...found.values()].filter((fault) => fault !== undefined);
}
