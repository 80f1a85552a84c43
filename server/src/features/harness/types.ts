// One call of a kernel or of a host function, with everything that it takes, as plain data.
// The toolchain writes a program from it, and knows nothing else of the analysis.
import type { Dim3 } from "../../analysis/summary";

export interface Amount {
  readonly value: number;
  /** C++, over the plan's scalars and `grid`. */
  readonly text: string;
}

export type Fill =
  | { readonly kind: "zero" }
  | { readonly kind: "uniform"; readonly low: number; readonly high: number }
  /** Whole numbers from 0. Those for `data` steer nothing; `distinct` ones are a shuffle, so that no two stores meet. */
  | { readonly kind: "below"; readonly limit: Amount; readonly use: "data" | "index" | "distinct" | "count" }
  /** 0, and then about `step` more each time. */
  | { readonly kind: "ascending"; readonly step: number }
  | { readonly kind: "constant"; readonly value: number };

export type NumberFormat = "bool" | "signed" | "unsigned" | "float" | "bfloat";

export interface PlannedField {
  /** Such as `.pos.x`; empty where the element is a number. */
  readonly path: string;
  readonly offset: number;
  readonly size: number;
  readonly format: NumberFormat;
  readonly fill: Fill;
}

export interface PlannedBuffer {
  /** The parameter, such as `out` or `image.data`. */
  readonly path: string;
  /** The variable that holds it. */
  readonly name: string;
  readonly type: string;
  readonly elementBytes: number;
  /** None for random number generators, which a kernel sets up. */
  readonly fields: readonly PlannedField[];
  readonly seed: number;
  readonly count: Amount;
  /** Elements before the one that the pointer is to. They are part of `count`. */
  readonly margin: number;
  readonly isRead: boolean;
  readonly isWritten: boolean;
  /** Atomic operations add up in it, in no fixed order. */
  readonly isAccumulated: boolean;
  /** It has a result for each block, so another launch gives other elements. */
  readonly isPerBlock: boolean;
  /** Such results may be the greatest or the least of some elements, and not their sum. */
  readonly mayHoldExtremes: boolean;
  /** Data decides which elements are touched, or that is not known. */
  readonly isSparse: boolean;
  readonly isOnHost: boolean;
  /** Elements in a row, where it is a table. */
  readonly width?: number;
}

export interface PlannedScalar {
  readonly path: string;
  readonly name: string;
  readonly type: string;
  readonly value: number;
  readonly text: string;
  readonly isFloat: boolean;
  /** `grid` ones are no arguments: they stand for an amount of work that the kernel is not told. */
  readonly role: "size" | "derived" | "setting" | "grid";
  readonly origin: "program" | "assumed" | "user";
}

export interface PlannedTemplateArgument {
  readonly name: string;
  /** Absent for a type. */
  readonly type?: string;
  readonly text: string;
  readonly origin: PlannedScalar["origin"];
}

/** A struct, a `__constant__` variable, or something that could not be made up. */
export interface PlannedVariable {
  readonly name: string;
  readonly type: string;
  readonly assignments: readonly { readonly path: string; readonly text: string }[];
  /** The `__constant__` variable that it is copied to. */
  readonly symbol?: string;
}

export interface PlannedLaunch {
  readonly grid: readonly Amount[];
  readonly block: Dim3;
  readonly blockOrigin: PlannedScalar["origin"];
  readonly sharedBytes: number;
  /** Its blocks wait for each other. */
  readonly isCooperative: boolean;
}

/** A host function that computes the same outputs. */
export interface PlannedReference {
  readonly name: string;
  readonly arguments: readonly string[];
  /** The numbers that it gets, under its own names. */
  readonly values: readonly { readonly path: string; readonly value: number }[];
  /** What it returns: the elements of an output, or the one number that they add up to. */
  readonly result?: { readonly buffer: string; readonly kind: "elements" | "total" };
  /** The outputs that it fills. */
  readonly outputs: readonly string[];
}

export type ExcerptPart =
  | { readonly kind: "text"; readonly text: string }
  | { readonly kind: "code"; readonly text: string; readonly file: string; readonly line: number }
  | { readonly kind: "include"; readonly file: string };

/** A copy of what the call needs of the source. */
export interface Excerpt {
  /** The headers and names for whose sake the rest is left out. */
  readonly causes: readonly string[];
  /** Those that it is copied from. */
  readonly files: readonly string[];
  readonly parts: readonly ExcerptPart[];
}

export interface HarnessPlan {
  readonly name: string;
  readonly file: string;
  readonly line: number;
  /** What the program includes: `file` after any headers that it needs, or a file that includes it. */
  readonly included: readonly string[];
  /** Stands in for those files. */
  readonly excerpt?: Excerpt;
  readonly includeFolders: readonly string[];
  readonly defines: readonly string[];
  readonly namespace: readonly string[];
  /** The name to call, with its template arguments. */
  readonly callee: string;
  readonly templateArguments: readonly PlannedTemplateArgument[];
  readonly scalars: readonly PlannedScalar[];
  readonly buffers: readonly PlannedBuffer[];
  readonly variables: readonly PlannedVariable[];
  /** `__constant__` and `__device__` arrays to fill. */
  readonly tables: readonly { readonly name: string; readonly type: string; readonly count: number }[];
  readonly arguments: readonly string[];
  /** Absent for a host function, which makes its own. */
  readonly launch?: PlannedLaunch;
  /** What the user has to make, since the harness cannot. */
  readonly missing: readonly { readonly path: string; readonly type: string }[];
  /** What was assumed, a sentence each. */
  readonly notes: readonly string[];
  /** The one of them that names a fault which these sizes and buffers avoid. */
  readonly caveat?: string;
  /** What the analysis expects to go wrong under these values. */
  readonly faults: readonly string[];
  readonly reference?: PlannedReference;
}

export interface HarnessOptions {
  /** A kernel, or a host function that launches some. By default the file's `solve`, or its only kernel. */
  readonly name?: string;
  /** Tells apart those of one name. */
  readonly line?: number;
  /** `small` suits the CPU; `large` keeps a GPU busy for long enough to be timed. */
  readonly scale?: "small" | "large";
  /** For scalars and template parameters, by name. */
  readonly values?: Readonly<Record<string, string>>;
  readonly block?: Dim3;
  /** Takes this plan's inputs, so that the outputs can be compared. */
  readonly like?: HarnessPlan;
  /** A host function to call on the same inputs. */
  readonly reference?: string;
}

/** Something that can be run alone, or serve as a reference. */
export interface HarnessEntry {
  readonly name: string;
  readonly kind: "kernel" | "launcher" | "host";
  readonly line: number;
}

export interface SourceEdit {
  readonly file: string;
  readonly line: number;
  /** UTF-16 offsets into the decoded text, and what stands there. */
  readonly start: number;
  readonly end: number;
  readonly before: string;
  readonly text: string;
}

export interface Knob {
  readonly name: string;
  readonly kind: "block" | "constant" | "template";
  readonly current: string;
  readonly suggested: readonly string[];
  /** It sets the block, so it is swept unless the user picks others. */
  readonly isUsual: boolean;
}

export interface Variant {
  /** A value for each knob that is swept. */
  readonly choices: Readonly<Record<string, string>>;
  /** Why it is not worth building. */
  readonly dropped?: string;
  readonly plan?: HarnessPlan;
  /** The whole text of each file that differs for it. */
  readonly texts?: Readonly<Record<string, string>>;
}

export interface Application {
  readonly edits: readonly SourceEdit[];
  /** What is left to the user. */
  readonly remark?: string;
}

export interface Writer {
  readonly kernel: string;
  readonly block: Dim3;
  readonly thread: Dim3;
}

/** The user asked for something that is not there, or cannot be done. */
export class HarnessRefusal extends Error {}
