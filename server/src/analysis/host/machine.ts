// Runs one host function, and all that it calls, on symbolic inputs.
import type {
  FunctionDeclaration,
  LaunchExpression,
  Loop,
  NameExpression,
  RangeLoop,
  Span,
  Try,
  VariableDeclaration,
} from "../../syntax/ir";
import type { CallSite } from "../interpreter/calls";
import type { ForeignCall, Frame, LoopPolicy } from "../interpreter/machine";
import type { MemoryPlace, Place } from "../interpreter/places";
import type { Program } from "../interpreter/program";
import { deadState } from "../interpreter/state";
import type { Basis } from "../values/basis";
import type { Scalar } from "../values/scalar";
import { Term, Variable } from "../values/term";
import { BOOL, elementOf, sizeOf, type Type } from "../values/types";
import type { Cell, NumberValue, PointerValue, Value, VariablePlace } from "../values/value";
import { isBuffer } from "./buffers";
import { Catching } from "./catching";
import { failedStatus, isStuck } from "./evidence";
import { Host } from "./host";
import { launchFromSyntax } from "./launching/launches";
import { followedPlace, inspect, load, skipRounds, store } from "./memory";
import { nameAfter } from "./naming";
import { Passing } from "./passing";
import { isSelfContained } from "./roots";
import { anyElement } from "./tables";

/** What the code out of sight does. */
export interface Models {
  call(host: Host, call: ForeignCall): Value;
  valueOf(host: Host, name: string): Value;
  elementOf(host: Host, container: Place, method: string, span: Span, key?: Value): Place | undefined;
  /** `new` and `delete`. */
  allocate(host: Host, type: Type, count: NumberValue, span: Span): Value;
  deallocate(host: Host, pointer: Value, span: Span): void;
  construct(host: Host, type: Type, args: readonly Value[], span: Span): Value;
  convert(host: Host, value: Value, type: Type, span: Span): Value;
  destroy(host: Host, value: Value, span: Span): void;
}

export class HostMachine extends Host {
  readonly loopPolicy: LoopPolicy = { undecidedRounds: 2, maxRounds: 34, cheapSteps: 1_500, leisurelySteps: 4_000 };
  readonly passing: Passing = new Passing(this);
  isTooDeep = false;
  private readonly catching = new Catching(this);

  constructor(
    program: Program,
    root: FunctionDeclaration,
    private readonly models: Models,
  ) {
    super(program, root);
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

  override elementOfForeign(container: Place, method: string, span: Span, key?: Value): Place | undefined {
    return container.type.kind === "foreign" ? this.models.elementOf(this, container, method, span, key) : undefined;
  }

  callForeign(call: ForeignCall): Value {
    return this.models.call(this, call);
  }

  foreignName(name: string): Value {
    return this.models.valueOf(this, name);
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

  override passesOver(declaration: FunctionDeclaration, call: CallSite): boolean {
    const standsAlone =
      isSelfContained(this.program, declaration) && this.program.named(declaration.name).includes(declaration);
    return standsAlone || this.passing.passesOver(declaration, call);
  }

  override enter(declaration: FunctionDeclaration, run: () => Place): Place {
    return this.passing.enter(declaration, run);
  }

  override isBlind(): boolean {
    const isBlind = isStuck(this);
    this.passing.isShortOfSteps ||= isBlind;
    return isBlind;
  }

  override onTooDeep(): void {
    this.isTooDeep = true;
  }

  override launch(launch: LaunchExpression): void {
    launchFromSyntax(this, launch);
  }

  override attempt(statement: Try): void {
    this.structured(statement, () => this.catching.run(statement));
  }

  override allocate(type: Type, count: NumberValue, span: Span): Value {
    return this.models.allocate(this, type, count, span);
  }

  override deallocate(pointer: Value, span: Span): void {
    this.models.deallocate(this, pointer, span);
  }

  override constructForeign(type: Type, args: readonly Value[], span: Span): Value {
    return this.models.construct(this, type, args, span);
  }

  override convertForeign(value: Value, type: Type, span?: Span): Value {
    return this.models.convert(this, value, type, span ?? this.root.span);
  }

  override destroyForeign(value: Value, span: Span): void {
    this.models.destroy(this, value, span);
  }

  override onUnseenCode(): void {
    this.emit({ kind: "wait" }, this.root.span, "guess");
  }

  override onRoundsLeftOut(loop: Loop | RangeLoop): void {
    skipRounds(this, loop);
  }

  override onUnset({ span, nameSpan }: VariableDeclaration, cell: Cell): void {
    const value = this.state.get(cell);
    if (value?.kind === "pointer" && isBuffer(value.memory))
      this.emit({ kind: "unset", storage: value.memory }, nameSpan);
    else if (value?.kind === "aggregate" && cell.type.kind === "foreign")
      this.emit({ kind: "void-handle", handle: value.rest, wasMade: false }, nameSpan);
    // The string functions are not followed.
    else if (elementOf(cell.type).kind === "number" && cell.type.kind === "array" && sizeOf(elementOf(cell.type)) > 1)
      this.emit({ kind: "unset", storage: cell }, span);
  }

  override onName({ span }: NameExpression, place: Place): void {
    if (place.kind === "variable" && (place.cell.type.kind === "array" || this.watched.has(place.cell)))
      this.watched.set(place.cell, span);
  }

  override onRead(place: VariablePlace): void {
    inspect(this, place);
  }

  onOperation(operator: string, later: NumberValue, earlier: NumberValue, span: Span): Basis {
    if (operator === "-" && later.scalar instanceof Term && earlier.scalar instanceof Term)
      this.emit({ kind: "difference", later, earlier }, span);
    return later.basis | earlier.basis;
  }

  override onOverflow(value: NumberValue, span: Span): void {
    this.emit({ kind: "overflow", value }, span);
  }

  override onWrite(place: VariablePlace, value: Value): void {
    if (value.kind !== "number" && this.isLost(place.cell)) this.lose(value);
    if (this.watched.has(place.cell)) this.emit({ kind: "assign", cell: place.cell }, this.watched.get(place.cell)!);
    this.passing.noteWrite(place);
    this.catching.noteWrite(place, value);
    nameAfter(this, place, value);
  }

  override onEnter({ declaration }: Frame): void {
    this.entered.add(declaration);
  }

  override onThrow(from: Frame, span: Span): void {
    this.emit({ kind: "throw", from }, span);
  }

  override onReturn(from: Frame, exit?: Span): void {
    this.emit({ kind: "return", from, exit }, exit ?? from.declaration.body!.span);
  }
}
