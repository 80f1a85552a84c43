import type { FunctionDeclaration, Name, Span } from "../../syntax/ir";
import type { Scope, TemplateValue } from "../interpreter/scope";
import type { Operator } from "./arithmetic";
import type { Basis } from "./basis";
import { garbageAmong, garbageIn, type Garbage } from "./garbage";
import type { DeviceScalar } from "./lanes";
import { and, not, select, type Scalar } from "./scalar";
import { Term } from "./term";
import { pointerTo, UNKNOWN_TYPE, VOID, type NumberType, type PointerType, type Type } from "./types";

/**
 * How host code computed a number; it tells bytes from counts, and a grid rounded up from one rounded down.
 * On the device, only garbage has one.
 */
export type Derivation =
  | { readonly kind: "sizeof"; readonly type: Type; readonly span: Span }
  | {
      readonly kind: "operation";
      readonly operator: Operator;
      readonly left: NumberValue;
      readonly right: NumberValue;
      readonly span: Span;
    }
  | { readonly kind: "choice"; readonly left: NumberValue; readonly right: NumberValue }
  | Garbage;

export interface NumberValue {
  readonly kind: "number";
  readonly type: NumberType;
  readonly scalar: Scalar;
  readonly basis: Basis;
  readonly derivation?: Derivation;
}

/** A stretch of memory whose contents are not followed. Each side knows more about its own. */
export interface Memory {
  readonly name: string;
  /** The condition under which a pointer to it is not null. */
  readonly exists: Scalar;
  /** Of a string literal, or of an argument that the user gave the program. */
  readonly text?: string;
  /** One at which it could lie, where its alignment is known. */
  readonly address?: number;
}

export interface PointerValue {
  readonly kind: "pointer";
  readonly type: PointerType;
  /** Absent for a null pointer. */
  readonly memory?: Memory;
  /** In bytes. */
  readonly offset: Scalar;
  readonly basis: Basis;
  /** The parameter or array that it came from. */
  readonly label?: string;
}

/** The storage of one variable. Its value lives in the state. */
export interface Cell {
  readonly name: string;
  readonly type: Type;
  /** In the stack, or as `~slot` in the heap. */
  readonly slot: number;
  /** Set for storage that outlives functions: its value until the first write. */
  readonly initial?: Value;
  /** It holds a note of the analysis, not a variable of the program. A mark outlives a join with a path that lacks it. */
  readonly ledger?: "number" | "mark";
  /** The machine that it belongs to. */
  readonly owner: object;
}

/** A field's name or an element's index. */
export interface Step {
  readonly key: string | NumberValue;
  readonly type: Type;
}

export interface VariablePlace {
  readonly kind: "variable";
  readonly cell: Cell;
  readonly steps: readonly Step[];
  readonly type: Type;
  /** It is reached through a pointer of another type, so what is read or written is not known. */
  readonly isPunned?: boolean;
  /** The pointer whose target the cell stands in for. */
  readonly origin?: PointerValue;
}

/** A pointer to a variable, or into one. */
export interface AddressValue {
  readonly kind: "address";
  readonly type: PointerType;
  readonly place: VariablePlace;
}

/** A struct, an array, or a value of a type that is not known. */
export interface Aggregate {
  readonly kind: "aggregate";
  readonly type: Type;
  readonly parts: ReadonlyMap<string, Value>;
  readonly rest: Rest;
}

/** Gives the parts of an aggregate that were never written, the same one each time. */
export interface Rest {
  part(key: string, type: Type): Value;
}

export interface FunctionValue {
  readonly kind: "function";
  readonly type: Type;
  readonly name: Name;
  readonly templateArguments: readonly TemplateValue[];
  readonly closure?: { readonly declaration: FunctionDeclaration; readonly scope: Scope };
}

/** On the host, one of two values that cannot be blended, such as pointers to different buffers. */
export interface Either {
  readonly kind: "either";
  readonly type: Type;
  readonly when: Term;
  readonly then: Value;
  readonly otherwise: Value;
  /** How many values it is made of. */
  readonly count: number;
}

export type Value = NumberValue | PointerValue | AddressValue | Aggregate | FunctionValue | Either;

/** Makes up numbers and pointers that are not known. */
export interface Source {
  number(type: NumberType, name: string): NumberValue;
  pointer(type: PointerType, name: string): Value;
  /** Told of a value that one of these takes the place of. */
  replaces?(value: Value): void;
}

export const NULL: PointerValue = pointerValue(pointerTo(VOID), undefined, 0);
export const ZEROS: Source = {
  number: (type) => numberValue(type, 0),
  pointer: (type) => pointerValue(type, undefined, 0),
};

/** The part that holds the function, in a lambda whose other parts are its captures. */
export const LAMBDA = "#lambda";

const MAX_ALTERNATIVES = 32;
const NO_PARTS: ReadonlyMap<string, Value> = new Map();

export function numberValue(type: NumberType, scalar: Scalar, basis: Basis = 0, derivation?: Derivation): NumberValue {
  return { kind: "number", type, scalar, basis, derivation };
}

/** Values and places are built field by field, in one order: V8 runs much slower on objects made by spreading. */
export function pointerValue(
  type: PointerType,
  memory: Memory | undefined,
  offset: Scalar,
  basis: Basis = 0,
  label?: string,
): PointerValue {
  return { kind: "pointer", type, memory, offset, basis, label };
}

export function variablePlace(
  cell: Cell,
  steps: readonly Step[],
  type: Type,
  isPunned = false,
  origin?: PointerValue,
): VariablePlace {
  return { kind: "variable", cell, steps, type, isPunned, origin };
}

abstract class Remembering implements Rest {
  private made: Map<string, Value> | undefined;

  part(key: string, type: Type): Value {
    let value = this.made?.get(key);
    if (!value) (this.made ??= new Map()).set(key, (value = this.make(key, type)));
    return value;
  }

  abstract make(key: string, type: Type): Value;
}

class MadeUp extends Remembering {
  constructor(
    private readonly source: Source,
    private readonly name: string,
  ) {
    super();
  }

  make(key: string, type: Type): Value {
    const { source, name } = this;
    return valueFrom(source, type, !name || key.startsWith("#") ? name : `${name}.${key}`);
  }
}

class Blended extends Remembering {
  constructor(
    private readonly when: Scalar,
    private readonly a: Aggregate,
    private readonly b: Aggregate,
    private readonly unknown: Source,
  ) {
    super();
  }

  make(key: string, type: Type): Value {
    return blend(this.when, partOf(this.a, key, type), partOf(this.b, key, type), this.unknown);
  }
}

export function aggregateFrom(source: Source, type: Type, name = "", parts = NO_PARTS): Aggregate {
  return { kind: "aggregate", type, parts, rest: new MadeUp(source, name) };
}

export function valueFrom(source: Source, type: Type = UNKNOWN_TYPE, name = ""): Value {
  if (type.kind === "number") return source.number(type, name);
  return type.kind === "pointer" ? source.pointer(type, name) : aggregateFrom(source, type, name);
}

export function partOf(aggregate: Aggregate, key: string, type: Type): Value {
  return aggregate.parts.get(key) ?? aggregate.rest.part(key, type);
}

/** `new Map(parts)` would make an array of each entry. */
function copyOfParts({ parts }: Aggregate, change?: (part: Value, key: string) => Value): Map<string, Value> {
  const copy = new Map<string, Value>();
  parts.forEach((part, key) => copy.set(key, change ? change(part, key) : part));
  return copy;
}

export function withPart(aggregate: Aggregate, key: string, value: Value): Aggregate {
  const { type, rest } = aggregate;
  return { kind: "aggregate", type, parts: copyOfParts(aggregate).set(key, value), rest };
}

export function samePlace(a: VariablePlace, b: VariablePlace): boolean {
  const keyOf = ({ key }: Step): unknown => (typeof key === "string" ? key : key.scalar);
  return (
    a.cell === b.cell && a.steps.length === b.steps.length && a.steps.every((s, i) => keyOf(s) === keyOf(b.steps[i]!))
  );
}

/** `a` where the condition holds and `b` elsewhere. What cannot be expressed comes from `unknown`. */
export function blend(when: Scalar, a: Value, b: Value, unknown: Source): Value {
  if (a === b || when === 1) return a;
  if (when === 0) return b;
  if (a.kind === "number" && b.kind === "number") {
    if (garbageIn(a) || garbageIn(b)) {
      const garbage = garbageAmong(when as DeviceScalar, a, b);
      return numberValue(a.type, select(when, a.scalar, b.scalar), a.basis | b.basis, garbage);
    }
    if (a.scalar === b.scalar) return a;
    const derivation = a.derivation || b.derivation ? ({ kind: "choice", left: a, right: b } as const) : undefined;
    return numberValue(a.type, select(when, a.scalar, b.scalar), a.basis | b.basis, derivation);
  }
  if (a.kind === "pointer" && b.kind === "pointer" && a.memory === b.memory) {
    return pointerValue(a.type, a.memory, select(when, a.offset, b.offset), a.basis | b.basis, a.label);
  }
  if (a.kind === "address" && b.kind === "address" && samePlace(a.place, b.place)) return a;
  if (a.kind === "aggregate" && b.kind === "aggregate") return blendAggregates(when, a, b, unknown);
  const then = a.kind === "either" && a.when === when ? a.then : a;
  const otherwise = b.kind === "either" && b.when === when ? b.otherwise : b;
  const count = (then.kind === "either" ? then.count : 1) + (otherwise.kind === "either" ? otherwise.count : 1);
  if (when instanceof Term && count <= MAX_ALTERNATIVES)
    return { kind: "either", type: a.type, when, then, otherwise, count };
  unknown.replaces?.(a);
  unknown.replaces?.(b);
  return valueFrom(unknown, a.type);
}

function blendAggregates(when: Scalar, a: Aggregate, b: Aggregate, unknown: Source): Aggregate {
  const blended = new Blended(when, a, b, unknown);
  const parts = copyOfParts(a, (part, key) => (b.parts.get(key) === part ? part : blended.make(key, part.type)));
  b.parts.forEach(({ type }, key) => parts.has(key) || parts.set(key, blended.make(key, type)));
  return { kind: "aggregate", type: a.type, parts, rest: a.rest === b.rest ? a.rest : blended };
}

export interface Alternative {
  readonly when: Scalar;
  readonly value: Exclude<Value, Either>;
}

/** Each thing that a value may be, with its condition. Undefined where there are too many to list. */
export function alternativesOf(value: Value): Alternative[] | undefined {
  const found: Alternative[] = [];
  const collect = (inner: Value, when: Scalar): boolean => {
    if (inner.kind !== "either") return found.push({ when, value: inner }) <= MAX_ALTERNATIVES;
    return collect(inner.then, and(when, inner.when)) && collect(inner.otherwise, and(when, not(inner.when)));
  };
  return collect(value, 1) ? found.filter(({ when }) => when !== 0) : undefined;
}
