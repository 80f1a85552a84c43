import { commandLine } from "../system/shell";
import type { ProcessRequest, System } from "../system/system";
import type { BuildOptions, BuildProgress } from "./types";

/** Runs a build's commands, and keeps them and their output. */
export interface Journal {
  run(request: ProcessRequest): Promise<{ readonly succeeded: boolean; readonly output: string }>;
  readonly commands: readonly string[];
  readonly signal?: AbortSignal;
}

export function createJournal(system: System, { onCommand, onOutput, signal }: BuildOptions & BuildProgress): Journal {
  const commands: string[] = [];
  return {
    commands,
    signal,
    async run(request) {
      if (signal?.aborted) return { succeeded: false, output: "" };
      const command = commandLine(system.platform, request.file, request.args);
      commands.push(command);
      onCommand?.(command);
      const result = await system.run({ ...request, signal, onOutput });
      const output = result.outcome === "not-started" ? result.stderr : result.output;
      return {
        succeeded: result.exitCode === 0,
        output: result.signal ? `${output}\n${request.file}: ${result.signal}` : output,
      };
    },
  };
}
