// Kernels and copies that read what nothing has written.
import type { Span } from "../../syntax/ir";
import type { GarbageUse } from "../device/faults";
import { Buffer } from "../host/buffers";
import type { Host } from "../host/host";
import { onceEach } from "../../source/remembering";
import type { Trial } from "../trials";
import { common, hull, holds, merged, without, type ByteRange, type Bytes } from "../values/ranges";
import { apply, type Scalar } from "../values/scalar";
import { elementOf, LONG, sizeOf, typeKey, VOID, type Type } from "../values/types";
import type { Surroundings } from "./check";
import { amountUnder, rangeUnder, seenOn, type Given, type Seen } from "./given";
import { bytesIn, isDownload, isHostMemory, kernelOf, type Deed, type Journal, type Storage } from "./journal";

export type Write = Pick<Deed, "span" | "offset" | "bytes" | "rows" | "given">;

interface Common {
  readonly span: Span;
  readonly name: string;
  readonly allocation: Span;
  readonly size?: Span;
  readonly before: readonly Write[];
  /** It was copied from this array, which held nothing yet. */
  readonly blankSource?: { readonly name: string; readonly span: Span };
}

export interface UnwrittenInput extends Common {
  readonly kind: "unwritten-input";
  readonly given: Given;
  /** The host had filled the array that the result goes back to, so that likely holds the starting values. */
  readonly hasHostValues: boolean;
  /** Somebody looks at what this launch gives, and some of the buffer may be unwritten. */
  readonly matters: boolean;
  /** The host is seen to fetch some result afterwards. */
  readonly isCopiedBack: boolean;
  /** Where at most a memset has written it: the arrays of its type that the host has filled, and never copies. */
  readonly sources: readonly Source[];
  /** This launch was only a warm-up if that later one fills the buffer. */
  readonly refill?: Given;
  readonly bytes?: Scalar;
  readonly witness?: { readonly fault: GarbageUse; readonly trial: Trial };
}

interface Source {
  readonly name: string;
  readonly bytes?: Scalar;
}

/** A kernel reads a buffer that holds no data, though nothing shows that a wrong result comes of it. */
export interface ForgottenUpload extends Common {
  readonly kind: "forgotten-upload";
  readonly given: Given;
  readonly source?: string;
}

/** The host reads a copy of it, or managed memory itself. */
export interface UnwrittenResult extends Common {
  readonly kind: "unwritten-result";
  readonly elementSize: number;
  readonly copied: Write;
  /** With their offsets in the buffer. */
  readonly reads: readonly Write[];
  /** Absent if all of it is unwritten. */
  readonly witness?: { readonly index: number; readonly read: Span; readonly trial?: Trial };
}

/** Each launch of a buffer may need a trial of its own, so after this many the buffer counts as written. */
const MAX_LAUNCHES = 4;
const MAX_WRITES = 32;
const MAX_READS = 200;
const MAX_ROWS = 8192;
export const EVERYTHING: ByteRange = [-Infinity, Infinity];
/** These say more plainly why a kernel leaves elements out. */
const PLAINER_FAULTS: ReadonlySet<string> = new Set(["short-grid", "misdealt", "wrong-rows", "race", "overrun"]);

/** The launches whose results somebody looks at. A benchmark may well run on garbage. */
export function launchesThatMatter(m: Host, journal: Journal): Set<Given["launch"]> {
  const isLeftToCaller = (storage: Storage): boolean =>
    storage instanceof Buffer &&
    (!storage.allocation || (!m.isWholeProgram && !journal.of(storage).some(({ kind }) => kind === "free")));
  const observed = new Set<Storage>();
  const isObserved = (storage: Storage | undefined): boolean =>
    !storage || observed.has(storage) || journal.of(storage).at(-1)?.kind === "exposed" || isLeftToCaller(storage);
  const launches = new Set<Given["launch"]>();
  const passed = new Map<Given["launch"], Storage[]>();
  for (const { kind, storage, peer, given, by } of journal.all.toReversed()) {
    // Code out of sight that is given a variable is only known to write it.
    const mayLook =
      (kind === "touched" && isHostMemory(storage)) ||
      (kind === "write" && by === "host" && !(storage instanceof Buffer));
    if (mayLook || (kind === "read" && (!peer || isObserved(peer.storage)))) observed.add(storage);
    if (!given) continue;
    const others = passed.get(given.launch) ?? [];
    passed.set(given.launch, [...others, storage]);
    if (isObserved(storage)) launches.add(given.launch);
    if (launches.has(given.launch)) for (const each of [...others, storage]) observed.add(each);
  }
  return launches;
}

export function elementKey(storage: Storage): string {
  const type: Type = elementOf(storage instanceof Buffer ? storage.element : storage.type);
  return type === VOID ? "" : typeKey(type);
}

export function isBlank(journal: Journal, storage: Storage | undefined, order: number): boolean {
  const startsBlank =
    storage instanceof Buffer
      ? storage.allocation?.allocator.isUninitialised && !storage.cells
      : storage && journal.blank.has(storage);
  const isHarmless = (deed: Deed): boolean => deed.order > order || deed.kind === "read";
  return startsBlank === true && journal.of(storage).every(isHarmless);
}

/** The host's reads of what a copy brought it, until it writes there again. */
function readsOfCopy(journal: Journal, { peer, order, offset }: Deed): Write[] | undefined {
  const later = journal.of(peer!.storage).filter((deed) => deed.order > order + 1);
  const end = later.findIndex(({ kind }) => kind !== "read");
  const reads = later.slice(0, end < 0 ? MAX_READS : end).filter(({ by }) => by === "host");
  const shift = apply("-", LONG, offset, peer!.offset);
  const isHandedOn = later[end]?.kind === "exposed" && reads.length === 0;
  return reads.length > 0 || isHandedOn
    ? reads.map(({ span, offset, bytes }) => ({ span, bytes, offset: apply("+", LONG, offset, shift) }))
    : undefined;
}

function returnsToFilled(journal: Journal, launch: Deed): boolean {
  const back = journal.of(launch.storage).find(({ kind, order }) => kind === "read" && order > launch.order);
  const deeds = journal.of(back?.peer?.storage);
  return deeds.some(({ kind, by, order }) => kind === "write" && by === "host" && order < launch.order);
}

/**
 * What fills the buffer after a warm-up: the same kernel then gets it again, and nothing has read the earlier results.
 */
function refillAfter(journal: Journal, launch: Deed, mayFill: (deed: Deed) => boolean): Deed | undefined {
  const later = journal.of(launch.storage).filter((deed) => deed.order > launch.order);
  const refill = later.find(mayFill);
  const again = refill && later.find((deed) => deed.order > refill.order && kernelOf(deed) === kernelOf(launch));
  if (!again) return undefined;
  const between = journal.all.slice(launch.order, again.order);
  return between.some((deed) => deed.kind === "read" && !isHostMemory(deed.storage)) ? undefined : refill;
}

/** It writes the buffer and reads none, so nothing that an earlier launch left can come back through it. */
function fillsAfresh(surroundings: Surroundings, given: Given): boolean {
  const seen = seenOn(surroundings, given);
  return !!seen?.footprint?.written && [...seen.trial.run.footprints.values()].every(({ read }) => !read);
}

const arraysIn = onceEach(({ all }: Journal) => [...new Set(all.map(({ storage }) => storage))].filter(isHostMemory));

const lastDownloadIn = onceEach(({ all }: Journal) => all.findLastIndex(isDownload));

function sourcesFor(journal: Journal, { storage: buffer, order }: Deed): Source[] {
  return arraysIn(journal).flatMap((storage): Source[] => {
    const deeds = journal.of(storage);
    const isFilled = (deed: Deed): boolean => deed.order < order && deed.by === "host" && deed.kind !== "read";
    const isIdle = elementKey(storage) === elementKey(buffer) && deeds.every(({ by }) => by === "host");
    return isIdle && deeds.some(isFilled) ? [{ name: storage.name, bytes: bytesIn(storage) }] : [];
  });
}

/** A loop that times a kernel launches it just as before, and so writes no other bytes. */
function isRepeat(earlier: Given, later: Given): boolean {
  return earlier.argument === later.argument && earlier.launch.cases === later.launch.cases;
}

export function* suspectsOf(
  journal: Journal,
  buffer: Buffer,
  matters: ReadonlySet<Given["launch"]>,
): Generator<UnwrittenInput | UnwrittenResult> {
  const { name, allocation, residence, element } = buffer;
  if (!allocation?.allocator.isUninitialised || residence === "host" || buffer.cells) return;
  const deeds = journal.of(buffer);
  let facts: Omit<Common, "span"> = { name, allocation: allocation.span, size: allocation.sizeSpan, before: [] };
  const first = deeds.find(({ given }) => given);
  const isOnlySet = deeds.every(({ kind, by, peer, given }) =>
    given ? given.argument === first!.given!.argument : kind === "free" || (by === "runtime" && !peer),
  );
  function* inputAt(deed: Deed, holdsNoData: boolean): Generator<UnwrittenInput> {
    const given = deed.given!;
    const sources = holdsNoData && !facts.blankSource ? sourcesFor(journal, deed) : [];
    const isLookedAt = deed.isSure && matters.has(given.launch) && !(holdsNoData && facts.before.length > 0);
    if (
      (sources.length === 0 && !isLookedAt && !(holdsNoData && returnsToFilled(journal, deed))) ||
      refillAfter(journal, deed, ({ kind }) => kind === "write")
    )
      return;
    yield {
      kind: "unwritten-input",
      span: given.argument!,
      ...facts,
      given,
      hasHostValues: returnsToFilled(journal, deed),
      matters: isLookedAt,
      isCopiedBack: lastDownloadIn(journal) > deed.order,
      sources,
      refill: refillAfter(journal, deed, (other) => !!other.given && kernelOf(other) !== kernelOf(deed))?.given,
      bytes: bytesIn(buffer),
    };
  }
  for (const [i, deed] of deeds.entries()) {
    const { kind, span, given, peer, offset, bytes, rows, isSure, order } = deed;
    const write = { span, offset, bytes, rows, given };
    if (given && facts.before.some((each) => each.given && isRepeat(each.given, given))) continue;
    if (kind === "read") {
      const isFirstOnHost = deed.by === "host" && residence === "managed" && deeds[i - 1]?.kind === "launch";
      const reads = isFirstOnHost
        ? readsOfCopy(journal, { ...deed, order: order - 2, peer: { storage: buffer, offset } })
        : isSure && residence !== "pinned" && isHostMemory(peer?.storage) && readsOfCopy(journal, deed);
      const copied = isFirstOnHost ? { span, offset: 0, bytes: bytesIn(buffer) ?? ("unknown" as const) } : write;
      const elementSize = sizeOf(elementOf(element)) || 1;
      if (reads) yield { kind: "unwritten-result", span, ...facts, copied, reads, elementSize };
    } else if (kind === "write" && isBlank(journal, peer?.storage, order)) {
      facts = { ...facts, blankSource: { name: peer!.storage!.name, span } };
    } else {
      // Work that is captured runs later, and may find the buffer written by then.
      if (given?.argument && (isSure || (deed === first && !deeds.some((each) => each.kind === "write"))))
        yield* inputAt(deed, facts.before.length === 0);
      facts = { ...facts, before: [...facts.before, write] };
      const isWhole = !given && !rows && (bytes === "unknown" || (offset === 0 && bytes === bytesIn(buffer)));
      const launches = facts.before.filter((each) => each.given).length;
      if (isWhole && isOnlySet && first?.isSure && first.order > order) yield* inputAt(first, true);
      if (isWhole || launches > MAX_LAUNCHES || facts.before.length > MAX_WRITES) return;
    }
  }
}

function rangesOf({ offset, bytes, rows }: Write, under: Trial | undefined): (ByteRange | undefined)[] {
  if (!rows) return [rangeUnder(under, offset, bytes)];
  const [first, count = Infinity, pitch] = [
    rangeUnder(under, offset, rows.width),
    amountUnder(under, rows.count),
    amountUnder(under, rows.pitch),
  ];
  if (!first || !pitch || count > MAX_ROWS) return [undefined];
  return Array.from({ length: count }, (_, row) => [first[0] + row * pitch, first[1] + row * pitch]);
}

/**
 * The bytes that none of the writes can have reached, or undefined where none of those wanted can be shown to be.
 * @param under The trial whose values count.
 */
function unwrittenAfter(
  surroundings: Surroundings,
  writes: readonly Write[],
  under: Trial | undefined,
  wanted: ByteRange,
): Bytes | undefined {
  const copies = writes.flatMap((write) => (write.given ? [] : rangesOf(write, under)));
  if (!copies.every((range) => range !== undefined) || holds(merged(copies), wanted)) return undefined;
  const launches = writes.flatMap(({ given }) => (given ? [seenOn(surroundings, given, under)] : []));
  if (!launches.every((seen) => seen !== undefined)) return undefined;
  // What the sampled blocks show is enough to give up on, which spares nearly every correct program more runs.
  const likely: ByteRange[] = [...copies];
  for (const { footprint, isPlaced, trial } of launches) {
    if (!footprint?.written) continue;
    if (!isPlaced || trial.run.faults.some(({ kind }) => PLAINER_FAULTS.has(kind))) return undefined;
    if (!footprint.isSparse) likely.push(footprint.written);
  }
  if (likely.length > 0 && (!Number.isFinite(wanted[1] - wanted[0]) || holds(merged(likely), wanted))) return undefined;
  const written = [...copies];
  for (const seen of launches) {
    const may = seen.reach()?.written.may;
    if (!may || (may.length > 0 && !seen.isPlaced)) return undefined;
    for (const range of may) written.push(range);
  }
  return without([EVERYTHING], merged(written));
}

function forgottenUpload(
  fault: UnwrittenInput,
  surroundings: Surroundings,
  { trial, footprint, key }: Seen,
): ForgottenUpload | false {
  const { before, matters, isCopiedBack, sources, bytes } = fault;
  if (fault.blankSource || before.some(({ given }) => given)) return false;
  const size = amountUnder(trial, bytes ?? "unknown") ?? NaN;
  const source = sources.find((each) => each.bytes === bytes || amountUnder(trial, each.bytes ?? "unknown") === size);
  const hasValues = source !== undefined || (fault.hasHostValues && before.length === 0);
  const isLikely = hasValues || (before.length === 0 && matters && isCopiedBack);
  if (!isLikely) return false;
  const isRead =
    !footprint!.written || (hasValues && before.length === 0 && surroundings.useOf(trial, key, [EVERYTHING]));
  return !!isRead && { ...fault, kind: "forgotten-upload", source: source?.name };
}

export function confirmInput(
  fault: UnwrittenInput,
  surroundings: Surroundings,
): UnwrittenInput | ForgottenUpload | false {
  const seen = seenOn(surroundings, fault.given);
  const wanted = seen?.footprint?.read;
  if (!wanted || (fault.refill && fillsAfresh(surroundings, fault.refill))) return false;
  const unwritten = fault.matters && unwrittenAfter(surroundings, fault.before, seen.trial, wanted);
  const isKnown = unwritten && (seen.isPlaced || holds(unwritten, EVERYTHING));
  // What lies past the buffer's end is reported as an overrun.
  const size = isKnown && !holds(unwritten, EVERYTHING) ? amountUnder(seen.trial, fault.bytes ?? "unknown") : undefined;
  const inside = isKnown && (size === undefined ? unwritten : common(unwritten, [[0, size]]));
  const use = inside && inside.length > 0 && surroundings.useOf(seen.trial, seen.key, inside);
  return use ? { ...fault, witness: { fault: use, trial: seen.trial } } : forgottenUpload(fault, surroundings, seen);
}

/** A loop that reads the first two elements of a copy and its last is taken to read them all. */
function bytesRead({ reads, copied }: UnwrittenResult, under: Trial | undefined): [Span, Bytes][] {
  const whole = rangeUnder(under, copied.offset, copied.bytes);
  const bySite = new Map<Span, ByteRange[]>();
  for (const { span, offset, bytes } of reads) {
    const range = rangeUnder(under, offset, bytes);
    if (range) bySite.set(span, [...(bySite.get(span) ?? []), range]);
  }
  return [...(whole ? bySite : [])].map(([span, ranges]) => {
    const [bytes, size] = [merged(ranges), ranges[0]![1] - ranges[0]![0]];
    const isSweep = holds(bytes, [whole![0], whole![0] + 2 * size]) && holds(bytes, [whole![1] - size, whole![1]]);
    return [span, isSweep ? [whole!] : common(bytes, [whole!])];
  });
}

export function confirmResult(fault: UnwrittenResult, surroundings: Surroundings): UnwrittenResult | false {
  const last = fault.before.findLast(({ given }) => given)?.given;
  const trial = last && surroundings.trialOf(last.launch);
  const sites = bytesRead(fault, trial);
  const wanted = sites.flatMap(([, bytes]) => bytes).reduce<ByteRange | undefined>(hull, undefined);
  const unwritten = unwrittenAfter(surroundings, fault.before, trial, wanted ?? EVERYTHING);
  if (!unwritten || amountUnder(trial, fault.copied.bytes) === 0) return false;
  if (holds(unwritten, EVERYTHING)) return fault;
  for (const [read, bytes] of sites) {
    // A struct is copied with its padding.
    const gap = common(bytes, unwritten).find(([start, end]) => end - start >= fault.elementSize);
    if (gap) return { ...fault, witness: { index: Math.ceil(gap[0] / fault.elementSize), read, trial } };
  }
  return false;
}
