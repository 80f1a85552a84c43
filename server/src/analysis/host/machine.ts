// Runs one host function, and all that it calls, on symbolic inputs.
import type { FunctionDeclaration, LaunchExpression, Span, VariableDeclaration } from "../../syntax/ir";
import { callChain, Machine, type ForeignCall, type Frame, type LoopPolicy } from "../interpreter/machine";
import { arithmetic } from "../interpreter/operators";
import type { MemoryPlace, Place } from "../interpreter/places";
import type { Program } from "../interpreter/program";
import { deadState } from "../interpreter/state";
import type { Launch } from "../scenario";
import type { Basis } from "../values/basis";
import type { Scalar } from "../values/scalar";
import { Variable, type Freedom } from "../values/term";
import { BOOL, INT, pointerTo, SIZE, sizeOf, UNKNOWN_TYPE, type Type } from "../values/types";
import {
  aggregateFrom,
  numberValue,
  pointerValue,
  type Cell,
  type FunctionValue,
  type NumberValue,
  type PointerValue,
  type Source,
  type Value,
  type VariablePlace,
} from "../values/value";
import { ALLOCATED, Buffer, buffersIn, newLedger, type Allocation, type Residence } from "./buffers";
import { constructContainer, convertContainer, destroyContainer } from "./containers";
import { namesReleasedBy } from "./escapes";
import type { Happening, HostEvent } from "./events";
import { failedStatus } from "./evidence";
import { isSameFault, type HostFault } from "./faults";
import { Globals } from "./globals";
import { launchFromSyntax } from "./launches";
import { checkLeaks, checkThrow } from "./leaks";
import { callHostLibrary } from "./library";
import { followedPlace, load, store } from "./memory";
import { nameAfter } from "./naming";
import { release } from "./ownership";
import { checkExit, synchronise } from "./pending";
import { isRoutine, isSelfContained } from "./roots";
import { RUNTIME_CONSTANTS } from "./runtime";
import { Streams } from "./streams";
import { anyElement } from "./tables";
import { checkTimer, type Reading } from "./timers";

/** Interpreter steps for one function and all that it calls. */
export const HOST_BUDGET = 300_000;

export class HostMachine extends Machine {
  readonly side = "host";
  readonly unknown: Source = this.source("opaque");
  readonly parameters: Source = this.source("parameter");
  readonly loopPolicy: LoopPolicy = { undecidedRounds: 2, maxRounds: 20, cheapSteps: 1_500, leisurelySteps: 4_000 };

  readonly faults: HostFault[] = [];
  readonly launches: Launch[] = [];
  /** An event's number is its position here, from 1. */
  readonly events: HostEvent[] = [];
  readonly buffers: Buffer[] = [];
  readonly entered: Set<FunctionDeclaration> = new Set();
  readonly uncheckedLaunches: Set<Span> = new Set();
  readonly clocks: Map<Variable, Reading> = new Map();
  /** The numbers that were parsed from the command line. */
  readonly commandLine: Set<Scalar> = new Set();
  /** Results of calls and names out of sight, so that asking twice gives the same answer. */
  readonly answers: Map<string, Value> = new Map();
  private readonly lostVariables: Set<Cell> = new Set();
  /** Buffers whose addresses were copied to the device, from where they may come back. */
  readonly published: Set<Buffer> = new Set();
  /** Host memory that the GPU has been given access to. */
  readonly registered: Set<object> = new Set();
  /** Functions out of sight that are shown to leave the freeing to their caller. */
  readonly borrowers: Set<string> = new Set();
  /** Buffers that a reset of the device freed, where the program had freed most others itself. */
  readonly leftToReset: Map<Buffer, Span> = new Map();
  /** Where the program itself freed a buffer that a smart pointer held. */
  readonly freedAfterAdoption: Map<Buffer, Span> = new Map();
  /** By name, what was copied into each `__constant__` variable. */
  readonly constantCopies: Map<string, VariablePlace> = new Map();
  /** Those whose address was taken, so that any copy may change them. */
  readonly exposedConstants: Set<string> = new Set();
  /** By site and kernel, how much of its allowance of tries a launch has used. */
  readonly launchVisits: Map<string, number> = new Map();
  readonly variables: Globals = new Globals(this);
  readonly streams: Streams = new Streams(this);
  /** The number of the latest launch, and of the latest wait for the GPU. */
  readonly lastLaunch: Cell = newLedger(this.identity);
  readonly lastSync: Cell = newLedger(this.identity);
  /** How many of the events are plain reads and writes. */
  private touches = 0;
  hasFreedUnknownPointer = false;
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
      pointer: (type, name) => {
        const memory = new Buffer(this.identity, -1, name, "foreign", type.to, new Variable(freedom, "", BOOL));
        return pointerValue(type, memory, 0);
      },
    };
  }

  entry(ledger: Cell): Scalar {
    return (this.state.get(ledger) as NumberValue).scalar;
  }

  enter(ledger: Cell, scalar: Scalar): void {
    this.state.set(ledger, numberValue(INT, scalar));
  }

  newBuffer(residence: Residence, element: Type, allocation?: Allocation, exists: Scalar = 1, name = ""): PointerValue {
    const id = allocation ? this.buffers.length : -1;
    const buffer = new Buffer(this.identity, id, name, residence, element, exists, allocation);
    if (allocation) {
      this.buffers.push(buffer);
      this.enter(buffer.status, ALLOCATED);
    }
    return pointerValue(pointerTo(element), buffer, 0);
  }

  /** Returns the event's number. */
  note(happening: Happening, span: Span): number {
    if (!this.state.isLive) return 0;
    if ("storage" in happening) this.touches++;
    return this.events.push(Object.assign(happening, { span, calls: callChain(this.frame), round: this.round }));
  }

  report(fault: HostFault): void {
    if (!this.faults.some((other) => isSameFault(other, fault))) this.faults.push(fault);
  }

  remembered(key: string, make: () => Value): Value {
    let answer = this.answers.get(key);
    if (!answer) this.answers.set(key, (answer = make()));
    return answer;
  }

  load(place: MemoryPlace): Value {
    return load(this, place);
  }

  store(place: MemoryPlace, value: Value): void {
    store(this, place, value);
  }

  override placeAt(pointer: PointerValue, span: Span): Place | undefined {
    return followedPlace(this, pointer, span);
  }

  override anyElement(array: Value, type: Type): Value {
    return anyElement(this, array, type);
  }

  callForeign(call: ForeignCall): Value {
    return callHostLibrary(this, call);
  }

  foreignName(name: string): Value {
    const constant = RUNTIME_CONSTANTS.get(name);
    if (constant !== undefined) return numberValue(INT, constant);
    return this.remembered(name, () => {
      const parts = name === "cin" ? new Map([["#stream", numberValue(INT, 1)]]) : undefined;
      return aggregateFrom(this.unknown, UNKNOWN_TYPE, "", parts);
    });
  }

  staticStorage(declaration: VariableDeclaration, type: Type, initial: () => Value | undefined): Place {
    return this.variables.storageFor(declaration, type, initial);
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
    if (!this.state.isLive || value.kind === "number") return;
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
    return this.steps > this.budget / 2 || isRoutine(this, declaration) || isSelfContained(this.program, declaration);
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

  override onRoundsLeftOut(): void {
    this.streams.allowForAnyWait();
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

  override onThrow(frame: Frame, span: Span): void {
    checkThrow(this, frame, span);
  }

  override onReturn(frame: Frame, span?: Span): void {
    checkLeaks(this, frame, span);
    if (!frame.caller && this.isWholeProgram) checkExit(this, frame, span);
  }
}
