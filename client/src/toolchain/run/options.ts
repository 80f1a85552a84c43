import type { BaselineChoice, RunMode, SanitizerTool } from "../report/types";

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
}

/** Where the program's input and output go. */
export type Console =
  | { readonly kind: "inherited" }
  | {
      readonly kind: "streamed";
      /** Whole lines as the user enters them; its end is the end of the program's input. */
      readonly input?: NodeJS.ReadableStream;
      /** Text as the program writes it, with its own line ends. */
      readonly onOutput: (text: string, stream: "stdout" | "stderr") => void;
    };

export type RunProgress =
  | { readonly kind: "building" }
  | { readonly kind: "built"; readonly commandLine: string; readonly wasCached: boolean }
  | { readonly kind: "preparing-tracer" }
  /** Once for each start of the program. Only the first shows its output. */
  | { readonly kind: "running"; readonly step: number; readonly steps: number; readonly tool?: SanitizerTool }
  | { readonly kind: "timing-baseline" };
