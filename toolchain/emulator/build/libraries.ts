// Compiles one of the emulator's shared libraries with the host compiler, unless the cache has it.
import { availableParallelism } from "node:os";
import type { HostCompiler } from "../../find/host-compiler";
import type { Toolkit } from "../../find/types";
import { withVariables } from "../../system/environment";
import { isFile } from "../../system/search";
import type { System } from "../../system/system";

export interface Workshop {
  readonly system: System;
  readonly toolkit: Toolkit;
  readonly compiler: HostCompiler;
  /** The package's toolchain/emulator. */
  readonly sourceFolder: string;
  readonly signal?: AbortSignal;
}

export interface Unit {
  /** A file, or text that is to be written as one. */
  readonly source: string | { readonly text: string };
  readonly flags: readonly string[];
}

export interface LibraryRecipe {
  readonly units: readonly Unit[];
  readonly linkFlags: readonly string[];
}

/** The emulator's own fault, or the machine's: never the program's. */
export class EmulatorFailure extends Error {}

const DETAIL_LINES = 6;

export function libraryFile({ system }: Workshop, folder: string, name: string): string {
  return system.path.join(folder, name + (system.platform === "windows" ? ".dll" : ".so"));
}

export function cacheFolderOf({ system }: Workshop, kind: string, key: string): string {
  return system.path.join(system.cacheFolder, "emulator", kind, key);
}

/** No more compilers at once than there are cores. */
export async function inTurns<Item>(items: readonly Item[], work: (item: Item) => Promise<unknown>): Promise<void> {
  const waiting = [...items];
  const worker = async (): Promise<void> => {
    for (let item; (item = waiting.shift()) !== undefined;) await work(item);
  };
  await Promise.all(Array.from({ length: availableParallelism() }, worker));
}

/** Each step's commands can run at once. */
export function librarySteps(
  kind: HostCompiler["kind"],
  sources: readonly string[],
  recipe: LibraryRecipe,
  output: string,
): string[][][] {
  const isMsvc = kind === "msvc";
  const compile = recipe.units.map(({ flags }, index) => [
    ...(isMsvc ? ["/nologo", "/MT", "/utf-8"] : ["-fPIC", "-pipe"]),
    ...flags,
    sources[index]!,
  ]);
  const link = [...(isMsvc ? ["/LD", `/Fe${output}`] : ["-shared", "-o", output]), ...recipe.linkFlags];
  if (compile.length === 1) return [[[...compile[0]!, ...link]]];
  const objects = compile.map((_, index) => `${index}.${isMsvc ? "obj" : "o"}`);
  const toObject = (args: string[], index: number): string[] => [
    ...args,
    ...(isMsvc ? ["/c", `/Fo${objects[index]}`] : ["-c", "-o", objects[index]!]),
  ];
  return [compile.map(toObject), [[...objects, ...link]]];
}

async function compileIn(
  scratch: string,
  { system, compiler, signal }: Workshop,
  recipe: LibraryRecipe,
  output: string,
): Promise<void> {
  const fileOf = async ({ source }: Unit, index: number): Promise<string> => {
    if (typeof source === "string") return source;
    await system.files.write(system.path.join(scratch, `${index}.cpp`), source.text);
    return `${index}.cpp`;
  };
  const sources = await Promise.all(recipe.units.map(fileOf));
  // A compiler that is stopped leaves its temporary files.
  const env = withVariables(system, compiler.env, { TMPDIR: scratch });
  for (const step of librarySteps(compiler.kind, sources, recipe, output)) {
    const run = (args: string[]): ReturnType<System["run"]> =>
      system.run({ file: compiler.path, args, cwd: scratch, env, encoding: compiler.outputEncoding, signal });
    const failed = (await Promise.all(step.map(run))).find(({ exitCode }) => exitCode !== 0);
    if (failed)
      throw new EmulatorFailure(
        (failed.output || failed.stderr).trim().split(/\r?\n/).slice(0, DETAIL_LINES).join("\n"),
      );
  }
}

/** The recipe is asked for only where there is work to do. Of two runs that want one library, one waits. */
export async function makeLibrary(workshop: Workshop, library: string, recipe: () => LibraryRecipe): Promise<void> {
  const { system, signal } = workshop;
  const { files, path } = system;
  if (await isFile(system, library)) return;
  const release = await files.lock(`${library}.lock`, signal);
  const scratch = await files.makeUniqueFolder(path.join(system.tempFolder, "warpwise-"));
  try {
    if (await isFile(system, library)) return;
    await compileIn(scratch, workshop, recipe(), path.basename(library));
    await files.copy(path.join(scratch, path.basename(library)), library);
  } finally {
    await Promise.all([files.remove(scratch), release()]);
  }
}
