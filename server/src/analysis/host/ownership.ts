// Who frees what: leaks, second frees, uses after a free, and the wrong function for the job.
import type { Span } from "../../syntax/ir";
import { callChain, type Frame } from "../interpreter/machine";
import { and, apply, constantOf, select, type Scalar } from "../values/scalar";
import { outcomesOf, type Operand } from "../values/term";
import { INT } from "../values/types";
import { alternativesOf, type PointerValue, type Value } from "../values/value";
import { ALLOCATED, buffersIn, isBuffer, targetsOf, type Buffer, type Residence } from "./buffers";
import { isCertain, isPossible, isWitnessed, modelFor, restsOnOpaque, valueUnder } from "./evidence";
import type { Leak } from "./faults";
import type { HostMachine } from "./machine";
import { checkFinished } from "./pending";

const DEALLOCATORS: Record<Exclude<Residence, "foreign">, RegExp> = {
  device: /^cudaFree(Async)?$/,
  managed: /^cudaFree(Async)?$/,
  pinned: /^cudaFreeHost$/,
  host: /^(free|delete)$/,
};

/** Reports a use of the buffer if it has been freed, and says whether it had. */
function checkNotFreed(
  m: HostMachine,
  buffer: Buffer,
  when: Scalar,
  kind: "double-free" | "use-after-free",
  span: Span,
): boolean {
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

/** The host itself reads or writes through the pointer. */
export function touch(m: HostMachine, pointer: PointerValue, kind: "read" | "write", span: Span): void {
  const buffer = pointer.memory;
  if (!isBuffer(buffer) || !m.state.isLive) return;
  if (kind === "write") buffer.reads.clear();
  if (m.round) m.note({ kind, storage: buffer }, span);
  if (checkNotFreed(m, buffer, 1, "use-after-free", span)) return;
  if (buffer.residence === "device" && isPossible(m, 1))
    m.report({ kind: "device-pointer-on-host", span, name: buffer.name, allocation: buffer.allocation?.span });
  if (kind === "read") checkFinished(m, buffer, span);
}

export function release(m: HostMachine, pointer: Value, deallocator: string, span: Span): void {
  if (!m.state.isLive) return;
  if (!alternativesOf(pointer)) m.lose(pointer);
  if (pointer.kind === "address" && deallocator.startsWith("cuda") && isPossible(m, 1)) {
    m.report({ kind: "mismatched-free", span, name: pointer.place.cell.name, allocator: "", deallocator });
    m.lose(pointer);
  }
  for (const { buffer, when, pointer: exact } of targetsOf(pointer)) {
    const { residence, allocation, name } = buffer;
    if (exact.offset !== 0) buffer.isLost = true;
    if (exact.offset !== 0 || checkNotFreed(m, buffer, when, "double-free", span)) continue;
    if (residence !== "foreign" && allocation && !DEALLOCATORS[residence].test(deallocator) && isCertain(m, when)) {
      m.report({
        kind: "mismatched-free",
        span,
        name,
        allocator: allocation.allocator,
        allocation: allocation.span,
        deallocator,
      });
    }
    // What a freed struct pointed to is out of reach, but its owner may have kept a copy.
    for (const { cell } of buffer.cells.values()) m.lose(m.state.get(cell)!);
    const status = m.entry(buffer.status);
    const event = m.note({ kind: "free", buffer }, span);
    buffer.wasFreed = true;
    m.enter(buffer.status, select(and(when, apply("==", INT, status, ALLOCATED)), event, status));
  }
}

function canLeak({ residence, allocation, isLost }: Buffer): boolean {
  return !isLost && residence !== "host" && allocation?.allocator.startsWith("cuda") === true;
}

function isSometimesFreed(m: HostMachine, { status }: Buffer): boolean {
  return outcomesOf(m.entry(status) as Operand).some((outcome) => constantOf(outcome)! > 0);
}

function isUnfreed(m: HostMachine, buffer: Buffer): boolean {
  const status = m.entry(buffer.status);
  const outcomes = outcomesOf(status as Operand);
  if (!outcomes.includes(ALLOCATED)) return false;
  // Loops are cut short, so a loop that frees an array's buffers may not have reached each one.
  if (
    buffer.isInArray &&
    m.buffers.some(
      (other) => other.wasFreed && other.allocation!.span === buffer.allocation!.span && other.name === buffer.name,
    )
  )
    return false;
  const isAllocated = apply("==", INT, status, ALLOCATED);
  return isSometimesFreed(m, buffer) && restsOnOpaque(isAllocated)
    ? isCertain(m, isAllocated)
    : isPossible(m, isAllocated);
}

function reachableFrom(m: HostMachine, roots: Iterable<Value | undefined>): Set<Buffer> {
  const seen = new Set<object>();
  return new Set([...roots].flatMap((value) => (value ? buffersIn(value, undefined, seen) : [])));
}

function isWithin(inner: Frame | undefined, frame: Frame): boolean {
  return inner !== undefined && (inner === frame || (inner.depth > frame.depth && isWithin(inner.caller, frame)));
}

function reportLeak(
  m: HostMachine,
  buffer: Buffer,
  frame: Frame | undefined,
  rest: Pick<Leak, "how" | "exit" | "isStillOwned" | "function">,
): void {
  const { span, allocator, size, frame: origin } = buffer.allocation!;
  const site = (frame && !rest.isStillOwned && callChain(origin)[frame.depth - 1]) || span;
  m.report({
    kind: "leak",
    span: site,
    allocation: span,
    name: buffer.name,
    allocator,
    bytes: size && constantOf(size.scalar),
    isSometimesFreed: isSometimesFreed(m, buffer),
    ...rest,
  });
}

export function checkLeaks(m: HostMachine, frame: Frame, exit?: Span): void {
  const candidates = m.buffers.filter((buffer) => canLeak(buffer) && isWithin(buffer.allocation!.frame, frame));
  if (candidates.length === 0) return;
  const isProgramEnd = !frame.caller && m.isWholeProgram;
  const result = m.state.get(frame.result);
  const body = frame.declaration.body!;
  const isLast = !exit || exit === body.statements.at(-1)?.span;
  // `main` giving up is as good as `exit`.
  if (isProgramEnd && !isLast && result?.kind === "number" && result.scalar !== 0) return;

  const reachable = reachableFrom(m, [...m.state.stack.slice(0, frame.stackBase), ...m.state.heap.values()]);
  for (const buffer of candidates) {
    const isStillOwned = reachable.has(buffer);
    if (isStillOwned && !(isProgramEnd && isLast)) continue;
    if (isUnfreed(m, buffer))
      reportLeak(m, buffer, frame, {
        how: isLast ? "end" : "return",
        exit: exit ?? body.span,
        isStillOwned,
        function: frame.declaration.name,
      });
    // The callers need not hear of it again.
    if (!isStillOwned) m.state.heap.delete(buffer.status);
  }
}

/** After a destructor, on what its object's methods allocated. */
export function checkDestroyed(m: HostMachine, object: Value, destructor: Span, owner: string): void {
  for (const buffer of buffersIn(object)) {
    if (canLeak(buffer) && isUnfreed(m, buffer))
      reportLeak(m, buffer, undefined, { how: "destructor", exit: destructor, isStillOwned: true, function: owner });
  }
}

/** After an allocation has replaced `previous` in its variable. */
export function checkOverwritten(m: HostMachine, previous: Value, span: Span): void {
  const buffer = previous.kind === "pointer" && isBuffer(previous.memory) ? previous.memory : undefined;
  if (!buffer || !canLeak(buffer) || !isCertain(m, apply("==", INT, m.entry(buffer.status), ALLOCATED))) return;
  if (reachableFrom(m, [...m.state.stack.slice(0, m.stackSize), ...m.state.heap.values()]).has(buffer)) return;
  reportLeak(m, buffer, undefined, {
    how: "overwritten",
    exit: span,
    isStillOwned: false,
    function: m.frame?.declaration.name ?? "",
  });
  buffer.isLost = true;
}
