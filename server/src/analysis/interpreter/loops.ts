// Loops. A long one runs its first rounds and its last; what the rounds between may have changed is forgotten.
import type { Loop, RangeLoop } from "../../syntax/ir";
import { GUESSED_ARGUMENT } from "../values/basis";
import { isLanes } from "../values/lanes";
import { and, apply, constantOf, not, type Scalar } from "../values/scalar";
import { Term } from "../values/term";
import { BOOL, INT, LONG } from "../values/types";
import {
  aggregateFrom,
  numberValue,
  partOf,
  valueFrom,
  type Cell,
  type NumberValue,
  type Value,
} from "../values/value";
import { asNumber } from "./conversions";
import { bindVariable } from "./declarations";
import { conditionOf, evaluate, placeOf } from "./expressions";
import type { JumpTarget, Machine } from "./machine";
import { arithmetic } from "./operators";
import { elementAt, read, temporary, type Place } from "./places";
import { hasJump, shapeOfLoop } from "./shapes";
import { deadState, hasCertainThread, type Path, type State } from "./state";
import { execute, inNewScope } from "./statements";
import { resolveType } from "./type-resolution";

const ROUNDS_BEFORE_SKIPPING = 2;
const MAX_SKIPPED_ROUNDS = 2 ** 40;
const MAX_LISTED_ELEMENTS = 16;
const ALWAYS = numberValue(BOOL, 1);

interface Cycle {
  readonly loop: Loop | RangeLoop;
  /** The round is undefined for one that stands for all the later ones. */
  readonly test: (round: number | undefined) => NumberValue;
  readonly body: (round: number | undefined) => void;
  readonly step?: () => void;
}

export function runLoop(m: Machine, loop: Loop): void {
  const { init, condition, step, body, testsAfterBody } = loop;
  if (init) execute(m, init);
  cycle(m, {
    loop,
    test: (round) => (!condition || (testsAfterBody && round === 0) ? ALWAYS : conditionOf(m, condition)),
    body: () => execute(m, body),
    step: step && (() => void evaluate(m, step)),
  });
}

export function runRangeLoop(m: Machine, loop: RangeLoop): void {
  const { variable, body, span } = loop;
  const range = placeOf(m, loop.range);
  const whole = range.type.kind === "array" ? undefined : read(m, range);
  const listed = whole?.kind === "aggregate" && whole.parts.has("0") ? whole : undefined;
  let length = m.unknown.number(INT, "");
  if (range.type.kind === "array" && range.type.length <= MAX_LISTED_ELEMENTS)
    length = numberValue(INT, range.type.length);
  else if (listed) length = numberValue(INT, [...listed.parts.keys()].filter((key) => /^\d/.test(key)).length);
  else if (whole?.kind === "aggregate") length = asNumber(m, partOf(whole, "#size", INT));
  if (!listed && range.type.kind !== "array" && constantOf(length.scalar)! > MAX_LISTED_ELEMENTS)
    length = m.unknown.number(INT, "");

  const indexOf = (round: number | undefined): NumberValue =>
    round === undefined ? m.unknown.number(INT, "") : numberValue(INT, round);
  const elementFor = (round: number | undefined): Place => {
    const item = listed?.parts.get(String(round));
    return item ? temporary(item) : elementAt(m, range, indexOf(round), span);
  };
  cycle(m, {
    loop,
    test: (round) => arithmetic(m, "<", indexOf(round), length, span),
    body: (round) =>
      inNewScope(m, () => {
        bindVariable(m, variable, elementFor(round), resolveType(m, variable.type));
        execute(m, body);
      }),
  });
}

/** Whether the last round left it open which threads, or which runs of the program, are still in the loop. */
function isUndecided(m: Machine, before: Path): boolean {
  const { path } = m.state;
  if (m.side === "host") return path !== before;
  return path.supposition !== before.supposition || (path !== before && !hasCertainThread(path));
}

function cycle(m: Machine, { loop, test, body, step }: Cycle): void {
  const target: Required<JumpTarget> = { scope: m.scope, breaks: [], continues: [] };
  const { round: outer, stackSize, loopPolicy } = m;
  const run = {};
  const tested = new Set<Term>();
  const runRound = (number: number, isLast: boolean): void => {
    let condition = test(isLast ? undefined : number);
    // `while (in >> x)` and `while (!feof(f))` look the same in every round, and yet they end.
    if (condition.scalar instanceof Term && tested.has(condition.scalar)) condition = m.unknown.number(BOOL, "");
    else if (condition.scalar instanceof Term) tested.add(condition.scalar);
    m.park(target.breaks, m.split(condition, loop.kind === "loop" ? loop.condition?.span : loop.range.span));
    if (!m.state.isLive) return;
    m.round = { loop, run, number, basis: condition.basis | (outer?.basis ?? 0), outer };
    m.structured(true, () => {
      body(isLast ? undefined : number);
      m.stackSize = stackSize;
      m.resume(target.continues);
    });
    if (m.state.isLive) step?.();
    m.round = outer;
    m.stackSize = stackSize;
  };

  m.structured(hasJump(loop.body), () => {
    m.frame?.targets.push(target);
    let undecided = 0;
    let maySkip = loop.kind === "loop" && shapeOfLoop(loop).isCounted;
    for (let number = 0; m.state.isLive; number++) {
      const before = m.state.copy();
      const { steps, activity } = m;
      runRound(number, false);
      if (!m.state.isLive) break;
      // Rounds that do little are alike enough for one to stand for the next.
      const isQuiet = m.activity === activity;
      if (isUndecided(m, before.path)) undecided += isQuiet ? 2 : 1;
      if (undecided >= loopPolicy.undecidedRounds || number >= loopPolicy.maxRounds) {
        forgetRounds(m, loop, before);
        runRound(number + 1, true);
        m.state = deadState();
      } else if (maySkip && (isQuiet || number + 1 >= ROUNDS_BEFORE_SKIPPING)) {
        maySkip = false;
        skipRounds(m, loop as Loop, before, m.steps - steps);
      }
    }
    m.frame?.targets.pop();
    m.resume(target.breaks);
  });
}

function cellsNamed(m: Machine, names: Iterable<string>): Cell[] {
  return [...names].flatMap((name) => {
    const binding = m.scope.find(name);
    return binding?.kind === "variable" && binding.steps.length === 0 && binding.cell.owner === m.identity
      ? [binding.cell]
      : [];
  });
}

/** What is left of a value that rounds keep changing. Host pointers keep their targets, so that owners stay known. */
function blurred(m: Machine, before: Value | undefined, after: Value): Value {
  switch (after.kind) {
    case "number":
      return m.unknown.number(after.type, "");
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
  const { assigned, hasCall } = shapeOfLoop(loop);
  const slots = new Set(cellsNamed(m, assigned).map(({ slot }) => slot));
  for (let slot = 0; slot < m.stackSize; slot++) {
    const value = state.stack[slot];
    if (value && (value !== before.stack[slot] || slots.has(slot)))
      state.stack[slot] = blurred(m, before.stack[slot], value);
  }
  for (const [cell, value] of state.heap) {
    if (!cell.isLedger && value !== before.get(cell)) state.set(cell, blurred(m, before.get(cell), value));
  }
  if (hasCall) m.onRoundsLeftOut?.(loop);
}

function positionOf(value: Value | undefined): Scalar | undefined {
  return value?.kind === "number" ? value.scalar : value?.kind === "pointer" ? value.offset : undefined;
}

/** Moves a counted loop on to the last round that all its present threads still run. */
function skipRounds(m: Machine, loop: Loop, before: State, stepsPerRound: number): void {
  const { state } = m;
  const counters = cellsNamed(m, shapeOfLoop(loop).counters).flatMap((cell) => {
    const value = state.get(cell);
    const [now, then] = [positionOf(value), positionOf(before.get(cell))];
    return value && now !== undefined && then !== undefined
      ? [{ cell, value, now, delta: apply("-", LONG, now, then) }]
      : [];
  });
  const advance = (into: State, rounds: number, basis: number): void => {
    for (const { cell, value, now, delta } of counters) {
      const position = apply("+", LONG, now, apply("*", LONG, delta, rounds));
      if (value.kind === "number") into.set(cell, numberValue(value.type, position, value.basis | basis));
      else if (value.kind === "pointer") into.set(cell, { ...value, offset: position, basis: value.basis | basis });
    }
  };

  // The probes run on a dead state, where nothing is observed.
  const probe = (m.state = state.copy(deadState().path));
  let conditionBasis = 0;
  const allRun = (rounds: number): boolean => {
    advance(probe, rounds, 0);
    const condition = conditionOf(m, loop.condition!);
    conditionBasis = condition.basis;
    const leaving = and(state.path.active, not(condition.scalar));
    return (
      leaving === 0 ||
      (isLanes(leaving) &&
        isLanes(state.path.active) &&
        state.path.active.every((on, lane) => on !== 1 || leaving[lane] === 0))
    );
  };
  let [low, high] = [0, 1];
  for (; high < MAX_SKIPPED_ROUNDS && allRun(high); high *= 4) low = high;
  while (high - low > 1 && high < MAX_SKIPPED_ROUNDS) {
    const middle = Math.floor((low + high) / 2);
    if (allRun(middle)) low = middle;
    else high = middle;
  }
  m.state = state;

  const isCheap =
    low < m.loopPolicy.maxRounds - ROUNDS_BEFORE_SKIPPING - 1 && low * stepsPerRound < m.loopPolicy.cheapSteps;
  if (low === 0 || isCheap || high >= MAX_SKIPPED_ROUNDS) return;
  forgetRounds(m, loop, before);
  // A round that was left out might have jumped out of the loop.
  advance(state, low, conditionBasis | (hasJump(loop.body) ? GUESSED_ARGUMENT : 0));
}
