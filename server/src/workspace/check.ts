// Checks many files at once, for the command line and for the editor's workspace check.
import * as l10n from "@vscode/l10n";
import { compiledWith, usersOf } from "./links";
import { memoise } from "../source/remembering";
import { mergeResults, mergeSuppressions, type MergeOptions } from "./merge";
import { isCudaFile, isHeader, isWithin, realPathOf } from "./paths";
import type { PlacedSuppression, SuppressedFinding, UnitResult } from "./results";
import type { Runner } from "./runner";
import { runInSlices, type Steps } from "./slices";
import { indexSurroundings, kernelsAwaitingLaunch } from "./surroundings";
import type { Targets } from "./targets";
import { unfoundCallersOf } from "./unchecked";
import type { Detail } from "./unit-result";
import { noticesOf, type Verdict } from "./verdict";
import type { Job, Workspace } from "./workspace";

export interface Report extends Verdict {
  /** The files that were asked for and could be read. */
  readonly checkedFiles: readonly string[];
  /** Those of them of which nothing was left unchecked, so that what was not found in them is not there. */
  readonly settledFiles: readonly string[];
  readonly suppressed: readonly SuppressedFinding[];
  readonly unusedSuppressions: readonly PlacedSuppression[];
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
  const results = new Map<string, UnitResult[]>();
  const asked = new Set(targets.files.map(identify));
  /** The files asked for, and the headers that they include. */
  const reported = new Set(asked);
  const seen = new Set<string>();
  let done = 0;

  async function analyse(files: readonly string[]): Promise<void> {
    const pending = [...new Set(files)].filter((file) => !results.has(file));
    const finished = new Map<string, UnitResult[]>();
    const queue = pending.values();
    const work = async (runner: Runner): Promise<void> => {
      for (const file of queue) {
        const made: UnitResult[] = [];
        for (const job of workspace.allJobsFor(file))
          if (!options.signal?.aborted) made.push(withArchitecture(await runner.run(job, options.detail), job));
        if (options.signal?.aborted) return;
        finished.set(file, made);
        for (const id of [file, ...made.flatMap(({ headers }) => headers)].map(identify)) {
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

  const sources = targets.files.filter((file) => !isHeader(file));
  const headers = targets.files.filter(isHeader);

  function* indexTargets(): Steps {
    // A header is indexed with the include paths of the first file that leads to it.
    for (const file of [...sources, ...headers]) if (!options.signal?.aborted) yield* index.add(file);
    const sought = kernelsAwaitingLaunch(workspace, targets.files);
    for (const header of headers) sought.set(header, sought.get(header) ?? []);
    if (sought.size > 0) yield* indexSurroundings(workspace, sought, targets.folders);
  }

  const allResults = (): UnitResult[] => [...results.values()].flat();
  const mergeOptions = (): MergeOptions => {
    // A header that was refused is among no unit's headers.
    const own = allResults().filter(({ file }) => asked.has(identify(file)));
    const unread = new Set(
      own.flatMap(({ problems }) => problems.filter(({ isRefusal }) => isRefusal).map(({ file }) => file)),
    );
    return { projects, identify, isWanted: (file) => reported.has(identify(file)) || unread.has(file) };
  };
  // A plain header that a search came across, and that only an unread branch includes, belongs to another build.
  const isForAnotherBuild = (file: string): boolean =>
    !isCudaFile(file) &&
    (targets.folders ?? []).some((folder) => isWithin(folder, file)) &&
    compiledWith(index, file).some((user) => results.get(user)?.[0]?.wasRead);
  const unseenHeaders = (): string[] => headers.filter((file) => !seen.has(identify(file)) && !isForAnotherBuild(file));

  await runInSlices(indexTargets());
  await analyse(sources);

  // A file is judged in every file that includes it, and a header alone only if none does.
  await analyse(targets.files.flatMap((file) => compiledWith(index, file)).filter((file) => !isHeader(file)));
  const unseen = new Set(unseenHeaders());
  await analyse([...unseen].flatMap((file) => usersOf(index, file, index.get(file)?.scan.kernelsDefined ?? [])));
  await analyse(unseenHeaders().filter((file) => ![...index.includersOf(file)].some((user) => unseen.has(user))));
  await analyse(unseenHeaders());

  const doubtful = kernelsInDoubt(mergeResults(allResults(), mergeOptions()), (file) => asked.has(identify(file)));
  const unsought = new Map([...doubtful].filter(([file]) => !asked.has(identify(file))));
  if (unsought.size > 0) await runInSlices(indexSurroundings(workspace, unsought, targets.folders));
  await analyse([...doubtful].flatMap(([file, kernels]) => usersOf(index, file, kernels)));

  const merged = mergeResults(allResults(), mergeOptions());
  const { suppressed, unused } = mergeSuppressions(allResults(), mergeOptions());
  const checkedFiles = targets.files.filter((file) => results.get(file)?.[0]?.wasRead ?? seen.has(identify(file)));
  const unfound = checkedFiles.flatMap((file) => unfoundCallersOf(workspace, file));
  const verdict = { ...merged, problems: [...targets.problems, ...merged.problems, ...unfound] };
  const unsettled = new Set(
    noticesOf(verdict)
      .filter((each) => each.isRefusal || each.unchecked)
      .map(({ file }) => identify(file)),
  );
  const settledFiles = checkedFiles.filter((file) => !unsettled.has(identify(file)));
  const settled = new Set(settledFiles.map(identify));
  const unusedSuppressions = unused.filter(({ place }) => settled.has(identify(place.file)));
  return { ...verdict, checkedFiles, settledFiles, suppressed, unusedSuppressions, results: allResults() };
}

/** Such a finding is reported only where the usual architecture does not give it, so it must say which does. */
function withArchitecture(result: UnitResult, { otherArchitecture }: Job): UnitResult {
  if (!otherArchitecture) return result;
  const message = l10n.t("when compiled for sm_{0}", otherArchitecture);
  const findings = result.findings.map((each) => ({
    ...each,
    related: [...each.related, { place: each.place, message }],
  }));
  return { ...result, findings };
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
