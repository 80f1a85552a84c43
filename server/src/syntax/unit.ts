import type { Location, SourceFile } from "../source/file";
import type { ReadingProblem } from "../source/problem";
import type { StrayCharacter } from "../source/stray";
import type { Declaration, Span } from "./ir";

export type { ReadingProblem, StrayCharacter };

/** A file after preprocessing, with the headers it includes. */
export interface TranslationUnit {
  readonly file: SourceFile;
  readonly headers: readonly SourceFile[];
  /** The compute capability that it is built for, such as 86, where its flags say. */
  readonly capability?: number;
  /**
   * In order, out of their namespaces and `extern "C"` blocks. Unchanged chunks keep the same objects.
   * Host functions are as nvcc's host pass reads them, with `__CUDA_ARCH__` undefined, and all else as the device's does.
   */
  readonly declarations: readonly Declaration[];
  /** The same, with classes, constants and `__host__ __device__` functions as the host sees them. Often the very list. */
  readonly hostDeclarations: readonly Declaration[];
  /** Kernels whose declaration did not parse at all. */
  readonly unreadableKernels: readonly { readonly name: string; readonly location: Location }[];
  readonly strayCharacters: readonly StrayCharacter[];
  readonly problems: readonly ReadingProblem[];
  /** What an `#if` left out, where its condition tested a macro that the files do not define. */
  readonly unreadBranches: readonly Location[];
  /** The names in the code of `unreadBranches`. */
  readonly namesInSkippedCode: readonly { readonly name: string; readonly location: Location }[];
  /** Where the user sees a span: a macro's argument where it is written, a macro's body at the macro's use. */
  locate(span: Span): Location;
  /** Whether `locate(span)` holds exactly the span's own text, so that an edit there changes nothing else. */
  isEditable(span: Span): boolean;
  /** Whether the span's chunk belongs to this unit. */
  owns(span: Span): boolean;
  /** The span's tokens after macro expansion. */
  tokens(span: Span): readonly string[];
}
