// Which of the GPU's buffers the program still has to free, and which it can still reach.
import { buffersIn, type Buffer } from "../host/buffers";
import type { Effect } from "../host/effects";
import { isCertain, isPossible, restsOnOpaque } from "../host/evidence";
import type { Host } from "../host/host";
import { Ledger } from "../host/ledgers";
import { lastPartOf } from "../host/naming";
import type { Frame } from "../interpreter/machine";
import { and, apply, select, type Scalar } from "../values/scalar";
import { outcomesOf, type Operand } from "../values/term";
import { INT } from "../values/types";
import { Custody } from "./custody";

const UNALLOCATED = 0;
const ALLOCATED = -1;
/** Freed along with all else by a reset of the device. */
const RESET = -2;
const FREED = 1;

function isWithin(inner: Frame | undefined, frame: Frame): boolean {
  return inner !== undefined && (inner === frame || (inner.depth > frame.depth && isWithin(inner.caller, frame)));
}

export class Holdings extends Custody {
  readonly all: Buffer[] = [];
  /** Those that some path frees. */
  readonly everFreed: Set<Buffer> = new Set();
  /** Those whose fate is told, or cannot be. */
  readonly excused: Set<Buffer> = new Set();
  private readonly status: Ledger<Buffer>;

  constructor(private readonly m: Host) {
    super();
    this.status = new Ledger(m);
  }

  add(buffer: Buffer): void {
    this.all.push(buffer);
    this.status.set(buffer, select(buffer.exists, ALLOCATED, UNALLOCATED));
  }

  free({ target: { buffer, when } }: Effect<"free">): void {
    this.everFreed.add(buffer);
    this.status.set(buffer, select(and(when, this.isAllocated(buffer)), FREED, this.status.get(buffer)));
  }

  reset(buffer: Buffer): void {
    const isFreed = this.isSometimesFreed(buffer);
    this.status.set(buffer, isFreed ? select(this.isAllocated(buffer), RESET, this.status.get(buffer)) : RESET);
  }

  /** Nothing on this path can reach it any more. */
  drop(buffer: Buffer): void {
    this.status.clear(buffer);
  }

  canLeak(buffer: Buffer, isProgramEnd = false): boolean {
    const isOurs = buffer.allocation?.allocator.isForGpu === true && !this.excused.has(buffer);
    return isOurs && !this.m.isLost(buffer) && !this.isOnLoan(buffer, isProgramEnd);
  }

  isAllocated(buffer: Buffer): Scalar {
    return apply("==", INT, this.status.get(buffer), ALLOCATED);
  }

  isSometimesFreed(buffer: Buffer): boolean {
    return outcomesOf(this.status.get(buffer) as Operand).includes(FREED);
  }

  isUnfreed(buffer: Buffer): boolean {
    const outcomes = outcomesOf(this.status.get(buffer) as Operand);
    // A program that resets each of its devices in a loop is not taken to have none.
    if (!outcomes.includes(ALLOCATED) || outcomes.includes(RESET)) return false;
    // Loops are cut short, so a loop that frees an array's buffers may not have reached each one.
    const isNeighbour = ({ allocation, name }: Buffer): boolean =>
      allocation!.span === buffer.allocation!.span && lastPartOf(name) === lastPartOf(buffer.name);
    if (this.of(buffer).isInArray && [...this.everFreed].some(isNeighbour)) return false;
    const isHeld = this.isAllocated(buffer);
    return outcomes.includes(FREED) && restsOnOpaque(isHeld) ? isCertain(this.m, isHeld) : isPossible(this.m, isHeld);
  }

  /** What was allocated since the frame began. */
  allocatedWithin(frame: Frame): Buffer[] {
    return this.all.slice(this.all.findLastIndex(({ allocation }) => !isWithin(allocation!.frame, frame)) + 1);
  }

  /** The buffers held by globals, by the heap, by the device, and by the stack below a slot. */
  reachableBelow(slot: number): Set<Buffer> {
    const { stack, heap } = this.m.state;
    const held = stack
      .slice(0, slot)
      .concat(heap)
      .filter((value) => value !== undefined);
    return new Set([...buffersIn(held), ...this.published]);
  }

  /** A function's static pointer holds one buffer for the life of the program, as a cache does. */
  heldByStatics(): Buffer[] {
    const { state, variables } = this.m;
    return buffersIn([...variables.statics].map((cell) => state.get(cell)!));
  }
}
