// Work that the GPU may not have finished when the host goes on.
import { targetsOf, type Buffer } from "../host/buffers";
import type { Effect, Handle } from "../host/effects";
import { callsSucceed, isWitnessed, modelFor, valueUnder } from "../host/evidence";
import type { Host } from "../host/host";
import { Ledger } from "../host/ledgers";
import { conditionsOf } from "../interpreter/state";
import { orderOf } from "./order";
import { and, apply } from "../values/scalar";
import { INT } from "../values/types";

/** What the host can see the GPU's work on: a buffer, a recorded event, or any launch. */
type Subject = Buffer | Handle | "launch";

/** Into one buffer, as when each stream brings back a part of it. */
const MAX_COPIES = 8;

export class Pending {
  /** The number of the latest work on each. */
  private readonly work: Ledger<Subject>;
  /** Up to which number the host has waited for the work, on some stream. */
  private readonly done: Ledger;
  private readonly copies = new Map<Buffer, Effect<"copy">[]>();
  private readonly order: ReturnType<typeof orderOf>;
  private latest = 0;
  private skippedAt = 0;

  constructor(private readonly m: Host) {
    this.work = new Ledger(m);
    this.done = new Ledger(m);
    this.order = orderOf(m);
  }

  begin(subject: Subject, { number }: Effect): void {
    this.work.set(subject, (this.latest = number));
  }

  beginCopy(copy: Effect<"copy">): void {
    if (!copy.isAsync || copy.route !== "download") return;
    for (const { buffer } of targetsOf(copy.destination.pointer)) {
      this.begin(buffer, copy);
      this.copies.set(buffer, [...(this.copies.get(buffer) ?? []).slice(-MAX_COPIES), copy]);
    }
  }

  /** A wait for an event covers only what came before its record. */
  wait(event?: Handle): void {
    const [recorded, done] = [event && this.work.get(event), this.done.get()];
    const record = typeof recorded === "number" ? this.m.history[recorded - 1] : undefined;
    const isKnown = record && (!record.round || record.number > this.skippedAt) && typeof done === "number";
    this.done.set(undefined, isKnown ? Math.max(record.number, done) : this.latest);
  }

  /** The rounds that were left out may have recorded their events again. */
  skip(): void {
    this.skippedAt = this.m.history.length;
  }

  /** The work on it, if nothing has waited since. */
  unfinished(subject: Subject): Effect | undefined {
    const { m } = this;
    const work = this.work.get(subject);
    const isRunning = work === 0 ? 0 : apply(">", INT, work, this.done.get());
    // A program that gives up on an error need not wait.
    const model =
      isRunning !== 0 && isWitnessed(m, isRunning) ? modelFor(m, [callsSucceed(isRunning), isRunning]) : undefined;
    return model && m.history[valueUnder(model, work) - 1];
  }

  /** A copy into the buffer on one stream, since which the host has waited only for others. */
  copyOnOtherStream(buffer: Buffer, matters: (copy: Effect) => boolean): Effect | undefined {
    const isMade = ({ path }: Effect): boolean => isWitnessed(this.m, conditionsOf(path).reduce(and, 1));
    return this.copies.get(buffer)?.findLast((copy) => !this.order.isOver(copy) && matters(copy) && isMade(copy));
  }
}
