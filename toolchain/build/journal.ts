import * as l10n from "@vscode/l10n";
import { commandLine } from "../system/shell";
import type { ProcessRequest, ProcessResult, System } from "../system/system";
import { Refusal } from "./refusal";
import type { BuildOptions, BuildProgress } from "./types";

/** Runs a build's commands, and keeps them and their output. */
export interface Journal {
  run(request: ProcessRequest): Promise<{ readonly succeeded: boolean; readonly output: string }>;
  readonly commands: readonly string[];
  readonly signal?: AbortSignal;
}

/** For each command. */
export type Limits = Required<Pick<ProcessRequest, "timeoutMs" | "memoryLimitBytes">>;

const MIB = 1 << 20;

/** For a compilation that nobody watches, and so nobody would stop. */
export const UNATTENDED_LIMITS: Limits = { timeoutMs: 300_000, memoryLimitBytes: 4096 * MIB };

/** As gcc, clang, nvcc's front end, cicc and ptxas say it. */
const OUT_OF_MEMORY =
  /^\S.*(?:out of memory|memory exhausted|bad_alloc|memory allocation failure|cannot allocate memory)/im;

function refuseOverrun({ outcome, exitCode, output }: ProcessResult, { timeoutMs, memoryLimitBytes }: Limits): void {
  const cause =
    outcome === "timed-out"
      ? l10n.t("The compiler was stopped after {0} s.", timeoutMs / 1000)
      : exitCode !== 0 && OUT_OF_MEMORY.test(output)
        ? l10n.t("The compiler was stopped at {0} MiB of memory.", memoryLimitBytes / MIB)
        : undefined;
  if (cause)
    throw new Refusal({
      cause,
      cure: l10n.t("Look for a header or a template that never ends. Building the program has no such limit."),
    });
}

export function createJournal(
  system: System,
  { onCommand, onOutput, signal }: BuildOptions & BuildProgress,
  limits?: Limits,
): Journal {
  const commands: string[] = [];
  return {
    commands,
    signal,
    async run(request) {
      if (signal?.aborted) return { succeeded: false, output: "" };
      const command = commandLine(system.platform, request.file, request.args);
      commands.push(command);
      onCommand?.(command);
      const result = await system.run({ ...request, ...limits, signal, onOutput });
      if (limits) refuseOverrun(result, limits);
      const output = result.outcome === "not-started" ? result.stderr : result.output;
      return {
        succeeded: result.exitCode === 0,
        output: result.signal ? `${output}\n${request.file}: ${result.signal}` : output,
      };
    },
  };
}
