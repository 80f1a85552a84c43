// The shapes of tensors: those that the program spells out, and those that it learns by asking.
import type { Span } from "../../../syntax/ir";
import type { Host } from "../../host/host";
import { asNumber, convertNumber } from "../../interpreter/conversions";
import { LIST } from "../../interpreter/objects";
import { arithmetic } from "../../interpreter/operators";
import { addressOf } from "../../interpreter/places";
import { apply, type Scalar } from "../../values/scalar";
import { OpenProduct, Term, Variable, variablesOf, type Freedom, type Operand } from "../../values/term";
import { INT, LONG, typeName, type ForeignType, type Type } from "../../values/types";
import { aggregateFrom, numberValue, variablePlace, type NumberValue, type Value } from "../../values/value";
import { equalsOf, knownValue } from "./facts";

const SIZES: ForeignType = { kind: "foreign", name: "IntArrayRef" };
const SIDES: Type = { kind: "array", of: LONG, length: NaN };
const MAX_RANK = 8;

/** By the number that stands for them where two are compared. */
const shapes = new WeakMap<Term, Shape>();

export abstract class Shape {
  readonly identity: Variable = new Variable("parameter", "", INT);

  constructor(protected readonly m: Host) {
    shapes.set(this.identity, this);
  }

  abstract get rank(): NumberValue;
  /** A negative dimension counts from the end. */
  abstract side(dimension: number): NumberValue;
  abstract get count(): NumberValue;

  get knownRank(): number | undefined {
    const rank = this.alike()
      .map((shape) => knownValue(this.m, shape.rank.scalar))
      .find((each) => each !== undefined);
    return rank! >= 0 && rank! <= MAX_RANK ? rank : undefined;
  }

  /** Undefined unless the rank is known. */
  sides(rank = this.knownRank): NumberValue[] | undefined {
    return rank === undefined ? undefined : Array.from({ length: rank }, (_, dimension) => this.side(dimension));
  }

  /** What `sizes()` gives. */
  asValue(): Value {
    const { m } = this;
    const list: Value = {
      kind: "aggregate",
      type: SIDES,
      parts: new Map(),
      rest: { part: (key) => this.side(Number(key)) },
    };
    const { cell } = m.newHeapCell("", SIDES, list);
    const first = variablePlace(cell, [{ key: numberValue(INT, 0), type: LONG }], LONG);
    const parts = { "#number": numberValue(INT, this.identity), "#size": this.rank, "#pointer": addressOf(m, first) };
    return aggregateFrom(m.unknown, SIZES, "", new Map(Object.entries(parts)));
  }

  /** It and those that it was checked against, the oldest first. */
  protected alike(): Shape[] {
    return equalsOf(this.m, this.identity)
      .flatMap((each) => (each instanceof Term && shapes.get(each)) || [])
      .sort((a, b) => a.identity.id - b.identity.id);
  }
}

export class ListedShape extends Shape {
  readonly count: NumberValue;
  readonly rank: NumberValue;

  constructor(
    m: Host,
    private readonly listed: readonly NumberValue[],
    span: Span,
    count?: NumberValue,
  ) {
    super(m);
    this.rank = numberValue(LONG, listed.length);
    this.count = count ?? productOf(m, listed, span);
  }

  side(dimension: number): NumberValue {
    return this.listed.at(dimension) ?? this.m.unknown.number(LONG, "");
  }
}

/** It is taken to have no more dimensions than the program asks about. */
export class OpenShape extends Shape {
  readonly rank: NumberValue;
  private readonly asked = new Map<number, Variable>();
  /** The product of the sides that were not asked for. */
  private readonly rest: Variable;
  private readonly product: OpenProduct;
  /** The rank that an accessor demands. */
  demandedRank?: number;

  /** @param whole The shape of which it is another view. */
  constructor(
    m: Host,
    private readonly freedom: Freedom,
    private readonly name = "",
    private readonly whole?: Shape,
  ) {
    super(m);
    this.rank = numberValue(LONG, new Variable(freedom, name && `${name}.dim()`, LONG));
    this.rest = this.newSide("");
    this.product = new OpenProduct(LONG, this.rest);
  }

  override get knownRank(): number | undefined {
    return super.knownRank ?? this.demandedRank;
  }

  side(dimension: number): NumberValue {
    const leader = this.leader();
    if (leader !== this) return leader.side(dimension);
    if (!(Math.abs(dimension) <= MAX_RANK)) return this.m.unknown.number(LONG, "");
    const side = this.resolved(this.variableFor(dimension));
    this.revise();
    return numberValue(LONG, side);
  }

  get count(): NumberValue {
    const leader = this.whole ?? this.leader();
    if (leader !== this) return leader.count;
    this.revise();
    return numberValue(LONG, this.product);
  }

  private leader(): Shape {
    const alike = this.alike();
    return alike.find((shape) => shape instanceof ListedShape) ?? alike[0]!;
  }

  private newSide(name: string): Variable {
    const side = new Variable(this.freedom, name, LONG);
    if (this.freedom === "parameter") side.sideOf = new Set([this]);
    return side;
  }

  private variableFor(dimension: number): Variable {
    const rank = this.knownRank;
    const twin = rank === undefined ? dimension : dimension < 0 ? dimension + rank : dimension - rank;
    let side = this.asked.get(dimension) ?? this.asked.get(twin);
    if (!side) this.asked.set(dimension, (side = this.newSide(this.name && `${this.name}.size(${dimension})`)));
    return side;
  }

  /** What the side was checked against, so that both are one value. */
  private resolved(side: Variable): Operand {
    const equals = equalsOf(this.m, side);
    const others = equals.flatMap((each) => (each instanceof OpenProduct ? closed(each) : each));
    const isBetter = (other: Operand): boolean =>
      typeof other === "number" ||
      (!(other instanceof Variable) && !holdsOpenProduct(other) && !variablesOf(other).some((v) => equals.includes(v)));
    const variables = others.filter((each) => each instanceof Variable).sort((a, b) => a.id - b.id);
    const best = others.find(isBetter) ?? variables[0]!;
    if (best instanceof Variable) for (const array of side.sideOf ?? []) best.sideOf?.add(array);
    return best;
  }

  private revise(): void {
    const { asked, rest, knownRank: rank } = this;
    const front = rank ?? Math.max(-1, ...asked.keys()) + 1;
    const back = rank === undefined ? -Math.min(0, ...asked.keys()) : 0;
    const factors = Array.from({ length: front + back }, (_, i) => this.resolved(this.variableFor(i - back)));
    if (rank === undefined) {
      rest.settled = factors.length > 1 && equalsOf(this.m, rest).length === 1 ? 1 : undefined;
      rest.name = this.name && factors.length === 0 ? `${this.name}.numel()` : "";
      factors.push(this.resolved(rest));
    }
    const [first = 1, ...others] = factors;
    this.product.revise(first, others.reduce((all: Scalar, factor) => apply("*", LONG, all, factor), 1) as Operand);
  }
}

function closed({ operands: [first, second] }: OpenProduct): Operand {
  return apply("*", LONG, first!, second) as Operand;
}

/** One open product inside another could come to hold itself. */
function holdsOpenProduct(root: Term): boolean {
  const terms = new Set([root]);
  for (const term of terms) for (const operand of term.operands) if (operand instanceof Term) terms.add(operand);
  return [...terms].some((term) => term instanceof OpenProduct);
}

export function productOf(m: Host, factors: readonly NumberValue[], span: Span): NumberValue {
  const [first = numberValue(LONG, 1), ...others] = factors;
  return others.reduce((product, factor) => arithmetic(m, "*", product, factor, span), first);
}

/** The shape behind what `sizes()` gave. */
export function shapeBehind(value: Value | undefined): Shape | undefined {
  const identity = value?.kind === "aggregate" ? value.parts.get("#number") : undefined;
  return identity?.kind === "number" && identity.scalar instanceof Term ? shapes.get(identity.scalar) : undefined;
}

/** The numbers in `{rows, columns}`, or a lone one. A vector's are not followed, since it may have been changed. */
export function numbersIn(m: Host, value: Value | undefined): NumberValue[] | undefined {
  const isList = value?.kind === "aggregate" && [LIST.name, SIZES.name].includes(typeName(value.type));
  if (value?.kind === "number") return [convertNumber(m, value, LONG)];
  if (!isList || shapeBehind(value) || (value.type !== LIST && !value.parts.has("#size"))) return undefined;
  const items = [...value.parts].flatMap(([key, item]) => (key.startsWith("#") ? [] : item));
  return items.some(shapeBehind) ? undefined : items.map((item) => convertNumber(m, asNumber(m, item), LONG));
}

export function shapeFrom(m: Host, value: Value | undefined, span: Span): Shape {
  const sides = numbersIn(m, value);
  return sides ? new ListedShape(m, sides, span) : (shapeBehind(value) ?? new OpenShape(m, "opaque"));
}
