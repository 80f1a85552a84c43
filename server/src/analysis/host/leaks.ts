// Buffers that nothing frees.
import type { FunctionDeclaration, Span } from "../../syntax/ir";
import { descendants, type IrNode } from "../../syntax/walk";
import { callChain, type Frame } from "../interpreter/machine";
import { needsDestruction } from "../interpreter/objects";
import { namesIn, onceEach } from "../interpreter/shapes";
import { conditionsOf } from "../interpreter/state";
import { apply, constantOf, select, type Scalar } from "../values/scalar";
import { outcomesOf, variablesOf, type Operand } from "../values/term";
import { INT } from "../values/types";
import type { Value } from "../values/value";
import { ALLOCATED, buffersIn, isBuffer, RESET, type Buffer } from "./buffers";
import { isCertain, isCertainIfCallsSucceed, isPossible, restsOnOpaque } from "./evidence";
import type { Leak } from "./faults";
import { isOnLoan } from "./loans";
import type { HostMachine } from "./machine";
import { lastPartOf } from "./naming";

function isFromCuda({ residence, allocation }: Buffer): boolean {
  return residence !== "host" && allocation?.allocator.startsWith("cuda") === true;
}

function canLeak(m: HostMachine, buffer: Buffer, isProgramEnd = false): boolean {
  return !buffer.isLost && isFromCuda(buffer) && !isOnLoan(m, buffer, isProgramEnd);
}

function isSometimesFreed(m: HostMachine, { status }: Buffer): boolean {
  return outcomesOf(m.entry(status) as Operand).some((outcome) => constantOf(outcome)! > 0);
}

function isAllocated(m: HostMachine, { status }: Buffer): Scalar {
  return apply("==", INT, m.entry(status), ALLOCATED);
}

function isUnfreed(m: HostMachine, buffer: Buffer): boolean {
  const outcomes = outcomesOf(m.entry(buffer.status) as Operand);
  // A program that resets each of its devices in a loop is not taken to have none.
  if (!outcomes.includes(ALLOCATED) || outcomes.includes(RESET)) return false;
  // Loops are cut short, so a loop that frees an array's buffers may not have reached each one.
  const isFreedNeighbour = ({ wasFreed, allocation, name }: Buffer): boolean =>
    wasFreed && allocation!.span === buffer.allocation!.span && lastPartOf(name) === lastPartOf(buffer.name);
  if (buffer.isInArray && m.buffers.some(isFreedNeighbour)) return false;
  const isHeld = isAllocated(m, buffer);
  return isSometimesFreed(m, buffer) && restsOnOpaque(isHeld) ? isCertain(m, isHeld) : isPossible(m, isHeld);
}

/** The buffers held by globals, by the heap, by the device, and by the stack below a slot. */
function reachableBelow({ state, published }: HostMachine, slot: number): Set<Buffer> {
  const locals = state.stack.slice(0, slot).filter((value) => value !== undefined);
  return new Set([...buffersIn([...locals, ...state.heap.values()]), ...published]);
}

function isWithin(inner: Frame | undefined, frame: Frame): boolean {
  return inner !== undefined && (inner === frame || (inner.depth > frame.depth && isWithin(inner.caller, frame)));
}

function reportLeak(
  m: HostMachine,
  buffer: Buffer,
  frame: Frame | undefined,
  rest: Pick<Leak, "how" | "exit" | "isStillOwned" | "function" | "siblings">,
): void {
  const { span, allocator, size, frame: origin } = buffer.allocation!;
  const site = (frame && !rest.isStillOwned && callChain(origin)[frame.depth - 1]) || span;
  m.report({
    kind: "leak",
    span: site,
    allocation: span,
    name: buffer.name,
    holders: [...(buffer.holders ?? [])],
    kernelUses: buffer.kernelUses ?? [],
    isExposed: buffer.isExposed,
    mayComeBack: !m.isWholeProgram || frame?.caller !== undefined || m.hasFreedUnknownPointer,
    allocator,
    bytes: size && constantOf(size.scalar),
    isSometimesFreed: isSometimesFreed(m, buffer),
    ...rest,
  });
}

/** What was allocated since the frame began, the latest first. */
function* allocatedWithin({ buffers }: HostMachine, frame: Frame): Generator<Buffer> {
  for (let i = buffers.length - 1; i >= 0 && isWithin(buffers[i]!.allocation!.frame, frame); i--) yield buffers[i]!;
}

/** A function's static pointer holds one buffer for the life of the program, as a cache does. */
function heldByStatics({ state, variables }: HostMachine): Buffer[] {
  return buffersIn([...variables.statics].map((cell) => state.get(cell)!));
}

export function checkLeaks(m: HostMachine, frame: Frame, exit?: Span): void {
  if (!isWithin(m.buffers.at(-1)?.allocation!.frame, frame)) return;
  const isProgramEnd = !frame.caller && m.isWholeProgram;
  const cached = isProgramEnd ? heldByStatics(m) : [];
  const candidates = [...allocatedWithin(m, frame)]
    .filter((buffer) => canLeak(m, buffer, isProgramEnd) && !cached.includes(buffer))
    .reverse();
  if (candidates.length === 0) return;
  const result = m.state.get(frame.result);
  const body = frame.declaration.body!;
  const isLast = !exit || exit === body.statements.at(-1)?.span;
  // `main` giving up is as good as `exit`.
  if (isProgramEnd && !isLast && result?.kind === "number" && result.scalar !== 0) return;

  const reachable = reachableBelow(m, frame.stackBase);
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
    if (!isStillOwned) m.state.reset(buffer.status);
  }
}

const hasTry = onceEach((declaration: FunctionDeclaration) =>
  descendants(declaration).some(({ kind }) => kind === "try"),
);

function mayBeCaught(m: HostMachine, { caller }: Frame): boolean {
  return caller ? hasTry(caller.declaration) || mayBeCaught(m, caller) : !m.isWholeProgram;
}

/** Few programs mean to go on after a call into CUDA, or into one of its libraries, has failed. */
function followsFailedCall({ state }: HostMachine, { declaration }: Frame, exit: Span): boolean {
  const testsStatus = (node: IrNode): boolean =>
    node.kind === "if" &&
    [...namesIn(node.condition)].some((name) => /success$/i.test(name)) &&
    descendants(node).some(({ span }) => span === exit);
  const variables = variablesOf(state.path.condition as Operand);
  return variables.some(({ freedom }) => freedom === "status") || descendants(declaration).some(testsStatus);
}

/** Handlers and destructors are not run for a `throw`, so a function that has either is not judged. */
export function checkThrow(m: HostMachine, frame: Frame, exit: Span): void {
  const candidates = [...allocatedWithin(m, frame)].filter((buffer) => canLeak(m, buffer));
  if (candidates.length === 0 || hasTry(frame.declaration) || !mayBeCaught(m, frame)) return;
  // Many a `throw` guards against what cannot happen, so it takes a witness that this one is reached.
  if (conditionsOf(m.state.path).some(restsOnOpaque)) return;
  const locals = m.state.stack.slice(frame.stackBase, m.stackSize);
  if (followsFailedCall(m, frame, exit) || locals.some((value) => value && needsDestruction(m, value.type))) return;
  const reachable = reachableBelow(m, frame.stackBase);
  for (const buffer of candidates.reverse()) {
    if (!reachable.has(buffer) && isUnfreed(m, buffer))
      reportLeak(m, buffer, frame, { how: "throw", exit, isStillOwned: false, function: frame.declaration.name });
  }
}

/**
 * After a function whose callers are out of sight has left buffers in fields or globals. Each one leaks only if the
 * code that frees its siblings forgets it.
 */
export function checkLeftBehind(m: HostMachine): void {
  const kept = m.buffers.filter((buffer) => isFromCuda(buffer) && buffer.holders);
  for (const buffer of kept) {
    const { declaration } = buffer.allocation!.frame ?? {};
    const siblings = kept
      .filter(({ allocation, name }) => allocation!.frame?.declaration === declaration && name !== buffer.name)
      .map(({ name }) => lastPartOf(name));
    const isReported = m.faults.some((fault) => fault.kind === "leak" && fault.allocation === buffer.allocation!.span);
    if (!declaration || siblings.length === 0 || isReported || !canLeak(m, buffer) || !isUnfreed(m, buffer)) continue;
    reportLeak(m, buffer, undefined, {
      how: "end",
      exit: declaration.body!.span,
      isStillOwned: true,
      function: declaration.name,
      siblings: [...new Set(siblings)],
    });
  }
}

/** After a destructor, on what its object's methods allocated. */
export function checkDestroyed(m: HostMachine, object: Value, destructor: Span, owner: string): void {
  for (const buffer of buffersIn(object)) {
    if (canLeak(m, buffer) && isUnfreed(m, buffer))
      reportLeak(m, buffer, undefined, { how: "destructor", exit: destructor, isStillOwned: true, function: owner });
  }
}

/** After an allocation has replaced `previous` in its variable. */
export function checkOverwritten(m: HostMachine, previous: Value, span: Span): void {
  const buffer = previous.kind === "pointer" && isBuffer(previous.memory) ? previous.memory : undefined;
  if (!buffer || !canLeak(m, buffer) || !isCertainIfCallsSucceed(m, isAllocated(m, buffer))) return;
  if (reachableBelow(m, m.stackSize).has(buffer)) return;
  reportLeak(m, buffer, undefined, {
    how: "overwritten",
    exit: span,
    isStillOwned: false,
    function: m.frame?.declaration.name ?? "",
  });
  buffer.isLost = true;
}

/** A reset frees all that is left. A program that frees nothing itself, or little, relies on that. */
export function resetDevice(m: HostMachine, span: Span): void {
  const own = m.buffers.filter(isFromCuda);
  const freed = own.filter((buffer) => isSometimesFreed(m, buffer));
  for (const buffer of own) {
    const status = m.entry(buffer.status);
    const isForgotten = 2 * freed.length >= own.length && !buffer.wasFreed && isUnfreed(m, buffer);
    if (isForgotten) m.leftToReset.set(buffer, span);
    m.enter(buffer.status, freed.includes(buffer) ? select(isAllocated(m, buffer), RESET, status) : RESET);
  }
}

/** At the end of a run, when it is known which buffers some other path frees. */
export function checkLeftToReset(m: HostMachine): void {
  const cached = heldByStatics(m);
  for (const [buffer, exit] of m.leftToReset) {
    if (buffer.wasFreed || !canLeak(m, buffer, true) || cached.includes(buffer)) continue;
    const isStillOwned = buffer.holders !== undefined || m.published.has(buffer);
    reportLeak(m, buffer, undefined, { how: "reset", exit, isStillOwned, function: m.root.name });
  }
}
