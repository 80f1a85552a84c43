// Two streams, or a stream and the host, that use the same bytes with nothing to order them.
import type { Span } from "../../syntax/ir";
import { onlyTarget, type Buffer } from "../host/buffers";
import type { CopyEnd, Effect, Length, Listener, Stream } from "../host/effects";
import { isWitnessed } from "../host/evidence";
import type { Host } from "../host/host";
import { conditionsOf, implies } from "../interpreter/state";
import type { Trial } from "../trials";
import { common, overlap, type Bytes } from "../values/ranges";
import { and, type Scalar } from "../values/scalar";
import { elementOf, sizeOf } from "../values/types";
import type { Check, Report, Surroundings } from "./check";
import { givenAt, rangeUnder, seenOn, type Given, type Seen } from "./given";
import { orderOf } from "./order";

export interface Party {
  readonly what: "launch" | "copy" | "fill" | "free" | "host";
  readonly span: Span;
  readonly isOnDefault: boolean;
  /** For a launch, it is known once the race is confirmed. */
  readonly writes: boolean;
  readonly offset: Scalar;
  readonly bytes: Length;
  readonly given?: Given;
}

export interface StreamRace {
  readonly kind: "stream-race";
  readonly span: Span;
  readonly name: string;
  readonly elementSize: number;
  readonly first: Party;
  readonly second: Party;
  /** An element that both use. */
  readonly index?: number;
}

/** Of each buffer, only this many of the latest uses are compared with the next. */
const MAX_USES = 12;

function start(m: Host, report: Report<StreamRace>): Listener {
  const order = orderOf(m);
  const uses = new Map<Buffer, { party: Party; effect: Effect & { stream?: Stream } }[]>();
  const told = new Map<Span, Set<Span | Buffer>>();
  let isCapturing = false;
  let waitedAt = 0;

  function meet(buffer: Buffer, second: Party, stream?: Stream): void {
    for (const { party: first, effect } of uses.get(buffer) ?? []) {
      if (!(first.writes || second.writes) || order.isOver(effect, stream)) continue;
      // A read of what a copy brings, or one with no wait at all, is a missing wait.
      if (second.what === "host" && !second.writes && (!first.given || effect.number > waitedAt)) continue;
      const others = told.get(second.span) ?? new Set();
      if (others.has(first.span) && others.has(buffer)) continue;
      told.set(second.span, others.add(first.span).add(buffer));
      const open = conditionsOf(effect.path).filter((condition) => !implies(m.state.path, condition));
      if (!isWitnessed(m, open.reduce(and, 1))) continue;
      const elementSize = sizeOf(elementOf(buffer.element)) || 1;
      report({ kind: "stream-race", span: second.span, name: buffer.name, elementSize, first, second });
    }
  }

  function work(effect: Effect<"launch" | "copy" | "fill">, parties: readonly [Buffer, Party][]): void {
    for (const [buffer, party] of effect.stream && !isCapturing ? parties : []) meet(buffer, party, effect.stream);
    for (const [buffer, party] of isCapturing ? [] : parties)
      uses.set(buffer, [...(uses.get(buffer) ?? []).slice(-MAX_USES), { party, effect }]);
  }

  /** The runtime stages ordinary host memory, or waits, before it returns. */
  function ends(effect: Effect<"copy" | "fill">, end: CopyEnd, writes: boolean): [Buffer, Party][] {
    const buffer = onlyTarget(end.pointer)?.buffer;
    const bytes = effect.kind === "copy" && effect.rows ? "unknown" : effect.size.size.scalar;
    const { kind: what, span, stream } = effect;
    const party: Party = { what, span, writes, offset: end.offset, bytes, isOnDefault: stream?.isDefault === true };
    return buffer && buffer.residence !== "host" ? [[buffer, party]] : [];
  }

  function onHost({ kind, buffer, pointer, bytes, span }: Effect<"read" | "write">): void {
    // A volatile pointer is how the host talks to a running kernel.
    if ((buffer.residence === "pinned" || buffer.residence === "managed") && !pointer.type.isVolatile)
      meet(buffer, { what: "host", span, writes: kind === "write", offset: pointer.offset, bytes, isOnDefault: false });
  }

  return {
    capture: ({ begins }) => (isCapturing = begins),
    sync: ({ number }) => (waitedAt = number),
    read: onHost,
    write: onHost,
    "queued-free"({ buffer, stream, span }) {
      const bytes = buffer.size?.scalar ?? "unknown";
      if (stream && !isCapturing)
        meet(buffer, { what: "free", span, writes: true, offset: 0, bytes, isOnDefault: stream.isDefault }, stream);
    },
    copy: (effect) => work(effect, [...ends(effect, effect.source, false), ...ends(effect, effect.destination, true)]),
    fill: (effect) => work(effect, ends(effect, effect.end, true)),
    launch(effect) {
      const { span, stream } = effect;
      const party = { what: "launch", span, writes: true, offset: 0, bytes: "unknown" } as const;
      const isOnDefault = stream?.isDefault === true;
      const parties = [...new Set(effect.buffers)].map((buffer): [Buffer, Party] => [
        buffer,
        { ...party, isOnDefault, given: givenAt(effect, buffer) },
      ]);
      work(
        effect,
        parties.filter(([, { given }]) => given!.argument),
      );
    },
  };
}

interface Side {
  readonly written: Bytes;
  readonly read: Bytes;
  readonly isAtomic: boolean;
}

function sideOf(party: Party, seen: Seen | undefined, under: Trial | undefined): Side {
  const reach = seen?.reach();
  if (party.given)
    return { written: reach?.written.must ?? [], read: reach?.read.must ?? [], isAtomic: !!reach?.isAtomic };
  const range = rangeUnder(under, party.offset, party.bytes);
  const bytes = range ? [range] : [];
  return { written: party.writes ? bytes : [], read: party.writes ? [] : bytes, isAtomic: false };
}

function confirm(fault: StreamRace, surroundings: Surroundings): StreamRace | false {
  const { first, second, elementSize } = fault;
  const parties = [first, second];
  if (!first.given && !second.given && first.offset === second.offset && typeof first.bytes !== "number") return fault;
  const launch = (first.given ?? second.given)?.launch;
  const under = launch && surroundings.trialOf(launch);
  const seen = parties.map(({ given }) => given && seenOn(surroundings, given, under));
  if (parties.some(({ given }, i) => given && (!seen[i]?.isPlaced || seen[i].trial.run.hasCustomSynchronisation)))
    return false;
  const [a, b] = parties.map((party, i) => {
    const range = party.given ? undefined : rangeUnder(under, party.offset, party.bytes);
    return seen[i]?.footprint ?? { touched: range, written: party.writes ? range : undefined };
  });
  if (!overlap(a!.written, b!.touched) && !overlap(a!.touched, b!.written)) return false;
  const [x, y] = parties.map((party, i) => sideOf(party, seen[i], under)) as [Side, Side];
  // One kernel that is launched twice to keep the GPU busy writes the same both times.
  const isRepeat = first.given && second.given && seen[0]!.trial.run === seen[1]!.trial.run;
  const meetings = [
    [common(x.written, y.read), true, false],
    [common(x.read, y.written), false, true],
    [isRepeat ? [] : common(x.written, y.written), true, true],
  ] as const;
  const [bytes, firstWrites, secondWrites] = meetings.find(([each]) => each.length > 0) ?? [];
  if (!bytes || (x.isAtomic && y.isAtomic && x.written.length > 0 && y.written.length > 0)) return false;
  const index = Math.floor(bytes[0]![0] / elementSize);
  return { ...fault, index, first: { ...first, writes: firstWrites! }, second: { ...second, writes: secondWrites! } };
}

export const streams: Check<StreamRace> = {
  start,
  confirm,
  isSame: (a, b) => a.first.span === b.first.span && a.name === b.name,
};
