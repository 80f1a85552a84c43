import type {
  AliasDeclaration,
  Assembly,
  FunctionDeclaration,
  LaunchExpression,
  Loop,
  NameExpression,
  RangeLoop,
  Span,
  Statement,
  Try,
  VariableDeclaration,
} from "../../syntax/ir";
import type { Basis } from "../values/basis";
import { not, type Scalar } from "../values/scalar";
import type { RecordType, Type } from "../values/types";
import {
  variablePlace,
  type Cell,
  type NumberValue,
  type PointerValue,
  type Source,
  type Step,
  type Value,
  type VariablePlace,
} from "../values/value";
import type { CallSite } from "./calls";
import type { MemoryPlace, Place } from "./places";
import type { Program } from "./program";
import { Scope, type Declared, type TemplateValue } from "./scope";
import { hasJump } from "./shapes";
import { deadState, implies, join, narrow, START, State } from "./state";

const NO_STEPS: readonly Step[] = [];

export class OutOfBudget extends Error {}

export interface Frame {
  readonly declaration: FunctionDeclaration;
  readonly caller?: Frame;
  readonly call?: Span;
  chain: readonly Span[] | undefined;
  readonly depth: number;
  /** The scope that holds the parameters. */
  readonly scope: Scope;
  /** Where its locals begin on the stack. */
  readonly stackBase: number;
  readonly result: Cell;
  readonly returns: State[];
  gotos: Map<string, State[]> | undefined;
  readonly targets: JumpTarget[];
}

export interface JumpTarget {
  readonly scope: Scope;
  readonly breaks: State[];
  /** Absent for a switch. */
  readonly continues?: State[];
}

export interface Round {
  readonly loop: Loop | RangeLoop;
  /** The same object for every round of one run of the loop. */
  readonly run: object;
  readonly number: number;
  /** What the loop's condition depends on. */
  readonly basis: Basis;
  readonly outer?: Round;
}

/** A call of something that has no body in sight. */
export interface ForeignCall {
  readonly span: Span;
  readonly name: string;
  readonly qualifiers: readonly string[];
  readonly templateArguments: readonly TemplateValue[];
  readonly args: readonly Place[];
  readonly argSpans: readonly Span[];
  readonly receiver?: Place;
  /** Its declaration, if there is one. */
  readonly prototype?: FunctionDeclaration;
  readonly returns: Type;
}

export interface LoopPolicy {
  /** Rounds to run while it is not known whether the loop goes on. */
  readonly undecidedRounds: number;
  readonly maxRounds: number;
  /** The rest of a counted loop is run, not skipped, if it takes fewer steps than this. */
  readonly cheapSteps: number;
  /** Past this many steps, a loop that has been run before gets fewer rounds. */
  readonly leisurelySteps: number;
}

/**
 * Runs C++ on partly known values. Both sides of an undecided branch run, and their states are joined.
 * The host and the device each supply their memory, their library and what they want to observe.
 */
export abstract class Machine {
  state: State = new State(START);
  scope: Scope = new Scope();
  frame?: Frame;
  round?: Round;
  stackSize = 0;
  steps = 0;
  /** How often the code has named a variable outside it, such as `threadIdx` or a global that is no constant. */
  outsideReads = 0;
  /** Counts what would have been missed had a function, or a round of a loop, been passed over. */
  news = 0;
  /** States that jumped away and have not come back. While this does not change, a statement narrows nothing. */
  departures = 0;
  /** By instance, and for speed also by the declaration of one that has no other. */
  readonly globals: Map<string | object, Place> = new Map();
  readonly heapCells: Cell[] = [];
  /** What the declarations of a name outside any template came to. */
  readonly plainTypes: Map<Declared, Type | undefined> = new Map();
  readonly records: Map<string, RecordType> = new Map();
  readonly loopsRun: Set<Loop | RangeLoop> = new Set();
  readonly openAliases: Set<AliasDeclaration> = new Set();
  /** Stands for the machine in its cells, so that they do not keep it alive. */
  readonly identity: object = {};

  abstract readonly side: "host" | "device";
  /** Makes the values that were lost track of. */
  abstract readonly unknown: Source;
  abstract readonly loopPolicy: LoopPolicy;

  constructor(
    readonly program: Program,
    readonly budget: number,
  ) {}

  abstract load(place: MemoryPlace): Value;
  abstract store(place: MemoryPlace, value: Value): void;
  abstract callForeign(call: ForeignCall): Value;
  /** A name that nothing in sight declares. */
  abstract foreignName(name: string): Value;
  /** Where a global, static or `__shared__` variable lives. `initial` evaluates its initialiser. */
  abstract staticStorage(declaration: VariableDeclaration, type: Type, initial: () => Value | undefined): Place;

  /** Returns the basis of the result. */
  abstract onOperation(operator: string, left: NumberValue, right: NumberValue, span: Span): Basis;

  /** The machine no longer follows where this value goes. */
  lose?(value: Value): void;
  /** Nor whatever this variable holds from now on. */
  loseVariable?(cell: Cell): void;
  /** Whether to treat a function as if its body were out of sight. */
  passesOver?(declaration: FunctionDeclaration, call: CallSite): boolean;
  /** Wraps a call that is entered. */
  enter?(declaration: FunctionDeclaration, run: () => Place): Place;
  /** Nothing that happens from here on can be shown, so a loop needs no second round. */
  isBlind?(): boolean;
  /** A call lies too deep in others to be entered. */
  onTooDeep?(): void;
  /** Answers a method that changes nothing, where no code runs: a loop's condition is probed so. */
  ask?(receiver: Place, method: string, args: readonly Place[]): Value | undefined;
  launch?(launch: LaunchExpression): void;
  /** Runs a `try` with its handlers. */
  attempt?(statement: Try): void;
  /** Returns whether it understood the code. */
  assembly?(statement: Assembly, inputs: readonly Value[]): boolean;
  allocate?(type: Type, count: NumberValue, span: Span): Value;
  deallocate?(pointer: Value, span: Span): void;
  constructForeign?(type: Type, args: readonly Value[], span: Span): Value;
  convertForeign?(value: Value, type: Type, span?: Span): Value;
  /** A local variable of a type out of sight goes out of scope. */
  destroyForeign?(value: Value, span: Span): void;
  placeAt?(pointer: PointerValue, span: Span): Place | undefined;
  /** The element that a method or a subscript names, in a container whose class is out of sight. */
  elementOfForeign?(container: Place, method: string, span: Span, key?: Value): Place | undefined;
  /** An element at an index that is not known. */
  anyElement?(array: Value, type: Type): Value;
  /** Code ran that was not understood. */
  onUnseenCode?(): void;
  /** Rounds of a loop were left out. */
  onRoundsLeftOut?(loop: Loop | RangeLoop): void;
  /** So many rounds like the one of this number are about to be left out of a run of a loop. */
  onSkip?(run: object, number: number, count: number): void;
  onCondition?(condition: NumberValue, span?: Span): void;

  /** A test is made inside an expression, as in `a && b` or `a ? b : c`. */
  onTest?(condition: NumberValue, span: Span): void;
  onOverflow?(value: NumberValue, span: Span): void;
  onIndex?(array: VariablePlace, index: NumberValue, span: Span): void;
  onWrite?(place: VariablePlace, value: Value): void;
  onDeclare?(declaration: VariableDeclaration, cell: Cell): void;
  /** A local variable was declared with no value. */
  onUnset?(declaration: VariableDeclaration, cell: Cell): void;
  onRead?(place: VariablePlace): void;
  /** A pointer is moved by a number of elements. */
  onMove?(pointer: PointerValue, by: NumberValue, span: Span): void;
  onName?(name: NameExpression, place: Place): void;
  onEnter?(frame: Frame): void;
  onThrow?(frame: Frame, span: Span): void;
  /** The frame is about to end, at a `return` or (with no span) at its closing brace. */
  onReturn?(frame: Frame, span?: Span): void;

  tick(cost = 1): void {
    if ((this.steps += cost) > this.budget) throw new OutOfBudget();
  }

  /** Grows whenever code does something for which it matters how one round of a loop follows another. */
  abstract get activity(): number;

  /** A condition in the form that this side can branch on. */
  decidable(condition: Scalar): Scalar {
    return condition;
  }

  newLocal(name: string, type: Type, value: Value): VariablePlace {
    const cell: Cell = {
      name,
      type,
      slot: this.stackSize++,
      initial: undefined,
      ledger: undefined,
      owner: this.identity,
    };
    this.state.set(cell, value);
    return variablePlace(cell, NO_STEPS, type);
  }

  newHeapCell(name: string, type: Type, initial: Value, ledger?: Cell["ledger"]): VariablePlace {
    const cell: Cell = { name, type, slot: ~this.heapCells.length, initial, ledger, owner: this.identity };
    this.heapCells.push(cell);
    return variablePlace(cell, NO_STEPS, type);
  }

  within<Result>(scope: Scope, run: () => Result): Result {
    const outer = this.scope;
    this.scope = scope;
    const result = run();
    this.scope = outer;
    return result;
  }

  /** Goes on where the condition holds, and returns the state in which it does not. Either may be dead. */
  split(condition: NumberValue, span?: Span): State {
    const { state } = this;
    if (!state.isLive) return state;

    this.onCondition?.(condition, span);
    const holds = this.decidable(condition.scalar);
    const fails = not(holds);
    const yes = this.side === "host" && implies(state.path, fails) ? undefined : narrow(state.path, holds, span);
    const no = this.side === "host" && implies(state.path, holds) ? undefined : narrow(state.path, fails, span);
    if (!no) return deadState();
    if (!yes) {
      this.state = deadState();
      return state;
    }
    const other = state.copy(no);
    state.path = yes;
    return other;
  }

  join(other: State): void {
    if (other.isLive) this.tick((this.stackSize + (other.heap === this.state.heap ? 0 : other.heap.length)) / 32);
    this.state = join(this.state, other, this.stackSize, this.heapCells, this.unknown);
  }

  branch(condition: NumberValue, span: Span, then: () => void, otherwise?: () => void): void {
    const other = this.split(condition, span);
    const { stackSize } = this;
    if (this.state.isLive) then();
    const afterThen = this.state;
    this.state = other;
    this.stackSize = stackSize;
    if (other.isLive) otherwise?.();
    const afterOtherwise = this.state;
    this.state = afterThen;
    this.stackSize = stackSize;
    this.join(afterOtherwise);
  }

  /**
   * Runs a construct that all its entrants leave together, unless some jump out of it.
   * @param mayJump Or the statement whose text tells.
   */
  structured(mayJump: boolean | Statement, run: () => void): void {
    const { departures } = this;
    const { path, guards } = this.state;
    run();
    if (!this.state.isLive) return;
    if (this.departures === departures) this.state.path = path;
    if (this.state.guards === guards) return;
    if (!(typeof mayJump === "boolean" ? mayJump : hasJump(mayJump))) this.state.guards = guards;
  }

  park(waiting: State[], state: State = this.state): void {
    if (!state.isLive) return;
    waiting.push(state);
    this.departures++;
    if (state === this.state) this.state = deadState();
  }

  resume(waiting: State[]): void {
    this.departures -= waiting.length;
    // Latest first, so that the paths fold back into the one they split from.
    while (waiting.length > 0) this.join(waiting.pop()!);
  }

  /** The program ends here, or goes where it is not followed. */
  stop(): void {
    this.park([]);
  }

  assume(condition: NumberValue, span: Span): void {
    this.park([], this.split(condition, span));
  }
}

/** The calls that led to a frame, outermost first. */
export function callChain(frame: Frame | undefined): readonly Span[] {
  if (!frame?.call) return [];
  return (frame.chain ??= [...callChain(frame.caller), frame.call]);
}
