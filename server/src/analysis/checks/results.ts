// Results that stay on the GPU, while the host reads the array that was meant to get them.
import type { Expression, Span, VariableDeclaration } from "../../syntax/ir";
import { contains, descendants, type IrNode } from "../../syntax/walk";
import { changesIn } from "../changes";
import { Buffer } from "../host/buffers";
import type { Host } from "../host/host";
import { namesIn, simpleName } from "../interpreter/shapes";
import type { Scalar } from "../values/scalar";
import { BUILT_IN_TYPES, elementOf, sizeOf, typeKey, VOID, type Type } from "../values/types";
import type { Surroundings } from "./check";
import { amountUnder, seenOn, type Given } from "./given";
import { bytesIn, isHostMemory, type Deed, type Journal, type Storage } from "./journal";
import { isBlank } from "./unwritten";

interface Twin {
  readonly name: string;
  readonly bytes: Scalar;
  readonly read: Span;
  /** Nothing was ever copied from it, so it is there for the result. */
  readonly isForResult: boolean;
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
  /** It is one number, which a plain variable may have been meant to get. */
  readonly single?: { readonly type: string; readonly allocation: Span };
}

function elementKey(storage: Storage): string {
  const type: Type = elementOf(storage instanceof Buffer ? storage.element : storage.type);
  return type === VOID ? "" : typeKey(type);
}

function twinOf(journal: Journal, storage: Storage, launch: Deed, hasLaterWork: boolean): Twin | undefined {
  const deeds = journal.of(storage);
  const bytes = bytesIn(storage);
  const after = deeds.filter(({ order, kind }) => order > launch.order && kind !== "free");
  const read = after.find(({ by, kind }) => by === "host" && kind === "read");
  const isKept = after.every(
    ({ kind, order }) => kind === "read" || (kind === "touched" && order > (read?.order ?? 0)),
  );
  if (!read || !isKept || bytes === undefined || deeds.some(({ kind }) => kind === "launch")) return undefined;
  const uploads = deeds.filter(({ kind, peer }) => kind === "read" && peer);
  const isFilled = deeds.some(({ kind, by }) => kind !== "read" && kind !== "free" && by === "host");
  const isForResult =
    uploads.every(({ peer }) => peer!.storage === launch.storage) && (uploads.length > 0 || !isFilled);
  // A benchmark reads its inputs again to time the CPU on them.
  const isCertain = isForResult && uploads.length === 0;
  return isCertain || (!journal.hasTimer && !hasLaterWork)
    ? { name: storage.name, bytes, read: read.span, isForResult }
    : undefined;
}

/** The host reads an array that nothing has written, while a launch's result of the same type waits on the GPU. */
function* awaitedResults(m: Host, journal: Journal, storage: Storage): Generator<UnusedResult> {
  const [read, room] = [journal.of(storage)[0]!, bytesIn(storage)];
  if (read.kind !== "read" || read.by !== "host" || room === undefined || !isBlank(journal, storage, read.order))
    return;
  const twins = [{ name: storage.name, bytes: room, read: read.span, isForResult: true }];
  for (const buffer of m.buffers.filter((each) => each.residence === "device")) {
    const [last, bytes] = [journal.of(buffer).findLast(({ order }) => order < read.order), bytesIn(buffer)];
    if (!last?.given || !last.isSure || bytes === undefined || elementKey(storage) !== elementKey(buffer)) continue;
    const { given } = last;
    yield { kind: "unused-result", span: given.argument!, given, bytes, size: buffer.allocation!.sizeSpan, twins };
  }
}

export function* unusedResults(m: Host, journal: Journal): Generator<UnusedResult> {
  const onHost = new Set(journal.all.map(({ storage }) => storage).filter(isHostMemory));
  for (const buffer of m.buffers) {
    const deeds = journal.of(buffer);
    const at = deeds.findLastIndex(({ kind }) => kind === "launch");
    const [launch, after, bytes] = [deeds[at], deeds.slice(at + 1), bytesIn(buffer)];
    if (buffer.residence !== "device" || !launch?.isSure || bytes === undefined) continue;
    // The host has a result already; later launches time the kernel, or go on from there.
    const first = deeds.findIndex(({ kind }) => kind === "launch");
    if (deeds.slice(first).some(({ kind, peer }) => kind === "read" && isHostMemory(peer?.storage))) continue;
    const isDropped = m.isWholeProgram || after.some(({ kind }) => kind === "free");
    if (!isDropped || after.some(({ kind, by }) => kind !== "free" && (kind !== "write" || by === "host"))) continue;
    // With some other result coming back, this one may be the kernel's scratch space.
    const hasLaterWork = journal.all
      .slice(launch.order)
      .some(({ kind, storage, peer }) => kind === "read" && peer && !isHostMemory(storage));
    const twins = [...onHost]
      .filter((storage) => elementKey(storage) === elementKey(buffer))
      .flatMap((storage) => twinOf(journal, storage, launch, hasLaterWork) ?? [])
      .sort((a, b) => Number(b.isForResult) - Number(a.isForResult));
    const [given, overwrite] = [launch.given!, after.find(({ peer }) => peer)?.span];
    const size = buffer.allocation!.sizeSpan;
    const isOneNumber = bytes === sizeOf(elementOf(buffer.element)) && !hasLaterWork;
    const single = isOneNumber ? { type: elementKey(buffer), allocation: buffer.allocation!.span } : undefined;
    if (twins.length > 0 || single)
      yield { kind: "unused-result", span: given.argument!, given, bytes, size, overwrite, twins, single };
  }
  for (const storage of onHost) yield* awaitedResults(m, journal, storage);
}

/** A variable beside the buffer that never gets a value, other than a first 0, and is read after the launch. */
function idleVariable({ single, span, bytes }: UnusedResult, { functions }: Surroundings): Twin | undefined {
  const owner = single && functions.find((each) => contains(each.span, single.allocation));
  if (!owner) return undefined;
  const { set, updated } = changesIn(owner);
  const nodes = descendants(owner);
  const isIdle = ({ name, type, initialiser }: VariableDeclaration): boolean =>
    type.kind === "named" &&
    !type.isConst &&
    typeKey(BUILT_IN_TYPES.get(type.name.at(-1)!.text) ?? VOID) === single.type &&
    (!initialiser || (initialiser.kind === "number" && initialiser.value === 0)) &&
    !set.has(name) &&
    !updated.has(name);
  const isOwn = (node: IrNode): boolean => !owner.parameters.some((parameter) => parameter === node);
  const names = nodes.flatMap((node) => (node.kind === "variable" && isOwn(node) && isIdle(node) ? node.name : []));
  const start = (contains(owner.span, span) ? span : single.allocation).last;
  const read = nodes.find(
    (node) => node.kind === "name" && node.span.first > start && names.includes(simpleName(node)!),
  );
  return read && { name: simpleName(read as Expression)!, bytes, read: read.span, isForResult: true };
}

export function confirmUnused(fault: UnusedResult, surroundings: Surroundings): UnusedResult | false {
  const seen = seenOn(surroundings, fault.given);
  if (!seen?.footprint?.written || !seen.footprint.isCertain) return false;
  if (namesIn(seen.trial.kernel).has("printf")) return false;
  const size = amountUnder(seen.trial, fault.bytes);
  const twin =
    fault.twins.find(({ bytes }) => bytes === fault.bytes || amountUnder(seen.trial, bytes) === (size ?? NaN)) ??
    idleVariable(fault, surroundings);
  return twin ? { ...fault, twins: [twin] } : false;
}
