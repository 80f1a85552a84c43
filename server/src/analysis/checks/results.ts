// Results that stay on the GPU, while the host reads the array that was meant to get them.
import type { Expression, Span, VariableDeclaration } from "../../syntax/ir";
import { contains, descendants, type IrNode } from "../../syntax/walk";
import { changesIn } from "../changes";
import { Buffer } from "../host/buffers";
import type { Host } from "../host/host";
import { namesIn, simpleName } from "../interpreter/shapes";
import { apply, type Scalar } from "../values/scalar";
import { BUILT_IN_TYPES, elementOf, LONG, sizeOf, typeKey, VOID } from "../values/types";
import type { Surroundings } from "./check";
import { amountUnder, seenOn, type Given } from "./given";
import { bytesIn, isDownload, isHostMemory, kernelOf, type Deed, type Journal, type Storage } from "./journal";
import { elementKey, isBlank } from "./unwritten";

interface Twin {
  readonly name: string;
  readonly bytes: Scalar;
  readonly read: Span;
  /** Nothing was ever copied from it, so it is there for the result. */
  readonly isForResult: boolean;
  /** Nothing has written it at all. */
  readonly isEmpty?: boolean;
  /** There is no other likely reason for the host to read it now. */
  readonly isSure: boolean;
  /** It is no array of the host's, but a buffer that is taken for the result, though these launches only read it. */
  readonly inputs?: readonly Given[];
}

export interface UnusedResult {
  readonly kind: "unused-result";
  /** The launch's argument. */
  readonly span: Span;
  readonly given: Given;
  readonly bytes: Scalar;
  readonly size?: Span;
  /** A copy to the GPU that overwrites the result. */
  readonly overwrite?: Span;
  /** The likeliest first. Once confirmed, there is one. */
  readonly twins: readonly Twin[];
  /** A plain variable may have been meant to get it, or its first element. */
  readonly variable?: { readonly type: string; readonly allocation: Span; readonly isSure: boolean };
  /** Nothing of it, and nothing else since the launch, ever comes back. */
  readonly isOnlyResult: boolean;
}

/** A launch, and what becomes of one of its buffers. */
interface Result {
  readonly launch: Deed;
  /** The next use of the buffer, other than overwriting it. */
  readonly next?: Deed;
  /** The launches that were given the buffer before. */
  readonly earlier: readonly Deed[];
  /** The host has a result from it already; later launches time the kernel, or go on from there. */
  readonly wasCopiedBack: boolean;
  /** With some other result coming back, this one may be the kernel's scratch space. */
  readonly hasLaterWork: boolean;
}

/** Each launch among them needs runs of its own. */
const MAX_DEEDS = 6;

/** @param look The host's first use of an array since the launch. */
function twinOf(journal: Journal, result: Result, look: Deed): Twin | undefined {
  const { launch, next, earlier, wasCopiedBack, hasLaterWork } = result;
  const { storage, kind, order, span } = look;
  // An array whose length is typed has no size to go by.
  const isOfAnyLength = journal.blank.has(storage) && isBlank(journal, storage, order);
  const [deeds, bytes] = [
    journal.of(storage),
    bytesIn(storage) ?? (isOfAnyLength ? bytesIn(launch.storage) : undefined),
  ];
  const change = deeds.find((deed) => deed.order >= order && deed.kind === "write");
  // The host works out a result of its own there, element by element.
  const isWorkedOn = change === look || (change?.by === "host" && change.bytes === "unknown");
  if (isWorkedOn || bytes === undefined || deeds.some((deed) => deed.kind === "launch")) return undefined;

  const writes = deeds.filter((deed) => deed.order < order && deed.kind !== "read");
  const uploads = deeds.filter((deed) => deed.kind === "read" && deed.peer);
  const isFilled = writes.some(({ by }) => by === "host");
  const isForResult =
    uploads.every(({ peer }) => peer!.storage === launch.storage) && (uploads.length > 0 || !isFilled);
  const isEmpty = kind === "read" && isBlank(journal, storage, order);
  const twin = (isSure: boolean): Twin => ({ name: storage.name, bytes, read: span, isForResult, isEmpty, isSure });
  if (isEmpty) return twin(true);
  if (next && next.kind !== "launch") return undefined;

  const isUnused = isForResult && uploads.length === 0;
  // A benchmark reads its inputs again to time the CPU on them.
  const isPlain = kind === "read" && !next && !wasCopiedBack && !change;
  if (isPlain && (isUnused || (journal.timedUntil < 0 && !hasLaterWork))) return twin(true);

  const last = writes.at(-1);
  if (last?.by === "runtime") {
    const wasRead = deeds.some((deed) => deed.order > last.order && deed.order < launch.order && deed.by === "host");
    const isOtherKernel = earlier.every((each) => each.order > last.order || kernelOf(each) !== kernelOf(launch));
    return kind === "read" && wasRead && isOtherKernel && !hasLaterWork ? twin(false) : undefined;
  }
  if (wasCopiedBack || !uploads.every(({ peer }) => peer!.storage === launch.storage)) return undefined;
  const isCleared = writes.every((deed) => deed.kind === "write" && deed.bytes !== "unknown");
  if (isCleared && uploads.length === 0)
    return (next ? kind === "read" && change?.peer : true) ? twin(false) : undefined;
  const isOneNumber = bytes === sizeOf(elementOf(storage instanceof Buffer ? storage.element : storage.type));
  const isTimed = order < journal.timedUntil;
  return kind === "read" && !next && !isTimed && (isOneNumber || !hasLaterWork) ? twin(false) : undefined;
}

/** Other buffers that are copied back next, or that work for a caller goes on with. */
function inputsTaken(m: Host, journal: Journal, launch: Deed): Twin[] {
  return m.buffers.flatMap((buffer): Twin[] => {
    const [deeds, bytes] = [journal.of(buffer), bytesIn(buffer)];
    if (buffer === launch.storage || bytes === undefined || elementKey(buffer) !== elementKey(launch.storage))
      return [];
    const own = deeds.find(({ given }) => given?.launch === launch.given!.launch);
    const next = deeds.find(({ order }) => order > (own ?? launch).order);
    if (!next?.isSure) return [];
    const isLookedAt = ({ order, kind, by }: Deed): boolean =>
      kind === "exposed" || (order > next.order && kind === "read" && by === "host");
    const copy = next.peer?.storage;
    const isTaken = next.given
      ? own && !m.isWholeProgram
      : isDownload(next) && isHostMemory(copy) && journal.of(copy).some(isLookedAt);
    // Nobody fetches what the host has sent, but a benchmark may fetch data that the GPU has made, to time the CPU on it.
    const past = deeds.filter(({ order }) => order < next.order);
    const isSent =
      !next.given && past.length <= MAX_DEEDS && past.every(({ given, peer }) => given ?? isHostMemory(peer?.storage));
    const readers = own && journal.timedUntil < 0 ? [own] : isSent && bytes === bytesIn(launch.storage) ? past : [];
    const inputs = readers.flatMap(({ given }) => given ?? []);
    return isTaken && inputs.length > 0
      ? [{ name: buffer.name, bytes, read: next.span, isForResult: false, isSure: true, inputs }]
      : [];
  });
}

function unusedResult(m: Host, journal: Journal, buffer: Buffer, at: number): UnusedResult | undefined {
  const deeds = journal.of(buffer);
  const { width, pitch = 1 } = buffer.allocation!;
  const [launch, room] = [deeds[at]!, bytesIn(buffer)];
  // The host's copy of pitched memory has no padding.
  const bytes = width && room ? apply("*", LONG, width.size.scalar, apply("/", LONG, room, pitch)) : room;
  let end = at + 1;
  while (deeds[end]?.kind === "free" || (deeds[end]?.kind === "write" && deeds[end]!.by !== "host")) end++;
  const [after, next] = [deeds.slice(at + 1, end), deeds[end]];
  const isDropped = next ?? (m.isWholeProgram || after.some(({ kind }) => kind === "free"));
  if (!launch.isSure || bytes === undefined || !isDropped) return undefined;

  const meanwhile = journal.all.slice(launch.order, next?.order);
  const looks = new Map<Storage, Deed>();
  for (const deed of meanwhile) {
    const { storage, kind, by } = deed;
    if (isHostMemory(storage) && kind !== "free" && (by === "host" || kind !== "read") && !looks.has(storage))
      looks.set(storage, deed);
  }
  if (next && looks.size === 0) return undefined;
  const past = deeds.slice(
    deeds.findIndex(({ kind }) => kind === "launch"),
    at,
  );
  const earlier = past.filter(({ kind }) => kind === "launch");
  const wasCopiedBack = past.some(({ kind, peer }) => kind === "read" && isHostMemory(peer?.storage));
  const hasLaterWork = meanwhile.some(isDownload);
  const twins = [...looks.values()]
    .filter(({ storage }) => elementKey(storage) === elementKey(buffer))
    .flatMap((look) => twinOf(journal, { launch, next, earlier, wasCopiedBack, hasLaterWork }, look) ?? [])
    .sort((a, b) => Number(b.isSure) - Number(a.isSure) || Number(b.isForResult) - Number(a.isForResult));
  const isLost = !next && !wasCopiedBack;
  const isNeverRead = !deeds.some(({ kind }) => kind === "read");
  if (isLost && isNeverRead) twins.push(...inputsTaken(m, journal, launch));
  const isOneNumber = bytes === sizeOf(elementOf(buffer.element));
  const { span: allocation, sizeSpan: size } = buffer.allocation!;
  const variable =
    isLost && (isOneNumber || !hasLaterWork)
      ? { type: elementKey(buffer), allocation, isSure: isOneNumber && !hasLaterWork }
      : undefined;
  if (twins.length === 0 && !variable) return undefined;
  const [given, overwrite] = [launch.given!, next ? undefined : after.find(({ peer }) => peer)?.span];
  const isOnlyResult = isLost && !hasLaterWork;
  return { kind: "unused-result", span: given.argument!, given, bytes, size, overwrite, twins, variable, isOnlyResult };
}

export function* unusedResults(m: Host, journal: Journal): Generator<UnusedResult> {
  for (const buffer of m.buffers.filter(({ residence }) => residence === "device"))
    for (const [at, { kind }] of journal.of(buffer).entries()) {
      const fault = kind === "launch" && unusedResult(m, journal, buffer, at);
      if (fault) yield fault;
    }
}

/** A variable beside the buffer that never gets a value, other than a first 0, and is read after the launch. */
function idleVariable(
  { variable, span, bytes }: UnusedResult,
  { functions }: Surroundings,
  place: Span,
): Twin | undefined {
  const owner = variable && functions.find((each) => contains(each.span, place));
  if (!owner) return undefined;
  const { set, updated } = changesIn(owner);
  const nodes = descendants(owner);
  const isIdle = ({ name, type, initialiser }: VariableDeclaration): boolean =>
    type.kind === "named" &&
    !type.isConst &&
    typeKey(BUILT_IN_TYPES.get(type.name.at(-1)!.text) ?? VOID) === variable.type &&
    (!initialiser || (initialiser.kind === "number" && initialiser.value === 0)) &&
    !set.has(name) &&
    !updated.has(name);
  const isOwn = (node: IrNode): boolean => !owner.parameters.some((parameter) => parameter === node);
  const names = nodes.flatMap((node) => (node.kind === "variable" && isOwn(node) && isIdle(node) ? node.name : []));
  const start = (contains(owner.span, span) ? span : variable.allocation).last;
  const uses = nodes.filter((node) => node.kind === "name" && names.includes(simpleName(node)!)) as Expression[];
  // `>>` gives a variable a value too.
  const taken = new Set(
    [
      ...uses.filter((use) => use.span.first <= start),
      ...nodes.flatMap((node) => (node.kind === "binary" && node.operator === ">>" ? node.right : [])),
    ].map(simpleName),
  );
  const read = uses.find((use) => !taken.has(simpleName(use)));
  return read && { name: simpleName(read)!, bytes, read: read.span, isForResult: true, isSure: variable.isSure };
}

export function confirmUnused(fault: UnusedResult, surroundings: Surroundings): UnusedResult | false {
  // A class or a helper may allocate for the function that launches.
  const idle =
    fault.variable &&
    (idleVariable(fault, surroundings, fault.variable.allocation) ?? idleVariable(fault, surroundings, fault.span));
  const seen = idle || fault.twins.length > 0 ? seenOn(surroundings, fault.given) : undefined;
  if (!seen?.footprint?.written) return false;
  const size = amountUnder(seen.trial, fault.bytes);
  const hasOneOutput = [...seen.trial.run.footprints.values()].filter(({ written }) => written).length === 1;
  const isOnlyRead = (input: Given): boolean => {
    const other = seenOn(surroundings, input);
    return other?.footprint !== undefined && !other.footprint.written && other.reach()?.written.may?.length === 0;
  };
  const alike = fault.twins.find(({ bytes, inputs }) =>
    inputs
      ? hasOneOutput && inputs.every(isOnlyRead)
      : bytes === fault.bytes || amountUnder(seen.trial, bytes) === (size ?? NaN),
  );
  const empty = fault.isOnlyResult ? fault.twins.find(({ isEmpty }) => isEmpty) : undefined;
  const twin = alike ?? idle ?? (empty && { ...empty, isSure: false });
  if (!twin) return false;
  // A kernel that prints may have shown its result already.
  const isShown = !twin.isEmpty && namesIn(seen.trial.kernel).has("printf");
  if (isShown && !twin.isForResult) return false;
  return { ...fault, twins: [{ ...twin, isSure: twin.isSure && seen.footprint.isCertain && !isShown }] };
}
