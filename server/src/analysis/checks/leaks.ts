// Buffers that nothing frees.
import type { Span } from "../../syntax/ir";
import { conditionsOf } from "../interpreter/state";
import { buffersIn, isBuffer, type Buffer } from "../host/buffers";
import type { Effect, Listener } from "../host/effects";
import { failedStatus, isCertainIfCallsSucceed, isOnFailure } from "../host/evidence";
import type { Host } from "../host/host";
import { lastPartOf } from "../host/naming";
import { callChain, type Frame } from "../interpreter/machine";
import { constantOf } from "../values/scalar";
import type { Check, Report } from "./check";
import { endsProgram, followsVerdictOn, givesUp, isBareThrow, isLastExit, turnsOnStatus } from "./exits";
import { Holdings } from "./holdings";
import { isLeak, type Leak } from "./leak";

type Loss = Pick<Leak, "how" | "exit" | "isStillOwned" | "function" | "siblings" | "followsFailure">;

function start(m: Host, report: Report<Leak>): Listener {
  const held = new Holdings(m);
  const reported = new Set<Span>();
  /** Allocations that their own function was shown to lose. Its callers have nothing to add. */
  const lostAtHome = new Set<Span>();
  /** Buffers that a reset of the device freed, where the program had freed most others itself. */
  const leftToReset = new Map<Buffer, Span>();
  let hasFreedUnknownPointer = false;

  function leak(buffer: Buffer, loss: Loss, frame?: Frame): void {
    const { span, allocator, size, frame: origin } = buffer.allocation!;
    const { holders, kernelUses, isExposed } = held.of(buffer);
    if (frame && frame !== origin && lostAtHome.has(span)) return;
    reported.add(span);
    if (frame === origin) lostAtHome.add(span);
    report({
      kind: "leak",
      span: (frame && !loss.isStillOwned && callChain(origin)[frame.depth - 1]) || span,
      allocation: span,
      name: buffer.name,
      holders: [...holders],
      kernelUses,
      isExposed,
      mayComeBack: !m.isWholeProgram || frame?.caller !== undefined || hasFreedUnknownPointer,
      allocator: allocator.name,
      bytes: size && constantOf(size.scalar),
      isSometimesFreed: held.isSometimesFreed(buffer),
      ...loss,
    });
  }

  function allocate({ buffer, replaces, span }: Effect<"allocate">): void {
    if (!buffer.allocation!.allocator.isForGpu) return;
    held.add(buffer);
    const old = replaces?.kind === "pointer" && isBuffer(replaces.memory) ? replaces.memory : undefined;
    if (!old || !held.canLeak(old) || !isCertainIfCallsSucceed(m, held.isAllocated(old))) return;
    if (held.reachableBelow(m.stackSize).has(old)) return;
    held.excused.add(old);
    // A checking macro that names its call again, to report that it failed, repeats it.
    if (conditionsOf(m.state.path).some(failedStatus)) return;
    leak(old, { how: "overwritten", exit: span, isStillOwned: false, function: m.frame?.declaration.name ?? "" });
  }

  function free(effect: Effect<"free">): void {
    const { buffer, when, pointer } = effect.target;
    if (!buffer.allocation) {
      // A pointer of unknown origin may be one that was fetched back from the device.
      hasFreedUnknownPointer ||= effect.by.isForGpu;
      for (const other of held.published) held.excused.add(other);
    }
    if (pointer.offset !== 0) return;
    if (when === 1) held.learnFrom(buffer, effect);
    if (buffer.allocation?.allocator.isForGpu && !effect.mayBeSpared) held.free(effect);
  }

  function leave(effect: Effect<"return">): void {
    const { from, span: exit } = effect;
    const allocated = held.allocatedWithin(from);
    if (allocated.length === 0 || givesUp(m, effect)) return;
    const [isEnd, isLast] = [endsProgram(m, effect), isLastExit(effect)];
    const cached = isEnd ? held.heldByStatics() : [];
    const reachable = held.reachableBelow(from.stackBase);
    for (const buffer of allocated) {
      const isStillOwned = reachable.has(buffer);
      if ((isStillOwned && !(isEnd && isLast)) || !held.canLeak(buffer, isEnd) || cached.includes(buffer)) continue;
      const loss: Loss = { how: isLast ? "end" : "return", exit, isStillOwned, function: from.declaration.name };
      if (held.isUnfreed(buffer) && (isLast || !followsVerdictOn(m, effect, buffer)))
        leak(buffer, { ...loss, followsFailure: !isLast && turnsOnStatus(effect) }, from);
      if (!isStillOwned) held.drop(buffer);
    }
  }

  function raise(effect: Effect<"throw">): void {
    const { from, span: exit } = effect;
    const candidates = held.allocatedWithin(from).filter((buffer) => held.canLeak(buffer));
    if (candidates.length === 0 || !isBareThrow(m, effect)) return;
    const reachable = held.reachableBelow(from.stackBase);
    for (const buffer of candidates)
      if (!reachable.has(buffer) && held.isUnfreed(buffer))
        leak(buffer, { how: "throw", exit, isStillOwned: false, function: from.declaration.name }, from);
  }

  /** A reset frees all that is left. A program that frees nothing itself, or little, relies on that. */
  function reset({ span, path }: Effect<"reset">): void {
    const freed = isOnFailure(path) ? [] : held.all.filter((buffer) => held.isSometimesFreed(buffer));
    const freesMost = 2 * freed.length >= held.all.length;
    for (const buffer of held.all) {
      if (freesMost && !held.everFreed.has(buffer) && held.isUnfreed(buffer) && held.canLeak(buffer, true))
        leftToReset.set(buffer, span);
      held.reset(buffer);
    }
  }

  /** What a function with unseen callers leaves in fields leaks only if the code that frees its siblings forgets it. */
  function leaveBehind(): void {
    const kept = held.all.filter((buffer) => held.of(buffer).holders.size > 0);
    for (const buffer of kept) {
      const { frame, span } = buffer.allocation!;
      const alongside = kept.filter(
        ({ allocation, name }) => allocation!.frame?.declaration === frame?.declaration && name !== buffer.name,
      );
      if (!frame || alongside.length === 0 || reported.has(span)) continue;
      const { name, body } = frame.declaration;
      const siblings = [...new Set(alongside.map((other) => lastPartOf(other.name)))];
      if (held.canLeak(buffer) && held.isUnfreed(buffer))
        leak(buffer, { how: "end", exit: body!.span, isStillOwned: true, function: name, siblings });
    }
  }

  function end(): void {
    if (!m.isWholeProgram) leaveBehind();
    const cached = held.heldByStatics();
    for (const [buffer, exit] of leftToReset) {
      if (held.everFreed.has(buffer) || !held.canLeak(buffer, true) || cached.includes(buffer)) continue;
      const isStillOwned = held.of(buffer).holders.size > 0 || held.published.has(buffer);
      leak(buffer, { how: "reset", exit, isStillOwned, function: m.root.name });
    }
  }

  return {
    allocate,
    free,
    reset,
    return: leave,
    throw: raise,
    catch: ({ touched }) => touched.forEach((buffer) => held.drop(buffer)),
    end,
    hold: (effect) => held.hold(effect),
    lend: (effect) => held.lend(effect),
    "end-loans": ({ to }) => held.endLoans(to),
    use: (effect) => effect.target.when === 1 && held.learnFrom(effect.target.buffer, effect),
    read: (effect) => held.learnFrom(effect.buffer, effect),
    write: (effect) => held.learnFrom(effect.buffer, effect),
    launch({ launch, args }) {
      for (const [position, arg] of args.entries())
        for (const buffer of buffersIn(arg))
          if (buffer.allocation) held.passTo(buffer, launch.kernel.at(-1)!, position);
    },
    destroyed({ object, owner, span }) {
      for (const buffer of buffersIn(object))
        if (held.canLeak(buffer) && held.isUnfreed(buffer))
          leak(buffer, { how: "destructor", exit: span, isStillOwned: true, function: owner });
    },
  };
}

export const leaks: Check<Leak> = { start, isSame: (a, b) => a.exit === b.exit && a.name === b.name, confirm: isLeak };
