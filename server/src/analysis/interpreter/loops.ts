// Loops. A long one runs its first rounds and its last.
import type { Loop, RangeLoop, Statement } from "../../syntax/ir";
import { LOOP_ENTRY } from "../values/basis";
import { and, constantOf, type Scalar } from "../values/scalar";
import { Term } from "../values/term";
import { BOOL, INT } from "../values/types";
import { numberValue, partOf, type NumberValue, type Value } from "../values/value";
import { asNumber } from "./conversions";
import { bindVariable } from "./declarations";
import { conditionOf, evaluate, placeOf } from "./expressions";
import type { JumpTarget, Machine } from "./machine";
import { arithmetic } from "./operators";
import { elementAt, read, temporary, type Place } from "./places";
import { shapeOfLoop } from "./shapes";
import { forgetAllButProgress, skipRounds } from "./skipping";
import { deadState, hasCertainThread, type Path, type State } from "./state";
import { execute, inNewScope } from "./statements";
import { resolveType } from "./type-resolution";

const ROUNDS_BEFORE_SKIPPING = 2;
/** This many times past its leisure, a run leaves out even the last round of a loop that it has been through. */
const HASTE_FACTOR = 3;
/** After two rounds of this much work, one more, on values that are no longer known, would show nothing new. */
const COSTLY_ROUND_STEPS = 1_500;
const MAX_CHEAP_ROUNDS = 20;
const MAX_BRIEF_ROUNDS = 6;
const MAX_LISTED_ELEMENTS = 16;
const ALWAYS = numberValue(BOOL, 1);

interface Cycle {
  readonly loop: Loop | RangeLoop;
  /** The round is undefined for one that stands for all the later ones. */
  readonly test: (round: number | undefined) => NumberValue;
  readonly body: (round: number | undefined) => void;
  readonly step?: () => void;
  /** It goes through a braced list, whose items each deserve a round. */
  readonly isListed?: boolean;
}

/** `do { … } while (0)` is a macro's way to be one statement, and no loop. */
function runOnce(m: Machine, body: Statement): void {
  const leaving: State[] = [];
  const { stackSize } = m;
  m.frame?.targets.push({ scope: m.scope, breaks: leaving, continues: leaving });
  m.structured(body, () => {
    execute(m, body);
    m.stackSize = stackSize;
    m.resume(leaving);
  });
  m.frame?.targets.pop();
}

export function runLoop(m: Machine, loop: Loop): void {
  const { init, condition, step, body, testsAfterBody } = loop;
  if (testsAfterBody && condition?.kind === "number" && condition.value === 0) return runOnce(m, body);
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
    const index = indexOf(round);
    // The elements may have been copied over since they were listed, so the read is one of memory too.
    if (item && listed?.parts.has("#pointer")) read(m, elementAt(m, range, index, span));
    if (item) return temporary(item);
    return m.elementOfForeign?.(range, "operator[]", span, index) ?? elementAt(m, range, index, span);
  };
  const runBody = (m: Machine, round: number | undefined): void => {
    bindVariable(m, variable, elementFor(round), resolveType(m, variable.type));
    execute(m, body);
  };
  cycle(m, {
    loop,
    isListed: listed !== undefined && listed.parts.size <= MAX_LISTED_ELEMENTS,
    test: (round) => arithmetic(m, "<", indexOf(round), length, span),
    body: (round) => inNewScope(m, runBody, round),
  });
}

/** Whether the last round left it open which threads, or which runs of the program, are still in the loop. */
function isUndecided(m: Machine, before: Path): boolean {
  const { path } = m.state;
  if (m.side === "host") return path !== before;
  return path.supposition !== before.supposition || (path !== before && !hasCertainThread(path));
}

function isHasty({ steps, loopPolicy }: Machine): boolean {
  return steps > HASTE_FACTOR * loopPolicy.leisurelySteps;
}

function roundsToSkip(m: Machine, available: number, stepsEach: number, isBrief: boolean): number {
  const { maxRounds, cheapSteps } = m.loopPolicy;
  if (isBrief) return available + Number(isHasty(m));
  const isCheap =
    available < Math.min(maxRounds, MAX_CHEAP_ROUNDS) - ROUNDS_BEFORE_SKIPPING - 1 &&
    available * stepsEach < cheapSteps;
  return isCheap ? 0 : available;
}

/** Two rounds of such a loop leave its pointers as they were. */
function hasSwappedBuffers({ side, state, stackSize, heapCells }: Machine, before: State): boolean {
  const hasMoved = (value: Value | undefined, was: Value | undefined): boolean => {
    if (value === was) return false;
    if (value?.kind === "aggregate" && was?.kind === "aggregate")
      return [...value.parts].some(([key, part]) => hasMoved(part, was.parts.get(key)));
    return value?.kind === "pointer" && was?.kind === "pointer" && value.memory !== was.memory;
  };
  return (
    side === "host" &&
    (state.stack.some((value, slot) => slot < stackSize && hasMoved(value, before.stack[slot])) ||
      state.heap.some((value, index) => value && hasMoved(value, before.get(heapCells[index]!))))
  );
}

function cycle(m: Machine, { loop, test, body, step, isListed }: Cycle): void {
  const target: Required<JumpTarget> = { scope: m.scope, breaks: [], continues: [] };
  const { round: outer, stackSize, loopPolicy } = m;
  const run = {};
  const tested = new Set<Term>();
  const runRound = (number: number, isLast: boolean, given: Scalar = 1): void => {
    let condition = test(isLast ? undefined : number);
    // `while (in >> x)` and `while (!feof(f))` look the same in every round, and yet they end.
    if (condition.scalar instanceof Term && tested.has(condition.scalar)) condition = m.unknown.number(BOOL, "");
    else if (condition.scalar instanceof Term) tested.add(condition.scalar);
    // Whatever was assumed of its bound, a loop that the whole block takes is meant to run.
    const isEntry = number === 0 && condition.scalar === 1;
    if (isEntry) condition = numberValue(BOOL, 1, condition.basis | LOOP_ENTRY);
    if (given !== 1) condition = numberValue(BOOL, and(given, m.decidable(condition.scalar)), condition.basis);
    m.park(target.breaks, m.split(condition, loop.kind === "loop" ? loop.condition?.span : loop.range.span));
    if (!m.state.isLive) return;
    m.round = { loop, run, number, basis: (isEntry ? 0 : condition.basis) | (outer?.basis ?? 0), outer };
    m.structured(true, () => {
      body(isLast ? undefined : number);
      m.stackSize = stackSize;
      m.resume(target.continues);
    });
    if (m.state.isLive) step?.();
    m.round = outer;
    m.stackSize = stackSize;
  };

  m.structured(loop.body, () => {
    m.frame?.targets.push(target);
    const isRoutine = m.steps > loopPolicy.leisurelySteps && m.loopsRun.has(loop);
    m.loopsRun.add(loop);
    let undecided = 0;
    let maySkip = loop.kind === "loop" && shapeOfLoop(loop).isCounted;
    for (let number = 0; m.state.isLive; number++) {
      const before = m.state.copy();
      const { steps, activity, news } = m;
      runRound(number, false);
      if (!m.state.isLive) break;
      // Rounds that do little are alike enough for one to stand for the next.
      const isQuiet = m.activity === activity;
      const isBrief = isRoutine && !isListed && (isQuiet || m.side === "device" || isHasty(m));
      if (!isListed && isUndecided(m, before.path)) undecided += isQuiet || isBrief ? 2 : 1;
      const isBlind = m.isBlind?.() ?? false;
      // Such as one that copies a file piece by piece.
      const isWornOut =
        m.side === "host" && !maySkip && !isListed && !isQuiet && m.news === news && steps > loopPolicy.leisurelySteps;
      if (
        isBlind ||
        undecided >= loopPolicy.undecidedRounds ||
        number >= (isBrief || isWornOut ? MAX_BRIEF_ROUNDS : loopPolicy.maxRounds)
      ) {
        const isCostly = m.side === "host" && m.steps - steps > COSTLY_ROUND_STEPS && number > 0;
        const progress = forgetAllButProgress(m, loop, before);
        if (isCostly || isBlind) m.park(target.breaks);
        else runRound(number + 1, true, progress);
        m.state = deadState();
      } else if (maySkip && (isQuiet || isBrief || number + 1 >= ROUNDS_BEFORE_SKIPPING)) {
        const cost = m.steps - steps;
        const landmarks = isRoutine && m.side === "host" ? [] : shapeOfLoop(loop).landmarks;
        maySkip = skipRounds(m, loop as Loop, before, landmarks, (available) => {
          const most = roundsToSkip(m, available, cost, isBrief);
          const count = most % 2 === 1 && hasSwappedBuffers(m, before) ? most - 1 : most;
          m.onSkip?.(run, number, count);
          return count;
        });
      }
    }

    m.frame?.targets.pop();
    m.resume(target.breaks);
  });
}
