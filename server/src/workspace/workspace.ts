// What the editor and the command line both know of a set of files, short of analysing them.
import { architectureDefines } from "./compilation";
import { calledIn, callersOf } from "./callers";
import { createFileIndex, type FileIndex } from "./file-index";
import { inGroups, launchedByName, launchersOf } from "./links";
import { createProjects, type FileOptions, type ProjectOptions, type Projects } from "./projects";
import { createSources, type Sources } from "./sources";

export interface UnitSpec extends Omit<FileOptions, "compilation"> {
  readonly file: string;
}

/** All that the engine needs to analyse one file, as plain data that can go to another thread. */
export interface Job {
  readonly unit: UnitSpec;
  readonly launchers: readonly UnitSpec[];
  /** They may call its host functions. */
  readonly callers: readonly UnitSpec[];
  /** The functions of all these files that another file calls, whether or not it is among them. */
  readonly called: readonly string[];
  readonly areCallersAtHand?: boolean;
  /** Such as `75`, where the file is read for an architecture other than its usual one. */
  readonly otherArchitecture?: string;
}

export interface Workspace {
  readonly sources: Sources;
  readonly index: FileIndex;
  readonly projects: Projects;
  /** By its root, each search for callers that was made, with the limit that ended it if one did. */
  readonly searches: Map<string, { readonly endedAfter?: number }>;
  /** Reads every configuration afresh. */
  configure(options: ProjectOptions): void;
  specFor(file: string): UnitSpec;
  /** The one job that an editor has time for: the first group of launchers, and the newest architecture. */
  jobFor(file: string): Job;
  /** Every group of launchers, and the oldest architecture too where the code asks which it is. */
  allJobsFor(file: string): Job[];
}

export function createWorkspace(options: ProjectOptions): Workspace {
  let projects = createProjects(options);
  const sources = createSources((file) => projects.optionsFor(file).encoding);
  const index = createFileIndex(sources, () => projects);

  const architecturesOf = (file: string): readonly string[] =>
    projects.optionsFor(file).compilation?.architectures ?? [];

  function specFor(file: string, architecture = architecturesOf(file).at(-1)): UnitSpec {
    const { compilation, ...options } = projects.optionsFor(file);
    const guessed = [...index.closureOf(file)].flatMap((each) => index.get(each)?.guessedFolders ?? []);
    const defines = [
      ...(architecture ? architectureDefines(architecture, architecturesOf(file)) : []),
      ...(compilation?.impliedDefines ?? []),
      ...options.defines,
    ];
    return { ...options, file, includePaths: [...new Set([...options.includePaths, ...guessed])], defines };
  }

  const launcherGroupsOf = (file: string): string[][] => inGroups(index, launchersOf(index, file));

  function jobOf(file: string, launchers: readonly string[], otherArchitecture?: string): Job {
    const callers = callersOf(index, file);
    return {
      unit: specFor(file, otherArchitecture),
      launchers: launchers.map((launcher) => specFor(launcher)),
      callers: callers.map((caller) => specFor(caller)),
      called: [
        ...calledIn(index, [...index.closureOf(file), ...launchers, ...callers]),
        ...[...index.closureOf(file)].flatMap((each) => launchedByName(index, each)),
      ],
      otherArchitecture,
    };
  }

  function allJobsFor(file: string): Job[] {
    const [oldest, ...newer] = architecturesOf(file);
    const differs =
      newer.length > 0 && [...index.closureOf(file)].some((each) => index.get(each)?.scan.namesArchitecture);
    const groups = launcherGroupsOf(file);
    return (differs ? [undefined, oldest] : [undefined]).flatMap((other) =>
      groups.map((group) => jobOf(file, group, other)),
    );
  }

  return {
    sources,
    index,
    searches: new Map(),
    get projects() {
      return projects;
    },
    configure: (changed) => void (projects = createProjects(changed)),
    specFor: (file) => specFor(file),
    jobFor: (file) => jobOf(file, launcherGroupsOf(file)[0]!),
    allJobsFor,
  };
}
