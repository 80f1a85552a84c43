import type { BuildDiagnostic, BuildOptions } from "../build/types";
import type { Explanation } from "../find/types";

export interface DeviceCodeRequest extends BuildOptions {
  readonly file: string;
  /** One that the file includes. A listing is then of that header's code alone, and linked to its lines. */
  readonly header?: string;
}

/** What ptxas reports for one kernel. A template has one entry for each instantiation. */
export interface KernelResources {
  /** As written in the source, without namespace or template arguments. */
  readonly name: string;
  /** With its namespaces, such as "blas::gemm". */
  readonly qualifiedName: string;
  /** With its template arguments too, where the toolkit can tell them: "blas::gemm<float, 16>". */
  readonly fullName?: string;
  readonly mangledName: string;
  /** Where the kernel is defined. */
  readonly file?: string;
  readonly line?: number;
  readonly registers: number;
  /** Static shared memory; a launch may ask for more. */
  readonly sharedBytes: number;
  readonly stackBytes: number;
  readonly spillStoreBytes: number;
  readonly spillLoadBytes: number;
}

export interface Listing {
  readonly language: "ptx" | "sass";
  readonly text: string;
  /** For each line of `text`, from the first: the line of the requested file or header that it came from (from 1), or null. */
  readonly sourceLines: readonly (number | null)[];
}

export type DeviceCodeResult<Value> =
  | ({ readonly status: "ok"; readonly arch: string } & Value)
  | { readonly status: "failed"; readonly diagnostics: readonly BuildDiagnostic[] }
  | { readonly status: "aborted" }
  | { readonly status: "refused"; readonly explanation: Explanation };
