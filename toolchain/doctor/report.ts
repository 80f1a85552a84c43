// Plain data, so that the webview can use these types. Every text is already in the user's language.
import type { CompilerIdentity, Gpu } from "../find/types";

export type CheckStatus = "ok" | "warn" | "fail" | "skip";

export type CheckId =
  | "driver"
  | "gpu"
  | "pytorch"
  | "cupy"
  | "toolkit"
  | "compatibility"
  | "host-compiler"
  | "paths"
  | "cudnn"
  | "cupti"
  | "sanitizer"
  | "profiler"
  | "smoke-test";

export interface Check {
  readonly id: CheckId;
  readonly title: string;
  readonly status: CheckStatus;
  readonly summary: string;
  /** Each "warn" and "fail" has one. */
  readonly fix?: string;
  /** The fix as lines to paste into this system's shell. Warpwise never runs it. */
  readonly command?: string;
  /** A stable name for what is wrong, such as "driver-not-loaded". */
  readonly problem?: string;
  /** A tool's own words. */
  readonly detail?: string;
}

/** One box in the picture GPU → driver → toolkit → host compiler. */
export interface ChainLink {
  readonly id: "gpu" | "driver" | "toolkit" | "host-compiler";
  readonly title: string;
  readonly status: CheckStatus;
  /** Such as "CUDA 13.0", or "not found". */
  readonly value: string;
  /** Such as "runs CUDA up to 13.0". */
  readonly note?: string;
  /** Whether this link suits the one before it; "skip" when one of the two is missing. The first link has none. */
  readonly fit?: CheckStatus;
}

export interface ToolkitEntry {
  readonly root: string;
  readonly nvcc: string;
  readonly version: string;
  readonly selected: boolean;
}

export interface VariableEntry {
  readonly name: "PATH" | "CUDA_HOME" | "CUDA_PATH" | "LD_LIBRARY_PATH";
  /** "other": set, but to no toolkit. "dangling": to a CUDA folder that does not exist. */
  readonly state: "unset" | "toolkit" | "other" | "dangling";
  /** The entry that decides; absent when no entry has to do with CUDA. */
  readonly value?: string;
  /** Of the toolkit that it points to. */
  readonly root?: string;
  readonly version?: string;
}

export interface DoctorReport {
  readonly version: 1;
  /** The worst of the checks. */
  readonly status: "ok" | "warn" | "fail";
  /** Failures first, then warnings; among them, a cause comes before its effects. */
  readonly checks: readonly Check[];
  /** The first check, when something is wrong. */
  readonly rootCause?: CheckId;
  readonly chain: readonly ChainLink[];
  readonly system: {
    readonly kind: "linux" | "wsl" | "windows" | "macos";
    readonly name: string;
    readonly container: boolean;
  };
  readonly gpus: readonly Gpu[];
  readonly selectedGpu?: number;
  /** `cudaCeiling` is nvidia-smi's "CUDA Version": the newest CUDA that the driver runs, not what is installed. */
  readonly driver?: { readonly version?: string; readonly cudaCeiling?: string };
  readonly toolkits: readonly ToolkitEntry[];
  readonly variables: readonly VariableEntry[];
  readonly hostCompiler?: CompilerIdentity;
}
