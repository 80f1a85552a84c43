// Builds a CMake project in the cache.
import * as l10n from "@vscode/l10n";
import { installBuildTool } from "../find/cures";
import { withVariables } from "../system/environment";
import { findProgram, isFile, isFolder, pathFolders } from "../system/search";
import { readJson, textField } from "../system/stored";
import type { System } from "../system/system";
import { entryFolder, prune } from "./cache";
import { choosePreset, explainPreset, type Preset } from "./cmake-presets";
import { cacheVariables, configurationOf, flagsScript } from "./cmake-settings";
import { askForTargets, readCmakeTargets } from "./cmake-targets";
import { stampOf } from "./inputs";
import { diagnose } from "./diagnostics";
import type { Outcome } from "./outcome";
import { projectEnvironment, refuseShellCharacters, type OpenProject, type ProjectContext } from "./project-targets";
import { Refusal } from "./refusal";
import { isSafeForNvcc, makeScratchFolder, safeStem } from "./safe-names";
import { resolveTarget } from "./target";

const ENTRIES_KEPT = 10;
const JOBS = "4";

/** In the cache if nvcc can take its name; else a scratch folder, which the entry remembers. */
async function buildFolderOf(system: System, entry: string): Promise<string> {
  if (isSafeForNvcc(system, entry) && isSafeForNvcc(system, await system.files.realPath(entry)))
    return system.path.join(entry, "build");
  const pointer = system.path.join(entry, "location.json");
  const known = textField(await readJson(system, pointer), "folder");
  if (known && (await isFolder(system, known))) return known;
  const folder = await makeScratchFolder(system);
  await system.files.write(pointer, JSON.stringify({ version: 1, folder }));
  return folder;
}

/** The program must run with the libraries and the tracer of the toolkit that a preset names. */
async function withToolkitOf(preset: Preset | undefined, context: ProjectContext): Promise<ProjectContext> {
  const { system, options, settings } = context;
  const toolkit = preset?.variables.CMAKE_CUDA_COMPILER ?? preset?.environment.CUDACXX;
  if (options.toolkit || !toolkit || !system.path.isAbsolute(toolkit)) return context;
  return { ...context, target: await resolveTarget(system, { ...options, toolkit }, settings) };
}

export async function openCmake(given: ProjectContext): Promise<OpenProject> {
  const { system, folder, settings, journal } = given;
  const { path } = system;
  // Visual Studio brings its own CMake and Ninja.
  const usualEnv = projectEnvironment(system, given.target);
  const [cmake, ninja] = await Promise.all(
    ["cmake", "ninja"].map((name) => findProgram(system, name, pathFolders(system, usualEnv))),
  );
  if (!cmake)
    throw new Refusal({
      cause: l10n.t("This project needs CMake, which was not found."),
      cure: l10n.t("Install it."),
      command: installBuildTool(given.target.host, "cmake"),
    });
  const generator = ninja ? "Ninja" : system.platform === "windows" ? "NMake Makefiles" : "Unix Makefiles";
  const preset = await choosePreset(given, cmake, usualEnv);
  const context = await withToolkitOf(preset, given);
  const { target, options } = context;
  // A preset's own generator wins over the variable.
  const env = withVariables(system, projectEnvironment(system, target), { CMAKE_GENERATOR: generator });
  const configuration = configurationOf(context, preset);
  const own = { ...settings, flags: [], includeFolders: [], libraryFolders: [], defines: [], inputs: [] };
  const identity = [folder, generator, preset, options.toolkit, options.arch, options.hostCompiler];
  const entry = entryFolder(system, "cmake", safeStem(system, folder), own, target, identity);

  const notes = preset ? [explainPreset(preset)] : [];
  let output = "";
  let buildFolder = "";
  const run = async (args: () => Promise<string[]>, variables = {}): Promise<Outcome & { succeeded: boolean }> => {
    const release = await system.files.lock(path.join(entry, "lock"), journal.signal);
    try {
      const result = await journal.run({
        file: cmake,
        args: await args(),
        cwd: folder,
        env: withVariables(system, env, variables),
        encoding: target.compiler.outputEncoding,
      });
      output += result.output;
      // CMake names its files from the source folder; the compilers are given absolute paths.
      const diagnostics = diagnose(output, !result.succeeded, { system, toolchain: target, cwd: folder });
      return { succeeded: result.succeeded, commands: journal.commands, output, diagnostics, notes };
    } finally {
      await release();
    }
  };

  const configured = await run(async () => {
    buildFolder = await buildFolderOf(system, entry);
    await askForTargets(system, buildFolder);
    const script = path.join(buildFolder, "warpwise-flags.cmake");
    await system.files.write(script, flagsScript(context, preset));
    const choice = preset ? [`--preset=${preset.name}`] : ["-G", generator];
    return [
      "-S",
      folder,
      "-B",
      buildFolder,
      ...choice,
      "--no-warn-unused-cli",
      ...cacheVariables(context, preset, script),
    ];
  });
  await prune(system, entry, ENTRIES_KEPT);
  if (!configured.succeeded) return { failure: configured };
  return {
    targets: await readCmakeTargets(system, folder, buildFolder, configuration),
    async build({ name, executable = "", sources }, rebuild) {
      refuseShellCharacters(sources);
      const before = await stampOf(system, executable);
      const args = ["--build", buildFolder, "--config", configuration, "--target", name, "--parallel", JOBS];
      const built = await run(() => Promise.resolve(rebuild ? [...args, "--clean-first"] : args), preset?.environment);
      if (!built.succeeded || !(await isFile(system, executable))) return built;
      return {
        ...built,
        builtWith: target,
        product: { executable, sources, cached: before === (await stampOf(system, executable)), libraryFolders: [] },
      };
    },
  };
}
