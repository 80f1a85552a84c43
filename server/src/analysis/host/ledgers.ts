// Notes that are kept in the state beside the program's variables, so that they fork and join with its paths.
import type { Machine } from "../interpreter/machine";
import type { Scalar } from "../values/scalar";
import { INT } from "../values/types";
import { numberValue, type Cell, type NumberValue } from "../values/value";

const ZERO = numberValue(INT, 0);
const ONE = numberValue(INT, 1);

abstract class Notes<Key> {
  protected readonly cells: Map<Key, Cell> = new Map();

  constructor(
    protected readonly m: Machine,
    private readonly kind: Cell["ledger"],
  ) {}

  get(key: Key): Scalar {
    const cell = this.cells.get(key);
    return cell ? (this.m.state.get(cell) as NumberValue).scalar : 0;
  }

  clear(key: Key): void {
    const cell = this.cells.get(key);
    if (cell) this.m.state.reset(cell);
  }

  protected put(key: Key, value: NumberValue): void {
    if (this.get(key) === value.scalar) return;
    let cell = this.cells.get(key);
    if (!cell) this.cells.set(key, (cell = this.m.newHeapCell("", INT, ZERO, this.kind).cell));
    this.m.state.set(cell, value);
  }
}

/** A number for each key, 0 at first. Where paths join, it says under which condition it is which. */
export class Ledger<Key = void> extends Notes<Key> {
  constructor(m: Machine) {
    super(m, "number");
  }

  set(key: Key, scalar: Scalar): void {
    this.put(key, numberValue(INT, scalar));
  }

  wasEverSet(key: Key): boolean {
    return this.cells.has(key);
  }
}

/** The keys that were added on some way to this point. */
export class Marks<Key> extends Notes<Key> {
  constructor(m: Machine) {
    super(m, "mark");
  }

  add(key: Key): void {
    this.put(key, ONE);
  }

  /** All that were added on any path. */
  addAll(): void {
    for (const key of this.cells.keys()) this.add(key);
  }

  has(key: Key): boolean {
    return this.get(key) !== 0;
  }
}
