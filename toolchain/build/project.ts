import * as l10n from "@vscode/l10n";
import { enclosingFolders, findFile, isFile, isFolder, isInside } from "../system/search";
import type { System } from "../system/system";
import { openCmake } from "./cmake";
import { createJournal } from "./journal";
import { openMake } from "./make";
import { unbuilt, type Outcome, type Unbuilt } from "./outcome";
import { outdatedStep, recordInputs, unitsOf } from "./project-inputs";
import { pickTarget, refuseShellCharacters, type OpenProject, type ProjectContext } from "./project-targets";
import { explainThrown } from "./refusal";
import { readSettings } from "./settings";
import { filesOf, type Unit } from "./sources";
import { resolveTarget } from "./target";
import type { BuildOptions, BuildProgress, BuildRequest, Project, ProjectTarget } from "./types";

const MAKEFILES = ["GNUmakefile", "makefile", "Makefile"];

/** A CMakeLists.txt with no project() is part of one further up. A Makefile counts only if it has to do with CUDA. */
export async function projectIn(system: System, folder: string): Promise<Project | undefined> {
  const lists = await system.files.readText(system.path.join(folder, "CMakeLists.txt"));
  if (/^\uFEFF?\s*project\s*\(/im.test(lists ?? "")) return { kind: "cmake", folder };
  for (const name of MAKEFILES) {
    const makefile = await findFile(system, [folder], name);
    if (makefile)
      return /nvcc|cuda|\.cu\b/i.test((await system.files.readText(makefile)) ?? "")
        ? { kind: "make", folder }
        : undefined;
  }
  return undefined;
}

/** The nearest project at or above `path`, no higher than `stopAt` or the repository's root. */
export async function findProject(system: System, path: string, stopAt?: string): Promise<Project | undefined> {
  const absolute = system.path.resolve(system.cwd, path);
  const start = (await isFolder(system, absolute)) ? absolute : system.path.dirname(absolute);
  for (const folder of await enclosingFolders(system, start)) {
    if (stopAt && !isInside(system, stopAt, folder)) break;
    const project = await projectIn(system, folder);
    if (project) return project;
  }
  return undefined;
}

async function open(project: Project, context: Omit<ProjectContext, "folder">): Promise<OpenProject> {
  const { folder } = project;
  refuseShellCharacters([folder, await context.system.files.realPath(folder)]);
  return project.kind === "cmake" ? openCmake({ ...context, folder }) : openMake({ ...context, folder });
}

/** This runs the project's own code: CMake configures it, and make reads its Makefile. */
export async function listTargets(
  system: System,
  project: Project,
  options: BuildOptions & BuildProgress = {},
): Promise<{ readonly status: "ok"; readonly targets: readonly ProjectTarget[] } | Unbuilt> {
  const started = performance.now();
  try {
    const settings = readSettings(system, options);
    const opened = await open(project, {
      system,
      options,
      settings,
      target: await resolveTarget(system, options, settings),
      journal: createJournal(system, options),
    });
    return "failure" in opened
      ? unbuilt(opened.failure, performance.now() - started, options.signal)
      : { status: "ok", targets: opened.targets };
  } catch (error) {
    return {
      status: "refused",
      explanation: explainThrown(error),
      commands: [],
      diagnostics: [],
      notes: [],
      output: "",
      durationMs: 0,
    };
  }
}

/** Its sources, the user's headers that they include, and the project's own file. */
async function filesOfTarget(
  system: System,
  { kind, folder }: Project,
  { sources }: ProjectTarget,
  units: readonly Unit[],
): Promise<string[]> {
  const names = kind === "cmake" ? ["CMakeLists.txt"] : MAKEFILES;
  const own = (await Promise.all(names.map((name) => findFile(system, [folder], name)))).find(Boolean);
  return [...new Set([...sources, ...filesOf(units).map(({ path }) => path), ...(own ? [own] : [])])];
}

export async function buildProject(
  project: Project,
  request: BuildRequest,
  file: string | undefined,
  context: Omit<ProjectContext, "folder">,
): Promise<Outcome> {
  const opened = await open(project, context);
  if ("failure" in opened) return opened.failure;
  const picked = pickTarget(opened.targets, request.target, file);
  const inFolder = { ...context, folder: project.folder };
  const [units, outdated] = await Promise.all([unitsOf(inFolder, picked), outdatedStep(inFolder, picked)]);
  if (outdated === "link" && picked.executable && (await isFile(context.system, picked.executable)))
    await context.system.files.remove(picked.executable);
  const outcome = await opened.build(picked, Boolean(request.rebuild) || outdated === "compile", units);
  if (outcome.product) await recordInputs(inFolder, picked, units);
  const product = outcome.product && {
    ...outcome.product,
    sources: await filesOfTarget(context.system, project, picked, units),
    target: { name: picked.name, project: project.folder },
  };
  const { flags, includeFolders, defines } = context.settings;
  const hasOwnFlags = flags.length + includeFolders.length + defines.length > 0;
  const notes = [
    ...(hasOwnFlags ? [l10n.t("The project sets its own flags, so those given to Warpwise were not used.")] : []),
    ...(project.kind === "make" && (request.arch || request.profile === "debug")
      ? [l10n.t("The Makefile decides the architecture and the debug flags.")]
      : []),
  ];
  return { ...outcome, product, notes: [...outcome.notes, ...notes] };
}
