// Answers for the files that an editor has open, doing again only what an edit has spoilt.
import { LRUCache } from "lru-cache";
import type { Analysis, Engine } from "./engine";
import { contextsOf } from "./links";
import { mergeResults, type Verdict } from "./merge";
import { isHeader } from "./paths";
import type { UnitResult } from "./results";
import type { Job, Workspace } from "./workspace";

export interface LiveAnalysis {
  /** Of the file as a unit of its own. */
  analysisOf(file: string): Analysis;
  /** What there is to say of the file, from itself and from the files that include it. */
  verdictOn(file: string): Verdict;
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

/** An analysis holds syntax trees and is large; a result is small. */
const KEPT_ANALYSES = 6;
const KEPT_RESULTS = 500;
const MAX_OPEN_INCLUDERS = 2;

export function createLiveAnalysis(workspace: Workspace, engine: Engine): LiveAnalysis {
  const { sources, index } = workspace;
  const analyses = new LRUCache<string, Remembered<Analysis>>({ max: KEPT_ANALYSES });
  const results = new LRUCache<string, Remembered<UnitResult>>({ max: KEPT_RESULTS });
  /** By open file, the results that its last verdict was made of. */
  const grounds = new Map<string, readonly UnitResult[]>();

  function ifCurrent<Value>(known: Remembered<Value> | undefined, job: Job): Value | undefined {
    if (known?.job !== JSON.stringify(job)) return undefined;
    return [...known.inputs].every(([file, stamp]) => sources.stampOf(file) === stamp) ? known.value : undefined;
  }

  function analysisOf(file: string): Analysis {
    const job = workspace.jobFor(file);
    let analysis = ifCurrent(analyses.get(file), job);
    if (!analysis) {
      analysis = engine.analyse(job);
      analyses.set(file, { job: JSON.stringify(job), inputs: analysis.inputs, value: analysis });
    }
    return analysis;
  }

  const currentResultOf = (file: string): UnitResult | undefined =>
    ifCurrent(results.get(file), workspace.jobFor(file));

  function resultOf(file: string): UnitResult {
    let result = currentResultOf(file);
    if (!result) {
      result = analysisOf(file).result();
      results.set(file, { ...analyses.get(file)!, value: result });
    }
    return result;
  }

  /** Stops at the first result that `obtain` cannot give. */
  function groundsFor(file: string, obtain: (file: string) => UnitResult | undefined): UnitResult[] | undefined {
    const openIncluders = [...index.includersOf(file)].filter((user) => grounds.has(user) && !isHeader(user));
    const found: UnitResult[] = [];
    for (const user of new Set([...contextsOf(index, file), ...openIncluders.slice(0, MAX_OPEN_INCLUDERS)])) {
      const result = obtain(user);
      if (!result) return undefined;
      if (result.headers.includes(file)) found.push(result);
    }
    if (found.length > 0 && isHeader(file)) return found;
    const own = obtain(file);
    return own && [own, ...found];
  }

  return {
    analysisOf,
    verdictOn(file) {
      const { projects } = workspace;
      const made = projects.isExcluded(file) ? [] : groundsFor(file, resultOf)!;
      grounds.set(file, made);
      return mergeResults(made, { projects, isWanted: (other) => other === file });
    },
    isStale(file) {
      const last = grounds.get(file);
      if (!last) return false;
      const now = workspace.projects.isExcluded(file) ? [] : groundsFor(file, currentResultOf);
      return now?.length !== last.length || now.some((result, at) => result !== last[at]);
    },
    verdictOnHeaders() {
      const own = [...grounds].flatMap(([file, made]) => made.filter((result) => result.file === file));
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
