// Every message between the extension and the panel's pages. Plain JSON in both directions.
import type { l10nJsonFormat } from "@vscode/l10n";
import type { InspectionOptions } from "../../../server/src/api";
import type {
  BuildDiagnostic,
  Comparison,
  DoctorReport,
  Explanation,
  GpuStatus,
  Outcome,
  Report,
  RunMode,
} from "../../../toolchain/api";
import type { KernelRequest, KernelState } from "../harness/state";
import type { WarpState } from "./warp-state";

export type PageName = "run" | "environment" | "warp" | "kernel";

/** Line and column start at 1. */
export interface SourcePlace {
  readonly file: string;
  readonly line: number;
  readonly column?: number;
}

export interface Init {
  readonly type: "init";
  readonly page: PageName;
  /** `vscode.env.language`. */
  readonly language: string;
  /** `vscode.l10n.bundle`; absent in English. */
  readonly bundle?: l10nJsonFormat;
  /** The page fills an editor tab, so it need not offer to open one. */
  readonly isInEditor?: boolean;
}

/** What is happening now, or what kept the last attempt from giving a report. `program` is its name. */
export type RunActivity =
  | { readonly kind: "idle" }
  | { readonly kind: "building"; readonly program: string; readonly step?: string }
  | {
      readonly kind: "running";
      readonly program: string;
      readonly mode: RunMode;
      /** Of a benchmark's repeats, the sanitizer's tools, or the blocks of the kernel that is on the CPU. */
      readonly progress?: { readonly done: number; readonly total: number; readonly kernel?: string };
    }
  | {
      readonly kind: "build-failed";
      readonly program: string;
      readonly diagnostics: readonly BuildDiagnostic[];
      readonly isStale?: boolean;
    }
  /** No toolkit, no GPU, a report that cannot be read, and the like. */
  | { readonly kind: "refused"; readonly explanation: Explanation };

export function isBusy({ kind }: RunActivity): boolean {
  return kind === "building" || kind === "running";
}

/** One line of a program's history. */
export interface PastRun {
  readonly id: string;
  /** ISO 8601. */
  readonly createdAt: string;
  readonly mode: RunMode;
  readonly outcome: Outcome;
  readonly wallNs: number;
  readonly kernelsNs?: number;
  /** How many failures, leaks and sanitizer findings it had. */
  readonly problems?: number;
  /** The sanitizer or the profiler gave nothing. */
  readonly isUnchecked?: boolean;
}

export interface RunState {
  readonly isTrusted: boolean;
  readonly activity: RunActivity;
  /** The source has been edited since the report on show. */
  readonly isStale: boolean;
  /** The name of the program that the buttons run. */
  readonly program?: string;
  /** Known to have neither a GPU nor a launcher, so that Run uses the CPU. */
  readonly hasNoGpu?: boolean;
  /** The current program is a Python script, which cannot run on the CPU. */
  readonly isScript?: boolean;
  /** The name of the file that the report on show was opened from. */
  readonly fileName?: string;
  /** The user's own runs of the program `historyOf`, newest first. */
  readonly history: readonly PastRun[];
  readonly historyOf?: string;
  readonly pinnedId?: string;
  /** `compareReports(that, shown)`. */
  readonly comparison?: { readonly against: ComparedRun; readonly result: Comparison };
  /** Why the run that the user pinned or chose is not the one in `comparison`. */
  readonly notCompared?: string;
}

export interface ComparedRun {
  readonly kind: "previous" | "pinned" | "chosen";
  readonly createdAt: string;
  readonly fileName?: string;
}

export interface EnvironmentState {
  readonly isTrusted: boolean;
  readonly activity: "idle" | "checking" | "smoke-test";
  /** The last one, kept on show while a new check runs. */
  readonly report?: DoctorReport;
  /** Why the last check could not be made at all. */
  readonly error?: string;
}

export type HostMessage =
  | Init
  | { readonly type: "run"; readonly state: RunState }
  /** Apart from the state because it can be megabytes: send it only when it changes. */
  | { readonly type: "report"; readonly report?: Report }
  | { readonly type: "environment"; readonly state: EnvironmentState }
  /** Polled while the Environment page is visible. */
  | { readonly type: "gpuStatus"; readonly status: GpuStatus }
  | { readonly type: "kernel"; readonly state: KernelState }
  | { readonly type: "warp"; readonly state: WarpState };

/** Buttons that carry no data. The extension maps each to a command. */
export type Action =
  | "run"
  | "runOnCpu"
  | "stop"
  | "sanitize"
  | "profile"
  | "benchmark"
  | "compare"
  | "openReport"
  | "closeReport"
  | "exportReport"
  | "exportTrace"
  | "openInEditor"
  | "showTerminal"
  | "showProblems"
  | "showEnvironment"
  | "newProject"
  | "manageTrust"
  | "checkEnvironment"
  | "smokeTest"
  | "copyEnvironmentReport"
  | "selectToolkit"
  | "selectGpu";

/** Buttons that act on the program of the report on show, which need not be the current one. */
export type ReportAction = "findFault" | "runOnCpu" | "setCpuBaseline";

export type PageMessage =
  /** The page has loaded and holds nothing: answer with `init`, then its state. */
  | { readonly type: "ready" }
  | { readonly type: "action"; readonly action: Action }
  | { readonly type: "forReport"; readonly action: ReportAction }
  | { readonly type: "openSource"; readonly place: SourcePlace }
  /** Go to a kernel's definition, for a kernel whose place the report does not give. */
  | { readonly type: "openKernel"; readonly name: string }
  | { readonly type: "copy"; readonly text: string }
  /** Draw the picture again with these options, which replace the earlier ones. */
  | { readonly type: "inspect"; readonly options: InspectionOptions }
  | { readonly type: "kernel"; readonly request: KernelRequest }
  | { readonly type: "showRun"; readonly id: string }
  /** Compare later runs with this one; with no id, with the previous run again. */
  | { readonly type: "pinRun"; readonly id?: string };
