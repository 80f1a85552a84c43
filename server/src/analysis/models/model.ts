// A library is a table of these.
import type { Span } from "../../syntax/ir";
import type { Host } from "../host/host";
import type { ForeignCall } from "../interpreter/machine";
import { read } from "../interpreter/places";
import type { ForeignType, Type } from "../values/types";
import type { Value } from "../values/value";

export interface Call extends ForeignCall {
  readonly values: readonly Value[];
}

export interface Model {
  /** Names, between spaces. A `*` stands for any part of one, and `[a-z]` for one of those letters. */
  readonly names: string;
  /** What it must be qualified with. */
  readonly scope?: string;
  /** By default it is a function and no method. */
  readonly on?: "object" | "either";
  /** It takes a variable on the device by value, so what it gets is the host's stand-in. */
  readonly readsSymbols?: boolean;
  /** Undefined leaves the call to the next model of that name. */
  apply(m: Host, call: Call): Value | undefined;
}

/** The object whose method is called, if its value is followed. */
export function objectOf(m: Host, { receiver }: Call): Value | undefined {
  return receiver && receiver.kind !== "memory" ? read(m, receiver) : undefined;
}

/** A method of the class whose objects `recognise` tells. */
export function methodOf<Known>(
  recognise: (object: Value | undefined) => Known | undefined,
  names: string,
  apply: (m: Host, call: Call, object: Known) => Value | undefined,
): Model {
  return {
    names,
    on: "object",
    apply(m, call) {
      const known = recognise(objectOf(m, call));
      return known && apply(m, call, known);
    },
  };
}

export interface TypeModel {
  readonly names: string;
  /** Undefined leaves it to the next model. */
  construct(m: Host, type: ForeignType, args: readonly Value[], span: Span): Value | undefined;
  /** Whether a value that is assigned to one of these makes a new one. */
  convertsFrom?(value: Value, type: Type): boolean;
  destroy?(m: Host, value: Value, span: Span): void;
}

export interface Library {
  readonly functions: readonly Model[];
  readonly types?: readonly TypeModel[];
  readonly constants?: Readonly<Record<string, number | ((m: Host) => Value)>>;
}
