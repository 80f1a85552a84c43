// What the preprocessor takes and gives.
import type { Location, SourceFile } from "./file";
import type { Macro } from "./macro";
import type { ReadingProblem } from "./problem";
import type { StrayCharacter } from "./stray";
import type { StretchedTokens } from "./stretch";

export interface ReadingOptions {
  readonly includePaths: readonly string[];
  readonly defines: Readonly<Record<string, string>>;
  /** Undefined where there is no such file. The same object for an unchanged file saves reading it again. */
  load(path: string): SourceFile | undefined;
}

export interface Preprocessed extends StretchedTokens {
  readonly headers: readonly SourceFile[];
  readonly strayCharacters: readonly StrayCharacter[];
  readonly problems: readonly ReadingProblem[];
  readonly namesInSkippedCode: readonly { readonly name: string; readonly location: Location }[];
  /** Indices of the tokens where `#pragma pack` starts and stops changing the layout of records. */
  readonly packingChanges: readonly number[];
  readonly history: History;
}

/** What a reading depended on, and what it takes to resume it at any stretch. */
export interface History {
  readonly flags: Omit<ReadingOptions, "load">;
  readonly loaded: ReadonlyMap<string, SourceFile | undefined>;
  /** In order. An `#undef` has no macro. */
  readonly macroChanges: readonly MacroChange[];
  /** What has been counted against the limits. */
  readonly work: { readonly tokensEntered: number; readonly tokensProduced: number; readonly characters: number };
  readonly hasUsedLine: boolean;
  readonly includesItself: boolean;
}

export type MacroChange = readonly [name: string, macro: Macro | undefined];
