import type { ProcessRequest, ProcessResult, System } from "./system";

/** With the time that ending a stuck process can take, this stays under ten seconds. */
export const PROBE_TIMEOUT_MS = 7000;

/** Asks a tool a question that it should answer at once. */
export function probe(
  system: System,
  file: string,
  args: readonly string[],
  options: Partial<ProcessRequest> = {},
): Promise<ProcessResult> {
  return system.run({ file, args, timeoutMs: PROBE_TIMEOUT_MS, outputLimit: 500_000, ...options });
}

/** The start of a tool's output, fit to show. */
export function excerpt(output: string): string {
  const printable = output.slice(0, 2000).replace(/[^\P{Cc}\n]/gu, "");
  return printable.trim().split("\n").slice(0, 6).join("\n").slice(0, 600);
}
