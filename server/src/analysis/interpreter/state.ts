// The state of a run, and how it splits at a condition and joins again.
import type { Span } from "../../syntax/ir";
import type { Basis } from "../values/basis";
import { blankLanes, collapse, Data, inLane, isLanes, UNTRACEABLE, type DeviceScalar } from "../values/lanes";
import { and, or, type Scalar } from "../values/scalar";
import { Term } from "../values/term";
import { blend, type Cell, type Source, type Value } from "../values/value";

/** The conditions under which code runs, innermost first. */
export interface Path {
  readonly parent?: Path;
  readonly depth: number;
  readonly condition: Scalar;
  readonly span?: Span;
  /** Which threads run: 1, 0, or unknown where data decides. Always 1 on the host. */
  readonly active: DeviceScalar;
  /** The innermost step that the whole block takes or skips, on a condition that is not known. */
  supposition?: Path;
  /** Whether the host's search for values loses its way along it, once that has been tried. */
  isTooHard: boolean | undefined;
}

export const START: Path = {
  parent: undefined,
  depth: 0,
  condition: 1,
  span: undefined,
  active: 1,
  supposition: undefined,
  isTooHard: undefined,
};

/** By `~slot`; a cell that has its initial value has none here. */
type Heap = (Value | undefined)[];

const NO_HEAP: Heap = [];

export class State {
  /** Copies share their heap until one of them writes: most branches do not. */
  private ownsHeap = false;

  constructor(
    public path: Path,
    readonly stack: (Value | undefined)[] = [],
    private cells: Heap = NO_HEAP,
    /** What the enclosing conditions and earlier returns tested. */
    public guards: Basis = 0,
  ) {}

  get isLive(): boolean {
    return this.path.active !== 0;
  }

  get heap(): Readonly<Heap> {
    return this.cells;
  }

  get(cell: Cell): Value | undefined {
    return cell.initial ? (inHeap(this.cells, ~cell.slot) ?? cell.initial) : this.stack[cell.slot];
  }

  set(cell: Cell, value: Value): void {
    if (cell.initial) this.put(~cell.slot, value);
    else this.stack[cell.slot] = value;
  }

  /** Gives a heap cell its initial value again. */
  reset(cell: Cell): void {
    if (inHeap(this.cells, ~cell.slot)) this.put(~cell.slot, undefined);
  }

  copy(path: Path = this.path): State {
    this.ownsHeap = false;
    return new State(path, this.stack.slice(), this.cells, this.guards);
  }

  private put(index: number, value: Value | undefined): void {
    if (!this.ownsHeap) this.cells = this.cells.slice();
    this.ownsHeap = true;
    while (this.cells.length < index) this.cells.push(undefined);
    this.cells[index] = value;
  }
}

/** Reading past an array's end is slow. */
function inHeap(heap: Readonly<Heap>, index: number): Value | undefined {
  return index < heap.length ? heap[index] : undefined;
}

export const NOWHERE: Path = {
  parent: undefined,
  depth: 0,
  condition: 0,
  span: undefined,
  active: 0,
  supposition: undefined,
  isTooHard: undefined,
};

export function deadState(): State {
  return new State(NOWHERE);
}

/** The path on which the condition also holds, or undefined if nothing can take it. */
export function narrow(path: Path, condition: Scalar, span?: Span): Path | undefined {
  if (condition === 0) return undefined;
  if (condition === 1) return path;
  const isUniform = condition instanceof Term || typeof condition === "number";
  const active = isUniform ? path.active : (and(path.active, condition) as DeviceScalar);
  if (active === 0) return undefined;
  const narrowed: Path = {
    parent: path,
    depth: path.depth + 1,
    condition,
    span,
    active,
    supposition: path.supposition,
    isTooHard: undefined,
  };
  if (typeof condition === "number") narrowed.supposition = narrowed;
  return narrowed;
}

export function conditionsOf(path: Path): Scalar[] {
  const conditions: Scalar[] = [];
  for (let step = path; step.parent; step = step.parent) conditions.push(step.condition);
  return conditions;
}

export function implies(path: Path, condition: Scalar): boolean {
  for (let step = path; step.parent; step = step.parent) if (step.condition === condition) return true;
  return false;
}

/** Whether some thread certainly runs on this path, given that its suppositions hold. */
export function hasCertainThread({ active }: Path): boolean {
  return active === 1 || (isLanes(active) && active.includes(1));
}

/** Whether it is only data that threads loaded, each its own, that leaves open which of them run. */
export function turnsOnLoadedData(path: Path): boolean {
  const open = conditionsOf(path).filter(
    (condition) => condition instanceof Data || (isLanes(condition) && condition.some(Number.isNaN)),
  );
  return (
    open.length > 0 &&
    open.every(
      (condition) =>
        condition instanceof Data && condition.loadedFrom !== undefined && condition.loadedFrom !== "ticket",
    )
  );
}

/** Whether code on both paths can run in one launch. */
export function canCoincide(a: Path | undefined, b: Path | undefined): boolean {
  if (!a || !b) return true;
  const [outer, inner] = a.depth <= b.depth ? [a, b] : [b, a];
  let step: Path | undefined = inner;
  while (step && step.depth > outer.depth) step = step.parent;
  return step === outer;
}

/** Where the first of two exclusive conditions is the one that holds. */
function chooser(first: Scalar, second: Scalar): Scalar {
  if (first instanceof Term || second instanceof Term) return first;
  const count = [first, second].find(isLanes)?.length;
  if (!count) return first instanceof Data || second instanceof Data ? UNTRACEABLE : NaN;
  const result = blankLanes(count);
  for (let lane = 0; lane < count; lane++) {
    result[lane] = inLane(second, lane) === 0 ? 1 : inLane(first, lane) === 0 ? 0 : NaN;
  }
  return collapse(result);
}

function joinPaths(a: Path, b: Path): { path: Path; isFirst: Scalar } {
  let x = a;
  let y = b;
  let first: Scalar = 1;
  let second: Scalar = 1;
  while (x !== y) {
    if (x.depth >= y.depth) {
      first = and(x.condition, first);
      x = x.parent!;
    } else {
      second = and(y.condition, second);
      y = y.parent!;
    }
  }
  const isFirst = chooser(first, second);
  const condition = or(first, second);
  if (condition === 1) return { path: x, isFirst };
  const active = or(a.active, b.active) as DeviceScalar;
  const path: Path = {
    parent: x,
    depth: x.depth + 1,
    condition,
    span: a.span,
    active,
    supposition: x.supposition,
    isTooHard: undefined,
  };
  if (a.supposition !== x.supposition || b.supposition !== x.supposition) path.supposition = path;
  return { path, isFirst };
}

/** One state that stands for both. It reuses `a`. */
export function join(a: State, b: State, stackSize: number, cells: readonly Cell[], unknown: Source): State {
  if (!a.isLive || !b.isLive) return a.isLive ? a : b;
  const { path, isFirst } = joinPaths(a.path, b.path);
  for (let slot = 0; slot < stackSize; slot++) {
    const x = a.stack[slot];
    const y = b.stack[slot];
    if (x !== y) a.stack[slot] = x && y ? blend(isFirst, x, y, unknown) : (x ?? y);
  }
  const length = a.heap === b.heap ? 0 : Math.max(a.heap.length, b.heap.length);
  for (let index = 0; index < length; index++) {
    const x = inHeap(a.heap, index);
    const y = inHeap(b.heap, index);
    if (x === y) continue;
    const cell = cells[index]!;
    if (cell.ledger !== "mark") a.set(cell, blend(isFirst, x ?? cell.initial!, y ?? cell.initial!, unknown));
    else if (!x) a.set(cell, y!);
  }

  a.path = path;
  a.guards |= b.guards;
  return a;
}
