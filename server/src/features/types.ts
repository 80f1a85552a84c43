// What the editor features take and give. Offsets are UTF-16 offsets into the unit's own file.
import type { Dim3, ProgramSummary } from "../analysis/summary";
import type { Location } from "../source/file";
import type { TranslationUnit } from "../syntax/unit";

export interface AnalysedDocument {
  readonly unit: TranslationUnit;
  readonly summary: ProgramSummary;
}

/** One name of the CUDA language or its runtime. */
export interface ReferenceEntry {
  readonly name: string;
  readonly kind: "variable" | "qualifier" | "type" | "function" | "constant" | "error";
  /** Where it may be used. */
  readonly side: "host" | "device" | "both";
  readonly signatures: readonly string[];
  /** Plain text; only what stands in backticks is code. */
  readonly summary: string;
  readonly pitfall?: string;
  /** The toolkit header that it was read from; absent for our own texts. */
  readonly header?: string;
  /** What the header says of each parameter, by name. */
  readonly parameters?: ReadonlyMap<string, string>;
}

/** The names that an installed toolkit's headers declare. */
export interface ToolkitReference {
  entries(): ReadonlyMap<string, ReferenceEntry>;
}

export interface ReferenceOptions {
  readonly toolkit?: ToolkitReference;
  /** clangd or Microsoft's C++ extension serves this file too: leave out what they show. */
  readonly besideCppTools?: boolean;
}

export interface HoverOptions extends ReferenceOptions {
  readonly indexRange: boolean;
}

export interface Hover {
  readonly location: Location;
  readonly markdown: string;
}

export interface InlayHintOptions {
  readonly transactions: boolean;
  readonly launchSize: boolean;
  readonly launchParameters: boolean;
}

export interface InlayHint {
  readonly offset: number;
  /** A `parameter` stands before its argument and wants a space after it; the others want one before. */
  readonly kind: "transactions" | "launch-size" | "parameter";
  readonly label: string;
  /** Plain text. */
  readonly tooltip?: string;
}

export interface Completion {
  readonly label: string;
  readonly kind: ReferenceEntry["kind"] | "field" | "launch" | "word";
  readonly detail?: string;
  /** What the text replaces. */
  readonly replaces: Location;
  /** Plain text to insert. */
  readonly text: string;
  /** The same in snippet syntax, for clients that have it. */
  readonly snippet?: string;
  readonly filterText?: string;
  readonly sortText: string;
  /** Pass this to `completionDocumentation` when the client asks for the item's details. */
  readonly reference?: string;
}

export interface Signature {
  readonly label: string;
  readonly markdown?: string;
  /** `start` and `end` are offsets into `label`. */
  readonly parameters: readonly { readonly start: number; readonly end: number; readonly markdown?: string }[];
}

export interface SignatureHelp {
  readonly signatures: readonly Signature[];
  readonly activeSignature: number;
  readonly activeParameter: number;
}

export interface OutlineSymbol {
  readonly name: string;
  readonly kind: "kernel" | "device-function" | "host-function";
  readonly detail: string;
  readonly location: Location;
  /** Always inside `location`. */
  readonly nameLocation: Location;
}

export type CodeLens =
  | { readonly kind: "main"; readonly location: Location }
  /** The function that a coding exercise is tested through. */
  | { readonly kind: "exercise"; readonly location: Location; readonly name: string }
  | {
      readonly kind: "kernel";
      /** Of the kernel's name. */
      readonly location: Location;
      readonly name: string;
      readonly block: Dim3;
      readonly isBlockAssumed: boolean;
      /** Dynamic shared memory of a launch with that block, where the program fixes it. */
      readonly dynamicSharedBytes?: number;
      /** Its launches in this unit. */
      readonly launches: readonly Location[];
    };
