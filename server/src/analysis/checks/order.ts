// Which work on the GPU must be over before which. What orders it on any path counts on all.
import type { Effect, Handle, Listener, Stream } from "../host/effects";
import { isOnFailure } from "../host/evidence";
import type { Host } from "../host/host";
import { onceEach } from "../../source/remembering";

/** For each stream, the number of its latest work that is over. */
type Clock = Map<Stream, number>;

function takeIn(clock: Clock, other: Clock | undefined): void {
  other?.forEach((number, stream) => clock.set(stream, Math.max(number, clock.get(stream) ?? 0)));
}

class Order {
  private readonly streams = new Map<Stream, Clock>();
  private readonly events = new Map<Handle, Clock>();
  private readonly host: Clock = new Map();
  /** All work up to this number is over. */
  private floor = 0;

  constructor(private readonly m: Host) {
    m.listen(this.listener());
  }

  /** Work on a stream that is not known may be on any, and order them all. */
  private begin({ stream, number }: Pick<Effect<"copy">, "stream" | "number">): void {
    if (stream) this.clockOf(stream).set(stream, number);
    else this.waitForAll();
  }

  /** Whether the work is over for what the stream does next, or, with none, for the host. */
  isOver(work: { readonly stream?: Stream; readonly number: number }, stream?: Stream): boolean {
    const clock = stream ? this.clockOf(stream) : this.host;
    return !work.stream || work.number <= Math.max(this.floor, clock.get(work.stream) ?? 0);
  }

  private listener(): Listener {
    return {
      launch: (effect) => this.begin(effect),
      copy: (effect) => this.begin(effect),
      fill: (effect) => this.begin(effect),
      sync: ({ stream }) => (stream ? takeIn(this.host, this.clockOf(stream)) : this.waitForAll()),
      // What is done about a failed call orders nothing in a run that goes well.
      wait: ({ path, event }) => {
        if (isOnFailure(path)) return;
        if (event && this.events.has(event)) takeIn(this.host, this.events.get(event));
        else this.waitForAll();
      },
      skip: ({ hasCall }) => hasCall && this.waitForAll(),
      timing: ({ event, stream }) => {
        if (event && stream) takeIn(this.clockOfEvent(event), this.clockOf(stream));
        else if (event) this.waitForAll();
      },
      "stream-wait": ({ stream, event }) => {
        if (stream && event && this.events.has(event)) takeIn(this.clockOf(stream), this.events.get(event));
        else this.waitForAll();
      },
    };
  }

  private waitForAll(): void {
    this.floor = this.m.history.length;
  }

  private clockOfEvent(event: Handle): Clock {
    if (!this.events.has(event)) this.events.set(event, new Map());
    return this.events.get(event)!;
  }

  /** The default stream waits for every blocking stream, and they wait for it. */
  private clockOf(stream: Stream): Clock {
    const clock = this.streams.get(stream) ?? new Map<Stream, number>();
    this.streams.set(stream, clock);
    takeIn(clock, this.host);
    for (const [other, its] of stream.isBlocking ? this.streams : [])
      if (other.isBlocking && other.isDefault !== stream.isDefault) takeIn(clock, its);
    return clock;
  }
}

export const orderOf: (m: Host) => Order = onceEach((m) => new Order(m));
