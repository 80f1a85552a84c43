// Giving memory back.
import type { Span } from "../../syntax/ir";
import { isCopiedBitwise } from "../interpreter/copying";
import type { Frame } from "../interpreter/machine";
import { needsDestruction } from "../interpreter/objects";
import type { Scalar } from "../values/scalar";
import { alternativesOf, type Value } from "../values/value";
import { buffersIn, targetsOf, type Deallocator } from "./buffers";
import { isPossible } from "./evidence";
import type { Host } from "./host";

/** In a destructor, or in a method of a class that may count the copies of its objects. */
function isInOwner(m: Host, frame: Frame | undefined): boolean {
  if (!frame) return false;
  const record = frame.scope.parent?.parent?.record;
  const mayCount = record !== undefined && needsDestruction(m, record) && !isCopiedBitwise(record);
  return mayCount || frame.declaration.name.startsWith("~") || isInOwner(m, frame.caller);
}

export function release(m: Host, pointer: Value, by: Deallocator, span: Span, succeeds?: Scalar): void {
  if (!m.state.isLive) return;
  const isVariable = pointer.kind === "address" && by.isForGpu;
  if (isVariable) m.emit({ kind: "free-variable", name: pointer.place.cell.name, by }, span);
  if (isVariable || !alternativesOf(pointer)) m.lose(pointer);
  for (const target of targetsOf(pointer)) {
    const { buffer } = target;
    const isByOwner = isInOwner(m, m.frame);
    const mayBeSpared = isByOwner && m.isLost(buffer);
    m.emit({ kind: "free", target, by, isByOwner, mayBeSpared, succeeds }, span);
    if (!buffer.allocation) m.loseContents(buffer);
    if (!buffer.allocation) m.forgetAnswerWith(buffer);
    if (target.pointer.offset !== 0) m.loseBuffers([buffer]);
    else if (buffer.cells && !mayBeSpared) {
      // What a freed struct pointed to is out of reach, but its owner may have kept a copy.
      const fields = [...buffer.cells.values()].map(({ cell }) => m.state.get(cell)!);
      m.loseBuffers(buffersIn(fields, (cell) => m.state.get(cell)).filter(({ exists }) => isPossible(m, exists)));
    }
  }
}
