// Notices a thread's index in the grid: where it is computed, and what it is compared with.
import type { Span } from "../../syntax/ir";
import { volume } from "../scenario";
import { AXES, BLOCK_AXES, blockAxis, threadAxis } from "../values/basis";
import { inLane, type DeviceScalar } from "../values/lanes";
import { constantOf } from "../values/scalar";
import type { NumberValue } from "../values/value";
import type { DeviceMachine } from "./machine";

/** On `left + right`. */
export function noteGridIndex(m: DeviceMachine, left: NumberValue, right: NumberValue): void {
  const [start, thread] = left.basis & BLOCK_AXES ? [left, right] : [right, left];
  const threads = AXES.find((axis) => m.threadIndex[axis] === thread.scalar && thread.basis & threadAxis(axis));
  if (threads === undefined) return;
  const axis = AXES.find(
    (along) => start.basis & blockAxis(along) && start.scalar === m.blockIndex[along] * m.shape.block[threads],
  );
  if (axis !== undefined) m.trace.gridIndices.add(`${axis} ${threads}`);
}

/** On `left < right` and its like. */
export function noteBound(m: DeviceMachine, operator: string, left: NumberValue, right: NumberValue, span: Span): void {
  const isFlipped = !(left.basis & BLOCK_AXES);
  const [index, bound] = isFlipped ? [right, left] : [left, right];
  const limit = constantOf(bound.scalar);
  if (limit === undefined || bound.basis & BLOCK_AXES) return;
  const last = volume(m.shape.block) - 1;
  const axis = AXES.find((along) => {
    const start = m.blockIndex[along] * m.shape.block[along];
    const isInGrid = (lane: number): boolean =>
      inLane(index.scalar as DeviceScalar, lane) === start + inLane(m.threadIndex[along]!, lane);
    return (
      index.basis & threadAxis(along) && index.basis & blockAxis(along) && [0, Math.min(1, last), last].every(isInGrid)
    );
  });
  const includesLimit = (operator === "<=" || operator === ">") !== isFlipped;
  if (axis !== undefined) m.trace.bounds.push({ axis, limit: limit + Number(includesLimit), basis: bound.basis, span });
}
