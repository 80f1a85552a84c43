// Runs one block of a kernel, all its threads at once.
import type { Assembly, FunctionDeclaration, Loop, RangeLoop, Span, VariableDeclaration } from "../../syntax/ir";
import type { CallSite } from "../interpreter/calls";
import { callChain, Machine, OutOfBudget, type ForeignCall, type Frame, type LoopPolicy } from "../interpreter/machine";
import { memoryPlace, strideOf, temporary, type MemoryPlace, type Place } from "../interpreter/places";
import type { Program } from "../interpreter/program";
import { namesIn, shapeOfLoop } from "../interpreter/shapes";
import { hasCertainThread, turnsOnLoadedData } from "../interpreter/state";
import { isOpenLookUp } from "../interpreter/tables";
import { isVolatile } from "../interpreter/type-resolution";
import type { DeviceMemory, Quantity } from "../scenario";
import type { AccessOperation, Dim3 } from "../summary";
import {
  AXES,
  BLOCK_AXES,
  CALLERS_ARGUMENT,
  GUESSED,
  GUESSED_ARGUMENT,
  IDEMPOTENT,
  LOADED,
  LOOP_ENTRY,
  NOT_OWN,
  threadAxis,
  UNSIZED,
  type Basis,
} from "../values/basis";
import { Data, isLanes, type DeviceScalar } from "../values/lanes";
import { apply, constantOf } from "../values/scalar";
import { elementOf, INT, LONG, pointerTo, sizeOf, UNKNOWN_TYPE, type Type } from "../values/types";
import {
  numberValue,
  pointerValue,
  valueFrom,
  type Cell,
  type NumberValue,
  type PointerValue,
  type Source,
  type Value,
  type VariablePlace,
} from "../values/value";
import { accessInAssembly, SharedWindow } from "./assembly";
import { noteNarrowIndex } from "./bounds";
import { BuiltIns } from "./built-ins";
import { Collectives } from "./collectives";
import { Contents } from "./contents";
import { followIndex, guardedBy } from "./indices";
import { callDeviceLibrary } from "./library";
import { noteLimit } from "./limits";
import {
  byteRange,
  emptyTrace,
  WARP_SIZE,
  type Access,
  type Epoch,
  type Layout,
  type Shape,
  type Trace,
} from "./trace";
import { loadedFrom, UNIFORM_DATA, UNKNOWN_DATA } from "./unknowns";
import { asView, callViewMethod } from "./views";
import { likelyReachOf } from "./waiting";

/** Interpreter steps for one block. */
const BLOCK_BUDGET = 400_000;
/** Each keeps an address for every thread, and the search for races compares them with each other. */
const MAX_ACCESSES = 4_000;

export class DeviceMachine extends Machine {
  readonly side = "device";
  readonly unknown: Source = UNKNOWN_DATA;
  readonly loopPolicy: LoopPolicy = { undecidedRounds: 2, maxRounds: 14, cheapSteps: 120, leisurelySteps: 3_000 };
  readonly trace: Trace;
  readonly builtIns: BuiltIns;
  epoch: Epoch = { grid: 0, block: 0, warp: 0 };
  /** By the name of each parameter and array. */
  readonly layouts: Map<string, Layout> = new Map();
  /** The `__constant__` variables whose values are known. */
  readonly constants: Map<string, Value> = new Map();
  readonly sharedWindow: SharedWindow = new SharedWindow(this);
  readonly contents: Contents = new Contents(this);
  readonly collectives: Collectives = new Collectives(this);
  /** Told of each value that a variable takes. */
  watch?: (cell: Cell, value: Value) => void;
  /** As in an `Access`. */
  trust: Basis = 0;
  localTrust: Basis = 0;
  private sharedLoads = 0;
  /** The right side of the last operation, if that was a sum or a difference. */
  private addend?: DeviceScalar;
  /** Which blocks' data has gone into each shared array. */
  private readonly blocksBehind = new Map<DeviceMemory, Basis>();
  private readonly loopsThatWait = new Set<Loop | RangeLoop>();
  private readonly dynamicShared: DeviceMemory;

  constructor(
    program: Program,
    readonly shape: Shape,
    readonly blockIndex: Dim3,
    sharedBytes?: Quantity,
    budget = BLOCK_BUDGET,
  ) {
    super(program, budget);

    this.dynamicShared = { name: "", key: "dynamic", space: "shared", exists: 1, extent: sharedBytes };
    this.trace = emptyTrace(shape, blockIndex);
    this.builtIns = new BuiltIns(this.trace);
  }

  get activity(): number {
    return this.trace.accesses.length - this.sharedLoads + this.epoch.block;
  }

  override passesOver(declaration: FunctionDeclaration, call: CallSite): boolean {
    return isOpenLookUp(this, declaration, call);
  }

  foreignName(name: string): Value {
    return this.builtIns.named(name) ?? (name === "warpSize" ? numberValue(INT, WARP_SIZE) : valueFrom(UNIFORM_DATA));
  }

  staticStorage(declaration: VariableDeclaration, type: Type): Place {
    const { name, nameSpan: span, space, isExtern } = declaration;
    const given = space === "constant" ? this.constants.get(name) : undefined;
    if (given) return temporary(given);
    const isShared = space === "shared";
    const bytes = strideOf(type);
    const memory: DeviceMemory =
      isShared && isExtern
        ? this.dynamicShared
        : {
            name,
            // Two functions may each have a shared array of one name.
            key: isShared ? `shared ${this.trace.sharedArrays.length}` : `${space} ${name}`,
            space: isShared || space === "constant" ? space : "global",
            exists: 1,
            extent: bytes ? { value: bytes, basis: Number.isNaN(sizeOf(type)) ? UNSIZED : 0 } : undefined,
            element: elementOf(type),
            declared: type,
          };
    this.layouts.set(name, { unit: strideOf(elementOf(type)), origin: 0 });
    if (isShared) this.contents.names.set(name, memory);
    if (isShared) this.trace.sharedArrays.push({ span, type, memory, owner: this.frame?.declaration });
    return memoryPlace(pointerValue(pointerTo(type, isVolatile(declaration.type)), memory, 0, 0, name), type, span);
  }

  record(
    op: AccessOperation,
    { pointer, type, span, subscript }: MemoryPlace,
    stored?: Value,
    isCollective = false,
    isUpdate = false,
  ): Access | undefined {
    const memory = pointer.memory as DeviceMemory | undefined;
    const { path, guards } = this.state;
    if (!memory && hasCertainThread(path) && !path.supposition && !(this.trust & GUESSED || this.localTrust))
      this.trace.nullUses.add(pointer.label);
    if (!memory || !this.state.isLive) return undefined;
    const isVolatile = pointer.type.isVolatile ?? false;
    const first =
      stored?.kind === "aggregate" ? (stored.parts.values().next().value ?? stored.rest.part("#number", INT)) : stored;
    const content = first?.kind === "number" ? { scalar: first.scalar as DeviceScalar, basis: first.basis } : undefined;
    // What a block counts depends on the block through where and when it adds.
    const behind = op === "atomic" ? pointer.basis | guards : content?.basis;
    if (behind && memory.space === "shared")
      this.blocksBehind.set(memory, (this.blocksBehind.get(memory) ?? 0) | behind);
    if (isVolatile && memory.space === "global") this.trace.hasCustomSynchronisation = true;
    if (op === "load" && memory.space !== "global") this.sharedLoads++;
    this.tick(4);
    if (this.trace.accesses.length >= MAX_ACCESSES) throw new OutOfBudget();
    const layout = this.layouts.get(pointer.label ?? "");
    const size = strideOf(type);
    const access: Access = {
      span,
      calls: callChain(this.frame),
      array: pointer.label ?? memory.name,
      memory,
      op,
      type,
      size,
      offset: pointer.offset as DeviceScalar,
      range: byteRange(pointer.offset as DeviceScalar, path.active, size),
      basis: pointer.basis | (Number.isNaN(sizeOf(type)) ? UNSIZED : 0),
      active: path.active,
      supposition: path.supposition,
      guards,
      trust: this.trust,
      localTrust: this.localTrust,
      isUpToData: op !== "load" && path.active !== 1 && turnsOnLoadedData(path),
      isCollective,
      unit: layout?.unit ?? size,
      origin: layout?.origin ?? 0,
      subscript,
      round: this.round,
      epoch: this.epoch,
      isVolatile,
      isUpdate,
      addend: isUpdate && op === "store" ? this.addend : undefined,
      stored: content,
    };
    this.trace.accesses.push(access);
    if (op !== "load") this.contents.store(access, first);
    return access;
  }

  load(place: MemoryPlace): Value {
    const access = this.record("load", place);
    const { memory, basis } = place.pointer;
    return loadedFrom(
      place,
      (basis | (this.blocksBehind.get(memory as DeviceMemory) ?? 0)) & BLOCK_AXES,
      access && this.contents.load(access),
    );
  }

  store(place: MemoryPlace, value: Value): void {
    const last = this.trace.accesses.at(-1);
    this.record("store", place, value, false, last?.span === place.span && last.op === "load");
  }

  override lose(value: Value): void {
    if (this.state.isLive) this.contents.expose(value);
  }

  override constructForeign(type: Type, args: readonly Value[], span: Span): Value {
    for (const arg of args) this.lose(arg);
    return (
      this.collectives.construct(type, args, span) ?? (args.length === 1 ? args[0]! : valueFrom(this.unknown, type))
    );
  }

  override onUnset(declaration: VariableDeclaration, cell: Cell): void {
    const value = this.contents.unset(declaration, cell.type);
    if (value) this.state.set(cell, value);
  }

  override onMove(pointer: PointerValue, by: NumberValue, span: Span): void {
    if (by.derivation) this.contents.decide(by, span);
    if (by.scalar instanceof Data && by.type.size === 4) noteNarrowIndex(this, pointer, by, span);
  }

  callForeign(call: ForeignCall): Value {
    this.trace.tally?.call(this, call.name);
    const result = callDeviceLibrary(this, call);
    return call.returns === UNKNOWN_TYPE || result.kind !== "aggregate"
      ? result
      : valueFrom(this.unknown, call.returns);
  }

  override convertForeign(value: Value, type: Type): Value {
    return asView(value, type);
  }

  override ask(receiver: Place, method: string, args: readonly Place[]): Value | undefined {
    return callViewMethod(this, { receiver, name: method, args });
  }

  override branch(condition: NumberValue, span: Span, then: () => void, otherwise?: () => void): void {
    const fork = this.trace.tally?.fork(this, condition, span);
    if (fork) super.branch(condition, span, fork.side(0, then), otherwise && fork.side(1, otherwise));
    else super.branch(condition, span, then, otherwise);
  }

  override onSkip(run: object, number: number, count: number): void {
    this.trace.tally?.skip(run, number, count);
  }

  override onDeclare(declaration: VariableDeclaration, cell: Cell): void {
    if (cell.type.kind === "array") this.trace.tally?.declare(declaration, cell);
  }

  /** Lets the accesses so far happen before all later ones, as far as `reach`. */
  order(reach: keyof Epoch): void {
    if (!this.state.isLive) return;
    for (let round = this.round; round && reach !== "warp"; round = round.outer) this.loopsThatWait.add(round.loop);
    const { grid, block, warp } = this.epoch;
    this.epoch = { grid: grid + Number(reach === "grid"), block: block + Number(reach !== "warp"), warp: warp + 1 };
  }

  barrier(span: Span, reach: "grid" | "block" = "block"): void {
    if (this.state.isLive)
      this.trace.barriers.push({ span, calls: callChain(this.frame), path: this.state.path, trust: this.trust, reach });
    this.collectives.release();
    this.order(reach);
  }

  override onUnseenCode(): void {
    this.contents.loseOrder();
    this.mayWait();
  }

  private mayWait(): void {
    this.sharedWindow.forgetCopies();
    this.collectives.release();
    this.order("block");
  }

  /** The rounds left out held a barrier if those that ran did, or if the loop names one. */
  override onRoundsLeftOut(loop: Loop | RangeLoop): void {
    this.contents.skipRounds(loop);
    if (!shapeOfLoop(loop).hasCall) return;
    const mayWait = this.loopsThatWait.has(loop) || [...namesIn(loop)].some((name) => likelyReachOf(name) === "block");
    if (mayWait) this.mayWait();
    else this.order("warp");
  }

  /** An assertion on data tells nothing, and must not make all that follows uncertain. */
  override assume(condition: NumberValue, span: Span): void {
    const { scalar } = condition;
    if (scalar instanceof Data || Number.isNaN(scalar) || (isLanes(scalar) && scalar.some(Number.isNaN))) return;
    // One that holds for the whole grid picks no path, so what follows does not rest on what it tested.
    if (scalar === 1 && !(condition.basis & ~(NOT_OWN | CALLERS_ARGUMENT))) return;
    // An `assert(false)` that a made-up argument leads to, as in a switch's default, is no reason to stop.
    if (scalar === 0 && condition.basis === 0 && this.state.guards & (GUESSED_ARGUMENT | CALLERS_ARGUMENT)) return;
    this.trace.hasFailedAssertion ||= scalar === 0 && this.state.isLive;
    super.assume(condition, span);
  }

  override onTest(condition: NumberValue, span: Span): void {
    this.contents.decide(condition, span);
  }

  override onCondition(condition: NumberValue, span?: Span): void {
    const { basis, derivation } = condition;
    if (derivation && span) this.contents.decide(condition, span);
    if (basis & LOADED && condition.scalar instanceof Data) this.trace.testsOfLoaded.add(span);
    const axes = basis & BLOCK_AXES;
    if (axes & (axes - 1) && AXES.every((axis) => !(basis & threadAxis(axis)))) this.trace.comparesAxes = true;
    this.state.guards |= guardedBy(basis);
    this.trust |= basis & NOT_OWN;
    if (!(basis & (BLOCK_AXES | LOOP_ENTRY))) this.localTrust |= basis & NOT_OWN;
  }

  override assembly(statement: Assembly, inputs: readonly Value[]): boolean {
    const isUnderstood = accessInAssembly(this, statement, inputs) || this.sharedWindow.run(statement, inputs);
    this.trace.writesAnywhere ||= !isUnderstood && statement.code.includes("[");
    return isUnderstood;
  }

  /** An element of a local array is noted when it is named, before it is known to be written. */
  override onWrite({ cell }: VariablePlace, value: Value): void {
    this.watch?.(cell, value);
    const { accesses } = this.trace;
    const last = accesses.at(-1);
    if (last?.memory.space === "local" && last.memory.name === cell.name)
      accesses[accesses.length - 1] = { ...last, op: "store" };
  }

  override onReturn({ caller }: Frame, span?: Span): void {
    if (!caller && span) this.trace.exits.push({ span, active: this.state.path.active });
  }

  override onOverflow({ scalar, type }: NumberValue, span: Span): void {
    if (this.state.isLive)
      this.trace.overflows.set(this.trace.accesses.length, { span, type: type.name, values: scalar as DeviceScalar });
  }

  override onIndex({ cell, steps, type }: VariablePlace, index: NumberValue, span: Span): void {
    const isInside = type.kind === "array" && constantOf(index.scalar)! >= 0 && constantOf(index.scalar)! < type.length;
    if (type.kind !== "array" || isInside || !(sizeOf(type) > 0)) return;
    // Code that means to walk a table as if it were flat does so from row 0.
    const isRow =
      steps.every(({ key }) => typeof key !== "string") && steps.some(({ key }) => (key as NumberValue).scalar !== 0);
    if (steps.length > 0 && !isRow) return;
    if (!isRow) this.trace.tally?.index(this, cell, index, span);
    const memory: DeviceMemory = {
      name: cell.name,
      key: "",
      space: "local",
      exists: 1,
      extent: { value: sizeOf(type), basis: 0 },
    };
    const label = cell.name + "[…]".repeat(steps.length);
    const offset = apply("*", LONG, index.scalar, sizeOf(type.of));
    this.record(
      "load",
      memoryPlace(pointerValue(pointerTo(type.of), memory, offset, index.basis, label), type.of, span),
    );
  }

  onOperation(operator: string, left: NumberValue, right: NumberValue, span: Span): Basis {
    this.addend = operator === "+" || operator === "-" ? (right.scalar as DeviceScalar) : undefined;
    if (left.type.isFloat) this.trace.tally?.operation(this, operator, left, right, span);
    else if (left.scalar instanceof Data && right.basis === 0) noteLimit(this.trace, operator, right, span);
    else if (operator === "/" && constantOf(left.scalar)! % constantOf(right.scalar)! > 0)
      this.trace.quotients.set(span, { dividend: left, divisor: right });
    const joined = left.basis | right.basis;
    const basis = joined & BLOCK_AXES && this.state.isLive ? followIndex(this, operator, left, right, span) : joined;
    const setsBits =
      (operator === "|" || operator === "&") && Number.isNaN(left.scalar) && constantOf(right.scalar) !== undefined;
    return setsBits && right.basis === 0 ? basis | IDEMPOTENT : basis & ~IDEMPOTENT;
  }
}
