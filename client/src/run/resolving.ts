// From the file that the user pointed at to the program that is built.
import * as l10n from "@vscode/l10n";
import * as vscode from "vscode";
import { isSameFile } from "../editor/documents";
import { Refusal } from "../editor/messages";
import { baseFolder } from "../editor/settings";
import {
  findProject,
  listTargets,
  scriptLoading,
  SOURCE_FILE,
  TORCH_INCLUDE,
  type Project,
  type ProjectTarget,
} from "../../../toolchain/api";
import { buildOptionsOf, settleBuild } from "./building";
import type { Job } from "./job";
import { programHolding } from "./parts";
import { hasMain, type Program } from "./program";
import { requireTarget, type Listed } from "./targets";

/** A target that was chosen may have its sources outside its project's folder. */
async function projectOf({ system, program: { file, target } }: Job): Promise<Project | undefined> {
  const own = target && (await findProject(system, target.project, target.project));
  return own ?? findProject(system, file.fsPath, baseFolder(file));
}

async function isPart({ system, program: { file } }: Job): Promise<boolean> {
  const text = await system.files.readText(file.fsPath);
  return text !== undefined && !hasMain(file, text);
}

/** The file decides the settings and the working folder, so it is one of the target's own. */
function programOf({ project, program }: Listed, { name, sources }: ProjectTarget): Program {
  const compiled = sources.filter((source) => SOURCE_FILE.test(source));
  const isOwn = [project.folder, ...compiled].some((each) => isSameFile(program.file, each));
  const file = isOwn ? program.file : vscode.Uri.file(compiled[0] ?? project.folder);
  return { kind: "source", file, target: { name, project: project.folder } };
}

async function alone(job: Job): Promise<Program> {
  const program = { ...job.program, target: undefined };
  return (await isPart(job)) ? programHolding(job.system, program, job.current.lastUsed) : program;
}

/** A PyTorch extension is run by running the script that loads it. */
export async function programToRun({ system, program }: Job): Promise<Program> {
  const text = program.kind === "source" ? await system.files.readText(program.file.fsPath) : undefined;
  const isExtension = text !== undefined && TORCH_INCLUDE.test(text) && !hasMain(program.file, text);
  const script = isExtension && (await scriptLoading(system, program.file.fsPath));
  return script ? { kind: "script", file: vscode.Uri.file(script) } : program;
}

/** Undefined where the program's project could not be read; the user has been told why. */
export async function resolveProgram(job: Job): Promise<Program | undefined> {
  const { system, program, wishes, targets, signal, log } = job;
  if (program.kind !== "source") return program;
  const project = await projectOf(job);
  if (!project || (!wishes.target && targets.isBuiltAlone(project, program))) return alone(job);
  const result = await listTargets(system, project, await buildOptionsOf(job));
  if (result.status !== "ok") {
    log.terminal.say(l10n.t("To build this file without its project, run “Warpwise: Select CMake or Make Target”."));
    return void settleBuild(job, result);
  }
  const listed = { project, targets: result.targets, program, isPart: await isPart(job), signal };
  const target = wishes.target ? requireTarget(listed, wishes.target) : await targets.resolve(listed);
  return target ? programOf(listed, target) : alone(job);
}

/** Whether the user now has a way to build. */
export async function selectTarget(job: Job): Promise<boolean> {
  const { system, program, targets, current, signal } = job;
  const project = await projectOf(job);
  if (!project)
    throw new Refusal(l10n.t("No CMakeLists.txt or Makefile belongs to this file, so it is built with nvcc alone."));
  const result = await listTargets(system, project, await buildOptionsOf(job));
  const listed = { project, targets: result.status === "ok" ? result.targets : [], program, isPart: true, signal };
  const target = await targets.select(listed);
  if (target) current.choose(programOf(listed, target), target.sources);
  else current.forgetTargets(project.folder);
  if (result.status === "ok" || targets.isBuiltAlone(project, { ...program, target: undefined })) return true;
  settleBuild(job, result);
  return false;
}
