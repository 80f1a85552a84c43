// A library with a stand-in for each function that the program takes from NVIDIA. Each goes on to the emulator's
// function of that name, or ends the run with the name: so nothing that is called is skipped, and nothing else matters.
import * as l10n from "@vscode/l10n";
import { prune } from "../../build/cache";
import { withFoldersFirst, withVariables, variable } from "../../system/environment";
import { isFile } from "../../system/search";
import { digest } from "../../system/stored";
import type { Environment } from "../../system/system";
import { NVIDIA_LIBRARY, type Imports } from "./imports";
import { cacheFolderOf, EmulatorFailure, libraryFile, makeLibrary, type Workshop } from "./libraries";
import { RUNTIME_NAME } from "./runtime";

const STAND_INS_KEPT = 100;
/** The runtime's arguments are all integers, pointers or structures of them, and none takes more words than this. */
const MOST_WORDS = 16;

export function standInSource(functions: readonly string[]): string {
  const words = Array.from({ length: MOST_WORDS }, (_, index) => `word${index}`);
  const parameters = words.map((word) => `void* ${word}`).join(", ");
  return `using Function = void* (*)(${parameters});
#ifdef _WIN32
#define EXPORT extern "C" __declspec(dllexport)
extern "C" __declspec(dllimport) void* LoadLibraryA(const char*);
extern "C" __declspec(dllimport) void* GetProcAddress(void*, const char*);
static void* warpwiseFunction(const char* name) {
  static void* find = GetProcAddress(LoadLibraryA("${RUNTIME_NAME}.dll"), "warpwiseFunction");
  return reinterpret_cast<void* (*)(const char*)>(find)(name);
}
#else
#define EXPORT extern "C"
extern "C" void* warpwiseFunction(const char*);
#endif
#define STAND_IN(name) EXPORT void* name(${parameters}) { return reinterpret_cast<Function>(warpwiseFunction(#name))(${words.join(", ")}); }
${functions.map((name) => `STAND_IN(${name})\n`).join("")}`;
}

export async function makeStandIns(workshop: Workshop, imports: readonly Imports[]): Promise<string> {
  const { system, compiler } = workshop;
  const text = standInSource([...new Set(imports.flatMap(({ functions }) => functions))].sort());
  const folder = cacheFolderOf(workshop, "stand-ins", digest(JSON.stringify([text, compiler.path])));
  const library = libraryFile(workshop, folder, "warpwise-stand-ins");
  // Under the driver's name, it lets a program that links the driver start where there is none.
  const linkFlags = system.platform === "windows" ? [] : ["-nostdlib", "-Wl,-soname,libcuda.so.1"];
  await makeLibrary(workshop, library, () => ({ units: [{ source: { text }, flags: [] }], linkFlags }));
  // Windows binds each function to one library by name, so there it takes the name of each.
  const names = system.platform === "windows" ? imports.flatMap(({ libraries }) => libraries) : [];
  for (const copy of names.filter((name) => NVIDIA_LIBRARY.test(name)).map((name) => system.path.join(folder, name)))
    if (!(await isFile(system, copy))) await system.files.copy(library, copy);
  await prune(system, folder, STAND_INS_KEPT);
  return library;
}

/** The environment in which the program loads `libraries` before NVIDIA's. */
export function withLibrariesFirst({ system }: Workshop, env: Environment, libraries: readonly string[]): Environment {
  const folders = libraries.map((library) => system.path.dirname(library));
  if (system.platform === "windows") return withFoldersFirst(system, env, "PATH", folders);
  // The loader would pass over it, and the program would run on the real runtime.
  const unfit = folders.find((folder) => /[:;]/.test(folder));
  if (unfit) throw new EmulatorFailure(l10n.t("The cache's path, {0}, holds a colon or a semicolon.", unfit));
  // By name only, since LD_PRELOAD splits a path at its spaces.
  const names = [
    ...libraries.map((library) => system.path.basename(library)),
    variable(system, "LD_PRELOAD", env) ?? [],
  ];
  return withVariables(system, withFoldersFirst(system, env, "LD_LIBRARY_PATH", folders), {
    LD_PRELOAD: names.flat().join(":"),
  });
}
