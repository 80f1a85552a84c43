// Finds the other source files of a program: those that define what it declares and uses.
import { entriesMatching } from "../system/search";
import type { System } from "../system/system";
import { SOURCE_FILE } from "./file-kinds";
import type { Entity } from "./outline";
import { filesOf, type Source, type SourceReader, type Unit } from "./sources";

/** Several files define one thing that the program needs. */
export interface Contest {
  readonly name: string;
  readonly rivals: readonly Source[];
  /** Absent when nothing points to one of them. */
  readonly winner?: Source;
}

export interface Program {
  readonly units: readonly Unit[];
  readonly contests: readonly Contest[];
}

const MOST_FILES_IN_FOLDER = 300;
/** What people and file managers add to the name of a copy. "_v2" or "_new" could be either of the two. */
const MARK_OF_A_COPY =
  /^(?:[\s_.(（-]*(?:old|older|bak|backup|orig|original|copy(?: of)?|conflicted copy|副本|备份|旧版?|\(\d+\)|（\d+）)[\s_.)）\d-]*)+$/i;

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

/** Those that pass, unless none does. */
function narrowed<Item>(items: readonly Item[], test: (item: Item) => boolean): readonly Item[] {
  const passed = items.filter(test);
  return passed.length > 0 ? passed : items;
}

type Definition = { readonly source: Source; readonly entity: Entity };

function definitionsByKey(sources: readonly Source[]): Map<string, Definition[]> {
  const byKey = new Map<string, Definition[]>();
  for (const source of sources)
    for (const entity of source.outline.defined.filter(({ exported }) => exported))
      byKey.set(entity.key, [...(byKey.get(entity.key) ?? []), { source, entity }]);
  return byKey;
}

/** An overload, or a member of another class, is no rival. */
function definersOf(wanted: Entity, definitions: readonly Definition[]): Source[] {
  const ofOwner = narrowed(definitions, ({ entity }) => entity.owner === wanted.owner);
  const alike = narrowed(ofOwner, ({ entity }) => entity.parameters === wanted.parameters);
  return [
    ...new Set(alike.filter(({ entity }) => entity.owner === alike[0]!.entity.owner).map(({ source }) => source)),
  ];
}

/** The rivals that the names point to: of the file that the user named, a header, the thing itself, or a copy. */
function favourites(
  system: System,
  wanted: Entity,
  rivals: readonly Source[],
  files: readonly Source[],
  named?: string,
): readonly Source[] {
  const stem = (source: Source): string => system.path.parse(source.path).name.toLowerCase();
  const isCopy = (copy: Source): boolean =>
    rivals.some(
      (other) => stem(copy).includes(stem(other)) && MARK_OF_A_COPY.test(stem(copy).replace(stem(other), "")),
    );
  const tests: ((rival: Source) => boolean)[] = [
    (rival) => rival.path === named,
    (rival) => files.some((file) => file.outline.declared.includes(wanted) && stem(file) === stem(rival)),
    (rival) => !isCopy(rival),
    (rival) => [wanted.name, wanted.owner].some((name) => name.toLowerCase() === stem(rival)),
  ];
  return tests.reduce((left, test) => narrowed(left, test), rivals);
}

/** The program whose main file is `first`. `named` is the path that the user gave. */
export async function withCompanions(
  system: System,
  reader: SourceReader,
  first: Source,
  named?: string,
): Promise<Program> {
  const { path } = system;
  const units = [await reader.unitOf(first)];
  const contests: Contest[] = [];
  for (;;) {
    const files = filesOf(units);
    const wanted = undefinedIn(files);
    if (wanted.length === 0) return { units, contests };
    const folders = files.map((file) => path.dirname(file.path));
    const besideHeaders = folders
      .filter((folder) => /^inc(lude)?$/.test(path.basename(folder)))
      .map((folder) => path.join(folder, "..", "src"));
    const definitions = definitionsByKey(
      (await sourcesIn(system, reader, [...folders, ...besideHeaders])).filter(
        (source) => !files.includes(source) && !definesMain(source),
      ),
    );
    const open = wanted
      .map((entity) => ({ entity, rivals: definersOf(entity, definitions.get(entity.key) ?? []) }))
      .filter(({ rivals }) => rivals.length > 0);
    if (open.length === 0) return { units, contests };

    // A contest comes first: what only a backup defines must not bring it in with all else that it defines.
    const { entity, rivals } = open.find((each) => each.rivals.length > 1) ?? open[0]!;
    const favoured = favourites(system, entity, rivals, files, named);
    const isNeededAnyway = (rival: Source): boolean =>
      open.some(({ rivals: [only, other] }) => only === rival && !other);
    const winner = favoured.length === 1 ? favoured[0] : favoured.find(isNeededAnyway);
    if (!winner) return { units, contests: [...contests, { name: entity.name, rivals: favoured }] };
    if (rivals.length > 1) contests.push({ name: entity.name, rivals, winner });
    units.push(await reader.unitOf(winner));
  }
}

/** The files with a main, beside `part`, whose programs hold it. */
export async function programsHolding(system: System, reader: SourceReader, part: Source): Promise<Source[]> {
  const mains = (await sourcesIn(system, reader, [system.path.dirname(part.path)])).filter(definesMain);
  const holding: Source[] = [];
  for (const main of mains) {
    const { units } = await withCompanions(system, reader, main, part.path);
    if (filesOf(units).includes(part)) holding.push(main);
  }
  return holding;
}

export async function programsIn(system: System, reader: SourceReader, folder: string): Promise<Source[]> {
  return (await sourcesIn(system, reader, [folder])).filter(definesMain);
}
