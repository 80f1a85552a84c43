// What Python's expressions stand for, as far as CUDA sources and their launches depend on it.
import type { Location } from "../../source/file";
import { textOf, type Fragment } from "../../source/offset-map";
import type { PythonNode } from "./parser";

export type Value =
  | Quantity
  | Text
  | Sequence
  | Mapping
  | DataArray
  | Instance
  | Callable
  | Foreign
  | Unknown
  | { readonly kind: "none" };

/** A number, with the way it was computed, since a finding may turn on how a grid was rounded. */
export interface Quantity {
  readonly kind: "number";
  readonly type: "int" | "float" | "bool";
  readonly at: Location;
  readonly value?: number;
  readonly form: Form;
  /** As NumPy names it, of a literal or a cast. Empty after any other call. */
  readonly dtype?: string;
  /** How many operations it takes to write out. */
  readonly weight: number;
}

/** Operators and names are those of C++. */
export type Form =
  | { readonly op: "literal" }
  | { readonly op: "variable"; readonly variable: Variable }
  | { readonly op: "group" | "choice"; readonly operands: readonly Quantity[] }
  | { readonly op: "unary" | "binary" | "call"; readonly name: string; readonly operands: readonly Quantity[] };

export interface Variable {
  /** As Python has it, such as `x.size`. */
  readonly spelling: string;
  readonly at: Location;
  /** An `input` may have any value. A `hidden` one has some value that we cannot tell. */
  readonly definition: Quantity | "input" | "hidden";
}

export interface Text {
  readonly kind: "text";
  readonly fragments: readonly Fragment[];
  /** The class that wraps it. */
  readonly role?: "path" | "template" | "file";
}

export interface Sequence {
  readonly kind: "sequence";
  items: readonly Value[];
  /** There may be more items than these. */
  isPartial?: boolean;
}

export interface Mapping {
  readonly kind: "mapping";
  /** By `keyOf`. */
  readonly entries: Map<string, Value>;
  readonly keys: Map<string, Value>;
}

/** Of NumPy, CuPy, PyTorch or PyCUDA. */
export interface DataArray {
  readonly kind: "array";
  readonly at: Location;
  readonly shape: Shape;
  /** As NumPy names it. */
  readonly type?: string;
  /** It stands for the array's address, so a sum is no array of that shape. */
  readonly isAddress?: boolean;
  /** NumPy made it, so it is in host memory. */
  readonly isNumPy?: boolean;
  name?: string;
  /** It was made by `empty` or the like, and nothing has had the chance to write to it since. */
  isBlank?: boolean;
}

/** Arrays that are made alike share one. Where the program does not fix it, it fills up as the program asks. */
export interface Shape {
  readonly spelling: string;
  readonly at: Location;
  readonly isInput: boolean;
  dimensions?: readonly Quantity[];
  size?: Quantity;
  /** The dimensions that were asked for while their number was not known, by index. */
  readonly asked: Map<number, Quantity>;
}

export interface Scope {
  readonly variables: Map<string, Value>;
  readonly parent?: Scope;
  /** The names that `global` and `nonlocal` give to an outer scope. */
  readonly outer?: Map<string, Scope>;
}

export interface UserFunction {
  readonly node: PythonNode;
  readonly scope: Scope;
  readonly decorators: string;
  readonly owner?: UserClass;
}

export interface UserClass {
  readonly kind: "class";
  readonly members: Map<string, Value>;
  readonly bases: readonly Value[];
}

/** An object of the user's class, or a module of theirs. */
export interface Instance {
  readonly kind: "instance";
  readonly fields: Map<string, Value>;
  readonly of?: UserClass;
}

export type Callable =
  | UserClass
  | { readonly kind: "function"; readonly definition: UserFunction; readonly self?: Value }
  | { readonly kind: "method"; readonly receiver: Value; readonly name: string };

export type Foreign =
  /** Anything that a library names, such as `cupy.zeros`. */
  | { readonly kind: "library"; readonly path: string }
  /** The `shape` of an array whose number of dimensions is not known. */
  | { readonly kind: "shape"; readonly shape: Shape }
  | { readonly kind: "compiled"; readonly source: Compilation }
  | { readonly kind: "entry"; readonly source: Compilation; readonly name: string };

export interface Unknown {
  readonly kind: "unknown";
  readonly at: Location;
  /** It comes from outside the program, or from a caller out of sight. */
  readonly isInput?: boolean;
  /** The texts that went into it. */
  readonly ingredients?: readonly Text[];
  /** Of the first variable that holds it. */
  name?: string;
  /** It is the same number, or the same array, at each use. */
  number?: Quantity;
  array?: DataArray;
  attributes?: Map<string, Value>;
}

export type Compiler = "load_inline" | "cupy" | "pycuda" | "nvrtc" | "nvcc" | "unknown";

/** A text that is handed to a compiler. */
export interface Compilation {
  readonly compiler: Compiler;
  /** Of the extension, the kernel or the file. */
  readonly name?: string;
  readonly at: Location;
  readonly fragments: readonly Fragment[];
  /** The texts that went into its unknown parts. */
  readonly ingredients: readonly Text[];
  readonly flags: readonly string[];
  readonly launches: PythonLaunch[];
  /** Of its host functions. */
  readonly calls: {
    readonly name: string;
    readonly at: Location;
    readonly args?: readonly Value[];
    readonly isGuarded: boolean;
  }[];
  /** The text of `cpp_sources`. */
  cpp?: string;
  /** An imported module made it, and the file at hand has not used it. */
  isForeign: boolean;
}

export interface PythonLaunch {
  readonly kernel: string;
  readonly at: Location;
  readonly callee: Location;
  readonly grid: Argument;
  readonly block: Argument;
  readonly sharedBytes?: Argument;
  readonly args: readonly Value[];
  /** Those of them that nothing has written to. */
  readonly blanks: readonly Value[];
  /** What holds on the way there. */
  readonly conditions: readonly Quantity[];
  /** The program goes on if it is refused. */
  readonly isHandled: boolean;
}

/** Allows a kernel more dynamic shared memory. */
export interface OptIn {
  /** Absent where it cannot be told which is meant. */
  readonly kernel?: { readonly source: Compilation; readonly name: string };
  readonly bytes: Argument;
}

export interface Argument {
  readonly value: Value;
  readonly at: Location;
}

export interface Call {
  readonly at: Location;
  readonly callee: Location;
  readonly args: readonly Argument[];
  readonly keywords: ReadonlyMap<string, Argument>;
  /** A `*` or `**` gave arguments that are not known. */
  readonly isOpen?: boolean;
}

export const NONE: Value = { kind: "none" };

export function unknownAt(at: Location): Unknown {
  return { kind: "unknown", at };
}

export function sequenceOf(items: readonly Value[], isPartial?: boolean): Sequence {
  return { kind: "sequence", items, isPartial };
}

/** The value goes where its arrays may be written to. */
export function touch(value: Value, seen = new Set<Value>()): void {
  if (seen.has(value)) return;
  seen.add(value);
  if (value.kind === "array") value.isBlank = false;
  else if (value.kind === "method") touch(value.receiver, seen);
  else if (value.kind === "sequence") for (const item of value.items) touch(item, seen);
  else if (value.kind === "mapping" || value.kind === "instance")
    for (const item of (value.kind === "mapping" ? value.entries : value.fields).values()) touch(item, seen);
}

export function argumentOf({ args, keywords }: Call, position: number, keyword = ""): Argument | undefined {
  return args[position] ?? keywords.get(keyword);
}

export function isResolved(fragments: readonly Fragment[]): boolean {
  return fragments.every(({ kind }) => kind !== "unknown");
}

export function stringOf(value: Value | undefined): string | undefined {
  return value?.kind === "text" && isResolved(value.fragments) ? textOf(value.fragments) : undefined;
}

export function constantOf(value: Value | undefined): number | undefined {
  return value?.kind === "number" ? value.value : undefined;
}

/** Every item, or nothing. */
export function itemsOf(value: Value | undefined): readonly Value[] | undefined {
  if (value?.kind === "mapping") return [...value.keys.values()];
  return value?.kind === "sequence" && !value.isPartial ? value.items : undefined;
}

/** The same for values that are equal. Undefined where that cannot be told. */
export function keyOf(value: Value): string | undefined {
  if (value.kind === "text") return stringOf(value);
  if (value.kind === "number") return value.value === undefined ? undefined : `\0${value.value}`;
  if (value.kind === "none") return "\0None";
  const keys = value.kind === "sequence" ? itemsOf(value)?.map((item) => item.kind !== "sequence" && keyOf(item)) : [];
  return keys?.length && keys.every((key) => typeof key === "string") ? `\0(${keys.join("\0,")}` : undefined;
}

export function mappingOf(pairs: Iterable<readonly [key: Value, value: Value]>): Mapping {
  const mapping: Mapping = { kind: "mapping", entries: new Map(), keys: new Map() };
  for (const [key, value] of pairs) {
    const name = key.kind === "library" ? key.path : keyOf(key);
    if (name === undefined) continue;
    mapping.entries.set(name, value);
    mapping.keys.set(name, key);
  }
  return mapping;
}
