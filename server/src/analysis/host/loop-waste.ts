// Work in a loop that could be done once, or in one batch.
import type { Span } from "../../syntax/ir";
import type { Round } from "../interpreter/machine";
import { namesIn } from "../interpreter/shapes";
import { descendants } from "../../syntax/walk";
import { constantOf } from "../values/scalar";
import { isBuffer, type Buffer } from "./buffers";
import type { CopyEnd, HostEvent } from "./events";
import type { BufferUse, LoopWaste } from "./faults";

type Copy = HostEvent & { readonly kind: "upload" | "download" };

/** A copy this small costs a call's latency and moves next to nothing. */
const TINY_COPY_BYTES = 64;

interface LoopRun {
  readonly loop: Round["loop"];
  /** All that happened inside it, inner loops included. */
  readonly events: HostEvent[];
  /** It is timed from outside or from inside. */
  isBenchmark: boolean;
}

function runsOf(events: readonly HostEvent[]): Map<object, LoopRun> {
  const runs = new Map<object, LoopRun>();
  events.forEach((event, i) => {
    for (let round = event.round; round; round = round.outer) {
      const run = runs.get(round.run) ?? {
        loop: round.loop,
        events: [],
        isBenchmark: events[i - 1]?.kind === "timing",
      };
      run.events.push(event);
      run.isBenchmark ||= event.kind === "timing";
      runs.set(round.run, run);
    }
  });
  return runs;
}

/** Whether the host's own code in the loop reads or writes the host end of a copy. */
function isUsedByHost({ loop, events }: LoopRun, { storage, name }: CopyEnd, kind?: "read" | "write"): boolean {
  if (!storage || events.some((event) => event.kind === "other")) return true;
  if (isBuffer(storage as Buffer))
    return events.some((event) => "storage" in event && event.storage === storage && (!kind || event.kind === kind));
  // Plain variables leave no events, so count where the loop names this one.
  const mentions = descendants(loop).filter((node) => node.kind === "name" && namesIn(node).has(name)).length;
  return (
    mentions !==
    new Set(events.filter((event) => "host" in event && event.host.storage === storage).map(({ span }) => span)).size
  );
}

function copyWaste(run: LoopRun, first: Copy, second: Copy): Pick<LoopWaste, "what" | "unlessWritten"> | undefined {
  const { host, device } = first;
  const launches = run.events.filter((event) => event.kind === "launch");
  if (
    first.isAsync ||
    !device.storage ||
    second.device.storage !== device.storage ||
    second.host.storage !== host.storage
  )
    return undefined;
  if (second.device.offset !== device.offset)
    return launches.length === 0 && constantOf(first.bytes)! <= TINY_COPY_BYTES ? { what: "tiny-copies" } : undefined;
  if (second.host.offset !== host.offset || second.bytes !== first.bytes) return undefined;

  const copies = run.events.filter((event): event is Copy => "host" in event && event.span !== first.span);
  if (first.kind === "download") {
    return isUsedByHost(run, host) || copies.some((other) => other.host.storage === host.storage)
      ? undefined
      : { what: "unread-download" };
  }
  if (copies.some((other) => other.kind === "download" && other.host.storage === host.storage))
    return isUsedByHost(run, host) ? undefined : { what: "round-trip" };
  const isOverwritten =
    run.events.some((event) => event.kind === "write" && event.storage === device.storage) ||
    copies.some((other) => other.kind === "upload" && other.device.storage === device.storage);
  if (isOverwritten || isUsedByHost(run, host, "write")) return undefined;
  const buffer = device.storage as Buffer;
  const uses = launches.flatMap(({ launch, buffers }): BufferUse[] =>
    buffers.includes(buffer) ? [{ launch, buffer: buffer.id }] : [],
  );
  return { what: "same-upload", unlessWritten: uses };
}

function wasteOf(
  run: LoopRun,
  first: HostEvent,
  second: HostEvent,
): Omit<LoopWaste, "kind" | "span" | "loop"> | undefined {
  const has = (...kinds: HostEvent["kind"][]): boolean => run.events.some(({ kind }) => kinds.includes(kind));
  if ((first.kind === "upload" || first.kind === "download") && second.kind === first.kind) {
    const waste = copyWaste(run, first, second);
    return waste && { ...waste, name: first.host.name || first.device.name, bytes: constantOf(first.bytes) };
  }
  if (first.kind === "allocate" && second.kind === "allocate") {
    const { allocation, name } = first.buffer;
    const isFreed = run.events.some((event) => event.kind === "free" && event.buffer === first.buffer);
    const isSameSize = allocation!.size?.scalar === second.buffer.allocation!.size?.scalar;
    // The stream-ordered allocator pools its memory, and is made for this.
    return isFreed && isSameSize && !allocation!.allocator.endsWith("Async") ? { what: "allocation", name } : undefined;
  }
  if (first.kind === "sync")
    return has("launch") && !has("read", "write", "other", "upload", "download", "allocate")
      ? { what: "sync", name: "" }
      : undefined;
  if (
    first.kind === "launch" &&
    second.kind === "launch" &&
    !first.hasStream &&
    !has("upload", "download", "other", "read", "write")
  ) {
    const isAlone = run.events.every(({ kind, span }) => kind !== "launch" || span === first.span);
    return isAlone
      ? { what: "launches", name: first.launch.kernel.at(-1)!, ifIndependent: [first.launch, second.launch] }
      : undefined;
  }
  return undefined;
}

export function findLoopWaste(events: readonly HostEvent[]): LoopWaste[] {
  const found = new Map<Span, LoopWaste>();
  const runs = runsOf(events);
  for (const [identity, run] of runs) {
    const direct = (number: number): HostEvent[] =>
      run.events.filter(({ round }) => round!.run === identity && round!.number === number);
    const [firsts, seconds] = [direct(0), direct(1)];
    for (const first of run.isBenchmark ? [] : firsts) {
      const second = seconds.find(
        ({ span, calls }) => span === first.span && calls.every((call, i) => call === first.calls[i]),
      );
      const waste = second && wasteOf(run, first, second);
      if (waste) found.set(first.span, { kind: "loop-waste", span: first.span, loop: run.loop.span, ...waste });
    }
  }
  return [...found.values()];
}
