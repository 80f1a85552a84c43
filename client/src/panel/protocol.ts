// Every message between the extension and the panel's pages. Plain JSON in both directions.
import type { l10nJsonFormat } from "@vscode/l10n";
import type { InspectionOptions, Picture } from "../../../server/src/analysis/summary";

export type PageName = "run" | "environment" | "warp";

/** What ptxas reported for a kernel, from which the page works out occupancy over block size. */
export interface KernelResources {
  readonly kernel: string;
  /** Such as `sm_90`. */
  readonly arch: string;
  readonly registers: number;
  /** Static and dynamic shared memory of a block, in bytes. */
  readonly sharedBytes: number;
  /** Threads a block in the program's launch, where it fixes them. */
  readonly blockSize?: number;
}

export interface WarpState {
  /** The picture at the cursor, or the last good one. */
  readonly picture?: Picture;
  /** The code or the cursor has moved on, and gave no new picture. */
  readonly isStale: boolean;
  /** Where the picture's access or launch is written. */
  readonly source?: SourcePlace;
  /** For the kernel at the cursor. Absent with no toolkit. */
  readonly resources?: KernelResources;
}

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

export type HostMessage = Init | { readonly type: "warp"; readonly state: WarpState };

/** Buttons that carry no data. The extension maps each to a command. */
export type Action =
  | "run"
  | "stop"
  | "sanitize"
  | "profile"
  | "benchmark"
  | "setCpuBaseline"
  | "openReport"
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

export type PageMessage =
  /** The page has loaded and holds nothing: answer with `init`, then its state. */
  | { readonly type: "ready" }
  | { readonly type: "action"; readonly action: Action }
  | { readonly type: "openSource"; readonly place: SourcePlace }
  /** Go to a kernel's definition, for a kernel whose place the report does not give. */
  | { readonly type: "openKernel"; readonly name: string }
  | { readonly type: "copy"; readonly text: string }
  /** Draw the picture again with these options, which replace the earlier ones. */
  | { readonly type: "inspect"; readonly options: InspectionOptions }
  | { readonly type: "showRun"; readonly id: string }
  /** Compare later runs with this one; with no id, with the previous run again. */
  | { readonly type: "pinRun"; readonly id?: string };
