// CMake and make rebuild when a file that they know of is newer. They miss a header that appears, a file of options
// and a library that only a -l names, and would leave the old program.
import { foldersIn } from "../system/environment";
import { digest, field, readJson } from "../system/stored";
import { readerFor } from "./compile";
import { SOURCE_FILE } from "./file-kinds";
import { areUnchanged, stampOf, type Inputs } from "./inputs";
import { resultOf, type Lookup } from "./lookups";
import { mentionedInCode, mentionedInFlags } from "./mentions";
import type { ProjectContext } from "./project-targets";
import { filesOf, type Unit } from "./sources";
import { systemHeaderFolders } from "./target";
import type { ProjectTarget } from "./types";

type Step = "compile" | "link";

const OPTIONS_FILE = /(?<=(?:--options-file|-optf)[= ]|[ =,]@)[^\s"']+/g;

export async function unitsOf({ system, settings, target }: ProjectContext, picked: ProjectTarget): Promise<Unit[]> {
  const reader = readerFor(system, { ...settings, includeFolders: picked.includeFolders ?? [] }, target);
  const units: Unit[] = [];
  for (const path of picked.sources.filter((each) => SOURCE_FILE.test(each))) {
    const source = await reader.read(path);
    if (source) units.push(await reader.unitOf(source));
  }
  return units;
}

function recordFile({ system, folder }: ProjectContext, { name, executable }: ProjectTarget): string {
  return system.path.join(system.cacheFolder, "projects", `${digest(JSON.stringify([folder, name, executable]))}.json`);
}

/** The first step that has to be forced, if any. */
export async function outdatedStep(context: ProjectContext, picked: ProjectTarget): Promise<Step | undefined> {
  const record = await readJson(context.system, recordFile(context, picked));
  for (const step of record ? (["compile", "link"] as const) : [])
    if (!(await areUnchanged(context.system, field(record, step) as Inputs).catch(() => false))) return step;
  return undefined;
}

/** To be called after a build that succeeded. */
export async function recordInputs(
  context: ProjectContext,
  picked: ProjectTarget,
  units: readonly Unit[],
): Promise<void> {
  const { system, folder, target } = context;
  const flags = picked.flags ?? "";
  const inputs = async (lookup: Lookup, stamped: (found: string[]) => readonly string[]): Promise<Inputs> => {
    const found = await resultOf(system, lookup);
    const stamps = await Promise.all(stamped(found).map(async (path) => [path, await stampOf(system, path)] as const));
    return { stamps: Object.fromEntries(stamps), lookups: [{ ...lookup, result: digest(found.join("\n")) }] };
  };

  const files = filesOf(units);
  const { asked } = mentionedInCode(new Map(files.map(({ path, text }) => [path, text])));
  const own = [...files.map(({ path }) => system.path.dirname(path)), ...(picked.includeFolders ?? [])];
  const headers = {
    folders: [...new Set([...own, ...systemHeaderFolders(system, target)])],
    names: [...new Set([...files.flatMap(({ outline }) => outline.includes.map(({ name }) => name)), ...asked])],
  };
  const options = await mentionedInFlags(system, flags.match(OPTIONS_FILE) ?? [], folder);
  const linking = await mentionedInFlags(system, flags.match(/(?<=^|\s)-[lL][^\s"']+/g) ?? [], folder);
  const libraries = {
    folders: [...linking.paths, ...foldersIn(system, "LIBRARY_PATH"), "/usr/local/lib"],
    names: [...linking.libraries, ...options.libraries].filter((name) => name.includes(".")),
  };
  const record: Record<Step, Inputs> = {
    compile: await inputs(headers, () => options.paths),
    link: await inputs(libraries, (found) => found),
  };
  await system.files.write(recordFile(context, picked), JSON.stringify(record)).catch(() => {});
}
