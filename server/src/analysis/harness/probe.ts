// Runs one block to learn how far it reaches into each buffer. Unlike a trial, it keeps no trace and is never hasty.
import type { Span } from "../../syntax/ir";
import { runBlock, type BlockRun, type Execution } from "../device/execution";
import type { DeviceMachine } from "../device/machine";
import type { Shape } from "../device/trace";
import { GUESS } from "../guesses";
import type { LoopPolicy } from "../interpreter/machine";
import { read, strideOf, type MemoryPlace } from "../interpreter/places";
import { identityOf } from "../interpreter/program";
import { shapeOfLoop } from "../interpreter/shapes";
import { volume, type DeviceMemory } from "../scenario";
import type { AccessOperation, Dim3 } from "../summary";
import { CALLERS_ARGUMENT, type Basis } from "../values/basis";
import { inLane, isLanes, type DeviceScalar } from "../values/lanes";
import { alignmentOf, type Type } from "../values/types";
import { numberValue, type NumberValue, type Value } from "../values/value";

/** One launch with a value for everything. */
export interface Started {
  readonly execution: Execution;
  readonly shape: Shape;
  /** The name of the harness's buffer that this memory is, if it is one. */
  readonly bufferOf: (memory: DeviceMemory) => string | undefined;
}

export interface Use {
  /** In bytes. It runs backwards while nothing was seen. */
  start: number;
  end: number;
  isRead: boolean;
  isWritten: boolean;
  /** The function, such as `atomicAdd`. */
  atomic?: string;
  /** Some address was not known. */
  isUntraced: boolean;
  isMisaligned: boolean;
  /** What the addresses were computed from. */
  basis: Basis;
  storeBasis: Basis;
  /** The first few, in bytes. */
  readonly stored: Set<number>;
}

export interface Visit {
  readonly buffer: string;
  readonly isStore: boolean;
  /** The least, the first time round. NaN where it is not known. */
  readonly offset: number;
}

export interface Probe {
  readonly run: BlockRun;
  readonly uses: ReadonlyMap<string, Use>;
  /** By a key for the place in the code. */
  readonly visits: ReadonlyMap<string, Visit>;
  readonly dynamicSharedBytes: number;
  /** A shared, constant or local array that a thread leaves. */
  readonly overrun?: string;
  /** What the addresses into those arrays were computed from, and whether some were not known. */
  readonly ownBasis: Basis;
  readonly isOwnUntraced: boolean;
  /** What was compared by size. */
  readonly boundBasis: Basis;
  /** For each nest of loops round an access, what each of its conditions tests. */
  readonly nests: readonly (readonly Basis[])[];
  /** The lane that stores to `target`. */
  readonly writer?: number;
}

export interface ProbeOptions {
  /** What a load gives, in place of unknown data. `within` counts bytes from the start of what is loaded. */
  readonly contents?: (buffer: string, offset: DeviceScalar, within: number, loaded: NumberValue) => NumberValue;
  /** Has an atomic counter give 0, so that the rest of an address that uses it is seen. */
  readonly hasTickets?: boolean;
  readonly target?: { readonly buffer: string; readonly offset: number };
}

const BUDGET = 1_500_000;
const MAX_STORED = 4_096;
const TICKET: Basis = CALLERS_ARGUMENT;
const ENDS_OF_LOOPS: LoopPolicy = { undecidedRounds: 2, maxRounds: 40, cheapSteps: 0, leisurelySteps: Infinity };
const ALL_ROUNDS: LoopPolicy = { ...ENDS_OF_LOOPS, cheapSteps: 5_000 };

export function newUse(): Use {
  const flags = { isRead: false, isWritten: false, isUntraced: false, isMisaligned: false };
  return { start: Infinity, end: -Infinity, ...flags, basis: 0, storeBasis: 0, stored: new Set() };
}

/** Threads that start apart leave a counted loop one by one, at the bound that the first of them has shown. */
function isInTail({ round: innermost }: DeviceMachine): boolean {
  for (let round = innermost; round; round = round.outer)
    if (round.number > ENDS_OF_LOOPS.maxRounds && shapeOfLoop(round.loop).isCounted) return true;
  return false;
}

class Observer {
  readonly uses = new Map<string, Use>();
  readonly visits = new Map<string, Visit>();
  readonly nests = new Map<object, Basis[]>();
  dynamicSharedBytes = 0;
  overrun?: string;
  ownBasis: Basis = 0;
  isOwnUntraced = false;
  boundBasis: Basis = 0;
  writer?: number;
  private readonly conditions = new Map<Span | undefined, Basis>();
  private readonly sharedContents = new Map<DeviceMemory, Basis>();
  private foreign = "";

  constructor(
    private readonly started: Started,
    private readonly options: ProbeOptions,
  ) {}

  attach(m: DeviceMachine): void {
    const [load, split, callForeign] = [m.load.bind(m), m.split.bind(m), m.callForeign.bind(m)];
    Object.assign(m, { loopPolicy: this.options.target ? ALL_ROUNDS : ENDS_OF_LOOPS });
    m.record = (op, place, stored) => void this.record(m, op, place, stored);
    m.load = (place) => this.replaced(place, load(place));
    m.split = (condition, span) => {
      this.conditions.set(span, (this.conditions.get(span) ?? 0) | condition.basis);
      return split(condition, span);
    };
    const onOperation = m.onOperation.bind(m);
    m.onOperation = (operator, left, right, span) => {
      if (/^[<>]=?$/.test(operator)) this.boundBasis |= left.basis | right.basis;
      return onOperation(operator, left, right, span);
    };
    m.callForeign = (call) => {
      this.foreign = call.name;
      const result = callForeign(call);
      if (call.name.startsWith("atomic"))
        return this.options.hasTickets && result.kind === "number" && !result.type.isFloat && call.name !== "atomicCAS"
          ? numberValue(result.type, 0, TICKET)
          : result;
      if (!/^__(ld|st)|^printf$|^curand/.test(call.name))
        for (const [position, arg] of call.args.entries())
          if (arg.type.kind === "pointer" && arg.kind !== "memory") this.handOver(m, read(m, arg), call.name, position);
      return result;
    };
  }

  private useOf(buffer: string): Use {
    if (!this.uses.has(buffer)) this.uses.set(buffer, newUse());
    return this.uses.get(buffer)!;
  }

  /** A library function, such as a matrix load or a copy, is given a pointer into a buffer. */
  private handOver(m: DeviceMachine, pointer: Value, name: string, position: number): void {
    if (pointer.kind !== "pointer") return;
    const isStore = GUESS.stores(name) || (/^mem(cpy|set)$/.test(name) && position === 0);
    const place: MemoryPlace = { kind: "memory", pointer, type: pointer.type.to, span: m.frame!.declaration.span };
    this.record(m, isStore ? "store" : "load", place);
  }

  private record(m: DeviceMachine, op: AccessOperation, { pointer, type, span }: MemoryPlace, stored?: Value): void {
    const memory = pointer.memory as DeviceMemory | undefined;
    if (!memory || !m.state.isLive) return;
    m.tick(4);
    const { active, supposition } = m.state.path;
    const offsets = pointer.offset as DeviceScalar;
    const size = strideOf(type);
    const buffer = this.started.bufferOf(memory);
    const use = buffer === undefined ? undefined : this.useOf(buffer);
    const alignment = alignmentOf(type);
    const target = op !== "load" && buffer === this.options.target?.buffer ? this.options.target?.offset : undefined;
    let [least, most, surelyMost, isUntraced] = [Infinity, -Infinity, -Infinity, false];
    const lanes = isLanes(offsets) || isLanes(active) ? volume(m.shape.block) : 1;
    for (let lane = 0; lane < lanes; lane++) {
      const isOn = inLane(active, lane);
      if (isOn === 0) continue;
      const offset = inLane(offsets, lane);
      if (Number.isNaN(offset)) {
        isUntraced = true;
        continue;
      }
      if (offset < least) least = offset;
      if (offset > most) most = offset;
      if (isOn === 1 && offset > surelyMost) surelyMost = offset;
      if (!use) continue;
      if (offset % alignment > 0) use.isMisaligned = true;
      if (op !== "load" && use.stored.size < MAX_STORED) use.stored.add(offset);
      if (offset <= target! && target! < offset + size && !(pointer.basis & TICKET)) this.writer ??= lane;
    }
    this.noteLoops(m);
    isUntraced &&= !isInTail(m);
    if (use) {
      use.start = Math.min(use.start, least);
      use.end = Math.max(use.end, most + size);
      use.isRead ||= op === "load";
      use.isWritten ||= op !== "load";
      if (op === "atomic") use.atomic ??= this.foreign;
      use.isUntraced ||= isUntraced || (pointer.basis & TICKET) !== 0;
      use.basis |= pointer.basis;
      if (op === "store") use.storeBasis |= pointer.basis;
      const key = `${identityOf(span)} ${buffer}`;
      const offset = least < Infinity ? least : NaN;
      if (!this.visits.has(key)) this.visits.set(key, { buffer: buffer!, isStore: op !== "load", offset });
    } else if (memory.space !== "global" || memory.declared) {
      this.ownBasis |= pointer.basis;
      this.isOwnUntraced ||= isUntraced;
      if (stored?.kind === "number")
        this.sharedContents.set(memory, (this.sharedContents.get(memory) ?? 0) | stored.basis);
      if (memory.key === "dynamic") this.dynamicSharedBytes = Math.max(this.dynamicSharedBytes, most + size, size);
      if (!supposition && surelyMost + size > (memory.extent?.value ?? Infinity))
        this.overrun ??= pointer.label ?? memory.name;
    }
  }

  private noteLoops({ round: innermost }: DeviceMachine): void {
    if (!innermost || this.nests.has(innermost.loop)) return;
    const nest: Basis[] = [];
    for (let round: typeof innermost.outer = innermost; round; round = round.outer)
      nest.push(round.loop.kind === "loop" ? (this.conditions.get(round.loop.condition?.span) ?? 0) : 0);
    this.nests.set(innermost.loop, nest);
  }

  private replaced({ pointer, type }: MemoryPlace, loaded: Value): Value {
    const { contents } = this.options;
    const memory = pointer.memory as DeviceMemory | undefined;
    if (!contents || !memory) return loaded;
    const buffer = this.started.bufferOf(memory);
    if (buffer === undefined)
      return loaded.kind === "number"
        ? numberValue(loaded.type, loaded.scalar, loaded.basis | (this.sharedContents.get(memory) ?? 0))
        : loaded;
    const part = (value: Value, of: Type, within: number): Value => {
      if (value.kind === "number") return contents(buffer, pointer.offset as DeviceScalar, within, value);
      if (value.kind !== "aggregate" || of.kind !== "record") return value;
      const parts = [...of.fields].map(([name, field]): [string, Value] => [
        name,
        part(value.rest.part(name, field.type), field.type, within + field.offset),
      ]);

      return { ...value, parts: new Map(parts) };
    };
    return part(loaded, type, 0);
  }
}

export function probe(started: Started, blockIndex: Dim3, options: ProbeOptions = {}): Probe {
  const observer = new Observer(started, options);
  const run = runBlock({ ...started.execution, budget: BUDGET }, started.shape, blockIndex, (m) => observer.attach(m));
  const { uses, visits, dynamicSharedBytes, overrun, ownBasis, isOwnUntraced, boundBasis, writer } = observer;
  const nests = [...observer.nests.values()];
  return { run, uses, visits, dynamicSharedBytes, overrun, ownBasis, isOwnUntraced, boundBasis, nests, writer };
}
