// Results that stay on the GPU, while the host reads the array that was meant to get them.
import type { Span } from "../../syntax/ir";
import { Buffer } from "../host/buffers";
import type { Host } from "../host/host";
import { namesIn } from "../interpreter/shapes";
import type { Scalar } from "../values/scalar";
import { elementOf, typeKey, VOID, type Type } from "../values/types";
import type { Surroundings } from "./check";
import { amountUnder, seenOn, type Given } from "./given";
import { bytesIn, isHostMemory, type Deed, type Journal, type Storage } from "./journal";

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
    if (twins.length > 0) yield { kind: "unused-result", span: given.argument!, given, bytes, size, overwrite, twins };
  }
}

export function confirmUnused(fault: UnusedResult, surroundings: Surroundings): UnusedResult | false {
  const seen = seenOn(surroundings, fault.given);
  if (!seen?.footprint?.written || !seen.footprint.isCertain) return false;
  if (namesIn(seen.trial.kernel).has("printf")) return false;
  const size = amountUnder(seen.trial, fault.bytes);
  const twin = fault.twins.find(
    ({ bytes }) => bytes === fault.bytes || amountUnder(seen.trial, bytes) === (size ?? NaN),
  );
  return twin ? { ...fault, twins: [twin] } : false;
}
