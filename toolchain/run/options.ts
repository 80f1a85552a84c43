import type { Readable } from "node:stream";
import type { BuildRequest, BuildResult, BuiltProgram } from "../build/types";
import type { Explanation, ToolchainChoice } from "../find/types";
import type { BaselineChoice, Report, RunMode, SanitizerTool } from "../report/types";
import type { ProcessRequest, ProcessResult } from "../system/system";

/** The part of the analyser's KernelSummary that a profile sets beside its measurement. */
export interface PredictedKernel {
  readonly name: string;
  readonly accesses: readonly { readonly space: string; readonly op: string; readonly transactions: number | null }[];
}

export interface RunOptions {
  /** `trace` unless given. */
  readonly mode?: RunMode;
  readonly args?: readonly string[];
  /** Added to the environment. */
  readonly env?: Readonly<Record<string, string>>;
  /** The folder of the source file or executable, unless given. */
  readonly cwd?: string;
  /** An index as nvidia-smi lists it, or a UUID. */
  readonly gpu?: string;
  /** For each start of the program. */
  readonly timeLimitSeconds?: number;
  /** A command line to put in front of the program, such as `srun --gres=gpu:1`. */
  readonly launcher?: string;
  /** Where the tracer and its records are put; a launcher's machine must see it under the same path. */
  readonly traceFolder?: string;
  /** False runs the program with nothing injected. */
  readonly isTraced?: boolean;
  readonly baseline?: BaselineChoice;
  /** For `benchmark`. */
  readonly repeats?: number;
  /** For `sanitize`; all four unless given. */
  readonly sanitizerTools?: readonly SanitizerTool[];
  /** For `profile`. */
  readonly predictions?: readonly PredictedKernel[];
  /** For `emulate`: the most that the program may allocate. By default it follows from the machine's memory. */
  readonly memoryLimitBytes?: number;
}

/** Where the program's input and output go. */
export type Console =
  | { readonly kind: "inherited" }
  | {
      readonly kind: "streamed";
      /** Whole lines as the user enters them; its end is the end of the program's input. */
      readonly input?: Readable;
      /** Text as the program writes it, with its own line ends. */
      readonly onOutput: (text: string, stream: "stdout" | "stderr") => void;
    }
  | {
      readonly kind: "terminal";
      /** Starts the program in a terminal of the caller's. `startedAtMs` is since the epoch, if it is known exactly. */
      readonly launch: (request: ProcessRequest) => Promise<ProcessResult & { readonly startedAtMs?: number }>;
    };

export type RunProgress =
  | { readonly kind: "building" }
  | { readonly kind: "built"; readonly build: BuiltProgram }
  | { readonly kind: "preparing-tracer" }
  /** Once for each start of the program. Only the first shows its output. */
  | { readonly kind: "running"; readonly step: number; readonly steps: number; readonly tool?: SanitizerTool }
  | { readonly kind: "timing-baseline" }
  /** Once for each toolkit and host compiler. */
  | { readonly kind: "preparing-emulator" }
  /** Before the run for the program's kernels; in a large program, for each kernel at its first launch. */
  | { readonly kind: "translating"; readonly kernel?: string }
  /** A few times a second, while one launch takes long. */
  | { readonly kind: "emulating"; readonly kernel: string; readonly blocksDone: number; readonly blocks: number };

export type RunTarget =
  | { readonly kind: "source"; readonly build: BuildRequest }
  /** A Python file, for the chosen interpreter. */
  | { readonly kind: "script"; readonly path: string; readonly choice?: ToolchainChoice }
  /** A name with no folder is also looked for on PATH. */
  | { readonly kind: "executable"; readonly path: string; readonly choice?: ToolchainChoice };

export interface RunRequest extends RunOptions {
  readonly target: RunTarget;
  /** The folder that holds client/tracer. */
  readonly packageRoot: string;
  readonly console: Console;
  /** Ends the build, or the program's whole process tree. What was recorded until then is kept. */
  readonly signal?: AbortSignal;
  readonly onProgress?: (progress: RunProgress) => void;
}

export type RunResult =
  | { readonly status: "not-built"; readonly build: BuildResult }
  | {
      readonly status: "not-started";
      /** `request` is a path or an option that cannot be used. */
      readonly blame: "no-gpu" | "request";
      readonly explanation: Explanation;
      readonly build?: BuiltProgram;
    }
  | { readonly status: "ran"; readonly report: Report; readonly build?: BuiltProgram };
