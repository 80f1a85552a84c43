// What the Kernel page shows, and what it may ask for. Plain JSON.
import type { Knob } from "../../../server/src/api";
import type { BuildDiagnostic, Explanation, KernelRun, Tuning } from "../../../toolchain/api";

export interface ChosenKernel {
  readonly file: string;
  readonly name: string;
  readonly line: number;
}

/** What the user has changed. Each is text as it was typed. */
export interface KernelWishes {
  readonly values: Readonly<Record<string, string>>;
  readonly block?: string;
  readonly reference?: string;
  readonly tolerance?: string;
  /** Outputs that are only scratch, and are not compared. */
  readonly ignored?: readonly string[];
  readonly isLarge?: boolean;
}

export type KernelActivity =
  | { readonly kind: "idle" }
  | { readonly kind: "busy"; readonly step: string }
  | { readonly kind: "build-failed"; readonly diagnostics: readonly BuildDiagnostic[] }
  | { readonly kind: "refused"; readonly explanation: Explanation };

/** A call as it is planned, whether or not it has been made. */
export type PlannedCall = Pick<KernelRun, "values" | "buffers" | "notes" | "caveat" | "launch">;

export interface KernelState {
  readonly isTrusted: boolean;
  readonly hasNoGpu: boolean;
  readonly kernel?: ChosenKernel;
  readonly tab: "run" | "tune";
  readonly activity: KernelActivity;
  readonly wishes: KernelWishes;
  /** The host functions and other kernels that its output can be compared with. */
  readonly references: readonly string[];
  readonly call?: PlannedCall;
  readonly run?: KernelRun;
  readonly isRunStale: boolean;
  /** The end of what the kernel printed. */
  readonly printed: string;
  /** When the pinned run was made. */
  readonly pinnedAt?: string;
  readonly tunable?: { readonly call: PlannedCall; readonly knobs: readonly Knob[] };
  readonly tuning?: Tuning;
  readonly isTuningStale: boolean;
  /** What came of applying a variant. */
  readonly applied?: readonly string[];
  /** The file that the report on show was opened from. */
  readonly fileName?: string;
}

export type KernelRequest =
  | { readonly kind: "run"; readonly wishes: KernelWishes; readonly onCpu?: boolean }
  | { readonly kind: "keep"; readonly wishes: KernelWishes }
  | {
      readonly kind: "tune";
      readonly wishes: KernelWishes;
      readonly sweeps: Readonly<Record<string, readonly string[]>>;
    }
  | { readonly kind: "apply"; readonly variant: number }
  | { readonly kind: "show"; readonly tab: KernelState["tab"] }
  | { readonly kind: "choose" | "stop" | "pin" | "unpin" | "save" };
