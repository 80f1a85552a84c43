// Work that the GPU may not have finished when the host goes on.
import { targetsOf, type Buffer } from "../host/buffers";
import type { Effect, Handle } from "../host/effects";
import { callsSucceed, isWitnessed, modelFor, valueUnder } from "../host/evidence";
import type { Host } from "../host/host";
import { Ledger } from "../host/ledgers";
import { apply } from "../values/scalar";
import { INT } from "../values/types";

/** What the host can see the GPU's work on: a buffer, a recorded event, or any launch. */
type Subject = Buffer | Handle | "launch";

/** Work on the default stream, and an event, can make one stream wait for another. */
function mayOrderStreams(effect: Effect): boolean {
  if (effect.kind === "launch") return !effect.hasStream;
  if (effect.kind === "copy") return !effect.route || !effect.stream;
  return effect.kind === "other" || effect.kind === "timing";
}

export class Pending {
  /** The number of the latest work on each. */
  private readonly work: Ledger<Subject>;
  /** Up to which number the work is done: on some stream, and on every one. */
  private readonly done: Ledger<"some" | "all">;
  private latest = 0;

  constructor(private readonly m: Host) {
    this.work = new Ledger(m);
    this.done = new Ledger(m);
  }

  begin(subject: Subject, { number }: Effect): void {
    this.work.set(subject, (this.latest = number));
  }

  beginCopy(copy: Effect<"copy">): void {
    if (!copy.isAsync || copy.route !== "download") return;
    for (const { buffer } of targetsOf(copy.destination.pointer)) this.begin(buffer, copy);
  }

  /** @param stream The only one that is waited for, if that is known. */
  wait(stream?: Handle): void {
    this.done.set("some", this.latest);
    if (!stream) this.done.set("all", this.latest);
  }

  /** The waits so far may have been for more streams than they were seen to be. */
  allowForAnyWait(): void {
    this.done.set("all", this.done.get("some"));
  }

  /** The work on it, if nothing has waited since. */
  unfinished(subject: Subject, wait: "some" | "all" = "some"): Effect | undefined {
    const { m } = this;
    const work = this.work.get(subject);
    const isRunning = work === 0 ? 0 : apply(">", INT, work, this.done.get(wait));
    // A program that gives up on an error need not wait.
    const model =
      isRunning !== 0 && isWitnessed(m, isRunning) ? modelFor(m, [callsSucceed(isRunning), isRunning]) : undefined;
    return model && m.history[valueUnder(model, work) - 1];
  }

  /** A copy into the buffer on one stream, since which the host has waited only for others. */
  copyOnOtherStream(buffer: Buffer): Effect | undefined {
    const work = this.unfinished(buffer, "all");
    if (work?.kind !== "copy" || !work.stream) return undefined;
    const since = this.m.history.slice(work.number);
    const isAwaited = since.some((effect) => effect.kind === "sync" && effect.stream === work.stream);
    const lastWait = since.findLastIndex(({ kind }) => kind === "sync");
    return isAwaited || since.slice(0, lastWait).some(mayOrderStreams) ? undefined : work;
  }
}
