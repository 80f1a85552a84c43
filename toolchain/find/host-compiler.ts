import type { Environment } from "../system/system";
import type { CompilerLimits } from "./compiler-limits";
import type { CompilerIdentity } from "./types";

export interface HostCompiler extends CompilerIdentity {
  /** The whole environment to compile in; for MSVC, that of vcvarsall.bat x64. */
  readonly env: Environment;
  /** What makes nvcc use this compiler. */
  readonly nvccFlags: readonly string[];
  /** Of the compiler's messages, by iconv-lite's names. */
  readonly outputEncoding: string;
}

export type CompilerProblem =
  "absent" | "chosen-absent" | "unreadable" | "no-cpp-workload" | "32-bit" | "environment-failed" | "no-windows-sdk";

export type CompilerSearch = { readonly limits: CompilerLimits; readonly someHung?: boolean } & (
  | {
      readonly kind: "found";
      /** A supported one if there is any, unless the user chose another. */
      readonly compiler: HostCompiler;
      /** What nvcc would take if it were typed in a terminal, when that one would fail. */
      readonly unfitDefault?: CompilerIdentity & { readonly is32Bit?: boolean };
    }
  | { readonly kind: "missing"; readonly problem: CompilerProblem; readonly detail?: string }
);
