// The process that a terminal starts. It runs one program there as the command line would, and leaves the result in a
// file: a terminal itself reports neither signals nor exact times.   node launcher.cjs REQUEST.json RESULT.json
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { runProcess, type ProcessRequest, type ProcessResult } from "../../../toolchain/api";
import { styledLine } from "./style";

export interface LaunchResult extends ProcessResult {
  /** Since the epoch. */
  readonly startedAtMs?: number;
  /** The user closed the terminal. */
  readonly wasClosed?: boolean;
}

export interface LaunchRequest extends Pick<ProcessRequest, "file" | "args" | "cwd" | "env" | "timeoutMs"> {
  /** Shown above the program's output. */
  readonly heading: string;
}

async function main(requestFile: string, resultFile: string): Promise<void> {
  // The user restarted the terminal's task, and the run that it belonged to is over.
  if (!existsSync(requestFile)) return;
  const { heading, ...request } = JSON.parse(readFileSync(requestFile, "utf8")) as LaunchRequest;
  const stop = new AbortController();
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"]) process.on(name, () => stop.abort());
  writeFileSync(1, styledLine(heading, "cyan"));

  const startedAtMs = performance.timeOrigin + performance.now();
  const ended = await runProcess(
    { ...request, stdin: "inherit", inheritOutput: true, signal: stop.signal },
    process.env,
  );
  writeFileSync(resultFile, JSON.stringify({ ...ended, startedAtMs } satisfies LaunchResult));
}

void main(process.argv[2] ?? "", process.argv[3] ?? "");
