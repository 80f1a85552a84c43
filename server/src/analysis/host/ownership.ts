// Who frees what: second frees, uses after a free, and the wrong function for the job.
import type { Span } from "../../syntax/ir";
import type { Frame } from "../interpreter/machine";
import { needsDestruction } from "../interpreter/objects";
import type { MemoryPlace } from "../interpreter/places";
import { and, apply, select, type Scalar } from "../values/scalar";
import { INT } from "../values/types";
import { alternativesOf, type PointerValue, type Value } from "../values/value";
import {
  ALLOCATED,
  buffersIn,
  DEVICE_VECTOR,
  isBuffer,
  loseContents,
  targetsOf,
  type Buffer,
  type Residence,
} from "./buffers";
import { isCertain, isPossible, isWitnessed, modelFor, restsOnOpaque, valueUnder } from "./evidence";
import type { HostMachine } from "./machine";
import { checkFinished, synchronise } from "./pending";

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
  if (buffer.allocation?.allocator === DEVICE_VECTOR) synchronise(m);
  // Reading through a volatile pointer is how the host watches a running kernel.
  if (kind === "read" && !pointer.type.isVolatile) checkFinished(m, buffer, pointer.offset, span);
}

/** Follows a buffer whose pointer is stored in a host array or vector. Says whether it could. */
export function keepInTable(m: HostMachine, { pointer, type }: MemoryPlace, value: Value): boolean {
  const table = pointer.memory;
  const buffer = value.kind === "pointer" ? value.memory : undefined;
  if (!isBuffer(table) || table.residence !== "host" || table.isLost || type.kind !== "pointer") return false;
  if (!isBuffer(buffer) || !buffer.allocation || buffer.residence === "host") return false;
  // The elements' destructors are not run.
  if (table.element.kind === "foreign" || needsDestruction(m, table.element)) return false;
  (table.contents ??= new Set()).add(buffer);
  buffer.name ||= table.name && `${table.name}[]`;
  buffer.holders.add(table.name);
  buffer.isInArray = true;
  return true;
}

/** Notes the pointers among what a copy takes from `source`. */
export function publish(m: HostMachine, source: Value): void {
  for (const { buffer } of targetsOf(source)) loseContents(buffer);
  if (source.kind !== "address") return;
  for (const buffer of buffersIn(source, (cell) => m.state.get(cell))) m.published.add(buffer);
}

function isInDestructor(frame: Frame | undefined): boolean {
  return frame !== undefined && (frame.declaration.name.startsWith("~") || isInDestructor(frame.caller));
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
    // A pointer of unknown origin may be one that was fetched back from the device.
    if (!allocation) for (const other of m.published) other.isLost = true;
    if (!allocation) loseContents(buffer);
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
    // The object may have been moved from, or returned, and then its destructor frees nothing.
    if (buffer.isLost && isInDestructor(m.frame)) continue;
    // What a freed struct pointed to is out of reach, but its owner may have kept a copy.
    for (const { cell } of buffer.cells.values()) m.lose(m.state.get(cell)!);
    const status = m.entry(buffer.status);
    const event = m.note({ kind: "free", buffer }, span);
    buffer.wasFreed = true;
    m.enter(buffer.status, select(and(when, apply("==", INT, status, ALLOCATED)), event, status));
  }
}
