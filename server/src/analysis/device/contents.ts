// What a block has written, and where it uses what nothing wrote. Loading garbage is harmless until it is used.
import type { Loop, RangeLoop, Span, VariableDeclaration } from "../../syntax/ir";
import { callChain, type ForeignCall } from "../interpreter/machine";
import { contentsOf, write, type Place } from "../interpreter/places";
import type { DeviceMemory } from "../scenario";
import { UNSIZED } from "../values/basis";
import { garbageFrom, garbageIn, withoutGarbage, type Garbage } from "../values/garbage";
import { inLane, isLanes, UNTRACEABLE } from "../values/lanes";
import { holds, hull, overlap, type ByteRange, type Bytes } from "../values/ranges";
import { DIM3, elementOf, sizeOf, type Type } from "../values/types";
import { valueFrom, type Value } from "../values/value";
import { changesIn } from "../changes";
import type { DeviceMachine } from "./machine";
import { Shadow, type Origin } from "./shadow";
import { laneCount, type Access } from "./trace";
import { dataSource } from "./unknowns";

/** Of dynamic shared memory whose size is not known, this much is followed. */
const USUAL_SHARED_BYTES = 48 * 1024;
const MAX_SHARED_BYTES = 256 * 1024;
const EVERYTHING: ByteRange = [-Infinity, Infinity];

function isOwnElement({ memory, offset }: Access): boolean {
  return memory.space === "shared" && isLanes(offset);
}

/** A number, a vector type, or a struct of numbers with no code of its own. */
function holdsOnlyNumbers(type: Type): boolean {
  if (type.kind !== "record") return type.kind === "number";
  const { members = [], isUnion } = type.definition?.declaration ?? {};
  const isPlain =
    members.every((member) => member.kind === "variable" && !member.initialiser) && !isUnion && type.bases.length === 0;
  return (
    isPlain &&
    type !== DIM3 &&
    type.fields.size > 0 &&
    [...type.fields.values()].every((field) => field.type.kind === "number")
  );
}

export class Contents {
  /** By key, the bytes of global memory that nothing wrote before the launch. */
  unwritten?: ReadonlyMap<string, Bytes>;
  /** The shared arrays, by the names that they were declared with. */
  readonly names: Map<string, DeviceMemory> = new Map();
  /** Null for one that is no longer followed. */
  private readonly shadows = new Map<DeviceMemory, Shadow | null>();
  private readonly written = new Map<DeviceMemory, ByteRange>();
  private isOrderLost = false;
  private hasUnsetLocals = false;

  constructor(private readonly m: DeviceMachine) {}

  /** The value of a local variable that is declared with none. */
  unset(declaration: VariableDeclaration, type: Type): Value | undefined {
    if (!holdsOnlyNumbers(elementOf(type)) || !this.m.frame) return undefined;
    const origin: Origin = { what: "variable", declaration, owner: this.m.frame.declaration };
    const origins = new Array<Origin>(laneCount(this.m.trace)).fill(origin);
    this.hasUnsetLocals = true;
    return valueFrom(dataSource(UNTRACEABLE, 0, { kind: "garbage", origins }), type);
  }

  load(access: Access): Garbage | undefined {
    const { memory, isVolatile, offset, active } = access;
    if (memory.space === "global") return this.unwritten && this.loadGlobal(access);
    // Threads that poll a flag wait for others, which are run later.
    if (isVolatile && !isLanes(offset) && active !== 1) this.loseOrder();
    const origins = this.shadowFor(access)?.load(access);
    return origins && { kind: "garbage", origins };
  }

  store(access: Access, value: Value | undefined): void {
    const { memory, offset, active, range, span, isUpdate } = access;
    if (memory.space === "shared") return this.shadowFor(access)?.store(access, garbageIn(value));
    if (memory.space !== "global") return;
    this.use(garbageIn(value), span);
    if (!memory.key) this.m.trace.writesAnywhere = true;
    if (!this.unwritten) return;
    if (access.op === "atomic" && isUpdate) this.use(this.loadGlobal(access), span, true);
    const isKnown = (active === 1 || isLanes(active)) && [offset, active].flat().every(Number.isFinite);
    if (!isUpdate) this.written.set(memory, hull(this.written.get(memory), isKnown ? range : EVERYTHING));
  }

  beginCopy(access: Access): void {
    this.shadowFor(access)?.await(access);
  }

  /**
   * It leaves the kernel.
   * @param isCount Threads that data picks count too: nobody adds to a counter that is never to be reached.
   */
  use(garbage: Garbage | undefined, span: Span, isCount = false): void {
    const { state, trace } = this.m;
    if (!garbage || !state.isLive || state.path.supposition || trace.writesAnywhere) return;
    const isOn = (active: number): boolean => (isCount ? active !== 0 : active === 1);
    const lane = garbage.origins.findIndex((origin, lane) => origin && isOn(inLane(state.path.active, lane)));
    const origin = garbage.origins[lane] as Origin | undefined;
    const { trust, localTrust } = this.m;
    if (origin) trace.garbage.push({ origin, span, calls: callChain(this.m.frame), lane, trust, localTrust });
  }

  /** Threads with nothing to do may branch on garbage, but not all threads on what was never given a value. */
  decide(value: Value, span: Span): void {
    const garbage = garbageIn(value);
    const { active } = this.m.state.path;
    const isWhole = (origin: Origin | undefined, lane: number): boolean =>
      inLane(active, lane) === 0 ||
      origin?.what === "variable" ||
      (origin?.what === "unwritten" && (origin.isUntouched || (active === 1 && isOwnElement(origin.access))));
    if ((garbage?.origins as (Origin | undefined)[] | undefined)?.every(isWhole)) this.use(garbage, span);
  }

  /** Code that is not run may write wherever the value points. */
  expose(value: Value | undefined, depth = 0): void {
    const { m } = this;
    if (value?.kind === "pointer" && value.memory) this.giveUp(value.memory as DeviceMemory);
    else if (value?.kind === "aggregate") for (const part of value.parts.values()) this.expose(part, depth);
    else if (value?.kind === "address" && depth === 0) this.exposePlace(value.place, 1);
    else if (value?.kind === "function" && value.closure) m.trace.writesAnywhere = true;
  }

  /** A function out of sight may take each by reference, and one of the program's may use shared memory itself. */
  exposeArguments({ args, receiver, prototype }: ForeignCall): void {
    for (const place of receiver ? [...args, receiver] : args) this.exposePlace(place);
    if (prototype) this.loseOrder();
  }

  private exposePlace(place: Place, depth = 0): void {
    const { m } = this;
    if (place.kind === "memory")
      return this.giveUp(place.pointer.memory as DeviceMemory | undefined, place.type.kind === "pointer");
    const variable = place.kind === "variable" ? { ...place, steps: [], type: place.cell.type } : undefined;
    const value = variable ? contentsOf(m, { ...variable, isPunned: false }) : (place as { value: Value }).value;
    this.expose(value, depth);
    const clean = variable && this.hasUnsetLocals ? withoutGarbage(value) : value;
    if (clean !== value) write(m, { ...variable!, isPunned: false }, clean);
  }

  /** Threads may have waited for each other unseen, so what is run later may have happened first. */
  loseOrder(): void {
    this.isOrderLost = true;
  }

  skipRounds(loop: Loop | RangeLoop): void {
    const { m } = this;
    const { set, updated, copied, hasUnknownCall } = changesIn(loop);
    m.trace.shortenedLoops.add(loop);
    const fill = (memory: DeviceMemory | undefined): void => {
      if (memory?.space === "shared") this.shadowOf(memory)?.fill();
      else this.giveUp(memory);
    };
    const pointersIn = (value: Value | undefined): DeviceMemory[] => {
      if (value?.kind === "aggregate") return [...value.parts.values()].flatMap(pointersIn);
      if (value?.kind === "address" || value?.kind === "function") this.expose(value);
      return value?.kind === "pointer" && value.memory ? [value.memory as DeviceMemory] : [];
    };
    for (const name of new Set([...set, ...copied, ...updated, "this"])) {
      const place = m.scope.find(name);
      const value = place?.kind === "variable" ? contentsOf(m, place) : undefined;
      const memories =
        place?.kind === "memory"
          ? [place.pointer.memory as DeviceMemory]
          : pointersIn(place?.kind === "temporary" ? place.value : value);
      const isOnlyUpdated = updated.has(name) && !set.has(name) && !copied.has(name);
      for (const memory of memories) if (!isOnlyUpdated || memory.space === "global") fill(memory);
      if (!place && !isOnlyUpdated) fill(this.names.get(name));
      if (set.has(name) && place?.kind === "variable" && withoutGarbage(value!) !== value)
        write(m, place, withoutGarbage(value!));
    }
    if (hasUnknownCall) this.names.forEach(fill);
  }

  private loadGlobal(access: Access): Garbage | undefined {
    const { trace, epoch } = this.m;
    const { memory, offset, size } = access;
    const unwritten = this.unwritten!.get(memory.key);
    if (!unwritten || trace.untraced.has(memory.key) || trace.hasCustomSynchronisation || epoch.grid > 0)
      return undefined;
    const own = this.written.get(memory);
    const isUntouched = !own && holds(unwritten, EVERYTHING);
    return garbageFrom(laneCount(trace), (lane): Origin | undefined => {
      const range: ByteRange = [inLane(offset, lane), inLane(offset, lane) + size];
      const isUnwritten = isUntouched || (holds(unwritten, range) && !overlap(own, range));
      return isUnwritten ? { what: "unwritten", access, lane, isUntouched } : undefined;
    });
  }

  /** @param mayBeAny Memory that cannot be told from other memory is then taken for all of it. */
  private giveUp(memory: DeviceMemory | undefined, mayBeAny = true): void {
    const { trace } = this.m;
    if (memory?.space === "shared") this.shadows.set(memory, null);
    else if (memory?.key) trace.untraced.add(memory.key);
    else if (memory?.space === "global" && mayBeAny) trace.writesAnywhere = true;
  }

  private shadowOf(memory: DeviceMemory): Shadow | undefined {
    const { trace } = this.m;
    if (!this.shadows.has(memory)) {
      const bytes = memory.extent?.value ?? (memory.declared ? NaN : USUAL_SHARED_BYTES);
      const unit = Math.min(4, memory.element ? sizeOf(memory.element) : 4);
      this.shadows.set(
        memory,
        unit > 0 && bytes <= MAX_SHARED_BYTES ? new Shadow(bytes, unit, laneCount(trace)) : null,
      );
    }
    return this.shadows.get(memory) ?? undefined;
  }

  private shadowFor({ memory, basis }: Access): Shadow | undefined {
    if (memory.space !== "shared" || this.isOrderLost || this.m.trace.hasCustomSynchronisation) return undefined;
    if (basis & UNSIZED) this.giveUp(memory);
    return this.shadowOf(memory);
  }
}
