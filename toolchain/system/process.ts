import { execa } from "execa";
import iconv from "iconv-lite";
import { setMaxListeners } from "node:events";
import type { Readable } from "node:stream";
import { setTimeout as delay } from "node:timers/promises";
import type { Environment, ProcessRequest, ProcessResult } from "./system";

const DEFAULT_OUTPUT_LIMIT = 4_000_000;
/** Time between asking a process tree to end and forcing it. A traced program saves its records in it. */
const GRACE_MS = 1200;
/** A process stuck in the driver ignores even SIGKILL, and a daemon can hold the pipes open: stop waiting for them. */
const ABANDON_MS = 1500;

const onWindows = process.platform === "win32";
const runningGroups = new Set<number>();

function signalTree(pid: number, signal: "SIGTERM" | "SIGKILL"): void {
  if (onWindows) {
    void execa("taskkill", ["/pid", String(pid), "/T", "/F"], { reject: false, stdio: "ignore" });
    return;
  }
  try {
    process.kill(-pid, signal);
  } catch {
    // The group has already gone.
  }
}

async function endGroupBy(pid: number, deadline: number): Promise<void> {
  try {
    // Signal 0 only asks, and throws once the group is empty.
    while (process.kill(-pid, 0) && performance.now() < deadline) await delay(20);
    signalTree(pid, "SIGKILL");
  } catch {
    // It ended by itself.
  }
}

function killRunningGroups(): void {
  for (const pid of runningGroups) signalTree(pid, "SIGKILL");
}

/** A process group of its own does not end with us unless we see to it. Returns the way to undo this. */
function endWithThisProcess(pid: number): () => void {
  if (runningGroups.size === 0) process.on("exit", killRunningGroups);
  runningGroups.add(pid);
  return () => {
    runningGroups.delete(pid);
    if (runningGroups.size === 0) process.off("exit", killRunningGroups);
  };
}

type Captured = { stdout: string; stderr: string; output: string; truncated: boolean };

function capture(
  stream: Readable | null | undefined,
  name: "stdout" | "stderr",
  request: ProcessRequest,
  into: Captured,
): void {
  const decoder = iconv.getDecoder(
    request.encoding && iconv.encodingExists(request.encoding) ? request.encoding : "utf8",
  );
  const take = (text: string | undefined): void => {
    if (!text) return;
    request.onOutput?.(text, name);
    const kept = text.slice(0, Math.max(0, (request.outputLimit ?? DEFAULT_OUTPUT_LIMIT) - into[name].length));
    into.truncated ||= kept.length < text.length;
    into[name] += kept;
    into.output += kept;
  };
  stream?.on("data", (chunk: Buffer) => take(decoder.write(chunk))).on("end", () => take(decoder.end()));
}

/** Node cannot set a child's limits, so a shell does, and gets the command as arguments that it never reads as code. */
function limitedCommand({ file, args, memoryLimitBytes }: ProcessRequest): [string, readonly string[]] {
  if (!memoryLimitBytes || onWindows) return [file, args];
  // It fails only where the limit is lower already.
  const script = `ulimit -d ${Math.ceil(memoryLimitBytes / 1024)} 2>/dev/null; exec "$@"`;
  return ["/bin/sh", ["-c", script, "sh", file, ...args]];
}

export async function runProcess(request: ProcessRequest, defaultEnv: Environment): Promise<ProcessResult> {
  const started = performance.now();
  const captured: Captured = { stdout: "", stderr: "", output: "", truncated: false };
  const result = (fields: Pick<ProcessResult, "outcome"> & Partial<ProcessResult>): ProcessResult => ({
    ...captured,
    durationMs: performance.now() - started,
    ...fields,
  });
  if (request.signal?.aborted) return result({ outcome: "aborted" });
  if ([request.file, ...request.args].some((text) => text.includes("\0")))
    return result({ outcome: "not-started", stderr: "EINVAL" });

  const output = request.inheritOutput ? "inherit" : "pipe";
  const child = execa(...limitedCommand(request), {
    cwd: request.cwd,
    env: request.env ?? defaultEnv,
    extendEnv: false,
    stdin: request.stdin === "inherit" ? "inherit" : request.stdin ? "pipe" : "ignore",
    stdout: output,
    stderr: output,
    encoding: "buffer",
    buffer: false,
    reject: false,
    detached: !onWindows,
    windowsVerbatimArguments: request.verbatimArguments,
  });
  capture(child.stdout, "stdout", request, captured);
  capture(child.stderr, "stderr", request, captured);
  const input = typeof request.stdin === "object" ? request.stdin : undefined;
  // A program may end without reading its input.
  if (input && child.stdin) input.pipe(child.stdin.on("error", () => {}));

  const { pid } = child;
  const release = pid === undefined ? undefined : endWithThisProcess(pid);
  const timers: NodeJS.Timeout[] = [];
  let stoppedBy: "timed-out" | "aborted" | undefined;
  let forceAt = 0;
  let abandon = (): void => {};
  const abandoned = new Promise<undefined>((resolve) => (abandon = () => resolve(undefined)));
  const stop = (reason: "timed-out" | "aborted"): void => {
    if (stoppedBy || pid === undefined) return;
    stoppedBy = reason;
    forceAt = performance.now() + GRACE_MS;
    signalTree(pid, "SIGTERM");
    timers.push(setTimeout(signalTree, GRACE_MS, pid, "SIGKILL"), setTimeout(abandon, ABANDON_MS));
  };
  const abort = (): void => stop("aborted");
  // One signal may stop many tools that were asked at once.
  if (request.signal) setMaxListeners(0, request.signal);
  request.signal?.addEventListener("abort", abort);
  if (request.timeoutMs) timers.push(setTimeout(stop, request.timeoutMs, "timed-out"));

  const ended = await Promise.race([child, abandoned]);
  timers.forEach(clearTimeout);
  request.signal?.removeEventListener("abort", abort);
  if (child.stdin) input?.unpipe(child.stdin);
  release?.();

  if (stoppedBy || !ended) {
    // The leader may have obeyed SIGTERM while its children did not.
    if (pid !== undefined && !onWindows) await endGroupBy(pid, forceAt);
    child.stdout?.destroy();
    child.stderr?.destroy();
    child.unref();
    return result({ outcome: stoppedBy ?? "aborted" });
  }
  if (ended.signal) return result({ outcome: "killed", signal: ended.signal });
  if (ended.exitCode !== undefined) return result({ outcome: "exited", exitCode: ended.exitCode });
  return result({ outcome: "not-started", stderr: ended.originalMessage ?? ended.shortMessage ?? "" });
}
