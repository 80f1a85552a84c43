// Checks many files at once, for the command line and for the editor's workspace check.
import { usersOf } from "./links";
import { memoise } from "./memoise";
import { mergeResults } from "./merge";
import { isHeader, realPathOf } from "./paths";
import type { UnitResult } from "./results";
import type { Runner } from "./runner";
import { runInSlices, type Steps } from "./slices";
import { indexSurroundings, kernelsAwaitingLaunch } from "./surroundings";
import type { Targets } from "./targets";
import type { Detail } from "./unit-result";
import type { Verdict } from "./verdict";
import type { Workspace } from "./workspace";

export interface Report extends Verdict {
  /** The files that were asked for and could be read. */
  readonly checkedFiles: readonly string[];
  readonly results: readonly UnitResult[];
}

export interface CheckOptions {
  readonly runners: readonly Runner[];
  readonly detail: Detail;
  /** Once it fires, the report holds what was done until then. */
  readonly signal?: AbortSignal;
  onProgress?(done: number, total: number): void;
}

export async function checkFiles(workspace: Workspace, targets: Targets, options: CheckOptions): Promise<Report> {
  const { index, projects } = workspace;
  const identify = memoise(realPathOf);
  const results = new Map<string, UnitResult>();
  const asked = new Set(targets.files.map(identify));
  /** The files asked for, and the headers that they include. */
  const reported = new Set(asked);
  const seen = new Set<string>();
  let done = 0;

  async function analyse(files: readonly string[]): Promise<void> {
    const pending = [...new Set(files)].filter((file) => !results.has(file));
    const finished = new Map<string, UnitResult>();
    const queue = pending.values();
    const work = async (runner: Runner): Promise<void> => {
      for (const file of queue) {
        if (options.signal?.aborted) return;
        const result = await runner.run(workspace.jobFor(file), options.detail);
        if (options.signal?.aborted) return;
        finished.set(file, result);
        for (const id of [file, ...result.headers].map(identify)) {
          if (asked.has(id) && !seen.has(id)) done++;
          seen.add(id);
          if (asked.has(identify(file))) reported.add(id);
        }
        options.onProgress?.(done, asked.size);
      }
    };
    await Promise.all(options.runners.map(work));
    // In the order given, so that the report does not depend on which thread was quicker.
    for (const file of pending) if (finished.has(file)) results.set(file, finished.get(file)!);
  }

  function* indexTargets(): Steps {
    for (const file of targets.files) if (!options.signal?.aborted) yield* index.add(file);
    const awaiting = kernelsAwaitingLaunch(workspace, targets.files);
    if (awaiting.size > 0) yield* indexSurroundings(workspace, awaiting);
  }

  const merge = (): Verdict => {
    const unread = new Set(
      [...results.values()]
        .filter(({ file }) => asked.has(identify(file)))
        .flatMap(({ problems }) => problems.map(({ file }) => file)),
    );
    const isWanted = (file: string): boolean => reported.has(identify(file)) || unread.has(file);
    return mergeResults([...results.values()], { projects, identify, isWanted });
  };
  const unseenHeaders = (): string[] => targets.files.filter((file) => !seen.has(identify(file)));

  await runInSlices(indexTargets());
  await analyse(targets.files.filter((file) => !isHeader(file)));

  // A header is judged where it is used: first in those of its users that launch its kernels, and alone only if
  // nothing includes it.
  const unseen = new Set(unseenHeaders());
  await analyse([...unseen].flatMap((file) => usersOf(index, file, index.get(file)?.scan.kernelsDefined ?? [])));
  await analyse(unseenHeaders().filter((file) => ![...index.includersOf(file)].some((user) => unseen.has(user))));
  await analyse(unseenHeaders());

  const doubtful = kernelsInDoubt(merge(), (file) => asked.has(identify(file)));
  const unsought = new Map([...doubtful].filter(([file]) => !asked.has(identify(file))));
  if (unsought.size > 0) await runInSlices(indexSurroundings(workspace, unsought));
  await analyse([...doubtful].flatMap(([file, kernels]) => usersOf(index, file, kernels)));

  const verdict = merge();
  const isChecked = (file: string): boolean => results.get(file)?.wasRead ?? seen.has(identify(file));
  return {
    ...verdict,
    problems: [...targets.problems, ...verdict.problems],
    checkedFiles: targets.files.filter(isChecked),
    results: [...results.values()],
  };
}

/** By file, the kernels that were judged with no launch, where the user asked for the file or would see a finding. */
function kernelsInDoubt({ kernels, findings }: Verdict, isAsked: (file: string) => boolean): Map<string, string[]> {
  const accused = new Set(findings.filter(({ lacksLaunch }) => lacksLaunch).map(({ place }) => place.file));
  const doubtful = new Map<string, string[]>();
  for (const { name, place, isLaunched } of kernels)
    if (!isLaunched && (isAsked(place.file) || accused.has(place.file)))
      doubtful.set(place.file, [...(doubtful.get(place.file) ?? []), name]);
  return doubtful;
}
