// All that a compilation read or looked for, so that the cache can tell when it would come out otherwise.
import { foldersIn, variable } from "../system/environment";
import { probe } from "../system/probe";
import { isInside } from "../system/search";
import { digest } from "../system/stored";
import type { System } from "../system/system";
import type { Compilation } from "./compile";
import { resultOf, spellingsOf, type Lookup } from "./lookups";
import { libraryFileNames, mentionedInCode, mentionedInFlags, optionsIn } from "./mentions";
import { workingFolder, type Plan } from "./plan";
import { filesOf } from "./sources";
import { systemHeaderFolders } from "./target";

export interface Inputs {
  /** Files known by size and dates. The user's sources are not among them: they are read again each time. */
  readonly stamps: Readonly<Record<string, string>>;
  readonly lookups: readonly (Lookup & { readonly result: string })[];
}

export interface Provenance {
  readonly plan: Plan;
  readonly compilation: Compilation;
  /** The objects and libraries that were named. Absent when nothing was linked. */
  readonly linkInputs?: readonly string[];
  readonly startedMs: number;
}

/** Those that nvcc, its profile and the host compilers read flags from. */
export const FLAG_VARIABLES = [
  ...["NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "INCLUDES", "SYSTEM_INCLUDES", "LIBRARIES"],
  ...["CUDAFE_FLAGS", "PTXAS_FLAGS", "CL", "_CL_", "LINK", "_LINK_"],
];
const ALWAYS_LINKED = ["cudart_static", "cudart", "cudadevrt", "stdc++", "gomp", "m", "rt", "pthread", "dl"];
const LINKER_FOLDERS = ["", "64", "/x86_64-linux-gnu", "/aarch64-linux-gnu"].map((end) => `/usr/local/lib${end}`);

export async function stampOf(system: System, path: string): Promise<string> {
  const status = await system.files.stat(path);
  return status?.kind === "file" ? `${status.size}@${status.modifiedMs}/${status.changedMs}` : "absent";
}

/** The files in a Makefile rule, as nvcc writes one. */
export function parseDependencies(rule: string): string[] {
  const lines = rule.replace(/^.*? : /, "").split(/\r?\n/);
  return lines.map((line) => line.replace(/ \\$/, "").trim().replaceAll("\\ ", " ")).filter(Boolean);
}

async function libraryFoldersOf({ plan, compilation }: Provenance): Promise<string[]> {
  const { system, settings, target } = plan;
  const { compiler, toolkit } = target;
  const own = [...settings.libraryFolders, ...compilation.needs.libraryFolders, ...toolkit.libraryFolders];
  const named = foldersIn(system, compiler.kind === "msvc" ? "LIB" : "LIBRARY_PATH", compiler.env);
  const given = [...own, ...named.map((folder) => system.path.resolve(workingFolder(plan), folder))];
  if (compiler.kind === "msvc") return given;
  const { stdout } = await probe(system, compiler.path, ["-print-search-dirs"], { env: compiler.env });
  // The labels are localised; the libraries come last.
  return [...given, ...(stdout.trim().split("=").at(-1)?.split(":").filter(Boolean) ?? []), ...LINKER_FOLDERS];
}

async function textsOf(system: System, paths: readonly string[]): Promise<Map<string, string>> {
  const texts = new Map<string, string>();
  for (const path of paths)
    if ((await system.files.stat(path))?.kind === "file") texts.set(path, (await system.files.readText(path)) ?? "");
  return texts;
}

/** Whether any of them changed while the compiler ran, so that the result may be of either version. */
async function hasChangedSinceStart({ plan, startedMs }: Provenance, paths: readonly string[]): Promise<boolean> {
  const { system } = plan;
  const statuses = await Promise.all(paths.map((path) => system.files.stat(path)));
  const dates = statuses.flatMap((status) => (status?.kind === "file" ? status.changedMs : []));
  if (dates.some((date) => date > startedMs && date <= Date.now())) return true;
  // File dates come from a coarser clock, so a change just after the start shows only in the content.
  for (const file of filesOf(plan.units).filter(({ encoding }) => encoding !== "unsaved"))
    if (digest((await system.files.readBytes(file.path)) ?? "") !== file.digest) return true;
  return false;
}

/** Nothing, where they cannot all be known: the result must then not be used again. */
export async function inputsOf(provenance: Provenance): Promise<Inputs | undefined> {
  const { plan, compilation, linkInputs } = provenance;
  const { system, settings, target, reader, folder } = plan;
  const { path } = system;
  const cwd = workingFolder(plan);
  const flags = [...settings.flags, ...FLAG_VARIABLES.flatMap((name) => variable(system, name) ?? [])];
  // nvcc's shell puts variables and the output of commands in.
  if (flags.some((flag) => /(?<!\\)(?:`|\$(?!ORIGIN))|%\w+%/.test(flag))) return undefined;

  const own = new Map(filesOf(plan.units).map((file) => [file.path, file.text]));
  const rules = await Promise.all(compilation.dependencyFiles.map((file) => system.files.readText(file)));
  const placeOf = (file: string): string => (path.isAbsolute(file) ? file : cwd + path.sep + file);
  // The build's own copies are named in full, so no search leads to them, though one from a home folder may.
  const listed = [...new Set(rules.flatMap((rule) => parseDependencies(rule ?? "")))].filter(
    (file) => !isInside(system, folder, placeOf(file)),
  );
  const headers = listed.map(placeOf).filter((file) => !own.has(file));
  const systemFolders = systemHeaderFolders(system, target);
  const installed = [
    ...target.toolkit.includeFolders,
    target.toolkit.root,
    ...compilation.needs.includeFolders,
    "/usr/include",
    "/usr/lib",
  ];
  const usersFiles = [
    ...own.keys(),
    ...headers.filter((file) => !installed.some((each) => isInside(system, each, file))),
  ];

  const inFlags = await mentionedInFlags(system, flags, cwd);
  const inCode = mentionedInCode(new Map([...own, ...(await textsOf(system, headers))]));
  if (inCode.opaque.some((file) => usersFiles.includes(file))) return undefined;

  const anywhere = [...inFlags.paths, ...(cwd === folder ? [] : [cwd])];
  const headerFolders = [
    ...new Set([
      ...usersFiles.map((file) => path.dirname(file)),
      ...[...settings.includeFolders, ...reader.foundFolders, ...compilation.needs.includeFolders],
      ...[...systemFolders, ...anywhere],
    ]),
  ];
  const { libraries: needed, libraryFiles } = compilation.needs;
  const libraries = [...[...needed, ...ALWAYS_LINKED].flatMap(libraryFileNames), ...Object.values(libraryFiles)];
  const takenIn: Lookup[] = [{ folders: headerFolders, names: inCode.embedded }];
  if (linkInputs)
    takenIn.push({
      folders: [...new Set([...(await libraryFoldersOf(provenance)), ...anywhere])],
      names: [...inFlags.libraries, ...libraries, ...inCode.embedded.flatMap(libraryFileNames)].filter((name) =>
        name.includes("."),
      ),
    });
  const lookups = [
    { folders: headerFolders, names: [...new Set([...listed.flatMap(spellingsOf), ...inCode.asked])] },
    ...takenIn,
  ];
  const results = await Promise.all(lookups.map((lookup) => resultOf(system, lookup)));

  const linked = [...(linkInputs ?? []), ...results.slice(1).flat()];
  // A library may be a linker script that names the real ones.
  const scripts = (await Promise.all(linked.map((file) => optionsIn(system, file)))).flatMap((text) => text ?? []);
  const paths = [
    ...new Set([
      ...[...headers, ...linked, ...inFlags.paths, target.toolkit.nvcc, target.compiler.path],
      ...scripts.flatMap((text) => text.match(/(?<=[\s(])\/[\w/.+-]+/g) ?? []),
      ...[...inCode.embedded, ...inCode.asked].filter((name) => path.isAbsolute(name)),
    ]),
  ];
  const stamps = await Promise.all(paths.map(async (file) => [file, await stampOf(system, file)] as const));
  if (await hasChangedSinceStart(provenance, [...paths, ...own.keys(), ...results[0]!])) return undefined;
  return {
    stamps: Object.fromEntries(stamps),
    lookups: lookups.map((lookup, index) => ({ ...lookup, result: digest(results[index]!.join("\n")) })),
  };
}

export async function areUnchanged(system: System, { stamps, lookups }: Inputs): Promise<boolean> {
  const unchanged = await Promise.all([
    ...Object.entries(stamps).map(async ([path, known]) => (await stampOf(system, path)) === known),
    ...lookups.map(async (lookup) => digest((await resultOf(system, lookup)).join("\n")) === lookup.result),
  ]);
  return !unchanged.includes(false);
}
