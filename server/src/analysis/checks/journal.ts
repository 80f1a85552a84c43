// What a run does with the contents of each buffer and array, in order.
import type { Span } from "../../syntax/ir";
import { Buffer, onlyTarget, targetsOf } from "../host/buffers";
import { isAfterCatch } from "../host/catching";
import type { CopyEnd, Effect, Length, Listener } from "../host/effects";
import { isOnFailure, restsOnOpaque } from "../host/evidence";
import type { Host } from "../host/host";
import { conditionsOf, implies } from "../interpreter/state";
import { apply, type Scalar } from "../values/scalar";
import { LONG, sizeOf } from "../values/types";
import type { Cell } from "../values/value";
import { extremesOf } from "./counters";
import { isLastExit } from "./exits";
import { givenAt, type Given } from "./given";

export type Storage = Buffer | Cell;

export interface Deed {
  readonly order: number;
  readonly storage: Storage;
  readonly span: Span;
  /** Once it is `exposed`, code out of sight may use it at any time; `touched` is the same for a moment. */
  readonly kind: "read" | "write" | "launch" | "touched" | "exposed" | "free";
  readonly offset: Scalar;
  readonly bytes: Length;
  /** A copy that fills only a part of each row of pitched memory. */
  readonly rows?: { readonly count: Scalar; readonly width: Scalar; readonly pitch: Scalar };
  readonly by: "host" | "runtime";
  /** The other end of a copy. */
  readonly peer?: { readonly storage: Storage | undefined; readonly offset: Scalar };
  readonly given?: Given;
  /** Nothing that is not followed decides whether it happens. */
  readonly isSure: boolean;
}

export function isHostMemory(storage: Storage | undefined): boolean {
  return storage !== undefined && (!(storage instanceof Buffer) || ["host", "pinned"].includes(storage.residence));
}

export function isDownload({ kind, storage, peer }: Deed): boolean {
  return kind === "read" && !!peer && !isHostMemory(storage);
}

export function kernelOf({ given }: Deed): string | undefined {
  return given?.launch.kernel.at(-1);
}

export function bytesIn(storage: Storage): Scalar | undefined {
  return storage instanceof Buffer ? storage.size?.scalar : sizeOf(storage.type) || undefined;
}

function placeOf({ storage, offset, pointer }: CopyEnd): NonNullable<Deed["peer"]> {
  const each = pointer.kind === "address" ? sizeOf(pointer.place.type) : 1;
  return { storage: storage as Storage | undefined, offset: apply("*", LONG, offset, each) };
}

function partialRows(copy: Effect<"copy"> | undefined, { allocation }: Buffer): Deed["rows"] {
  const [width, pitch] = [copy?.size.size.scalar, copy?.destination.pitch?.size.scalar];
  const isPartial =
    copy?.rows && allocation?.width && width !== allocation.width.size.scalar && pitch === allocation.pitch;
  return isPartial ? { count: copy.rows.scalar, width: width!, pitch: pitch! } : undefined;
}

export class Journal {
  readonly all: Deed[] = [];
  /** The arrays that were declared with no values. */
  readonly blank: Set<Storage> = new Set();
  /** How many deeds came before the last reading of a clock; -1 if there is none. */
  timedUntil = -1;
  private readonly byStorage = new Map<Storage, Deed[]>();
  /** Those that code which is not run can reach without being given them. */
  private readonly held = new Set<Buffer>();
  /** The conditions under which each buffer exists at all, such as that a GPU was found. */
  private readonly givens = new Map<Storage, readonly Scalar[]>();
  /** Work that is captured into a graph happens later, if at all. */
  private isCapturing = false;
  /** The conditions that are not followed, on which each rests. */
  private readonly doubted = new Map<{ isSure: boolean }, readonly Scalar[]>();
  private lastCopy?: Effect<"copy">;

  constructor(private readonly m: Host) {}

  of(storage: Storage | undefined): readonly Deed[] {
    return (storage && this.byStorage.get(storage)) ?? [];
  }

  listener(): Listener {
    const expose = (buffers: Iterable<Buffer>, effect: Effect, kind: Deed["kind"] = "exposed"): void => {
      for (const buffer of buffers) this.add(buffer, kind, effect);
    };
    const allowForUnseenCode = (effect: Effect): void => {
      if (effect.because !== "guess" || isOnFailure(effect.path)) return;
      expose(this.held, effect);
      this.held.clear();
    };
    return {
      allocate: ({ buffer, path }) => this.givens.set(buffer, conditionsOf(path)),
      read: (effect) => this.read(effect.buffer, effect.pointer.offset, effect),
      write: (effect) => this.add(effect.buffer, "write", effect),
      inspect: (effect) => this.read(effect.cell, effect.offset, effect),
      assign: (effect) => {
        // A copy into a variable comes here too.
        if (this.lastCopy?.destination.storage === effect.cell) this.lastCopy = undefined;
        else this.add(effect.cell, "write", effect);
      },
      unset: ({ storage }) => storage instanceof Buffer || this.blank.add(storage),
      capture: ({ begins }) => (this.isCapturing = begins),
      copy: (effect) => this.copy(effect),
      overwrite: (effect) => {
        const { target, bytes, source } = effect;
        const peer = source && this.lastCopy && placeOf(this.lastCopy.source);
        const by = this.m.history.at(-1)?.span === effect.span && effect.because === "fact" ? "runtime" : "host";
        this.add(
          target.buffer,
          "write",
          effect,
          { offset: target.pointer.offset, bytes, peer, by, rows: source && partialRows(this.lastCopy, target.buffer) },
          target.when,
        );
      },
      launch: (effect) => {
        for (const buffer of new Set(effect.buffers)) {
          // Any element of an array stands for its contents, which are listed too.
          if (!buffer.allocation && buffer.contents) continue;
          const given = givenAt(effect, buffer);
          this.add(buffer, "launch", effect, { given, by: "runtime" }, Number(given.argument !== undefined));
        }
      },
      free: (effect) => isAfterCatch(effect.path) || this.add(effect.target.buffer, "free", effect),
      hold: ({ buffer }) => this.held.add(buffer),
      lend: (effect) => expose(effect.buffers, effect),
      expose: (effect) => expose(effect.buffers, effect, effect.isLasting ? "exposed" : "touched"),
      skip: (effect) => effect.entersFunctions && expose(this.held, effect, "touched"),
      // A test such as that a file has opened holds for every run that comes to the end.
      return: (effect) => {
        if (effect.from.caller || !isLastExit(effect)) return;
        for (const [deed, doubts] of this.doubted) deed.isSure = doubts.every((each) => implies(effect.path, each));
      },
      other: allowForUnseenCode,
      wait: allowForUnseenCode,
      timing: () => (this.timedUntil = this.all.length),
    };
  }

  private read(storage: Storage, at: Scalar, effect: Effect<"read" | "inspect">): void {
    const offsets = effect.round && this.m.sites.launches.length > 0 ? extremesOf(at, effect) : [at];
    for (const offset of offsets) this.add(storage, "read", effect, { offset, bytes: effect.bytes });
  }

  private copy(effect: Effect<"copy">): void {
    const { source, destination, size, rows } = (this.lastCopy = effect);
    const [from, to] = [placeOf(source), placeOf(destination)];
    const bytes = rows ? "unknown" : size.size.scalar;
    const sources = from.storage ? [from.storage] : targetsOf(source.pointer).map(({ buffer }) => buffer);
    const when = source.pointer.kind === "address" ? 1 : (onlyTarget(source.pointer)?.when ?? 0);
    for (const each of sources) this.add(each, "read", effect, { ...from, bytes, peer: to, by: "runtime" }, when);
    if (to.storage && !(to.storage instanceof Buffer))
      this.add(to.storage, "write", effect, { ...to, bytes, peer: from, by: "runtime" });
  }

  private add(
    storage: Storage,
    kind: Deed["kind"],
    { span, path }: Effect,
    more?: Partial<Omit<Deed, "storage">>,
    when: Scalar = 1,
  ): void {
    if (storage instanceof Buffer && !storage.allocation && kind !== "launch") return;
    const deeds = this.byStorage.get(storage) ?? [];
    if (deeds.at(-1)?.kind === "exposed") return;
    const isOpen = (condition: Scalar): boolean =>
      restsOnOpaque(condition) && !this.givens.get(storage)?.includes(condition);
    const isMade = when === 1 && more?.by === "runtime" && !this.isCapturing;
    const doubts = isMade ? conditionsOf(path).filter(isOpen) : [];
    const isSure = isMade && doubts.length === 0;
    const { offset = 0, bytes = "unknown", by = "host", peer, given, rows } = more ?? {};
    const deed: Deed = { order: this.all.length, storage, span, kind, offset, bytes, rows, by, peer, given, isSure };
    if (doubts.length > 0) this.doubted.set(deed, doubts);
    deeds.push(deed);
    this.all.push(deed);
    this.byStorage.set(storage, deeds);
  }
}
