// What the editor and the command line both know of a set of files, short of analysing them.
import type { CompileOptions } from "./compile-commands";
import { createFileIndex, type FileIndex } from "./file-index";
import { launchersOf } from "./links";
import { createProjects, type ProjectOptions, type Projects } from "./projects";
import { createSources, type Sources } from "./sources";

export interface UnitSpec extends CompileOptions {
  readonly file: string;
}

/** All that the engine needs to analyse one file, as plain data that can go to another thread. */
export interface Job {
  readonly unit: UnitSpec;
  readonly launchers: readonly UnitSpec[];
}

export interface Workspace {
  readonly sources: Sources;
  readonly index: FileIndex;
  readonly projects: Projects;
  /** Reads every configuration afresh. */
  configure(options: ProjectOptions): void;
  specFor(file: string): UnitSpec;
  jobFor(file: string): Job;
}

export function createWorkspace(options: ProjectOptions): Workspace {
  let projects = createProjects(options);
  const sources = createSources();
  const index = createFileIndex(sources, () => projects);

  function specFor(file: string): UnitSpec {
    const { includePaths, defines } = projects.optionsFor(file);
    const guessed = [...index.closureOf(file)].flatMap((each) => index.get(each)?.guessedFolders ?? []);
    return { file, includePaths: [...new Set([...includePaths, ...guessed])], defines };
  }

  return {
    sources,
    index,
    get projects() {
      return projects;
    },
    configure: (changed) => void (projects = createProjects(changed)),
    specFor,
    jobFor: (file) => ({ unit: specFor(file), launchers: launchersOf(index, file).map(specFor) }),
  };
}
