// Notices a thread's index in the grid: where it is computed, what becomes of it, and what it is compared with.
import type { Span } from "../../syntax/ir";
import { volume } from "../scenario";
import {
  AXES,
  BLOCK_AXES,
  blockAxis,
  FOLDED,
  MAX_POSITIONS,
  POSITIONS,
  positionMark,
  threadAxis,
  type Basis,
} from "../values/basis";
import { inLane, isLanes, lanesFrom, type DeviceScalar } from "../values/lanes";
import { constantOf } from "../values/scalar";
import type { NumberValue } from "../values/value";
import type { DeviceMachine } from "./machine";
import type { Position } from "./trace";

const MAX_ITEMS_EACH = 16;
const EVEN_OPERATORS: ReadonlySet<string> = new Set(["+", "-", "<", "<=", ">", ">=", "==", "!="]);

function markOf(
  { trace: { positions } }: DeviceMachine,
  { axis, stride, within, isScaled }: Omit<Position, "mark">,
): Basis {
  const known = positions.find(
    (other) =>
      other.axis === axis &&
      other.stride === stride &&
      (other.within === within || other.within.every((value, lane) => value === within[lane])),
  );
  if (known) return known.mark;
  if (positions.length >= MAX_POSITIONS || !within.every((value) => value >= 0 && value < stride)) return 0;
  const mark = positionMark(positions.length);
  positions.push({ axis, stride, within, isScaled, mark });
  return mark;
}

/** The mark of the position that `left + right` is, or 0. */
function markPosition(m: DeviceMachine, left: NumberValue, right: NumberValue): Basis {
  const [origin, offset] = left.basis & BLOCK_AXES ? [left, right] : [right, left];
  const [start, within] = [origin.scalar, offset.scalar];
  if (typeof start !== "number" || !isLanes(within) || offset.basis & BLOCK_AXES) return 0;
  const axis = AXES.find((along) => (origin.basis & BLOCK_AXES) === blockAxis(along));
  if (axis === undefined) return 0;
  // Block 0 starts at 0 whatever its stride, so a lone block counts only where it adds a plain thread index.
  const isLone = m.shape.grid[axis] === 1 && start === 0;
  const stride = isLone ? m.shape.block[m.builtIns.threadIndex.indexOf(within)] : start / m.blockIndex[axis];
  if (!stride || !Number.isInteger(stride)) return 0;

  return markOf(m, { axis, stride, within, isScaled: false });
}

/** The mark of `4 * position`, where each thread takes a few items that lie together. */
function markScaled(m: DeviceMachine, left: NumberValue, right: NumberValue): Basis {
  const [value, { scalar: factor, basis }] = left.basis & POSITIONS ? [left, right] : [right, left];
  const lanes = value.scalar;
  if (typeof factor !== "number" || basis !== 0 || !(factor > 1 && factor <= MAX_ITEMS_EACH) || !isLanes(lanes))
    return 0;
  const position = m.trace.positions.find(
    ({ axis, stride, within, mark }) =>
      value.basis & mark && within.every((each, lane) => lanes[lane] === m.blockIndex[axis] * stride + each),
  );
  if (!position) return 0;
  const within = lanesFrom(lanes.length, (lane) => position.within[lane]! * factor);
  return markOf(m, { axis: position.axis, stride: position.stride * factor, within, isScaled: true });
}

/** On `left < right` and its like. */
function noteBound(m: DeviceMachine, operator: string, left: NumberValue, right: NumberValue, span: Span): void {
  const isFlipped = !(left.basis & BLOCK_AXES);
  const [index, bound] = isFlipped ? [right, left] : [left, right];
  const limit = constantOf(bound.scalar);
  if (limit === undefined || bound.basis & BLOCK_AXES) return;
  const last = volume(m.shape.block) - 1;
  const axis = AXES.find((along) => {
    const start = m.blockIndex[along] * m.shape.block[along];
    const isInGrid = (lane: number): boolean =>
      inLane(index.scalar as DeviceScalar, lane) === start + inLane(m.builtIns.threadIndex[along]!, lane);
    return (
      index.basis & threadAxis(along) && index.basis & blockAxis(along) && [0, Math.min(1, last), last].every(isInGrid)
    );
  });
  const includesLimit = (operator === "<=" || operator === ">") !== isFlipped;
  if (axis !== undefined) m.trace.bounds.push({ axis, limit: limit + Number(includesLimit), basis: bound.basis, span });
}

/** Whether the result of an operation on known numbers may jump about as the block's index grows. */
function bends(operator: string, left: NumberValue, right: NumberValue): boolean {
  const isEven =
    operator === "*" ? !(left.basis & BLOCK_AXES && right.basis & BLOCK_AXES) : EVEN_OPERATORS.has(operator);
  return !isEven && [left, right].every(({ scalar }) => !Number.isNaN(inLane(scalar as DeviceScalar, 0)));
}

/** Returns the basis of the operation's result. */
export function followIndex(
  m: DeviceMachine,
  operator: string,
  left: NumberValue,
  right: NumberValue,
  span: Span,
): Basis {
  const basis = left.basis | right.basis;
  const folded = basis & POSITIONS ? (basis & ~POSITIONS) | FOLDED : basis;
  m.trace.bendsBlockIndex ||= bends(operator, left, right);
  switch (operator) {
    case "+":
      return basis | markPosition(m, left, right);
    case "*":
      return basis & POSITIONS ? basis | markScaled(m, left, right) : basis;
    case "-":
      // As in `i - row * width`.
      return left.basis & right.basis & POSITIONS ? folded : basis;
    case "%":
    case "&":
      return folded;
    case "<":
    case "<=":
    case ">":
    case ">=":
      noteBound(m, operator, left, right, span);
      return basis;
    default:
      return basis;
  }
}

/** What a condition guards. A test of `i % width` lets threads through from anywhere in the grid. */
export function guardedBy(condition: Basis): Basis {
  return condition & FOLDED && !(condition & POSITIONS) ? condition & ~BLOCK_AXES : condition;
}
