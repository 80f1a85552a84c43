// Finds the other source files of a program: those that define what it declares and uses.
import { entriesMatching } from "../system/search";
import type { System } from "../system/system";
import { SOURCE_FILE } from "./file-kinds";
import type { Entity } from "./outline";
import { filesOf, type Source, type SourceReader, type Unit } from "./sources";

const MOST_FILES_IN_FOLDER = 300;

export function definesMain(source: Source): boolean {
  return source.outline.defined.some(({ name, key }) => key.includes("/") && /^(main|wmain|_tmain)$/.test(name));
}

/** What these files declare, use, and do not define. */
export function undefinedIn(files: readonly Source[]): Entity[] {
  const defined = new Set(files.flatMap((file) => file.outline.defined.map(({ key }) => key)));
  const declared = files.flatMap((file) => file.outline.declared).filter(({ key }) => !defined.has(key));
  const declarations = new Map<string, number>();
  for (const { name } of declared) declarations.set(name, (declarations.get(name) ?? 0) + 1);
  const mentions = (name: string): number =>
    files.reduce((sum, file) => sum + (file.outline.nameCounts.get(name) ?? 0), 0);
  return declared.filter(({ name }) => mentions(name) > declarations.get(name)!);
}

async function sourcesIn(system: System, reader: SourceReader, folders: Iterable<string>): Promise<Source[]> {
  const sources: Source[] = [];
  for (const folder of new Set(folders))
    for (const file of (await entriesMatching(system, folder, SOURCE_FILE)).slice(0, MOST_FILES_IN_FOLDER).reverse()) {
      const source = await reader.read(file);
      if (source) sources.push(source);
    }
  return sources;
}

/** Of two files that define the same thing, the one named like an included header wins, and then the .cu file. */
function preference(system: System, candidate: Source, files: readonly Source[]): number {
  const { name, ext } = system.path.parse(candidate.path);
  return 2 * Number(files.some((file) => system.path.parse(file.path).name === name)) + Number(ext === ".cu");
}

/** The units of the program whose main file is `first`. */
export async function withCompanions(system: System, reader: SourceReader, first: Source): Promise<Unit[]> {
  const { path } = system;
  const units = [await reader.unitOf(first)];
  for (;;) {
    const files = filesOf(units);
    const wanted = new Set(undefinedIn(files).map(({ key }) => key));
    if (wanted.size === 0) return units;
    const folders = files.map((file) => path.dirname(file.path));
    const besideHeaders = folders
      .filter((folder) => /^inc(lude)?$/.test(path.basename(folder)))
      .map((folder) => path.join(folder, "..", "src"));
    const [next] = (await sourcesIn(system, reader, [...folders, ...besideHeaders]))
      .filter((source) => !files.includes(source) && !definesMain(source))
      .filter((source) => source.outline.defined.some(({ key, exported }) => exported && wanted.has(key)))
      .sort((a, b) => preference(system, b, files) - preference(system, a, files));
    if (!next) return units;
    units.push(await reader.unitOf(next));
  }
}

/** The files with a main, beside `part`, whose programs hold it. */
export async function programsHolding(system: System, reader: SourceReader, part: Source): Promise<Source[]> {
  const mains = (await sourcesIn(system, reader, [system.path.dirname(part.path)])).filter(definesMain);
  const holding: Source[] = [];
  for (const main of mains)
    if ((await withCompanions(system, reader, main)).some((unit) => unit.files.includes(part))) holding.push(main);
  return holding;
}

export async function programsIn(system: System, reader: SourceReader, folder: string): Promise<Source[]> {
  return (await sourcesIn(system, reader, [folder])).filter(definesMain);
}
