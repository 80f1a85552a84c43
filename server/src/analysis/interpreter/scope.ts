import type { Declaration } from "../../syntax/ir";
import type { RecordType, Type } from "../values/types";
import type { Value } from "../values/value";
import type { Place } from "./places";

export type TemplateValue =
  { readonly kind: "type"; readonly type: Type } | { readonly kind: "value"; readonly value: Value };

export type Binding = Place | { readonly kind: "type"; readonly type: Type };

/** Declarations of one name, and the scope in which their own names are looked up. */
export interface Declared {
  readonly kind: "declared";
  readonly declarations: readonly Declaration[];
  readonly scope?: Scope;
}

/** One of 30 bits, quick to work out. */
export function bitOf(name: string): number {
  return name ? 1 << ((name.length * 7 + name.charCodeAt(0) + name.charCodeAt(name.length - 1) * 3) % 30) : 1;
}

const GLOBAL: readonly string[] = [];

export class Scope {
  /** The bits of its own names, which spare most look-ups the map. */
  private bits = 0;
  /** Most scopes have one name or none, and need no map. */
  private firstName = "";
  private first: Binding | undefined;
  private bindings: Map<string, Binding> | undefined;
  /** Set on the scope that holds a record's template arguments; its members are visible below it. */
  record?: RecordType;
  /** Destructors to run on leaving, in the order of their objects' declarations. */
  cleanups?: (() => void)[];
  /** What a parameter pack stands for. */
  pack?: { readonly name: string; readonly places: readonly Place[] };

  constructor(
    readonly parent?: Scope,
    readonly namespace: readonly string[] = parent?.namespace ?? GLOBAL,
  ) {}

  bind(name: string, binding: Binding): void {
    this.bits |= bitOf(name);
    if (this.first && name !== this.firstName) return void (this.bindings ??= new Map()).set(name, binding);
    this.firstName = name;
    this.first = binding;
  }

  own(name: string, bit: number = bitOf(name)): Binding | undefined {
    if (!(this.bits & bit)) return undefined;
    return name === this.firstName ? this.first : this.bindings?.get(name);
  }

  find(name: string, bit: number = bitOf(name)): Binding | undefined {
    return this.own(name, bit) ?? this.parent?.find(name, bit);
  }
}
