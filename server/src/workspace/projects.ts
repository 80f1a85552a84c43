// What applies to a file: compile_commands.json, then the nearest warpwise.json, then settings or flags.
import * as l10n from "@vscode/l10n";
import path from "node:path";
import { createCompileDatabase, type CompileDatabase, type CompileOptions } from "./compile-commands";
import { CONFIGURATION_FILE, parseConfiguration, type Configuration } from "./configuration";
import { readJson, readText, textOrNothing } from "./disk";
import { createExclusion } from "./exclusion";
import { memoise } from "./memoise";
import { absolutePath, ancestors, innermost, stampOf, statOf } from "./paths";
import type { Problem } from "./results";
import type { RuleLevel } from "./rule-levels";

export const DATABASE_FILE = "compile_commands.json";

export interface Layer {
  /** What relative paths and patterns start from. */
  readonly base: string;
  readonly configuration: Configuration;
}

export interface ProjectOptions {
  /** The editor's folders, each with its settings. */
  readonly folders?: readonly Layer[];
  /** Applies to the files outside them: the user's settings, or the command line's flags. */
  readonly otherwise?: Layer;
  /** Read instead of the nearest warpwise.json. */
  readonly configurationFile?: string;
}

/** Reads each configuration once. Make a new one when any of them changes. */
export interface Projects {
  optionsFor(file: string): CompileOptions;
  levelFor(file: string, rule: string): RuleLevel | undefined;
  isExcluded(file: string): boolean;
  /** The editor's folder, or else the nearest folder with a warpwise.json or a repository. */
  rootOf(file: string): string | undefined;
  /** What was wrong in the configurations read so far. */
  readonly problems: readonly Problem[];
  /** Whether the configurations that were read, or looked for in vain, are still as they were. */
  isCurrent(): boolean;
}

export function createProjects({ folders = [], otherwise, configurationFile }: ProjectOptions): Projects {
  const problems: Problem[] = [];
  const stamps = new Map<string, string>();
  const watch = (file: string): void => void stamps.set(file, stampOfFile(file));
  const exists = memoise((file: string) => {
    watch(file);
    return statOf(file) !== undefined;
  });
  const exclusionOf = memoise(({ base, configuration }: Layer) => createExclusion(base, configuration.exclude ?? []));

  const readLayer = memoise((file: string): Layer => {
    watch(file);
    const read = readText(file);
    if (read.kind === "refused") problems.push({ file, message: read.message, isRefusal: true });
    const parsed = parseConfiguration({ path: file, text: read.kind === "read" ? read.text : "" });
    problems.push(...parsed.problems);
    return { base: path.dirname(file), configuration: parsed.configuration };
  });

  const readDatabase = (file: string, isRefusal: boolean): CompileDatabase | undefined => {
    watch(file);
    const read = readJson(file);
    if (read.kind === "read" && Array.isArray(read.value))
      return createCompileDatabase(file, read.value, textOrNothing);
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
    const layers = [file ? readLayer(file) : undefined, (folder && editorFolderOf(folder)) || otherwise];
    return layers.filter((layer) => layer !== undefined);
  });

  const databaseOf = memoise((folder: string | undefined): CompileDatabase | undefined => {
    const naming = layersOf(folder).findLast(({ configuration }) => configuration.compileCommands);
    if (naming) {
      const named = resolveIn(naming, naming.configuration.compileCommands!);
      return namedDatabase(statOf(named)?.isDirectory() ? path.join(named, DATABASE_FILE) : named);
    }
    const found = folder && findAbove(folder, [DATABASE_FILE, path.join("build", DATABASE_FILE)]);
    return found ? foundDatabase(found) : undefined;
  });

  const rootOf = memoise((folder: string | undefined): string | undefined => {
    if (!folder) return undefined;
    const marker = findAbove(folder, [CONFIGURATION_FILE, ".git"]);
    return editorFolderOf(folder)?.base ?? (marker && path.dirname(marker));
  });

  /** An unsaved file counts as one of the editor's first folder. */
  const folderOf = (file: string): string | undefined =>
    path.isAbsolute(file) ? path.dirname(file) : folders[0]?.base;

  return {
    optionsFor: memoise((file: string) => {
      const layers = layersOf(folderOf(file));
      const compiled = databaseOf(folderOf(file))?.optionsFor(file);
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
      };
    }),
    levelFor: (file, rule) =>
      layersOf(folderOf(file))
        .map(({ configuration }) => configuration.rules?.[rule])
        .findLast((level) => level),
    isExcluded: (file) => path.isAbsolute(file) && layersOf(folderOf(file)).some((layer) => exclusionOf(layer)(file)),
    rootOf: (file) => rootOf(folderOf(file)),
    problems,
    isCurrent: () => [...stamps].every(([file, stamp]) => stampOfFile(file) === stamp),
  };
}

function resolveIn({ base }: Layer, written: string): string {
  return absolutePath(base, written.replace(/^\$\{workspaceFolder\}/, "."));
}

/** A folder, such as .git, changes all the time without mattering. */
function stampOfFile(file: string): string {
  const stats = statOf(file);
  return stats?.isDirectory() ? "folder" : stampOf(stats);
}
