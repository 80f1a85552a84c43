// Starts the user's program, once or several times, behind the launcher and on the console that were asked for.
import * as l10n from "@vscode/l10n";
import type { Explanation } from "../find/types";
import type { Outcome } from "../report/types";
import { findProgram } from "../system/search";
import { quote } from "../system/shell";
import type { Environment, ProcessRequest, ProcessResult } from "../system/system";
import type { Ending } from "../trace/collect";
import { recordInput, type RecordedInput } from "./input";
import type { Job } from "./job";
import type { RunRequest } from "./options";

export interface StartOptions {
  /** The whole environment, if it is not the job's. */
  readonly env?: Environment;
  /** A program and its arguments, to run the user's program under. */
  readonly tool?: readonly string[];
}

/** The first call uses the console. Later ones are silent, and get the same input again where it could be kept. */
export type Starter = (options: StartOptions) => Promise<Ending>;

export class NotStarted extends Error {
  constructor(readonly explanation: Explanation) {
    super(explanation.cause);
  }
}

/** From here up, a Windows exit status is the code of an exception. */
const WINDOWS_ERRORS = 0xc0000000;

/** A longer delay overflows Node's timers, which then fire at once. */
const LONGEST_TIMEOUT_MS = 2 ** 31 - 1;

/** A whole number, since `AbortSignal.timeout` throws on any other. */
export function timeLimitMs({ timeLimitSeconds }: Pick<RunRequest, "timeLimitSeconds">): number | undefined {
  return timeLimitSeconds && Math.min(Math.ceil(timeLimitSeconds * 1000), LONGEST_TIMEOUT_MS);
}

export function outcomeOf(result: ProcessResult, limitSeconds = 0): Outcome {
  if (result.outcome === "timed-out") return { kind: "timed-out", limitSeconds };
  if (result.outcome === "aborted" || result.signal === "SIGINT") return { kind: "cancelled" };
  if (result.outcome === "killed") return { kind: "crashed", signal: result.signal ?? "?" };
  const code = result.exitCode ?? 1;
  const status = code >>> 0;
  const isException = status >= WINDOWS_ERRORS && status < WINDOWS_ERRORS + 0x10000;
  return isException
    ? { kind: "crashed", signal: `0x${status.toString(16).toUpperCase()}` }
    : { kind: "exited", code: code | 0 };
}

/**
 * Not every launcher passes its environment on, so a command behind it sets the variables. Every user of a machine
 * can read a command line, so the user's own values, which may be secrets, go in the run's private folder.
 */
async function environmentCarrier({ system, request, launcher, folder }: Job, env: Environment): Promise<string[]> {
  if (launcher.length === 0 || system.platform === "windows") return [];
  const own = Object.keys(request.env ?? {});
  const ours = Object.entries(env).filter(
    ([name, value]) => value !== undefined && value !== system.env[name] && !own.includes(name),
  );
  const command = ["env", ...ours.map((pair) => pair.join("="))];
  if (own.length === 0) return command;
  const unfit = own.find((name) => !/^[A-Za-z_]\w*$/.test(name));
  if (unfit !== undefined)
    throw new NotStarted({
      cause: l10n.t("The variable '{0}' cannot be handed through a launcher.", unfit),
      cure: l10n.t("Use only letters, digits and underscores in its name."),
    });
  // A script, because a launcher such as ssh would take the quotes off a command.
  const script = system.path.join(folder, "environment.sh");
  const exports = own.map((name) => `export ${name}=${quote("linux", env[name] ?? "")}\n`);
  await system.files.write(script, `${exports.join("")}exec "$@"\n`);
  return [...command, "/bin/sh", script];
}

async function commandFor(
  job: Job,
  { env: given = job.env, tool = [] }: StartOptions,
  isPiped: boolean,
): Promise<ProcessRequest> {
  const { system, request, launcher, cwd } = job;
  // Into a pipe, C's stdio holds output back: a prompt would show after its answer, and a crash would lose the end.
  const stdbuf =
    isPiped && !job.script && system.platform !== "windows" ? await findProgram(system, "stdbuf") : undefined;
  const program = [
    ...(stdbuf ? [stdbuf, "-o0"] : []),
    ...tool,
    job.executable,
    ...(job.script?.leadingArgs ?? []),
    ...(request.args ?? []),
  ];
  const env = isPiped && job.script ? { PYTHONUNBUFFERED: "1", ...given } : given;
  const carried = await environmentCarrier(job, env);
  const [file, ...args] = [...launcher, ...carried, ...program];
  return { file: file!, args, cwd, env, timeoutMs: timeLimitMs(request), signal: request.signal };
}

export function createStarter(job: Job, isRepeated: boolean): Starter {
  const { system, request } = job;
  const { console } = request;
  let input: RecordedInput | undefined;
  let isFirst = true;

  const runHere = async (command: ProcessRequest): Promise<ProcessResult & { startedAtMs?: number }> => {
    const startedAtMs = performance.timeOrigin + performance.now();
    return { ...(await system.run({ ...command, outputLimit: 0 })), startedAtMs };
  };
  const runOnConsole = (command: ProcessRequest): ReturnType<typeof runHere> => {
    if (console.kind === "terminal") return console.launch(command);
    const source = console.kind === "streamed" ? console.input : isRepeated ? process.stdin : undefined;
    input = source && isRepeated ? recordInput(source) : undefined;
    const streams: Partial<ProcessRequest> =
      console.kind === "streamed"
        ? { stdin: input?.live ?? source, onOutput: console.onOutput }
        : { stdin: input?.live ?? "inherit", inheritOutput: true };
    return runHere({ ...command, ...streams }).finally(() => input?.stop());
  };

  return async (options) => {
    const isShown = isFirst;
    isFirst = false;
    const isTerminal = console.kind === "terminal" || (console.kind === "inherited" && process.stdout.isTTY);
    const command = await commandFor(job, options, isShown && (!isTerminal || job.launcher.length > 0));
    const result = await (isShown ? runOnConsole(command) : runHere({ ...command, stdin: input?.replay() }));
    if (result.outcome === "not-started")
      throw new NotStarted({
        cause: l10n.t("{0} could not be started: {1}", command.file, result.stderr),
        cure: l10n.t("Check that it is a program for this machine, and that you may run it."),
      });
    return {
      outcome: outcomeOf(result, request.timeLimitSeconds),
      wallNs: Math.round(result.durationMs * 1e6),
      startedAtMs: job.launcher.length > 0 ? undefined : result.startedAtMs,
    };
  };
}
