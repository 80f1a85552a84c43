// Leaving out rounds of a loop. What they may have changed is forgotten.
import type { Binary, Loop, RangeLoop } from "../../syntax/ir";
import { GUESSED_ARGUMENT, type Basis } from "../values/basis";
import { garbageIn } from "../values/garbage";
import { inLane, isLanes, type DeviceScalar } from "../values/lanes";
import { and, apply, constantOf, not, type Scalar } from "../values/scalar";
import { outcomesOf, Term, Variable, type Operand } from "../values/term";
import { LONG } from "../values/types";
import {
  aggregateFrom,
  numberValue,
  pointerValue,
  valueFrom,
  type Cell,
  type NumberValue,
  type Value,
} from "../values/value";
import { conditionOf, evaluate } from "./expressions";
import type { Machine } from "./machine";
import { endsLoop, shapeOfLoop } from "./shapes";
import { NOWHERE, type State } from "./state";

const MAX_SKIPPED_ROUNDS = 2 ** 40;

function cellsNamed(m: Machine, names: Iterable<string>): Cell[] {
  return [...names].flatMap((name) => {
    const binding = m.scope.find(name);
    return binding?.kind === "variable" && binding.steps.length === 0 && binding.cell.owner === m.identity
      ? [binding.cell]
      : [];
  });
}

/** As an option is, in the loop that parses them: a later round can give it no value that this one cannot. */
function isOnlyReadIn(before: Value | undefined, { scalar }: NumberValue): boolean {
  if (before?.kind !== "number" || !(scalar instanceof Term)) return false;
  const earlier = outcomesOf(before.scalar as Operand);
  const fresh = outcomesOf(scalar).filter((outcome) => !earlier.includes(outcome));
  return fresh.length > 0 && fresh.every((outcome) => outcome instanceof Variable && outcome.freedom === "input");
}

/** What is left of a value that rounds keep changing. Host pointers keep their targets, so that owners stay known. */
function blurred(m: Machine, before: Value | undefined, after: Value): Value {
  switch (after.kind) {
    case "number":
      if (garbageIn(after)) return { ...m.unknown.number(after.type, ""), derivation: after.derivation };
      return isOnlyReadIn(before, after) ? after : m.unknown.number(after.type, "");
    case "pointer": {
      const hasSameTarget = before?.kind === "pointer" && before.memory === after.memory;
      if (m.side === "host" && (!hasSameTarget || before.offset === after.offset)) return after;
      return hasSameTarget ? { ...after, offset: m.unknown.number(LONG, "").scalar } : valueFrom(m.unknown, after.type);
    }
    case "aggregate": {
      const earlier = before?.kind === "aggregate" ? before : undefined;
      const isArray = after.type.kind === "array";
      const parts = [...after.parts].map(([key, part]): [string, Value] => {
        const was = earlier?.parts.get(key);
        return [key, was === part && !isArray ? part : blurred(m, was, part)];
      });
      return isArray ? aggregateFrom(m.unknown, after.type, "", new Map(parts)) : { ...after, parts: new Map(parts) };
    }
    case "address":
      return { ...after, place: { ...after.place, isPunned: after.place.steps.length > 0 } };
    default:
      return after;
  }
}

function forgetRounds(m: Machine, loop: Loop | RangeLoop, before: State): void {
  const { state } = m;
  const { assigned } = shapeOfLoop(loop);
  const slots = new Set(cellsNamed(m, assigned).map(({ slot }) => slot));
  for (let slot = 0; slot < m.stackSize; slot++) {
    const value = state.stack[slot];
    if (value && (value !== before.stack[slot] || slots.has(slot)))
      state.stack[slot] = blurred(m, before.stack[slot], value);
  }
  state.heap.forEach((value, index) => {
    const cell = m.heapCells[index]!;
    if (value && !cell.ledger && value !== before.get(cell)) state.set(cell, blurred(m, before.get(cell), value));
  });
  m.onRoundsLeftOut?.(loop);
}

function positionOf(value: Value | undefined): Scalar | undefined {
  return value?.kind === "number" ? value.scalar : value?.kind === "pointer" ? value.offset : undefined;
}

/** Sets a loop's counters to what they will be some rounds on. */
type Advance = (into: State, rounds: number, basis: Basis) => void;

function advancing(m: Machine, loop: Loop, before: State): Advance {
  const counters = cellsNamed(m, shapeOfLoop(loop).counters).flatMap((cell) => {
    const value = m.state.get(cell);
    const [now, then] = [positionOf(value), positionOf(before.get(cell))];
    return value && now !== undefined && then !== undefined
      ? [{ cell, value, now, delta: apply("-", LONG, now, then) }]
      : [];
  });
  return (into, rounds, basis) => {
    for (const { cell, value, now, delta } of counters) {
      const position = apply("+", LONG, now, apply("*", LONG, delta, rounds));
      if (value.kind === "number") into.set(cell, numberValue(value.type, position, value.basis | basis));
      else if (value.kind === "pointer")
        into.set(cell, pointerValue(value.type, value.memory, position, value.basis | basis, value.label));
    }
  };
}

/** Forgets what the rounds left out may have changed. Returns what still holds: that the counters have not gone back. */
export function forgetAllButProgress(m: Machine, loop: Loop | RangeLoop, before: State): Scalar {
  const counters = m.side === "host" ? cellsNamed(m, shapeOfLoop(loop).counters) : [];
  const reached = counters.map((cell) => constantOf(positionOf(m.state.get(cell)) ?? NaN) ?? NaN);
  forgetRounds(m, loop, before);
  return counters.reduce((holds: Scalar, cell, i) => {
    const [later, step] = [m.state.get(cell), reached[i]! - constantOf(positionOf(before.get(cell)) ?? NaN)!];
    return later?.kind === "number" && step
      ? and(holds, apply(step > 0 ? ">=" : "<=", LONG, later.scalar, reached[i]))
      : holds;
  }, 1);
}

/** About how many rounds are left, from how fast the two sides of the condition close in on each other. */
function likelyRounds(m: Machine, { condition }: Loop, advance: Advance): number {
  if (condition?.kind !== "binary" || condition.operator === "&&") return 1;
  const gapAfter = (rounds: number): number => {
    advance(m.state, rounds, 0);
    const [left, right] = [condition.left, condition.right].map((side) => positionOf(evaluate(m, side)) ?? NaN);
    return left instanceof Term || right instanceof Term
      ? NaN
      : inLane(right as DeviceScalar, 0) - inLane(left as DeviceScalar, 0);
  };
  const now = gapAfter(0);
  const rounds = Math.ceil(now / (now - gapAfter(1))) - 1;
  return rounds >= 1 && rounds < MAX_SKIPPED_ROUNDS ? rounds : 1;
}

/** How many rounds come before the one in which both sides are equal; Infinity if there is none to come. */
function roundsUntil(m: Machine, { left, right }: Binary, advance: Advance): number {
  const gapAfter = (rounds: number): number => {
    advance(m.state, rounds, 0);
    const [a, b] = [left, right].map((side) => constantOf(positionOf(evaluate(m, side)) ?? NaN) ?? NaN);
    return b! - a!;
  };
  const now = gapAfter(0);
  const rounds = now / (now - gapAfter(1));
  return Number.isInteger(rounds) && rounds >= 0 ? rounds : Infinity;
}

/** The greatest number for which a test holds that holds for all smaller ones too; 0 if there is no end to them. */
function greatest(holds: (count: number) => boolean, guess: number): number {
  let [low, high] = [0, guess];
  for (let stride = 1; holds(high); stride *= 4) {
    [low, high] = [high, high + stride];
    if (high >= MAX_SKIPPED_ROUNDS) return 0;
  }
  for (let middle = high - 1; middle > low; middle = Math.floor((low + high) / 2)) {
    if (holds(middle)) low = middle;
    else high = middle;
  }
  return low;
}

/**
 * Moves a counted loop on to the last round that all its present threads still run, or to one that a landmark singles out.
 * @param roundsFor Given how many rounds lie before that one, says how many to leave out.
 * @returns Whether it stopped short for a round that is singled out.
 */
export function skipRounds(
  m: Machine,
  loop: Loop,
  before: State,
  landmarks: readonly Binary[],
  roundsFor: (available: number) => number,
): boolean {
  const { state } = m;
  const { active } = state.path;
  const advance = advancing(m, loop, before);
  let conditionBasis = 0;
  const allRun = (rounds: number): boolean => {
    advance(m.state, rounds, 0);
    const condition = conditionOf(m, loop.condition!);
    conditionBasis = condition.basis;
    const leaving = and(active, not(condition.scalar));
    return (
      leaving === 0 ||
      (isLanes(leaving) && isLanes(active) && active.every((on, lane) => on !== 1 || leaving[lane] === 0))
    );
  };
  // The probes run on a dead state, where nothing is observed.
  m.state = state.copy(NOWHERE);
  // A test with `!=` holds again past its end, so that end is not searched for.
  const end = loop.condition?.kind === "binary" && loop.condition.operator === "!=" ? loop.condition : undefined;
  const last = end ? roundsUntil(m, end, advance) - 1 : greatest(allRun, likelyRounds(m, loop, advance));
  const toEnd = !end || (last > 0 && last < MAX_SKIPPED_ROUNDS && allRun(last)) ? last : 0;
  const available = Math.min(toEnd, ...landmarks.map((test) => roundsUntil(m, test, advance)));
  m.state = state;

  const rounds = available > 0 ? roundsFor(available) : 0;
  if (rounds === 0) return available < toEnd;
  forgetRounds(m, loop, before);
  // A round that was left out might have jumped out of the loop.
  advance(state, rounds, conditionBasis | (endsLoop(loop.body) ? GUESSED_ARGUMENT : 0));
  return available < toEnd;
}
