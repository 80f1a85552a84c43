// Builds a CMake project in the cache, and reads its targets through CMake's file API.
import * as l10n from "@vscode/l10n";
import { installBuildTool } from "../find/cures";
import { withToolkit } from "../find/toolkit-environment";
import { entriesMatching, findProgram, isFile, isFolder, pathFolders } from "../system/search";
import { field, items, readJson, textField } from "../system/stored";
import type { System } from "../system/system";
import { entryFolder, prune } from "./cache";
import { stampOf } from "./inputs";
import { keepFramesFlags } from "./commands";
import { diagnose } from "./diagnostics";
import type { Outcome } from "./outcome";
import { refuseShellCharacters, type OpenProject, type ProjectContext } from "./project-targets";
import { Refusal } from "./refusal";
import { isSafeForNvcc, makeScratchFolder, safeStem } from "./safe-names";
import type { ProjectTarget } from "./types";

const API = [".cmake", "api", "v1"];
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

function cacheVariables({ system, settings, target }: ProjectContext): string[] {
  const { toolkit, compiler, architectures } = target;
  const isDebug = settings.profile === "debug";
  const numbers = architectures.map((each) => each.replace(/^sm_/, "").replace(/^compute_(.*)/, "$1-virtual"));
  const variables = {
    CMAKE_BUILD_TYPE: isDebug ? "Debug" : "Release",
    CMAKE_CUDA_COMPILER: toolkit.nvcc.replaceAll(system.path.sep, "/"),
    CMAKE_CUDA_ARCHITECTURES: numbers.join(";"),
    // The configuration's own flags, so that a project which sets CMAKE_CUDA_FLAGS keeps them.
    [isDebug ? "CMAKE_CUDA_FLAGS_DEBUG" : "CMAKE_CUDA_FLAGS_RELEASE"]: isDebug
      ? "-g -G"
      : ["-O3 -DNDEBUG -g -lineinfo", ...keepFramesFlags(target)].join(" "),
    ...(compiler.kind === "msvc"
      ? { CMAKE_C_COMPILER: "cl", CMAKE_CXX_COMPILER: "cl" }
      : { CMAKE_CUDA_HOST_COMPILER: compiler.path, CMAKE_CXX_COMPILER: compiler.path }),
    ...settings.cmakeVariables,
  };
  return Object.entries(variables).flatMap(([name, value]) => (value ? [`-D${name}=${value}`] : []));
}

export async function readCmakeTargets(
  system: System,
  sourceFolder: string,
  buildFolder: string,
): Promise<ProjectTarget[]> {
  const { path } = system;
  const reply = path.join(buildFolder, ...API, "reply");
  const follow = (reference: unknown): Promise<unknown> =>
    readJson(system, path.join(reply, textField(reference, "jsonFile") ?? ""));
  const [index = ""] = await entriesMatching(system, reply, /^index-.*\.json$/);
  const model = await follow(
    items(field(await readJson(system, index), "objects")).find((each) => field(each, "kind") === "codemodel"),
  );
  const all = await Promise.all(items(field(items(field(model, "configurations"))[0], "targets")).map(follow));
  const byId = new Map(all.map((target) => [field(target, "id"), target]));
  return all.flatMap((target) => {
    const name = textField(target, "name");
    const artifact = textField(items(field(target, "artifacts"))[0], "path");
    if (field(target, "type") !== "EXECUTABLE" || !name || !artifact) return [];
    // A file in a library belongs to the executables that link it.
    const parts = [target, ...items(field(target, "dependencies")).map((each) => byId.get(field(each, "id")))];
    const sources = parts
      .flatMap((part) => items(field(part, "sources")))
      .flatMap((source) => textField(source, "path") ?? []);
    const includeFolders = parts
      .flatMap((part) => items(field(part, "compileGroups")))
      .flatMap((group) => items(field(group, "includes")))
      .flatMap((include) => (field(include, "isSystem") ? [] : (textField(include, "path") ?? [])));
    return [
      {
        name,
        includeFolders: [...new Set(includeFolders)],
        executable: path.resolve(buildFolder, artifact),
        sources: sources.map((source) => path.resolve(sourceFolder, source)),
      },
    ];
  });
}

export async function openCmake(context: ProjectContext): Promise<OpenProject> {
  const { system, folder, settings, target, journal } = context;
  const { path } = system;
  // Visual Studio brings its own CMake and Ninja.
  const env = withToolkit(system, target.compiler.env, target.toolkit);
  const [cmake, ninja] = await Promise.all(
    ["cmake", "ninja"].map((name) => findProgram(system, name, pathFolders(system, env))),
  );
  if (!cmake)
    throw new Refusal({
      cause: l10n.t("This project needs CMake, which was not found."),
      cure: l10n.t("Install it."),
      command: installBuildTool(target.host, "cmake"),
    });
  const generator = ninja ? "Ninja" : system.platform === "windows" ? "NMake Makefiles" : "Unix Makefiles";
  const own = { ...settings, flags: [], includeFolders: [], libraryFolders: [], defines: [], inputs: [] };
  const entry = entryFolder(system, "cmake", safeStem(system, folder), own, target, [folder, generator]);

  let output = "";
  let buildFolder = "";
  const run = async (args: () => Promise<string[]>): Promise<Outcome & { succeeded: boolean }> => {
    const release = await system.files.lock(path.join(entry, "lock"), journal.signal);
    try {
      const result = await journal.run({
        file: cmake,
        args: await args(),
        cwd: folder,
        env,
        encoding: target.compiler.outputEncoding,
      });
      output += result.output;
      // CMake names its files from the source folder; the compilers are given absolute paths.
      const diagnostics = diagnose(output, !result.succeeded, { system, toolchain: target, cwd: folder });
      return { succeeded: result.succeeded, commands: journal.commands, output, diagnostics, notes: [] };
    } finally {
      await release();
    }
  };

  const configured = await run(async () => {
    buildFolder = await buildFolderOf(system, entry);
    await system.files.write(path.join(buildFolder, ...API, "query", "codemodel-v2"), "");
    return ["-S", folder, "-B", buildFolder, "-G", generator, "--no-warn-unused-cli", ...cacheVariables(context)];
  });
  await prune(system, entry, ENTRIES_KEPT);
  if (!configured.succeeded) return { failure: configured };
  return {
    targets: await readCmakeTargets(system, folder, buildFolder),
    async build({ name, executable = "", sources }, rebuild) {
      refuseShellCharacters(sources);
      const before = await stampOf(system, executable);
      const built = await run(() =>
        Promise.resolve([
          "--build",
          buildFolder,
          "--target",
          name,
          "--parallel",
          JOBS,
          ...(rebuild ? ["--clean-first"] : []),
        ]),
      );
      if (!built.succeeded || !(await isFile(system, executable))) return built;
      return {
        ...built,
        product: { executable, sources, cached: before === (await stampOf(system, executable)), libraryFolders: [] },
      };
    },
  };
}
