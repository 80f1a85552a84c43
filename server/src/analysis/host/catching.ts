// `try` and `catch`. Nearly anything may throw, so a handler starts from what was known before the `try`, less what
// the `try` changes. Entering it counts as a failed call: the program's own run is the one in which nothing throws.
import { groupBy } from "../../source/grouping";
import type { Try } from "../../syntax/ir";
import { conditionsOf, implies, type Path, type State } from "../interpreter/state";
import { hasJump } from "../interpreter/shapes";
import { execute } from "../interpreter/statements";
import { and, apply, not, type Scalar } from "../values/scalar";
import { Variable, variablesOf, type Operand } from "../values/term";
import { BOOL, INT } from "../values/types";
import { blend, numberValue, partOf, valueFrom, withPart, type Value, type VariablePlace } from "../values/value";
import { buffersIn, onlyTarget, targetsOf, type Buffer } from "./buffers";
import { failedStatus } from "./evidence";
import type { Host } from "./host";

interface Write {
  readonly place: VariablePlace;
  readonly value: Value;
  readonly path: Path;
}

/** What the body of a `try` did. */
interface Attempt {
  readonly start: Path;
  /** To the variables that outlive it. */
  readonly writes: readonly Write[];
  /** The buffers from this one on are its own. */
  readonly firstBuffer: number;
  /** Those that it may have freed or handed on. */
  readonly touched: Set<Buffer>;
}

/** Whether only a run that has caught an exception comes this way. */
export function isAfterCatch(path: Path): boolean {
  return conditionsOf(path).some((condition) => failedStatus(condition)?.origin === "exception");
}

export class Catching {
  /** Since the outermost `try` began. */
  private writes?: Write[];

  constructor(private readonly m: Host) {}

  noteWrite(place: VariablePlace, value: Value): void {
    this.writes?.push({ place, value, path: this.m.state.path });
  }

  run({ body, handlers }: Try): void {
    const { m } = this;
    const start = m.state.copy();
    const attempt = this.attempt(() => execute(m, body));
    let unbroken = m.state;
    m.state = start;
    for (const [cell, writes] of groupBy(attempt.writes, ({ place }) => place.cell)) {
      const before = start.get(cell);
      if (before) start.set(cell, this.unsettled(attempt, before, writes, 0));
    }
    m.keepLosses();
    for (const handler of handlers) {
      const status = Object.assign(new Variable("status", "", INT), { origin: "exception" });
      const isThrown = apply("!=", INT, status, 0);
      this.goOn(start.copy(), isThrown);
      m.emit({ kind: "catch", touched: [...attempt.touched] }, handler.span);
      execute(m, handler);
      const handled = m.state;
      this.goOn(unbroken, handled.isLive || hasJump(handler) ? not(isThrown) : 1);
      m.join(handled);
      unbroken = m.state;
    }
    m.state = unbroken;
  }

  private goOn(state: State, condition: Scalar): void {
    this.m.state = state;
    this.m.split(numberValue(BOOL, condition));
  }

  private attempt(run: () => void): Attempt {
    const { m, writes: outer } = this;
    const { stackSize, state, history, buffers } = m;
    const all = (this.writes ??= []);
    const [start, firstWrite, firstEffect, firstBuffer] = [state.path, all.length, history.length, buffers.length];
    run();
    this.writes = outer;
    const writes = all.slice(firstWrite);
    const freed = history.slice(firstEffect).flatMap((effect) => (effect.kind === "free" ? effect.target.buffer : []));
    const touched = new Set([...freed, ...buffersIn(writes.map(({ value }) => value))]);
    return { start, firstBuffer, touched, writes: writes.filter(({ place }) => place.cell.slot < stackSize) };
  }

  /** What a handler knows of a value, given the writes to it or to its fields, which lie so deep in their variable. */
  private unsettled(attempt: Attempt, before: Value, writes: readonly Write[], depth: number): Value {
    const byField = groupBy(writes, ({ place }) => place.steps[depth]?.key);
    if (before.kind !== "aggregate" || [...byField.keys()].some((key) => typeof key !== "string")) {
      for (const buffer of buffersIn(before)) attempt.touched.add(buffer);
      return this.soleAllocation(attempt, before, writes) ?? valueFrom(this.m.unknown, before.type);
    }
    return [...(byField as Map<string, Write[]>)].reduce((whole, [key, inner]) => {
      const part = partOf(whole, key, inner[0]!.place.steps[depth]!.type);
      return withPart(whole, key, this.unsettled(attempt, part, inner, depth + 1));
    }, before);
  }

  /** A pointer that held no allocation, and alone gets one, holds that or nothing that a handler could use. */
  private soleAllocation(attempt: Attempt, before: Value, writes: readonly Write[]): Value | undefined {
    if (before.kind !== "pointer" || targetsOf(before).some(({ buffer }) => buffer.allocation)) return undefined;
    const [write, ...others] = writes.filter(({ value }) => value.kind !== "pointer" || value.memory);
    const buffer = write && onlyTarget(write.value)?.buffer;
    if (!buffer || others.length > 0 || buffer.id < attempt.firstBuffer) return undefined;
    if (attempt.writes.some((other) => other !== write && buffersIn(other.value).includes(buffer))) return undefined;
    const isChoice = (condition: Scalar): boolean =>
      !implies(attempt.start, condition) &&
      variablesOf(condition as Operand).some(({ freedom }) => freedom !== "status");
    return blend(conditionsOf(write.path).filter(isChoice).reduce(and, 1), write.value, before, this.m.unknown);
  }
}
