// Runs one host function, and all that it calls, on symbolic inputs.
import type { FunctionDeclaration, LaunchExpression, Span, VariableDeclaration } from "../../syntax/ir";
import { callChain, Machine, type ForeignCall, type Frame, type LoopPolicy } from "../interpreter/machine";
import { arithmetic } from "../interpreter/operators";
import type { MemoryPlace, Place } from "../interpreter/places";
import type { Program } from "../interpreter/program";
import { deadState } from "../interpreter/state";
import type { Launch } from "../scenario";
import type { Basis } from "../values/basis";
import { constantOf, type Scalar } from "../values/scalar";
import { Term, Variable, type Freedom } from "../values/term";
import { BOOL, INT, pointerTo, SIZE, sizeOf, typeKey, UNKNOWN_TYPE, VOID, type Type } from "../values/types";
import {
  aggregateFrom,
  numberValue,
  valueFrom,
  type Cell,
  type FunctionValue,
  type NumberValue,
  type PointerValue,
  type Source,
  type Value,
  type VariablePlace,
} from "../values/value";
import {
  ALLOCATED,
  buffersIn,
  isBuffer,
  loseContents,
  UNALLOCATED,
  type Allocation,
  type Buffer,
  type Residence,
} from "./buffers";
import { constructContainer, convertContainer, destroyContainer } from "./containers";
import { namesReleasedBy } from "./escapes";
import type { Happening, HostEvent } from "./events";
import { failedStatus } from "./evidence";
import type { HostFault } from "./faults";
import { launchFromSyntax } from "./launches";
import { callHostLibrary } from "./library";
import { checkLeaks } from "./leaks";
import { nameAfter } from "./naming";
import { checkUse, keepInTable, release, touch } from "./ownership";
import { checkExit, checkTimer, synchronise } from "./pending";
import { isSelfContained } from "./roots";
import { RUNTIME_CONSTANTS } from "./runtime";

/** Interpreter steps for one function and all that it calls. */
export const HOST_BUDGET = 300_000;

export function scalarKey(scalar: Scalar): string {
  return scalar instanceof Term ? `#${scalar.id}` : typeof scalar === "number" ? String(scalar) : "";
}

export class HostMachine extends Machine {
  readonly side = "host";
  readonly unknown: Source = this.source("opaque");
  readonly parameters: Source = this.source("parameter");
  readonly loopPolicy: LoopPolicy = { undecidedRounds: 2, maxRounds: 20, cheapSteps: 1_500 };

  readonly faults: HostFault[] = [];
  readonly launches: Launch[] = [];
  /** An event's number is its position here, from 1. */
  readonly events: HostEvent[] = [];
  readonly buffers: Buffer[] = [];
  readonly entered: Set<FunctionDeclaration> = new Set();
  readonly uncheckedLaunches: Set<Span> = new Set();
  /** Readings of a clock, with the event of each and the GPU work that was still running then. */
  readonly clocks: Map<Variable, { readonly event: HostEvent; readonly number: number; readonly running?: number }> =
    new Map();
  /** Results of calls and names out of sight, so that asking twice gives the same answer. */
  readonly answers: Map<string, Value> = new Map();
  private readonly lostVariables: Set<Cell> = new Set();
  /** Buffers whose addresses were copied to the device, from where they may come back. */
  readonly published: Set<Buffer> = new Set();
  readonly registered: Set<object> = new Set();
  /** The number of the latest launch, and of the latest wait for the GPU. */
  readonly lastLaunch: Cell = this.ledger(0);
  readonly lastSync: Cell = this.ledger(0);
  /** How many of the events are plain reads and writes. */
  touches = 0;
  lastOverflow?: { readonly span: Span; readonly value: NumberValue };

  constructor(
    program: Program,
    readonly root: FunctionDeclaration,
  ) {
    super(program, HOST_BUDGET);
  }

  get activity(): number {
    return this.events.length - this.touches;
  }

  get isWholeProgram(): boolean {
    return this.root.name === "main";
  }

  source(freedom: Freedom): Source {
    return {
      replaces: (value) => this.lose(value),
      number: (type, name) => numberValue(type, new Variable(freedom, name, type)),
      pointer: (type, name) => ({
        ...this.newBuffer("foreign", type.to, undefined, new Variable(freedom, "", BOOL), name),
        type,
      }),
    };
  }

  ledger(initial: number): Cell {
    return { name: "", type: INT, slot: -1, initial: numberValue(INT, initial), isLedger: true, owner: this.identity };
  }

  entry(ledger: Cell): Scalar {
    return (this.state.get(ledger) as NumberValue).scalar;
  }

  enter(ledger: Cell, scalar: Scalar): void {
    this.state.set(ledger, numberValue(INT, scalar));
  }

  newBuffer(residence: Residence, element: Type, allocation?: Allocation, exists: Scalar = 1, name = ""): PointerValue {
    const status = this.ledger(allocation ? UNALLOCATED : ALLOCATED);
    const buffer: Buffer = {
      name,
      id: allocation ? this.buffers.length : -1,
      exists,
      residence,
      allocation,
      element,
      status,
      lastUse: this.ledger(0),
      holders: new Set(),
      cells: new Map(),
      reads: new Map(),
      isLost: false,
      isInArray: false,
      wasFreed: false,
    };
    if (allocation) {
      this.buffers.push(buffer);
      this.enter(status, ALLOCATED);
    }
    return { kind: "pointer", type: pointerTo(element), memory: buffer, offset: 0, basis: 0 };
  }

  /** Returns the event's number. */
  note(happening: Happening, span: Span): number {
    if (this.state.isLive && "storage" in happening) this.touches++;
    return this.state.isLive
      ? this.events.push({ ...happening, span, calls: callChain(this.frame), round: this.round })
      : 0;
  }

  report(fault: HostFault): void {
    const isRepeat = (other: HostFault): boolean =>
      other.kind === fault.kind &&
      other.span === fault.span &&
      (other.kind !== "leak" || (fault.kind === "leak" && other.exit === fault.exit && other.name === fault.name));
    if (!this.faults.some(isRepeat)) this.faults.push(fault);
  }

  remembered(key: string, make: () => Value): Value {
    if (!this.answers.has(key)) this.answers.set(key, make());
    return this.answers.get(key)!;
  }

  load(place: MemoryPlace): Value {
    const { memory, offset } = place.pointer;
    if (!isBuffer(memory)) return valueFrom(this.unknown, place.type);
    touch(this, place.pointer, "read", place.span);
    const key = `${scalarKey(offset)} ${typeKey(place.type)}`;
    if (!memory.reads.has(key))
      memory.reads.set(
        key,
        valueFrom(
          memory.residence === "foreign" && constantOf(offset) !== undefined ? this.parameters : this.unknown,
          place.type,
        ),
      );
    const value = memory.reads.get(key)!;
    if (value.kind === "pointer" && isBuffer(value.memory)) value.memory.contents = memory.contents;
    else if (value.kind !== "number" && this.state.isLive) loseContents(memory);
    return value;
  }

  store(place: MemoryPlace, value: Value): void {
    if (!keepInTable(this, place, value)) this.lose(value);
    touch(this, place.pointer, "write", place.span);
  }

  /** Structs and pointers at a known place in host memory are followed like variables. */
  override placeAt(pointer: PointerValue, span: Span): Place | undefined {
    const { memory, offset, type } = pointer;
    const isFollowed =
      type.to !== VOID && type.to.kind !== "number" && type.to.kind !== "array" && constantOf(offset) !== undefined;
    if (!isBuffer(memory) || !isFollowed || (memory.residence !== "host" && memory.residence !== "foreign"))
      return undefined;
    if (memory.residence === "host" && (offset !== 0 || memory.allocation?.size?.scalar !== sizeOf(type.to)))
      return undefined;
    checkUse(this, pointer, span);
    const key = `${offset as number} ${typeKey(type.to)}`;
    const source = memory.residence === "foreign" ? this.parameters : this.unknown;
    if (!memory.cells.has(key))
      memory.cells.set(key, {
        ...this.newHeapCell(memory.name, type.to, valueFrom(source, type.to, memory.name)),
        origin: pointer,
      });
    return memory.cells.get(key);
  }

  callForeign(call: ForeignCall): Value {
    return callHostLibrary(this, call);
  }

  foreignName(name: string): Value {
    const constant = RUNTIME_CONSTANTS.get(name);
    if (constant !== undefined) return numberValue(INT, constant);
    const parts = new Map<string, Value>(name === "cin" ? [["#stream", numberValue(INT, 1)]] : []);
    return this.remembered(name, () => aggregateFrom(this.unknown, UNKNOWN_TYPE, "", parts));
  }

  staticStorage({ name, space, span }: VariableDeclaration, type: Type, initial: () => Value | undefined): Place {
    if (space) {
      const pointer = this.newBuffer(space === "managed" ? "managed" : "foreign", type, undefined, 1, name);
      (pointer.memory as Buffer).declaredBytes = sizeOf(type) || undefined;
      return { kind: "memory", pointer, type, span };
    }
    // Outside `main`, any function may have changed a global since the program began.
    const value = this.isWholeProgram || type.kind === "array" ? initial() : undefined;
    return this.newHeapCell(name, type, value ?? valueFrom(this.parameters, type, name));
  }

  /** A failed call that ends the program need not be remembered as a condition on all that follows. */
  override stop(): void {
    const status = failedStatus(this.state.path.condition);
    if (!status) return super.stop();
    status.settled = 0;
    this.state = deadState();
  }

  override decidable(condition: Scalar): Scalar {
    if (failedStatus(condition)?.settled === 0) return 0;
    return Number.isNaN(condition) ? new Variable("opaque", "", BOOL) : condition;
  }

  override lose(value: Value): void {
    if (!this.state.isLive) return;
    const buffers = buffersIn(
      value,
      (cell) => this.state.get(cell),
      (lambda) => this.loseCaptures(lambda),
    );
    for (const buffer of buffers) buffer.isLost = true;
  }

  override loseVariable(cell: Cell): void {
    if (!this.state.isLive || this.lostVariables.has(cell)) return;
    this.lostVariables.add(cell);
    const value = this.state.get(cell);
    if (value) this.lose(value);
  }

  /** A lambda may free what it captured whenever it is called, as a scope guard's does. */
  private loseCaptures({ closure }: FunctionValue): void {
    if (!closure) return;
    for (const name of namesReleasedBy(closure.declaration)) {
      const binding = closure.scope.find(name);
      if (binding?.kind === "variable") this.loseVariable(binding.cell);
    }
  }

  /** Past half its budget it enters no more helpers, so that it still reaches its own end. */
  override passesOver(declaration: FunctionDeclaration): boolean {
    return this.steps > this.budget / 2 || isSelfContained(this.program, declaration);
  }

  override launch(launch: LaunchExpression): void {
    launchFromSyntax(this, launch);
  }

  override allocate(type: Type, count: NumberValue, span: Span): Value {
    const each = numberValue(SIZE, sizeOf(type) || new Variable("opaque", "", SIZE), 0, { kind: "sizeof", type, span });
    return this.newBuffer("host", type, {
      allocator: "new",
      span,
      frame: this.frame,
      size: arithmetic(this, "*", count, each, span),
    });
  }

  override deallocate(pointer: Value, span: Span): void {
    release(this, pointer, "delete", span);
  }

  override constructForeign(type: Type, args: readonly Value[], span: Span): Value {
    return constructContainer(this, type, args, span);
  }

  override convertForeign(value: Value, type: Type, span?: Span): Value {
    return convertContainer(this, value, type, span ?? this.root.span);
  }

  override destroyForeign(value: Value, span: Span): void {
    destroyContainer(this, value, span);
  }

  override onUnseenCode(): void {
    synchronise(this);
  }

  onOperation(operator: string, left: NumberValue, right: NumberValue): Basis {
    if (operator === "-" && this.clocks.size > 1) checkTimer(this, left, right);
    return left.basis | right.basis;
  }

  override onOverflow(value: NumberValue, span: Span): void {
    this.lastOverflow = { span, value };
  }

  override onWrite(place: VariablePlace, value: Value): void {
    if (this.lostVariables.has(place.cell)) this.lose(value);
    nameAfter(this, place, value);
  }

  override onEnter({ declaration }: Frame): void {
    this.entered.add(declaration);
  }

  override onReturn(frame: Frame, span?: Span): void {
    checkLeaks(this, frame, span);
    if (!frame.caller && this.isWholeProgram) checkExit(this, frame, span);
  }
}
