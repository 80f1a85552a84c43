// How much arithmetic a block does, and where. The trace tells only of its memory.
import type { FunctionDeclaration, Span, VariableDeclaration } from "../../syntax/ir";
import type { Machine, Round } from "../interpreter/machine";
import { Data, isLanes, type DeviceScalar, type Lanes } from "../values/lanes";
import { constantOf } from "../values/scalar";
import { DOUBLE } from "../values/types";
import type { Cell, NumberValue } from "../values/value";

/** Roughly how many instructions each takes, where a product or a sum takes one. */
export const DIVISION_WEIGHT = 8;
export const FUNCTION_WEIGHT = 20;
export const MATH_FUNCTION =
  /^(a?(sin|cos|tan)h?|atan2|exp(2|10|m1)?|log(10|2|1p)?|r?(sqrt|cbrt)|hypot|erfc?|pow|fmod)f?$/;

/** Something that happened once in a round that was run, and so in each that was left out after it. */
interface Event {
  readonly round?: Round;
}

interface Work extends Event {
  weight: number;
}

/** A condition that parts the threads of the block, each of which is known to go one way or the other. */
export interface Fork extends Event {
  readonly span: Span;
  readonly active: DeviceScalar;
  readonly taken: Lanes;
  /** The arithmetic on each side. */
  readonly sides: [Work[], Work[]];
}

/** An operation in double precision between a constant and something that is not one. */
export interface Widening extends Event {
  readonly span: Span;
  readonly owner: FunctionDeclaration;
  readonly active: DeviceScalar;
}

/** An element of a thread's own array, at an index that the compiler cannot know. */
export interface LocalIndex extends Event {
  readonly span: Span;
  readonly cell: Cell;
  readonly declaration: VariableDeclaration;
}

export class Tally {
  readonly forks: Fork[] = [];
  readonly widenings: Widening[] = [];
  readonly localIndices: LocalIndex[] = [];
  readonly work: Work[] = [];
  /** A new entry of work must begin, since a side of a fork has begun or ended. */
  private isSealed = true;
  private readonly skipped = new Map<object, { readonly number: number; readonly count: number }>();
  private readonly arrays = new Map<Cell, VariableDeclaration>();

  /** How often it happens, with the rounds that were left out. */
  timesOf({ round }: Event): number {
    let times = 1;
    for (let inner = round; inner; inner = inner.outer) {
      const skipped = this.skipped.get(inner.run);
      if (skipped?.number === inner.number) times *= 1 + skipped.count;
    }
    return times;
  }

  weightOf(work: readonly Work[]): number {
    return work.reduce((sum, each) => sum + each.weight * this.timesOf(each), 0);
  }

  skip(run: object, number: number, count: number): void {
    this.skipped.set(run, { number, count });
  }

  declare(declaration: VariableDeclaration, cell: Cell): void {
    this.arrays.set(cell, declaration);
  }

  index({ round, state }: Machine, cell: Cell, { scalar }: NumberValue, span: Span): void {
    const declaration = this.arrays.get(cell);
    const varies = isLanes(scalar) || (scalar instanceof Data && scalar.loadedFrom !== undefined);
    if (declaration && varies && state.isLive) this.localIndices.push({ round, span, cell, declaration });
  }

  operation(m: Machine, operator: string, left: NumberValue, right: NumberValue, span: Span): void {
    const constants = Number(constantOf(left.scalar) !== undefined) + Number(constantOf(right.scalar) !== undefined);
    if (constants === 2 || !m.state.isLive || !m.frame) return;
    this.add(m, operator === "/" ? DIVISION_WEIGHT : MATH_FUNCTION.test(operator) ? FUNCTION_WEIGHT : 1);
    if (constants === 1 && left.type === DOUBLE)
      this.widenings.push({ round: m.round, span, owner: m.frame.declaration, active: m.state.path.active });
  }

  call(m: Machine, name: string): void {
    if (MATH_FUNCTION.test(name)) this.add(m, FUNCTION_WEIGHT);
  }

  /** `side` wraps the code of each side, so that its arithmetic is counted apart. */
  fork(
    { round, state }: Machine,
    { scalar: taken }: NumberValue,
    span: Span,
  ): { side(index: 0 | 1, run: () => void): () => void } | undefined {
    if (!isLanes(taken) || !state.isLive) return undefined;
    const fork: Fork = { round, span, active: state.path.active, taken, sides: [[], []] };
    this.forks.push(fork);
    return {
      side: (index, run) => () => {
        const { length } = this.work;
        this.isSealed = true;
        run();
        this.isSealed = true;
        fork.sides[index] = this.work.slice(length);
      },
    };
  }

  private add({ round }: Machine, weight: number): void {
    const last = this.isSealed ? undefined : this.work.at(-1);
    if (last && last.round === round) last.weight += weight;
    else this.work.push({ round, weight });
    this.isSealed = false;
  }
}
