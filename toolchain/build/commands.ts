// Turns sources, settings and needs into nvcc's arguments.
import { isAtLeast } from "../find/versions";
import { withFoldersFirst, withVariables } from "../system/environment";
import type { Environment } from "../system/system";
import type { Needs } from "./needs";
import type { Plan } from "./plan";
import { writeResponseFile } from "./response-file";
import { isSafeForNvcc, resolvesSafely, safeStem } from "./safe-names";
import { userSets } from "./settings";
import type { Unit } from "./sources";
import { architectureFlags, type Target } from "./target";
import { isExtension } from "./torch";

const SAFE_DEFINE = /^\w+(?:=[\w.+-]*)?$/;

export function nvccEnvironment({ system, target, settings, folder }: Plan, needs: Needs): Environment {
  // nvcc's own temporary files pass through its shell too.
  const temporary = system.platform === "windows" ? { TMP: folder, TEMP: folder } : { TMPDIR: folder };
  // A -ccbin from conda's activation would clash with ours.
  const inherited = ["NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS"].map(
    (name) => [name, target.compiler.env[name]?.replace(/(?:-ccbin|--compiler-bindir)[= ]\S+/g, "")] as const,
  );
  const env = withVariables(system, target.compiler.env, { ...temporary, ...Object.fromEntries(inherited) });
  const libraryFolders = [...settings.libraryFolders, ...needs.libraryFolders].filter(
    (each) => !isSafeForNvcc(system, each),
  );
  return withFoldersFirst(system, env, system.platform === "windows" ? "LIB" : "LIBRARY_PATH", libraryFolders);
}

/** From CUDA 13.2 on, Thrust, CUB and libcu++ refuse MSVC's traditional preprocessor. For the host compiler. */
export function conformanceFlags({ compiler, toolkit }: Target): string[] {
  return compiler.kind === "msvc" && isAtLeast(toolkit.version, "13.2") ? ["/Zc:preprocessor"] : [];
}

/** A CUDA call that ends a function would otherwise be a jump, and a backtrace would blame the caller's line. */
export const KEEP_FRAMES = "-fno-optimize-sibling-calls";

function profileFlags({ settings, target }: Plan): string[] {
  if (userSets(settings, "deviceDebug")) return ["-g"];
  if (settings.profile === "debug") return ["-g", "-G"];
  const keepFrames = target.compiler.kind === "msvc" ? [] : [`-Xcompiler=${KEEP_FRAMES}`];
  return [...(userSets(settings, "optimisation") ? [] : ["-O3"]), "-g", "-lineinfo", ...keepFrames];
}

/** Include folders and macros. Those that nvcc would mangle go to the host compiler, which does the preprocessing. */
async function preprocessorFlags(
  { system, settings, target, reader, staging, folder }: Plan,
  needs: Needs,
): Promise<string[]> {
  const folders = [...new Set([...settings.includeFolders, ...reader.foundFolders, ...needs.includeFolders])];
  const includes = folders.map((each) => `-I${each}`);
  // They stay together, because their order matters.
  const allSafe = folders.every((each) => isSafeForNvcc(system, each));
  // A copy may include its original's neighbours through a macro.
  const originals = new Set([...staging.copies.keys()].map((file) => system.path.dirname(file.path)));
  const hidden = [
    ...(allSafe ? [] : includes),
    ...[...originals].map((each) => `${target.compiler.kind === "msvc" ? "-I" : "-iquote"}${each}`),
    ...settings.defines.filter((define) => !SAFE_DEFINE.test(define)).map((define) => `-D${define}`),
  ];
  const shown = [
    ...(allSafe ? includes : []),
    ...settings.defines.filter((define) => SAFE_DEFINE.test(define)).map((define) => `-D${define}`),
  ];
  if (hidden.length === 0) return shown;
  const file = system.path.join(folder, "host-flags.txt");
  await writeResponseFile(system, target.compiler, file, hidden);
  return [...shown, `-Xcompiler=@${file}`];
}

function byFileName(flag: string, { libraryFiles }: Needs): string {
  const file = flag.startsWith("-l") && libraryFiles[flag.slice(2)];
  return file ? `-l:${file}` : flag;
}

/** The flags that every step takes. */
export async function commonFlags(plan: Plan, needs: Needs): Promise<string[]> {
  const { settings, target, staging } = plan;
  const readsUtf8 = target.compiler.kind === "msvc" && staging.encoding === "utf-8" && !userSets(settings, "charset");
  return [
    ...(userSets(settings, "hostCompiler") ? [] : target.compiler.nvccFlags),
    ...architectureFlags(needs.architectures),
    ...profileFlags(plan),
    ...(readsUtf8 ? ["-Xcompiler=/utf-8"] : []),
    ...conformanceFlags(target).map((flag) => `-Xcompiler=${flag}`),
    ...needs.flags,
    ...(await preprocessorFlags(plan, needs)),
    ...settings.flags.map((flag) => byFileName(flag, needs)),
  ];
}

/** Names one unit's source, and has nvcc list the headers that it reads in `dependencyFile`. */
export function sourceFlags(
  { staging }: Plan,
  { source }: Unit,
  dependencyFile: string,
  isCuda = source.outline.hasCudaSyntax,
): string[] {
  const isCudaInDisguise = isCuda && !/\.cu$/i.test(source.path);
  return [
    ...(isCudaInDisguise ? ["-x", "cu"] : []),
    staging.copies.get(source) ?? source.path,
    "-MD",
    "-MF",
    dependencyFile,
  ];
}

function libraryFlags({ system, settings, target }: Plan, needs: Needs): string[] {
  const safe = (folders: readonly string[]): string[] =>
    [...new Set(folders)].filter((each) => isSafeForNvcc(system, each));
  const own = safe([...settings.libraryFolders, ...needs.libraryFolders]);
  const linksShared =
    needs.libraries.length > 0 || settings.flags.some((flag) => /^(-l(?!ineinfo)|--library|--?cudart)/.test(flag));
  // So that the executable finds its libraries with no LD_LIBRARY_PATH.
  const atRunTime =
    system.platform === "windows" || !linksShared ? [] : safe([...own, ...target.toolkit.libraryFolders]);
  return [
    ...own.map((each) => `-L${each}`),
    ...needs.libraries.map((library) => byFileName(`-l${library}`, needs)),
    ...atRunTime.filter((each) => !/\/stubs$|^\/usr\/lib/.test(each)).map((each) => `-Xlinker=-rpath=${each}`),
  ];
}

export interface Steps {
  /** Each step's commands can run at once; the next step needs them all. */
  readonly steps: readonly (readonly (readonly string[])[])[];
  readonly dependencyFiles: readonly string[];
}

export async function executableSteps(
  plan: Plan,
  needs: Needs,
  linkInputs: readonly string[],
  executable: string,
): Promise<Steps> {
  const { system, units, folder } = plan;
  const common = await commonFlags(plan, needs);
  const inFolder = (index: number, path: string, extension: string): string =>
    system.path.join(folder, `${index}-${safeStem(system, path)}${extension}`);
  const dependencyFiles = units.map((unit, index) => inFolder(index, unit.source.path, ".d"));
  const sources = units.map((unit, index) => sourceFlags(plan, unit, dependencyFiles[index]!));
  if (isExtension(units)) {
    const objectOf = (index: number): string =>
      index === 0 ? executable : inFolder(index, units[index]!.source.path, ".o");
    return {
      steps: [sources.map((source, index) => [...common, "-c", ...source, "-o", objectOf(index)])],
      dependencyFiles,
    };
  }
  const link = [...libraryFlags(plan, needs), "-o", executable];
  if (units.length === 1 && linkInputs.length === 0)
    return { steps: [[[...common, ...sources[0]!, ...link]]], dependencyFiles };

  // nvcc keeps the header list of only one input, so each file is compiled by itself.
  const objects = units.map((unit, index) =>
    inFolder(index, unit.source.path, system.platform === "windows" ? ".obj" : ".o"),
  );
  const compile = sources.map((source, index) => [...common, "-c", ...source, "-o", objects[index]!]);
  for (const input of linkInputs) {
    const safe = (await resolvesSafely(system, input))
      ? input
      : inFolder(objects.length, input, system.path.extname(input).toLowerCase());
    if (safe !== input) await system.files.copy(input, safe);
    objects.push(safe);
  }
  return { steps: [compile, [[...common, ...objects, ...link]]], dependencyFiles };
}
