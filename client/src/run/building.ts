// A job's build, and what the user is told of it.
import * as l10n from "@vscode/l10n";
import { describeFirstError, explained, showProblemsStep, tell } from "../editor/messages";
import {
  build,
  findProject,
  type BuildRequest,
  type BuildResult,
  type BuiltProgram,
  type Explanation,
} from "../../../toolchain/api";
import { buildOptionsFor } from "./build-options";
import type { Job } from "./job";
import { nameOf } from "./program";

export async function buildOptionsOf({
  server,
  program,
  wishes,
  log,
  signal,
}: Job): Promise<Omit<BuildRequest, "files">> {
  const options = await buildOptionsFor(server, program.file);
  const { profile = options.profile, rebuild, output } = wishes;
  const onCommand = (command: string): void => log.terminal.say(`$ ${command}`);
  return {
    ...options,
    profile,
    rebuild,
    output,
    signal,
    onCommand,
    onOutput: (text) => log.terminal.write(text),
  };
}

export async function buildRequestFor(job: Job): Promise<BuildRequest> {
  const { file, target } = job.program;
  const project = target && (await findProject(job.system, target.project));
  return { ...(await buildOptionsOf(job)), project, target: target?.name ?? job.wishes.target, files: [file.fsPath] };
}

/** Shows the explanation in the panel and the terminal, and gives the error that ends the command. */
export function refuse({ show, log }: Job, explanation: Explanation): Error {
  show({ kind: "refused", explanation });
  log.terminal.say([explanation.cause, explanation.cure, explanation.command].filter(Boolean).join("\n"), "bold");
  return explained(explanation);
}

/** Tells the user how the build went, and gives the program if there is one. */
export function settleBuild(job: Job, result: BuildResult): BuiltProgram | undefined {
  const { program, problems, current, log } = job;
  if (result.status === "aborted") return void log.terminal.say(l10n.t("The build was stopped."));
  if (result.status === "refused") throw refuse(job, result.explanation);
  problems.showBuild(program.file.fsPath, result.diagnostics);
  for (const note of result.notes) log.terminal.say(note);
  if (result.status === "built") {
    current.use(program, result.sources);
    if (result.cached) log.terminal.say(l10n.t("Nothing has changed since the last build."));
    return result;
  }
  job.show({ kind: "build-failed", program: nameOf(program), diagnostics: result.diagnostics });
  const message = l10n.t("The build failed. {0}", describeFirstError(result.diagnostics));
  log.terminal.say(message, "bold");
  tell("error", message, [showProblemsStep()]);
  return undefined;
}

export async function buildOnly(job: Job): Promise<BuiltProgram | undefined> {
  const built = settleBuild(job, await build(job.system, await buildRequestFor(job)));
  if (built) job.log.terminal.say(l10n.t("The program is {0}", built.executable));
  return built;
}
