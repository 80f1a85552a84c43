// The host goes on as if the GPU had finished: it reads a result, stops a timer, or ends.
import type { Span } from "../../syntax/ir";
import { targetsOf, type Buffer } from "../host/buffers";
import type { Effect, Listener } from "../host/effects";
import { isWitnessed } from "../host/evidence";
import type { Host } from "../host/host";
import type { Launch } from "../scenario";
import { and, apply, type Scalar } from "../values/scalar";
import { LONG } from "../values/types";
import { kernelWrites, type BufferUse, type Check, type Report } from "./check";
import { endsProgram, givesUp } from "./exits";
import { Pending } from "./pending";
import { Timers } from "./timers";

export interface MissingSync {
  readonly kind: "missing-sync";
  readonly reason: "exit" | "managed" | "copy" | "stream" | "timer" | "event";
  readonly span: Span;
  /** The launch or copy that may still be running. */
  readonly work: Span;
  readonly name: string;
  readonly ifWritten?: BufferUse;
  /** The copy goes to memory that is not pinned. */
  readonly isPageable?: boolean;
}

/** One half of a buffer may be read while a copy fills the other. */
function reaches(m: Host, work: Effect, offset: Scalar): boolean {
  if (work.kind !== "copy" || work.destination.offset === offset) return true;
  const start = work.destination.offset;
  const end = apply("+", LONG, start, work.rows ? NaN : work.size.size.scalar);
  const isInside = and(apply(">=", LONG, offset, start), apply("<", LONG, offset, end));
  return !Number.isNaN(isInside) && isWitnessed(m, isInside);
}

/** Not every launch of a loop is tried, so the last one that was stands for the others. */
function triedLike({ history }: Host, launch: Launch, buffer: Buffer): Launch {
  if (launch.cases.length > 0) return launch;
  const earlier = history.findLast(
    (effect) =>
      effect.kind === "launch" &&
      effect.span === launch.span &&
      effect.launch.cases.length > 0 &&
      (effect.buffers.includes(buffer) || !buffer.allocation),
  );
  return earlier?.kind === "launch" ? earlier.launch : launch;
}

/** The buffers within the host's reach that the work may write. */
function fills(work: Effect): readonly Buffer[] {
  if (work.kind === "launch")
    return work.buffers.filter(({ residence }) => residence === "managed" || residence === "pinned");
  const isDownload = work.kind === "copy" && work.route === "download";
  return isDownload ? targetsOf(work.destination.pointer).map(({ buffer }) => buffer) : [];
}

function start(m: Host, report: Report<MissingSync>): Listener {
  const pending = new Pending(m);
  const timers = new Timers(m, pending);
  const told: MissingSync[] = [];

  function tell(fault: Omit<MissingSync, "kind">): void {
    told.push({ kind: "missing-sync", ...fault });
    report(told.at(-1)!);
  }

  function tellOfTimer(reason: "timer" | "event", untimed: ReturnType<Timers["subtract"]>): void {
    if (untimed)
      tell({ reason, span: untimed.span, work: untimed.work.span, name: untimed.work.launch.kernel.at(-1)! });
  }

  function read({ buffer, pointer, span }: Effect<"read">): void {
    // Reading through a volatile pointer is how the host watches a running kernel.
    if (pointer.type.isVolatile) return;
    const { name } = buffer;
    // A kernel can write a `__managed__` variable without being given it.
    const isVariable = buffer.residence === "managed" && !buffer.allocation;
    const running = pending.unfinished(isVariable ? "launch" : buffer);
    const latest =
      running?.kind === "graph-launch" ? running.work.findLast((each) => fills(each).includes(buffer)) : running;
    const matters = (work: Effect): boolean => reaches(m, work, pointer.offset);
    const work = latest && matters(latest) ? latest : pending.copyOnOtherStream(buffer, matters);
    if (!work) return;
    if (told.some((fault) => fault.work === work.span && fault.name === name)) return;
    const ifWritten =
      work.kind === "launch"
        ? { launch: triedLike(m, work.launch, buffer), buffer: isVariable ? name : buffer.id }
        : undefined;
    const reason = ifWritten ? "managed" : running ? "copy" : "stream";
    const isPageable = buffer.residence === "host" && !m.registered.has(buffer);
    tell({ reason, span, work: work.span, name, ifWritten, isPageable });
  }

  function leave(effect: Effect<"return">): void {
    if (!endsProgram(m, effect) || givesUp(m, effect)) return;
    if (m.buffers.some(({ allocation }) => allocation?.allocator.waits)) return;
    const work = pending.unfinished("launch");
    if (work?.kind !== "launch" || told.some((fault) => fault.work === work.span)) return;
    const { span } = effect.from.declaration;
    const end = effect.exit ?? { ...span, first: span.last };
    tell({ reason: "exit", span: work.span, work: end, name: work.launch.kernel.at(-1)! });
  }

  return {
    read,
    return: leave,
    launch(effect) {
      pending.begin("launch", effect);
      for (const buffer of fills(effect)) pending.begin(buffer, effect);
    },
    "graph-launch": (effect) => effect.work.flatMap(fills).forEach((buffer) => pending.begin(buffer, effect)),
    copy: (effect) => pending.beginCopy(effect),
    sync: () => pending.wait(),
    wait: ({ event }) => pending.wait(event),
    skip: ({ hasCall }) => hasCall && pending.skip(),
    catch: () => pending.wait(),
    timing: (effect) => (effect.event ? pending.begin(effect.event, effect) : timers.read(effect)),
    difference: (effect) => tellOfTimer("timer", timers.subtract(effect)),
    elapsed: (effect) => tellOfTimer("event", timers.elapsed(effect)),
  };
}

export const waits: Check<MissingSync> = {
  start,
  confirm: ({ ifWritten }, surroundings) => !ifWritten || kernelWrites(surroundings, ifWritten) === true,
};
