// Streams and events, as far as they can be told apart.
import type { Scalar } from "../values/scalar";
import { assign } from "../interpreter/places";
import { aggregateFrom, type Cell, type Value } from "../values/value";
import { newLedger } from "./buffers";
import type { HostMachine } from "./machine";

export type Stream = object;

/** A handle is a value of an unknown type, and all its copies share the function that makes up its parts. */
function identityOf(handle: Value | undefined): object | undefined {
  return handle?.kind === "aggregate" ? handle.rest : undefined;
}

export class Streams {
  /** The number of the latest wait that may have been for any stream. */
  readonly lastWaitForAll: Cell;
  private readonly created = new Set<Stream | undefined>();
  /** The number of the latest recording of each event. */
  private readonly recordings = new Map<object | undefined, Cell>();

  constructor(private readonly m: HostMachine) {
    this.lastWaitForAll = newLedger(m.identity);
  }

  create(out: Value | undefined): void {
    if (out?.kind !== "address") return;
    const handle = aggregateFrom(this.m.unknown, out.place.type);
    assign(this.m, out.place, handle);
    this.created.add(identityOf(handle));
  }

  /** Undefined unless it was seen being created. */
  streamOf(handle: Value | undefined): Stream | undefined {
    return this.created.has(identityOf(handle)) ? identityOf(handle) : undefined;
  }

  record(event: Value | undefined, number: Scalar): void {
    const identity = identityOf(event);
    if (!identity) return;
    if (!this.recordings.has(identity)) this.recordings.set(identity, newLedger(this.m.identity));
    this.m.enter(this.recordings.get(identity)!, number);
  }

  recordingOf(event: Value | undefined): Cell | undefined {
    return this.recordings.get(identityOf(event));
  }

  /** The waits so far may have been for more streams than they were seen to be. */
  allowForAnyWait(): void {
    if (this.created.size > 0) this.m.enter(this.lastWaitForAll, this.m.entry(this.m.lastSync));
  }
}
