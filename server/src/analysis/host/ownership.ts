// Who frees what: second frees, uses after a free, and the wrong function or pointer for the job.
import type { Span } from "../../syntax/ir";
import { isCopiedBitwise } from "../interpreter/copying";
import type { Frame } from "../interpreter/machine";
import { needsDestruction } from "../interpreter/objects";
import { conditionsOf } from "../interpreter/state";
import { UNSIZED } from "../values/basis";
import { Evaluation } from "../values/evaluation";
import { and, apply, select, type Scalar } from "../values/scalar";
import { variablesOf, type Operand } from "../values/term";
import { INT } from "../values/types";
import { alternativesOf, type Value, type VariablePlace } from "../values/value";
import { ALLOCATED, buffersIn, loseContents, targetsOf, type Buffer, type Residence, type Target } from "./buffers";
import { isCertain, isPossible, isWitnessed, modelFor, restsOnOpaque, valueUnder } from "./evidence";
import { learnFrom } from "./loans";
import type { HostMachine } from "./machine";

const DEALLOCATORS: Record<Exclude<Residence, "foreign">, RegExp> = {
  device: /^cudaFree(Async)?$/,
  managed: /^cudaFree(Async)?$/,
  pinned: /^cudaFreeHost$/,
  host: /^(free|delete)$/,
};

/** An offset that is not 0 with each of these for all its open values is taken never to be. */
const TRIAL_VALUES = [1000, 1024];

/** Reports a use of the buffer if it has been freed, and says whether it had. */
export function checkNotFreed(
  m: HostMachine,
  buffer: Buffer,
  when: Scalar,
  kind: "double-free" | "use-after-free",
  span: Span,
): boolean {
  if (buffer.loans && when === 1) learnFrom(m, buffer, kind === "double-free" ? "free" : "use");
  if (!buffer.wasFreed || (!buffer.allocation && restsOnOpaque(buffer.exists))) return false;
  const status = m.entry(buffer.status);
  const isFreed = and(when, apply(">", INT, status, 0));
  const model = isWitnessed(m, isFreed) ? modelFor(m, [isFreed]) : undefined;
  const freed = model && m.events[valueUnder(model, status) - 1];
  if (freed) m.report({ kind, span, name: buffer.name, freed: freed.span });
  return freed !== undefined;
}

export function checkUse(m: HostMachine, pointer: Value, span: Span): void {
  for (const { buffer, when } of targetsOf(pointer)) checkNotFreed(m, buffer, when, "use-after-free", span);
}

/** In a destructor, or in a method of a class that may count the copies of its objects. */
function isInOwner(m: HostMachine, frame: Frame | undefined): boolean {
  if (!frame) return false;
  const record = frame.scope.parent?.parent?.record;
  const mayCount = record !== undefined && needsDestruction(m, record) && !isCopiedBitwise(record);
  return mayCount || frame.declaration.name.startsWith("~") || isInOwner(m, frame.caller);
}

/** Whether the pointer certainly lies past the start of its buffer, on a path that nothing unknown decides. */
function isInterior(m: HostMachine, { when, pointer: { offset, basis } }: Target): boolean {
  if (when !== 1 || basis & UNSIZED || conditionsOf(m.state.path).some(restsOnOpaque)) return false;
  if (variablesOf(offset as Operand).some(({ freedom }) => freedom !== "input" && freedom !== "parameter"))
    return false;
  const isPast = (value: number): boolean =>
    (new Evaluation(new Map(), () => value).of(offset as Operand) as number) > 0;
  return TRIAL_VALUES.every(isPast) && isPossible(m, apply(">", INT, offset, 0));
}

/** What a freed struct pointed to is out of reach, but its owner may have kept a copy. */
function loseFields(m: HostMachine, places: Iterable<VariablePlace>): void {
  const values = [...places].map(({ cell }) => m.state.get(cell)!);
  for (const inner of buffersIn(values, (cell) => m.state.get(cell)))
    inner.isLost ||= isPossible(m, apply("==", INT, m.entry(inner.status), ALLOCATED));
}

function releaseTarget(m: HostMachine, target: Target, deallocator: string, span: Span): void {
  const { buffer, when, pointer } = target;
  const { residence, allocation, name } = buffer;
  const reportMismatch = (isInterior: boolean): void => {
    const { allocator, span: origin } = allocation!;
    m.report({ kind: "mismatched-free", span, name, allocator, allocation: origin, deallocator, isInterior });
  };
  if (!allocation) {
    // A pointer of unknown origin may be one that was fetched back from the device.
    m.hasFreedUnknownPointer ||= deallocator.startsWith("cuda");
    for (const other of m.published) other.isLost = true;
    loseContents(buffer);
  }
  if (pointer.offset !== 0) {
    if (allocation?.allocator.startsWith("cuda") && isInterior(m, target)) reportMismatch(true);
    buffer.isLost = true;
    return;
  }
  if (checkNotFreed(m, buffer, when, "double-free", span)) return;
  if (residence !== "foreign" && allocation && !DEALLOCATORS[residence].test(deallocator) && isCertain(m, when))
    reportMismatch(false);
  if (buffer.adoption && when === 1 && !isInOwner(m, m.frame) && isPossible(m, 1))
    m.freedAfterAdoption.set(buffer, span);
  // The object may have been moved from, copied or returned unseen, and then it frees nothing.
  if (buffer.isLost && isInOwner(m, m.frame)) return;
  if (buffer.cells) loseFields(m, buffer.cells.values());
  const status = m.entry(buffer.status);
  const event = m.note({ kind: "free", buffer }, span);
  buffer.wasFreed = true;
  m.enter(buffer.status, select(and(when, apply("==", INT, status, ALLOCATED)), event, status));
}

export function release(m: HostMachine, pointer: Value, deallocator: string, span: Span): void {
  if (!m.state.isLive) return;
  if (!alternativesOf(pointer)) m.lose(pointer);
  if (pointer.kind === "address" && deallocator.startsWith("cuda") && isPossible(m, 1)) {
    m.report({ kind: "mismatched-free", span, name: pointer.place.cell.name, allocator: "", deallocator });
    m.lose(pointer);
  }
  for (const target of targetsOf(pointer)) releaseTarget(m, target, deallocator, span);
}

/** At the end of a run, when it is known that no smart pointer has let go of what was freed behind its back. */
export function checkAdopted(m: HostMachine): void {
  for (const [{ name, adoption }, span] of m.freedAfterAdoption)
    if (adoption) m.report({ kind: "double-free", span, name, freed: adoption, isOwned: true });
}
