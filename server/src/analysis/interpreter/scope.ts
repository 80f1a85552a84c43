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

export class Scope {
  private bindings: Map<string, Binding> | undefined;
  /** Set on the scope that holds a record's template arguments; its members are visible below it. */
  record?: RecordType;
  /** Destructors to run on leaving, in the order of their objects' declarations. */
  cleanups?: (() => void)[];
  /** What a parameter pack stands for. */
  pack?: { readonly name: string; readonly places: readonly Place[] };

  constructor(
    readonly parent?: Scope,
    readonly namespace: readonly string[] = parent?.namespace ?? [],
  ) {}

  bind(name: string, binding: Binding): void {
    (this.bindings ??= new Map()).set(name, binding);
  }

  own(name: string): Binding | undefined {
    return this.bindings?.get(name);
  }

  find(name: string): Binding | undefined {
    return this.bindings?.get(name) ?? this.parent?.find(name);
  }
}
