// The messages that Warpwise adds to the protocol, typed once for both sides. Imports only types, so that a client
// can use it without bundling the server.
import type { Position, Range } from "vscode-languageserver";
import type { AccessSummary, Dim3, InspectionOptions, KernelSummary, Picture } from "../analysis/summary";
import type { Planner } from "../features/harness/planner";
import type { WrittenAccess } from "../features/measured";
import type { CompileOptions } from "../workspace/compile-commands";

export type { CompileOptions };

interface DocumentParams {
  readonly textDocument: { readonly uri: string };
}

export interface PictureParams extends DocumentParams {
  readonly position: Position;
  readonly options?: InspectionOptions;
}

export interface PictureResult {
  /** Null where the position is on no access or launch. */
  readonly picture: Picture | null;
  /** The position is in a function that does not parse just now, so a view should keep its last picture. */
  readonly isUnreadable: boolean;
}

export interface DocumentKernel {
  readonly name: string;
  readonly nameRange: Range;
  readonly range: Range;
  readonly isTemplate: boolean;
  readonly block: Dim3;
  /** No launch fixes the block's shape. */
  readonly isBlockAssumed: boolean;
  /** Dynamic shared memory, where a launch fixes it. */
  readonly sharedBytes?: number;
  readonly skipped?: KernelSummary["skipped"];
  readonly accesses: readonly Pick<AccessSummary, "space" | "op" | "transactions" | "ideal">[];
}

export interface DocumentAccess extends WrittenAccess {
  readonly range: Range;
  /** Where a hint about it stands. */
  readonly hintPosition: Position;
  /** False where its address depends on data. */
  readonly isPredicted: boolean;
}

export interface DeviceSources {
  /** The files to compile in the document's place, since they include it and use its kernels. */
  readonly includers: readonly string[];
  /** By URI, a digest of each text that the compiler will read. */
  readonly inputs: Readonly<Record<string, string>>;
}

export interface CheckWorkspaceParams {
  /** Where the server reports `$/progress`. Without one it creates its own, if the client shows progress. */
  readonly workDoneToken?: string | number;
}

export interface CheckWorkspaceResult {
  readonly files: number;
  readonly findings: { readonly error: number; readonly warning: number; readonly info: number; readonly hint: number };
  readonly kernels: { readonly analysed: number; readonly skipped: number };
  /** How many other things a limit left unchecked. Each is a diagnostic. */
  readonly unchecked: number;
  /** Files that could not be checked. */
  readonly refused: readonly { readonly uri: string; readonly message: string }[];
  readonly wasCancelled: boolean;
}

/** One call of a method of `Planner`. */
export interface PlannerParams extends DocumentParams {
  readonly method: keyof Planner;
  readonly args: readonly unknown[];
}

export interface PlannerResult {
  readonly answer?: unknown;
  /** Why what was asked for cannot be done. */
  readonly refusal?: string;
}

export interface Requests {
  /** Plans a harness or a tuning for a kernel of a document. */
  "warpwise/planner": { params: PlannerParams; result: PlannerResult };
  /** What the warp view draws at a position. */
  "warpwise/picture": { params: PictureParams; result: PictureResult };
  /** The kernels that a document defines. */
  "warpwise/kernels": { params: DocumentParams; result: readonly DocumentKernel[] };
  /** The memory accesses that are written in a document, each once. */
  "warpwise/accesses": { params: DocumentParams; result: readonly DocumentAccess[] };
  /** What to compile for a document's GPU code. */
  "warpwise/deviceSources": { params: DocumentParams; result: DeviceSources };
  /** Checks every file and publishes the diagnostics of those that are not open. Can be cancelled. */
  "warpwise/checkWorkspace": { params: CheckWorkspaceParams; result: CheckWorkspaceResult };
  /** The -I and -D of a file, from the settings, warpwise.json and compile_commands.json together. */
  "warpwise/compileOptions": { params: DocumentParams; result: CompileOptions };
  /** A rule's page as Markdown, in the client's language; null for an unknown rule. */
  "warpwise/rulePage": { params: { readonly rule: string }; result: string | null };
}

export type ParamsOf<Method extends keyof Requests> = Requests[Method]["params"];
export type ResultOf<Method extends keyof Requests> = Requests[Method]["result"];

/** `initializationOptions`. Every field may be left out. */
export interface InitializationOptions {
  /** The `warpwise` section, for clients that do not answer `workspace/configuration`. */
  readonly settings?: unknown;
  /** The CUDA toolkit's include folder, whose headers give hovers. `warpwise/toolkit` changes it later. */
  readonly toolkitInclude?: string;
  /** Another C++ language server is at work on the same files, so leave out what it shows. */
  readonly hasCppServer?: boolean;
  /** The client implements the commands that code lenses name, such as `warpwise.run`. */
  readonly hasCommands?: boolean;
  /** The client wants `warpwise/changed`. */
  readonly followsChanges?: boolean;
  /** The server before this one had checked the workspace, so this one brings those findings back. */
  readonly hasCheckedWorkspace?: boolean;
}

export interface Notifications {
  /** From the server: a file or a setting has changed, so its answers may have. */
  "warpwise/changed": undefined;
  /** From the client. */
  "warpwise/toolkit": { readonly toolkitInclude: string | null };
}
