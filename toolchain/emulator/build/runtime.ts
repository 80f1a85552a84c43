// The library that stands in for the CUDA runtime. It is compiled once for each toolkit and host compiler.
import { prune } from "../../build/cache";
import type { HostCompiler } from "../../find/host-compiler";
import type { Toolkit } from "../../find/types";
import { majorOf } from "../../find/versions";
import { isFolder } from "../../system/search";
import { digest } from "../../system/stored";
import type { System } from "../../system/system";
import { DEVICE_RUNTIME_SOURCES } from "../translate/translate";
import { cacheFolderOf, libraryFile, makeLibrary, type LibraryRecipe, type Workshop } from "./libraries";

export const RUNTIME_NAME = "warpwise-emulator";
const RUNTIMES_KEPT = 8;

export function runtimeRecipe(
  { platform, path }: Pick<System, "platform" | "path">,
  kind: HostCompiler["kind"],
  toolkit: Pick<Toolkit, "includeFolders" | "version">,
  sourceFolder: string,
): LibraryRecipe {
  // Naming /usr/include breaks the C++ library's #include_next.
  const includes = toolkit.includeFolders.filter((folder) => folder !== "/usr/include");
  const common =
    kind === "msvc"
      ? ["/std:c++17", "/EHs", "/bigobj", "/D_CRT_SECURE_NO_WARNINGS", ...includes.map((folder) => `/I${folder}`)]
      : ["-std=c++17", "-pthread", "-fvisibility=hidden", ...includes.flatMap((folder) => ["-isystem", folder])];
  const units = [
    // Its calls are many and short, so optimising them would only make the first run wait.
    { source: path.join(sourceFolder, "host", "host.cpp"), flags: [...common, ...(kind === "msvc" ? [] : ["-Og"])] },
    ...DEVICE_RUNTIME_SOURCES.map((file) => ({
      source: path.join(sourceFolder, "device", file),
      flags: [...common, "-O2"],
    })),
  ];
  if (kind === "msvc") return { units, linkFlags: ["dbghelp.lib"] };
  if (platform === "windows") return { units, linkFlags: ["-static", "-Wl,--export-all-symbols", "-ldbghelp"] };
  // Under the real library's name and symbol version, it is what the program and its libraries depend on.
  const major = majorOf(toolkit.version);
  const name = `libcudart.so.${major === 11 ? "11.0" : major}`;
  return { units, linkFlags: ["-pthread", "-ldl", `-Wl,-soname,${name}`, "-Wl,--default-symver"] };
}

async function contentOf(system: System, path: string): Promise<unknown> {
  if (!(await isFolder(system, path))) return system.files.readText(path);
  return Promise.all((await system.files.list(path)).map((name) => contentOf(system, system.path.join(path, name))));
}

/** Changes with the C++ that the runtime and the translations are compiled from, and with what compiles them. */
export async function sourcesKey({ system, toolkit, compiler, sourceFolder }: Workshop): Promise<string> {
  const folders = ["host", "device", "../tracer"].map((name) => system.path.join(sourceFolder, name));
  const sources = await Promise.all(folders.map((folder) => contentOf(system, folder)));
  return digest(JSON.stringify([sources, toolkit.root, toolkit.fullVersion, compiler.path, compiler.version]));
}

export async function makeRuntime(workshop: Workshop, key: string, onCompile: () => void): Promise<string> {
  const { system, toolkit, compiler, sourceFolder } = workshop;
  const recipe = runtimeRecipe(system, compiler.kind, toolkit, sourceFolder);
  const folder = cacheFolderOf(
    workshop,
    "runtimes",
    digest(JSON.stringify([key, recipe.units.map(({ flags }) => flags), recipe.linkFlags])),
  );
  const library = libraryFile(workshop, folder, RUNTIME_NAME);
  await makeLibrary(workshop, library, () => (onCompile(), recipe));
  await prune(system, folder, RUNTIMES_KEPT);
  return library;
}
