import * as l10n from "@vscode/l10n";
import { withFoldersFirst } from "../system/environment";
import { isFolder } from "../system/search";
import type { Environment, System } from "../system/system";
import { HEADER_FILE, LINK_INPUT, PROJECT_FILE, SOURCE_FILE } from "./file-kinds";
import { buildFiles } from "./files";
import { createJournal } from "./journal";
import { unbuilt, type Product } from "./outcome";
import { buildProject, findProject, projectIn } from "./project";
import { explainThrown, Refusal } from "./refusal";
import { readSettings } from "./settings";
import { resolveTarget, type Target } from "./target";
import type { BuildRequest, BuildResult, Project } from "./types";

/** Builds a program outside the user's folders, unless it is up to date. Never rejects. */
export async function build(system: System, request: BuildRequest): Promise<BuildResult> {
  const started = performance.now();
  const journal = createJournal(system, request);
  try {
    const settings = readSettings(system, request);
    const paths = request.files.map((file) => system.path.resolve(settings.cwd, file));
    await requireExisting(system, [...paths, ...settings.inputs], request);
    const copy = request.output
      ? await outputPath(system, system.path.resolve(settings.cwd, request.output), paths)
      : undefined;
    const project = await projectFor(system, request, paths);
    const chosen = await resolveTarget(system, request, settings);
    const outcome = project
      ? await buildProject(project, request, paths[0], { system, options: request, settings, target: chosen, journal })
      : await buildFiles(system, paths, settings, chosen, journal, request);

    const { product, commands, diagnostics, output, builtWith: target = chosen } = outcome;
    const log = { commands, diagnostics, output, notes: [...target.notes, ...outcome.notes] };
    if (!product || request.signal?.aborted) return unbuilt(log, performance.now() - started, request.signal);
    if (copy && copy !== product.executable) await system.files.copy(product.executable, copy);
    return {
      ...log,
      status: "built",
      executable: copy ?? product.executable,
      cached: product.cached,
      sources: product.sources,
      target: product.target,
      arch: product.arch,
      toolkit: target.toolkit,
      gpu: target.gpu,
      runEnvironment: runEnvironment(system, target, product),
      durationMs: performance.now() - started,
    };
  } catch (error) {
    const log = {
      commands: journal.commands,
      diagnostics: [],
      notes: [],
      output: "",
      durationMs: performance.now() - started,
    };
    return request.signal?.aborted
      ? { ...log, status: "aborted" }
      : { ...log, status: "refused", explanation: explainThrown(error) };
  }
}

async function requireExisting(system: System, paths: readonly string[], request: BuildRequest): Promise<void> {
  if (paths.length === 0 && !request.project)
    throw new Refusal({ cause: l10n.t("No file was named."), cure: l10n.t("Name a .cu file.") });
  for (const [index, path] of paths.entries())
    if (!(await system.files.stat(path)))
      throw new Refusal({
        cause: l10n.t("There is no file {0}.", request.files[index] ?? path),
        cure: l10n.t("Check the name, and that the file has been saved."),
      });
}

async function outputPath(system: System, wanted: string, inputs: readonly string[]): Promise<string> {
  if ([SOURCE_FILE, HEADER_FILE, LINK_INPUT].some((kind) => kind.test(wanted)) || inputs.includes(wanted))
    throw new Refusal({
      cause: l10n.t("The output {0} is named like an input, and could overwrite one.", wanted),
      cure: l10n.t("Give the executable another name."),
    });
  const status = await system.files.stat(wanted);
  if (status && status.kind !== "file")
    throw new Refusal({
      cause: l10n.t("The output {0} is a folder or a device.", wanted),
      cure: l10n.t("Give the executable another name."),
    });
  return system.platform === "windows" && !system.path.extname(wanted) ? `${wanted}.exe` : wanted;
}

/** A file is built by itself unless a project or a target is asked for. */
export async function projectFor(
  system: System,
  request: BuildRequest,
  [first, ...rest]: readonly string[],
): Promise<Project | undefined> {
  if (request.project || !first) return request.project;
  const folder = PROJECT_FILE.test(first) ? system.path.dirname(first) : first;
  const own = rest.length === 0 && (await isFolder(system, folder)) ? await projectIn(system, folder) : undefined;
  if (own || !request.target) return own;
  const enclosing = await findProject(system, first);
  if (enclosing) return enclosing;
  throw new Refusal({
    cause: l10n.t("A target was named, but no CMake or Make project holds {0}.", first),
    cure: l10n.t("Leave the target out."),
  });
}

function runEnvironment(system: System, target: Target, { libraryFolders }: Product): Environment {
  if (system.platform !== "windows")
    return withFoldersFirst(
      system,
      target.runEnvironment,
      "LD_LIBRARY_PATH",
      libraryFolders.filter((folder) => !folder.endsWith("/stubs")),
    );
  // A library's DLL is in "bin" where its import library is in "lib".
  const binaries = libraryFolders.map((folder) => folder.replace(/\\lib(?=\\|$)(?!.*\\lib(\\|$))/, "\\bin"));
  return withFoldersFirst(system, target.runEnvironment, "PATH", [
    ...binaries,
    ...binaries.map((folder) => folder.replace(/\\x64$/, "")),
  ]);
}
