// Answers for the files that an editor has open, doing again only what an edit has spoilt.
import { LRUCache } from "lru-cache";
import type { Location } from "../source/file";
import type { FixRequest } from "./fix-check";
import { contextsOf } from "./links";
import { mergeResults } from "./merge";
import { isHeader } from "./paths";
import type { FileAnalysis, FileEngine } from "./python-engine";
import type { Place, UnitResult } from "./results";
import type { Steps } from "./slices";
import type { Verdict } from "./verdict";
import type { Job, Workspace } from "./workspace";

export interface LiveAnalysis {
  /** Of the file as a unit of its own. */
  analysisOf(file: string): FileAnalysis;
  /** Loads what the analysis of the file needs. */
  prepare(file: string): Promise<void>;
  /** What there is to say of the file, from itself and from the files that include it. */
  verdictOn(file: string): Steps<Verdict>;
  /** Sooner: what there is to say inside the one function that holds a stretch of text, and where that function lies. */
  verdictWithin(stretch: Location): Steps<{ start: number; end: number; verdict: Verdict } | undefined>;
  /** `verdictOn` with the findings' fixes, which is not kept. */
  verdictWithFixesOn(file: string, request: FixRequest): Steps<Verdict>;
  /** Whether `verdictOn` may now answer otherwise than it last did. */
  isStale(file: string): boolean;
  /** What the open files, as last analysed, found in the headers that are not open. */
  verdictOnHeaders(): Verdict;
  forget(file: string): void;
}

interface Remembered<Value> {
  readonly job: string;
  readonly inputs: ReadonlyMap<string, string>;
  readonly value: Value;
}

/** What a verdict was made of. */
interface Grounds {
  /** The files that seemed to include this one. */
  readonly users: readonly string[];
  readonly consulted: readonly UnitResult[];
  /** Those of `consulted` that turned out to hold the file. */
  readonly results: readonly UnitResult[];
}

/** An analysis holds syntax trees and is large; a result is small. */
const KEPT_ANALYSES = 6;
const KEPT_RESULTS = 500;
const MAX_OPEN_INCLUDERS = 2;

export function createLiveAnalysis(workspace: Workspace, engine: FileEngine): LiveAnalysis {
  const { sources, index } = workspace;
  const analyses = new LRUCache<string, Remembered<FileAnalysis>>({ max: KEPT_ANALYSES });
  const results = new LRUCache<string, Remembered<UnitResult>>({ max: KEPT_RESULTS });
  /** By open file, of its last verdict. */
  const grounds = new Map<string, Grounds>();

  function ifCurrent<Value>(known: Remembered<Value> | undefined, job: Job): Value | undefined {
    if (known?.job !== JSON.stringify(job)) return undefined;
    return [...known.inputs].every(([file, stamp]) => sources.stampOf(file) === stamp) ? known.value : undefined;
  }

  function analysisFor(job: Job): FileAnalysis {
    let analysis = ifCurrent(analyses.get(job.unit.file), job);
    if (!analysis) {
      analysis = engine.analyse(job);
      analyses.set(job.unit.file, { job: JSON.stringify(job), inputs: analysis.inputs, value: analysis });
    }
    return analysis;
  }

  function* resultOf(file: string): Steps<UnitResult> {
    const job = workspace.jobFor(file);
    let result = ifCurrent(results.get(file), job);
    if (!result) {
      const analysis = analysisFor(job);
      result = yield* analysis.result("findings");
      results.set(file, { job: JSON.stringify(job), inputs: analysis.inputs, value: result });
    }
    return result;
  }

  function usersOf(file: string): string[] {
    const openIncluders = [...index.includersOf(file)].filter((user) => grounds.has(user) && !isHeader(user));
    return [...new Set([...contextsOf(index, file), ...openIncluders.slice(0, MAX_OPEN_INCLUDERS)])];
  }

  function* groundsFor(file: string): Steps<Grounds> {
    if (workspace.projects.isExcluded(file)) return { users: [], consulted: [], results: [] };
    const users = usersOf(file);
    const consulted: UnitResult[] = [];
    for (const user of users) consulted.push(yield* resultOf(user));
    const including = consulted.filter(({ headers }) => headers.includes(file));
    if (including.length > 0 && isHeader(file)) return { users, consulted, results: including };
    const own = yield* resultOf(file);
    return { users, consulted: [own, ...consulted], results: [own, ...including] };
  }

  const analysisOf = (file: string): FileAnalysis => analysisFor(workspace.jobFor(file));
  const mergeFor = (file: string, made: readonly UnitResult[]): Verdict =>
    mergeResults(made, { projects: workspace.projects, isWanted: (other) => other === file });

  function* verdictWithin({ file: { path: file }, ...stretch }: Location): ReturnType<LiveAnalysis["verdictWithin"]> {
    const found: UnitResult[] = [];
    let within: Location | undefined;
    // The units that the last verdict came from.
    for (const last of grounds.get(file)?.results ?? []) {
      const analysis = analysisOf(last.file);
      const { unit } = analysis;
      const focus = unit?.declarations.find(({ span }) => {
        const { file: source, start, end } = unit.locate(span);
        return source.path === file && start <= stretch.start && stretch.end <= end;
      });
      const result = focus?.kind === "function" ? yield* analysis.resultWithin(focus) : undefined;
      if (!unit || !focus || !result) return undefined;
      found.push(result);
      within = unit.locate(focus.span);
    }
    if (!within) return undefined;
    const { start, end } = within;
    const isInside = ({ place }: { place?: Place }): boolean => !!place && start <= place.start && place.start < end;
    const { findings, kernels, problems } = mergeFor(file, found);
    const verdict = {
      findings: findings.filter(isInside),
      kernels: kernels.filter(isInside),
      problems: problems.filter(isInside),
    };
    return { start, end, verdict };
  }

  return {
    analysisOf,
    prepare: (file) => engine.prepare(file),
    verdictWithin,
    *verdictOn(file) {
      const found = yield* groundsFor(file);
      grounds.set(file, found);
      return mergeFor(file, found.results);
    },
    *verdictWithFixesOn(file, request) {
      const detailed: UnitResult[] = [];
      for (const plain of (yield* groundsFor(file)).results)
        detailed.push(yield* analysisOf(plain.file).result(request));
      return mergeFor(file, detailed);
    },
    isStale(file) {
      const last = grounds.get(file);
      if (!last) return false;
      if (workspace.projects.isExcluded(file)) return last.consulted.length > 0;
      const isCurrent = (result: UnitResult): boolean =>
        result === ifCurrent(results.get(result.file), workspace.jobFor(result.file));
      return (
        last.consulted.length === 0 || usersOf(file).join() !== last.users.join() || !last.consulted.every(isCurrent)
      );
    },
    verdictOnHeaders() {
      const own = [...grounds].flatMap(([file, made]) => made.results.filter((result) => result.file === file));
      const verdict = mergeResults(own, { projects: workspace.projects, isWanted: (file) => !grounds.has(file) });
      // A kernel that the open files do not launch is none of their business.
      const findings = verdict.findings.filter(({ lacksLaunch }) => !lacksLaunch);
      return { findings, kernels: verdict.kernels.filter(({ isLaunched }) => isLaunched), problems: verdict.problems };
    },
    forget(file) {
      grounds.delete(file);
      analyses.delete(file);
    },
  };
}
