// What applies to a file: compile_commands.json, then the nearest warpwise.json, then settings or flags.
import * as l10n from "@vscode/l10n";
import path from "node:path";
import type { Platform } from "../source/platform";
import type { Compilation } from "./compilation";
import { createCompileDatabase, type CompileDatabase, type CompileOptions } from "./compile-commands";
import { CONFIGURATION_FILE, parseConfiguration, type Configuration } from "./configuration";
import { readJson, readText, textOrNothing } from "./disk";
import { memoise } from "../source/remembering";
import { absolutePath, ancestors, innermost, isHeader, isWithin, realPathOf, stampOf, statOf } from "./paths";
import { createInclusion, createMatcher } from "./patterns";
import type { Problem } from "./results";
import type { RuleLevel } from "./rule-levels";

export const DATABASE_FILE = "compile_commands.json";

export interface Layer {
  /** What relative paths and patterns start from. */
  readonly base: string;
  readonly configuration: Configuration;
  /** Where it was read from. */
  readonly file?: string;
}

export interface ProjectOptions {
  /** The editor's folders, each with its settings. */
  readonly folders?: readonly Layer[];
  /** Applies to the files outside them: the user's settings, or the command line's flags. */
  readonly otherwise?: Layer;
  /** Read instead of the nearest warpwise.json. */
  readonly configurationFile?: string;
}

/** How a file is read. */
export interface FileOptions extends CompileOptions {
  readonly platform?: Platform;
  readonly encoding?: string;
  /** Headers that are read before it. */
  readonly preIncludes?: readonly string[];
  /** What the compile database says of it. Its paths and macros are among those above. */
  readonly compilation?: Compilation;
}

/** Reads each configuration once. Make a new one when any of them changes. */
export interface Projects {
  optionsFor(file: string): FileOptions;
  levelFor(file: string, rule: string): RuleLevel | undefined;
  isExcluded(file: string): boolean;
  /** Whether an `include` pattern or the compile database makes it CUDA, whatever its name. */
  isDeclaredCuda(file: string): boolean;
  /** The editor's folder, or else the nearest folder with a repository or a warpwise.json that extends none above. */
  rootOf(file: string): string | undefined;
  /** The root of the git repository around a folder. */
  repositoryOf(folder: string): string | undefined;
  /** The configuration files and the compile database that apply to it. */
  settingsFilesOf(file: string): string[];
  /** What was wrong in the configurations read so far. */
  readonly problems: readonly Problem[];
  /** Whether the configurations that were read, or looked for in vain, are still as they were. */
  isCurrent(): boolean;
}

/** A compile database, with what it may lend to the files that it does not list. */
interface Lender {
  readonly database: CompileDatabase;
  lendTo(file: string): Compilation | undefined;
}

export function createProjects({ folders = [], otherwise, configurationFile }: ProjectOptions): Projects {
  const problems: Problem[] = [];
  const stamps = new Map<string, string>();
  const watch = (file: string): void => void stamps.set(file, stampOfFile(file));
  const exists = memoise((file: string) => {
    watch(file);
    return statOf(file) !== undefined;
  });
  const exclusionOf = memoise(({ base, configuration }: Layer) => createMatcher(base, configuration.exclude ?? []));
  const inclusionOf = memoise(({ base, configuration }: Layer) => createInclusion(base, configuration.include ?? []));

  const readLayer = memoise((file: string): Layer => {
    watch(file);
    const read = readText(file);
    if (read.kind === "refused") problems.push({ file, message: read.message, isRefusal: true });
    const parsed = parseConfiguration({ path: file, text: read.kind === "read" ? read.text : "" });
    problems.push(...parsed.problems);
    return { base: path.dirname(file), configuration: parsed.configuration, file };
  });

  /** A configuration file and all that it extends, weakest first. */
  const chainOf = memoise((first: string): Layer[] => {
    const chain = [readLayer(first)];
    const seen = new Set([realPathOf(first)]);
    for (let file = first; chain[0]!.configuration.extends !== undefined;) {
      const parent = fileNamed(chain[0]!, chain[0]!.configuration.extends, CONFIGURATION_FILE);
      if (!exists(parent) || seen.has(realPathOf(parent))) {
        const message = exists(parent)
          ? l10n.t("'extends' leads round in a circle, back to {0}.", parent)
          : l10n.t("'extends' names {0}, which does not exist.", parent);
        problems.push({ file, message, isRefusal: true });
        break;
      }
      seen.add(realPathOf(parent));
      chain.unshift(readLayer((file = parent)));
    }
    return chain;
  });

  const readDatabase = (file: string, isRefusal: boolean): CompileDatabase | undefined => {
    watch(file);
    const read = readJson(file);
    const complain = memoise((message: string) => void problems.push({ file, message, isRefusal: false }));
    const readResponseFile = (name: string): string | undefined => {
      watch(name);
      return textOrNothing(name);
    };
    if (read.kind === "read" && Array.isArray(read.value))
      return createCompileDatabase(file, read.value, { readText: readResponseFile, complain });
    const message = read.kind === "refused" ? read.message : l10n.t("The file is not a list of compile commands.");
    problems.push({ file, message, isRefusal });
    return undefined;
  };
  const namedDatabase = memoise((file: string) => readDatabase(file, true));
  const foundDatabase = memoise((file: string) => readDatabase(file, false));

  const findAbove = (folder: string, names: readonly string[]): string | undefined =>
    [...ancestors(folder)].flatMap((above) => names.map((name) => path.join(above, name))).find(exists);

  const editorFolderOf = (folder: string): Layer | undefined => {
    const root = innermost(
      folders.map(({ base }) => base),
      folder,
    );
    return folders.find(({ base }) => base === root);
  };

  /** Weakest first. */
  const layersOf = memoise((folder: string | undefined): Layer[] => {
    const file = configurationFile ?? (folder && findAbove(folder, [CONFIGURATION_FILE]));
    const layers = [...(file ? chainOf(file) : []), (folder && editorFolderOf(folder)) || otherwise];
    return layers.filter((layer) => layer !== undefined);
  });

  /** A submodule, whose .git is a file that points into that of the repository around it, is a part of that one. */
  const repositoryOf = memoise((folder: string): string | undefined =>
    [...ancestors(folder)].find((above) => {
      const marker = path.join(above, ".git");
      return exists(marker) && !/[\\/]modules[\\/]/.test(textOrNothing(marker) ?? "");
    }),
  );

  const databaseOf = memoise((folder: string | undefined): Lender | undefined => {
    const naming = layersOf(folder).findLast(({ configuration }) => configuration.compileCommands);
    if (naming) {
      const database = namedDatabase(fileNamed(naming, naming.configuration.compileCommands!, DATABASE_FILE));
      return database && { database, lendTo: (file) => database.lendTo(file) };
    }
    const found = folder && findAbove(folder, [DATABASE_FILE, path.join("build", DATABASE_FILE)]);
    const database = found ? foundDatabase(found) : undefined;
    if (!folder || !found || !database) return undefined;
    // One that was only come across may be another project's, whose macros would hide this one's faults.
    const repository = repositoryOf(folder);
    if (repository) {
      const within = isWithin(repository, found) ? undefined : repository;
      return { database, lendTo: (file) => database.lendTo(file, within) };
    }
    const root = rootOf(folder);
    const belongs = (file: string): boolean =>
      (root === undefined ? isHeader(file) : isWithin(root, found)) || database.surrounds(file);
    return { database, lendTo: (file) => (belongs(file) ? database.lendTo(file) : undefined) };
  });

  const rootOf = memoise((folder: string | undefined): string | undefined => {
    if (!folder) return undefined;
    const marker = findAbove(folder, [CONFIGURATION_FILE, ".git"]);
    const extended = marker?.endsWith(CONFIGURATION_FILE) && !configurationFile ? chainOf(marker) : [];
    // A cloned repository must not make a folder above it its project, where --fix would write.
    const repository = repositoryOf(folder);
    const isInside = (base: string): boolean => isWithin(base, folder) && (!repository || isWithin(repository, base));
    const outermost = extended.find(({ base }) => isInside(base))?.base;
    return editorFolderOf(folder)?.base ?? outermost ?? (marker && path.dirname(marker));
  });

  /** An unsaved file counts as one of the editor's first folder. */
  const folderOf = (file: string): string | undefined =>
    path.isAbsolute(file) ? path.dirname(file) : folders[0]?.base;

  return {
    optionsFor: memoise((file: string) => {
      const layers = layersOf(folderOf(file));
      const lender = databaseOf(folderOf(file));
      const compiled = lender?.database.compilationOf(file) ?? lender?.lendTo(file);
      const strongest = <Key extends keyof Configuration>(key: Key): Configuration[Key] | undefined =>
        layers.findLast(({ configuration }) => configuration[key] !== undefined)?.configuration[key];
      const includePaths = [
        ...layers
          .toReversed()
          .flatMap((layer) => layer.configuration.includePaths?.map((p) => resolveIn(layer, p)) ?? []),
        ...(compiled?.includePaths ?? []),
      ];
      return {
        // The toolkit's own headers would define away the very names that the analyser knows.
        includePaths: [...new Set(includePaths)].filter((folder) => !exists(path.join(folder, "cuda_runtime_api.h"))),
        defines: [...(compiled?.defines ?? []), ...layers.flatMap(({ configuration }) => configuration.defines ?? [])],
        platform: strongest("platform"),
        encoding: strongest("encoding"),
        preIncludes: compiled?.preIncludes.flatMap(
          (name) =>
            [compiled.directory, ...includePaths].map((folder) => absolutePath(folder, name)).find(exists) ?? [],
        ),
        compilation: compiled,
      };
    }),
    levelFor: (file, rule) =>
      layersOf(folderOf(file))
        .map(({ configuration }) => configuration.rules?.[rule])
        .findLast((level) => level),
    isExcluded: (file) => path.isAbsolute(file) && layersOf(folderOf(file)).some((layer) => exclusionOf(layer)(file)),
    isDeclaredCuda: (file) =>
      layersOf(folderOf(file)).some((layer) => inclusionOf(layer)(file)) ||
      (databaseOf(folderOf(file))?.database.compilationOf(file)?.isCuda ?? false),
    rootOf: (file) => rootOf(folderOf(file)),
    repositoryOf,
    settingsFilesOf: (file) =>
      [...layersOf(folderOf(file)), databaseOf(folderOf(file))?.database].flatMap((each) => each?.file ?? []),
    problems,
    isCurrent: () => [...stamps].every(([file, stamp]) => stampOfFile(file) === stamp),
  };
}

function resolveIn({ base }: Layer, written: string): string {
  return absolutePath(base, written.replace(/^\$\{workspaceFolder\}/, "."));
}

/** A setting may name the file, or the folder in which it has its usual name. */
function fileNamed(layer: Layer, written: string, usualName: string): string {
  const named = resolveIn(layer, written);
  return statOf(named)?.isDirectory() ? path.join(named, usualName) : named;
}

/** A folder, such as .git, changes all the time without mattering. */
function stampOfFile(file: string): string {
  const stats = statOf(file);
  return stats?.isDirectory() ? "folder" : stampOf(stats);
}
