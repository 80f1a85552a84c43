// What models act on and checks look at: the state of a host run, and the effects that it has had.
import type { FunctionDeclaration, Span } from "../../syntax/ir";
import { namesReleasedBy } from "../escapes";
import { Machine } from "../interpreter/machine";
import type { Program } from "../interpreter/program";
import { namesIn } from "../interpreter/shapes";
import type { Scalar } from "../values/scalar";
import { Variable, type Freedom } from "../values/term";
import { BOOL, type Type } from "../values/types";
import {
  numberValue,
  pointerValue,
  valueFrom,
  type Cell,
  type FunctionValue,
  type Source,
  type Value,
} from "../values/value";
import { allContents, Buffer, buffersIn, type Allocation, type Residence } from "./buffers";
import { Constants } from "./constants";
import { isHistoric, type Effect, type Happening, type Listener, type Occasion } from "./effects";
import { Globals } from "./globals";
import { Sites } from "./launching/sites";
import { Marks } from "./ledgers";

/** Interpreter steps for one function and all that it calls. */
const HOST_BUDGET = 300_000;
/** After this many copies by one line, another is no reason to enter its function again. */
const NEW_TRANSFERS = 8;

export abstract class Host extends Machine {
  readonly side = "host";
  readonly unknown: Source = this.source("opaque");
  readonly parameters: Source = this.source("parameter");
  readonly history: Effect[] = [];
  /** Those that were seen being allocated. */
  readonly buffers: Buffer[] = [];
  readonly entered: Set<FunctionDeclaration> = new Set();
  /** Those that were not entered, but whose text was looked at. */
  readonly examined: Set<FunctionDeclaration> = new Set();
  /** Those that were entered where nothing could be shown. */
  readonly unfinished: Set<FunctionDeclaration> = new Set();
  readonly variables: Globals = new Globals(this);
  readonly constants: Constants = new Constants(this);
  readonly sites: Sites = new Sites();
  /** Host memory that the GPU has been given access to: buffers, and the cells of variables. */
  readonly registered: Set<object> = new Set();
  /** The variables that copies have used, and the arrays, with where each was last named. */
  readonly watched: Map<Cell, Span> = new Map();
  /** What runs now is what some caller out of sight is likely to do next. */
  isSupposing = false;
  /** Buffers and variables that went where they are not followed, so that someone else may free them. */
  private readonly lost = new Marks<Buffer | Cell>(this);
  /** Results of calls and names out of sight, so that asking twice gives the same answer. */
  private readonly answers = new Map<string, Value>();
  private readonly callsThatGave = new Map<unknown, string>();
  private readonly handlers = new Map<string, ((effect: never) => void)[]>();
  private readonly transfers = new Map<Span, number>();
  /** How many effects in the history are plain reads and writes. */
  private touches = 0;

  constructor(
    program: Program,
    readonly root: FunctionDeclaration,
  ) {
    super(program, HOST_BUDGET);
  }

  get activity(): number {
    return this.history.length - this.touches;
  }

  get isWholeProgram(): boolean {
    return this.root.name === "main";
  }

  listen(listener: Listener): void {
    for (const [kind, handler] of Object.entries(listener))
      this.handlers.set(kind, [...(this.handlers.get(kind) ?? []), handler]);
  }

  /** Tells the checks, unless no run of the program comes here. */
  emit(happening: Happening, span: Span, because: Occasion["because"] = "fact"): Effect | undefined {
    if (!this.state.isLive) return undefined;
    const { frame, round, history } = this;
    const number = isHistoric(happening, round) ? history.length + 1 : 0;
    // Field by field, because every effect passes here and `Object.assign` and spreading cost more.
    const effect = happening as Happening & { -readonly [Key in keyof Occasion]: Occasion[Key] };
    effect.span = span;
    effect.path = this.state.path;
    effect.frame = frame;
    effect.round = round;
    effect.number = number;
    effect.because = because;
    if (number > 0) history.push(effect);
    if (number > 0 && (effect.kind === "read" || effect.kind === "write" || effect.kind === "fill")) this.touches++;
    if (number > 0 && this.isNews(effect)) this.news++;
    for (const handler of this.handlers.get(effect.kind) ?? []) handler(effect as never);
    return effect;
  }

  end(): void {
    for (const handler of this.handlers.get("end") ?? []) handler(undefined as never);
  }

  source(freedom: Freedom): Source {
    return {
      replaces: (value) => this.lose(value),
      number: (type, name) => numberValue(type, new Variable(freedom, name, type)),
      pointer: (type, name) =>
        pointerValue(type, new Buffer(-1, name, "foreign", type.to, new Variable(freedom, "", BOOL)), 0),
    };
  }

  newBuffer(residence: Residence, element: Type, allocation: Allocation, exists: Scalar = 1): Buffer {
    const buffer = new Buffer(this.buffers.length, "", residence, element, exists, allocation);
    this.buffers.push(buffer);
    return buffer;
  }

  remembered(key: string, make: () => Value): Value {
    let answer = this.answers.get(key);
    if (!answer) this.answers.set(key, (answer = make()));
    return answer;
  }

  /** What a call out of sight gives, which is the same each time until it is freed. */
  answerTo(call: string, source: Source, type: Type): Value {
    const pointer: Source["pointer"] = (to, name) => {
      const value = source.pointer(to, name);
      if (value.kind === "pointer") this.callsThatGave.set(value.memory, call);
      return value;
    };
    return this.remembered(call, () => valueFrom({ ...source, pointer }, type));
  }

  isAnswer(buffer: Buffer): boolean {
    return this.callsThatGave.has(buffer);
  }

  forgetAnswerWith(buffer: Buffer): void {
    this.answers.delete(this.callsThatGave.get(buffer) ?? "");
  }

  isLost(storage: Buffer | Cell): boolean {
    return this.lost.has(storage);
  }

  loseBuffers(buffers: Iterable<Buffer>): void {
    for (const buffer of buffers) {
      if (buffer.allocation || buffer.cells) this.lost.add(buffer);
      this.expose(buffer, this.root.span);
    }
  }

  /** Something that is not followed will free it, but its uses still are. */
  disclaim(buffer: Buffer): void {
    this.lost.add(buffer);
  }

  /** What was lost track of on any path so far is lost on this one. */
  keepLosses(): void {
    this.lost.addAll();
  }

  /** It may be read or written unseen, from now on. */
  expose(buffer: Buffer, span: Span): void {
    if (!buffer.isExposed && this.emit({ kind: "expose", buffers: [buffer], isLasting: true }, span))
      buffer.isExposed = true;
  }

  /** Whatever pointers the buffer holds may now be freed unseen. */
  loseContents(table: Buffer): void {
    if (table.contents) this.loseBuffers(allContents(table));
  }

  override lose(value: Value): void {
    if (!this.state.isLive || value.kind === "number") return;
    this.loseBuffers(
      buffersIn(
        value,
        (cell) => this.state.get(cell),
        (lambda) => this.loseCaptures(lambda),
      ),
    );
  }

  override loseVariable(cell: Cell): void {
    if (!this.state.isLive || this.lost.has(cell)) return;
    this.lost.add(cell);
    const value = this.state.get(cell);
    if (value) this.lose(value);
  }

  private isNews({ kind, span }: Effect): boolean {
    if (kind !== "copy" && kind !== "fill") return kind === "allocate" || kind === "free";
    const count = (this.transfers.get(span) ?? 0) + 1;
    this.transfers.set(span, count);
    return count <= NEW_TRANSFERS;
  }

  /** A lambda may use what it captured whenever it is called, or free it, as a scope guard's does. */
  private loseCaptures({ closure }: FunctionValue): void {
    if (!closure) return;
    for (const name of namesIn(closure.declaration)) {
      const binding = closure.scope.find(name);
      if (binding?.kind !== "variable") continue;
      if (namesReleasedBy(closure.declaration).has(name)) this.loseVariable(binding.cell);
      for (const buffer of buffersIn(this.state.get(binding.cell) ?? [])) this.expose(buffer, this.root.span);
    }
  }
}
