// What the preprocessor takes and gives.
import type { SourceFile } from "./file";
import type { MacroChange } from "./macro";
import type { Side, Target } from "./platform";
import type { Work } from "./segment";
import type { StretchedTokens } from "./stretch";

export interface ReadingOptions extends Target {
  readonly includePaths: readonly string[];
  /** Read before the file, as with nvcc's `-include`. */
  readonly preIncludes?: readonly string[];
  /** Undefined where there is no such file. The same object for an unchanged file saves reading it again. */
  load(path: string): SourceFile | undefined;
}

export interface Preprocessed extends StretchedTokens {
  readonly headers: readonly SourceFile[];
  readonly history: History;
}

/** What a reading depended on, and what it takes to resume it at any stretch. */
export interface History {
  readonly side: Side;
  readonly flags: string;
  readonly loaded: ReadonlyMap<string, SourceFile | undefined>;
  readonly macroChanges: readonly MacroChange[];
  readonly work: Work;
  /** False where it passed a limit, or the file includes itself. */
  readonly canResume: boolean;
}

/** Equal for options that read a file alike. */
export function flagsOf({ includePaths, preIncludes, defines, platform }: ReadingOptions): string {
  return JSON.stringify([includePaths, preIncludes, defines, platform]);
}
