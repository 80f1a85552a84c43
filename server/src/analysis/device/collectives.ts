// CUB's collectives of a block, which all work in the shared storage that they were made with.
import type { Span } from "../../syntax/ir";
import { callChain, type ForeignCall } from "../interpreter/machine";
import { read } from "../interpreter/places";
import { constantOf } from "../values/scalar";
import type { Type } from "../values/types";
import { aggregateFrom, type Value } from "../values/value";
import type { DeviceMachine } from "./machine";
import type { Access } from "./trace";

/** These always pass data through their storage; loads and stores do so only under some algorithms. */
const USES_STORAGE = /^Block(Reduce|Scan|RadixSort|MergeSort|Exchange|Histogram|Discontinuity|AdjacentDifference)$/;
const ONLY_CLEARS = "InitHistogram";

export class Collectives {
  private readonly storages = new Map<object, Access>();
  /** The calls since the last barrier, by the place of their storage. */
  private readonly busy = new Map<string, Span>();

  constructor(private readonly m: DeviceMachine) {}

  /** Its argument was the last thing to be read. */
  construct(type: Type, args: readonly Value[], span: Span): Value | undefined {
    const storage = this.m.trace.accesses.at(-1);
    if (type.kind !== "foreign" || !USES_STORAGE.test(type.name) || args.length !== 1) return undefined;
    const isArgument = storage?.span.chunk === span.chunk && storage.span.first > span.first;
    if (!isArgument || storage.memory.space !== "shared" || constantOf(storage.offset) === undefined) return undefined;
    const object = aggregateFrom(this.m.unknown, type);
    this.storages.set(object.rest, storage);
    return object;
  }

  /** Says whether the call is one of theirs. */
  call({ receiver, span, name }: ForeignCall): boolean {
    const { m } = this;
    const object = this.storages.size > 0 && receiver && receiver.kind !== "memory" ? read(m, receiver) : undefined;
    const storage = object?.kind === "aggregate" ? this.storages.get(object.rest) : undefined;
    if (!storage || name === ONLY_CLEARS) return false;
    const place = `${storage.memory.key} ${storage.offset as number}`;
    const earlier = this.busy.get(place);
    const { active, supposition } = m.state.path;
    if (earlier && active === 1 && !supposition)
      m.trace.faults.push({
        kind: "reused-storage",
        span,
        calls: callChain(m.frame),
        earlier,
        name: storage.array,
        basis: 0,
      });
    if (!supposition) this.busy.set(place, span);
    return true;
  }

  /** The block may have waited at a barrier. */
  release(): void {
    this.busy.clear();
  }
}
