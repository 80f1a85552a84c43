// Runs the user's program in a real terminal, where its prompts show and it can read input.
import * as vscode from "vscode";
import { commandLine, type Environment, type ProcessRequest, type System } from "../../../toolchain/api";
import type { LaunchRequest, LaunchResult } from "./launcher";
import { showTask, type ShownTask } from "./task";

/** STATUS_CONTROL_C_EXIT. */
const WINDOWS_INTERRUPTED = 0xc000013a;
const NOTHING_CAPTURED = { stdout: "", stderr: "", output: "", truncated: false };

export interface Terminal {
  readonly name: string;
  /** The path of dist/launcher.cjs. */
  readonly launcher: string;
}

async function showUntil(
  signal: AbortSignal | undefined,
  stop: (pid: number) => unknown,
  task: Pick<ShownTask, "name" | "execution">,
): Promise<number | undefined> {
  const ended = new AbortController();
  const onProcess = (pid: number): void => {
    if (signal?.aborted) stop(pid);
    else signal?.addEventListener("abort", () => stop(pid), { signal: ended.signal });
  };
  return showTask({ ...task, part: "program", onProcess }).finally(() => ended.abort());
}

function terminate(pid: number): void {
  try {
    process.kill(pid, "SIGTERM");
  } catch {
    // It has just ended.
  }
}

/** A program is no part of the editor, and must not be told that it is. */
function withoutEditorVariables(env: Environment): Environment {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !/^(ELECTRON|VSCODE)_/.test(name)));
}

async function runThroughLauncher(system: System, terminal: Terminal, request: ProcessRequest): Promise<LaunchResult> {
  const { file, args, cwd, timeoutMs, signal } = request;
  const started = performance.now();
  const folder = await system.files.makeUniqueFolder(system.path.join(system.tempFolder, "warpwise-"));
  const requestFile = system.path.join(folder, "request.json");
  const resultFile = system.path.join(folder, "result.json");
  try {
    const env = { ...withoutEditorVariables(request.env ?? system.env), TERM: "xterm-256color" };
    const heading = `$ ${commandLine(system.platform, file, args)}`;
    await system.files.write(
      requestFile,
      JSON.stringify({ file, args, cwd, env, timeoutMs, heading } satisfies LaunchRequest),
    );
    const execution = new vscode.ProcessExecution(process.execPath, [terminal.launcher, requestFile, resultFile], {
      cwd: system.tempFolder,
      env: { ELECTRON_RUN_AS_NODE: "1" },
    });
    const wasClosed = (await showUntil(signal, terminate, { name: terminal.name, execution })) === undefined;
    const result = await system.files.readText(resultFile);
    if (result) return { ...(JSON.parse(result) as LaunchResult), wasClosed };
    return { ...NOTHING_CAPTURED, outcome: "aborted", durationMs: performance.now() - started, wasClosed };
  } finally {
    await system.files.remove(folder);
  }
}

/** On Windows the editor's own Node is no console program, so the terminal starts the user's program itself. */
async function runDirectly(system: System, { name }: Terminal, request: ProcessRequest): Promise<LaunchResult> {
  const changes = Object.entries(request.env ?? {}).flatMap(([key, value]): [string, string][] =>
    value === undefined || value === system.env[key] ? [] : [[key, value]],
  );
  const options = { cwd: request.cwd, env: Object.fromEntries(changes) };
  const execution = new vscode.ProcessExecution(request.file, [...request.args], options);
  const limit = request.timeoutMs ? AbortSignal.timeout(request.timeoutMs) : undefined;
  const signal = AbortSignal.any([request.signal, limit].filter((each) => each !== undefined));
  const endTree = (pid: number): unknown => system.run({ file: "taskkill", args: ["/pid", String(pid), "/T", "/F"] });

  const started = performance.now();
  const exitCode = await showUntil(signal, endTree, { name, execution });
  const ended = { ...NOTHING_CAPTURED, durationMs: performance.now() - started, wasClosed: exitCode === undefined };
  if (limit?.aborted) return { ...ended, outcome: "timed-out" };
  if (signal.aborted || exitCode === undefined || exitCode >>> 0 === WINDOWS_INTERRUPTED) {
    return { ...ended, outcome: "aborted" };
  }
  return { ...ended, outcome: "exited", exitCode: exitCode >>> 0 };
}

export function runInTerminal(system: System, terminal: Terminal, request: ProcessRequest): Promise<LaunchResult> {
  return (system.platform === "windows" ? runDirectly : runThroughLauncher)(system, terminal, request);
}
