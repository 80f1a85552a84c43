// Sweeps a kernel's variants: builds them side by side, and checks and times them one after another.
import * as l10n from "@vscode/l10n";
import { availableParallelism } from "node:os";
import { setImmediate } from "node:timers/promises";
import type { HarnessOptions, HarnessPlan, Knob } from "../../server/src/api";
import { build } from "../build/build";
import type { BuildRequest, BuildResult } from "../build/types";
import type { RunResult } from "../run/options";
import {
  compareCalls,
  describePlan,
  refuseMissing,
  refuseUnknownOutputs,
  writtenBuffers,
  type Judging,
  type Made,
} from "./comparing";
import {
  buildRequestFor,
  makeOutputFolder,
  measure,
  sourcesOf,
  whyNoGpu,
  type Bench,
  type Measured,
  type Recipe,
} from "./measuring";
import type { Planning } from "./planning";
import { measuredText } from "./program";
import { TUNING_FORMAT, type TunedVariant, type Tuning } from "./schema";
import { describeOutputCheck } from "./verdicts";

export interface TuneRequest extends Judging {
  readonly planner: Planning;
  readonly options: HarnessOptions;
  /** The values to try for each knob; none for the suggested ones. The block is added where it is free. */
  readonly sweeps: Readonly<Record<string, readonly string[]>>;
  /** Nothing is swept but what `sweeps` names. */
  readonly isExact?: boolean;
  /** For each variant. By default it follows from the first variant's time. */
  readonly timeLimitSeconds?: number;
  /** Told whenever a variant's status changes. */
  readonly onTuning?: (tuning: Tuning) => void;
}

export type TuneResult = Exclude<RunResult, { status: "ran" }> | { readonly status: "ran"; readonly report: Tuning };

/** Variants that differ only in their launch, and so share a program. */
interface Group extends Recipe {
  readonly members: readonly { readonly index: number; readonly plan: HarnessPlan }[];
}

export const MOST_VARIANTS = 512;
const MOST_BUILDS_AT_ONCE = 8;
const FIRST_LIMIT_MS = 120_000;
const LEAST_LIMIT_MS = 5_000;
/** A variant that is this many times slower than the first may as well hang. */
const LIMIT_FACTOR = 200;

export function choicesFor(
  name: string,
  knobs: readonly Knob[],
  { sweeps, isExact }: Pick<TuneRequest, "sweeps" | "isExact">,
): TunedVariant["choices"][] {
  const names = knobs.map((knob) => knob.name).join(", ");
  const unknown = Object.keys(sweeps).find((wanted) => !knobs.some((knob) => knob.name === wanted));
  if (unknown !== undefined)
    throw new Error(l10n.t("'{0}' has nothing called {1} to sweep. It has: {2}.", name, unknown, names));
  const hasPicked = Object.keys(sweeps).length > 0;
  const swept = knobs.filter(
    (knob) => Object.hasOwn(sweeps, knob.name) || (!isExact && knob.isUsual && (knob.kind === "block" || !hasPicked)),
  );
  if (swept.length === 0)
    throw new Error(l10n.t("The code of '{0}' fixes its block. Pick what to sweep from: {1}.", name, names));
  const lists = swept.map((knob) => [...new Set(sweeps[knob.name]?.length ? sweeps[knob.name] : knob.suggested)]);
  const count = lists.reduce((product, list) => product * list.length, 1);
  if (count > MOST_VARIANTS)
    throw new Error(l10n.t("That makes {0} variants, and a sweep takes at most {1}.", count, MOST_VARIANTS));
  const rows = lists.reduce<string[][]>(
    (all, list) => all.flatMap((row) => list.map((value) => [...row, value])),
    [[]],
  );
  const distinct = new Map([swept.map(({ current }) => current), ...rows].map((row) => [row.join(), row]));
  return [...distinct.values()].map((row) => Object.fromEntries(row.map((value, i) => [swept[i]!.name, value])));
}

function groupsOf(recipes: ReadonlyMap<number, Recipe>): Group[] {
  const groups = new Map<string, Group>();
  for (const [index, { plan, texts }] of recipes) {
    const buffers = plan.buffers.map((buffer) => ({ ...buffer, count: { value: 0, text: "" } }));
    const key = measuredText({ ...plan, buffers }) + JSON.stringify(texts ?? {});
    const known = groups.get(key);
    const longest = plan.buffers.map((buffer, i) =>
      known && known.plan.buffers[i]!.count.value > buffer.count.value ? known.plan.buffers[i]! : buffer,
    );
    groups.set(key, {
      plan: { ...plan, buffers: longest },
      texts,
      members: [...(known?.members ?? []), { index, plan }],
    });
  }
  return [...groups.values()];
}

/** Starts the jobs in order, a few at a time. */
function inParallel<Result>(jobs: readonly (() => Promise<Result>)[]): Promise<Result>[] {
  const width = Math.min(MOST_BUILDS_AT_ONCE, availableParallelism());
  const results: Promise<Result>[] = [];
  for (const [i, job] of jobs.entries()) results.push(i < width ? job() : results[i - width]!.then(job));
  return results;
}

function whyNotBuilt(result: BuildResult): string {
  if (result.status === "refused") return result.explanation.cause;
  return result.diagnostics.find(({ severity }) => severity === "error")?.message ?? l10n.t("The build failed.");
}

class Sweep {
  private readonly started = performance.now();
  private readonly variants: TunedVariant[];
  private readonly described: ReturnType<typeof describePlan>;
  private known: Pick<Tuning, "gpu" | "sources"> = { sources: [] };
  private first?: Made;
  /** Why an output is wrong, by its files' names; empty for one that is right. */
  private readonly verdicts = new Map<string, string>();

  constructor(
    private readonly bench: Bench,
    private readonly request: TuneRequest,
    base: HarnessPlan,
    choices: readonly TunedVariant["choices"][],
  ) {
    this.variants = choices.map((each) => ({ choices: each, status: "waiting" }));
    this.described = describePlan(base);
  }

  get report(): Tuning {
    const { variants } = this;
    const timed = variants.filter(({ status, timing }) => status === "right" && timing);
    const [best] = timed.sort((a, b) => a.timing!.medianNs - b.timing!.medianNs);
    const speedup = best && variants[0]!.timing && variants[0]!.timing.medianNs / best.timing!.medianNs;
    const elapsedNs = Math.round((performance.now() - this.started) * 1e6);
    const subject = { ...this.described, launch: undefined };
    return {
      format: TUNING_FORMAT,
      ...subject,
      ...this.known,
      variants: [...variants],
      best: best && variants.indexOf(best),
      speedup,
      elapsedNs,
    };
  }

  set(index: number, change: Partial<TunedVariant>): void {
    this.variants[index] = { ...this.variants[index]!, ...change };
    this.request.onTuning?.(this.report);
  }

  private async judge(
    { index, plan }: Group["members"][number],
    { outputs, timing, failure, hasHung }: Measured,
  ): Promise<void> {
    if (!outputs || failure) return this.set(index, { status: hasHung ? "hung" : "failed", reason: failure });
    this.first ??= { plan, outputs };
    const key = outputs.join() + (plan.buffers.some(({ isPerBlock }) => isPerBlock) ? index : "");
    if (!this.verdicts.has(key)) {
      const checks =
        index === 0 ? [] : await compareCalls(this.bench.system, { plan, outputs }, this.first, this.request);
      const wrong = checks.find((check) => check.wrong > 0);
      this.verdicts.set(key, wrong ? describeOutputCheck(wrong).join(" ") : "");
    }
    const reason = this.verdicts.get(key);
    this.set(index, reason ? { status: "wrong", reason, timing } : { status: "right", timing });
  }

  private get limitMs(): number {
    const given = this.request.timeLimitSeconds;
    const firstNs = this.variants[0]!.timing?.medianNs;
    return given
      ? given * 1000
      : firstNs === undefined
        ? FIRST_LIMIT_MS
        : Math.max(LEAST_LIMIT_MS, (LIMIT_FACTOR * firstNs) / 1e6);
  }

  /** Starts the program again after each variant that ends it. Returns why the sweep cannot go on, if it cannot. */
  async run(group: Group, request: BuildRequest, folder: string): Promise<TuneResult | undefined> {
    const { bench } = this;
    for (let left = group.members; left.length > 0 && !bench.signal?.aborted;) {
      // The first goes alone, since the others are judged by its output and its time.
      const batch = left[0]!.index === 0 ? left.slice(0, 1) : left;
      let [judging, judged] = [Promise.resolve(), 0];
      const onLaunch = (done: readonly Measured[]): void => {
        for (const measured of done.slice(judged)) {
          const member = batch[judged++]!;
          judging = judging.then(() => this.judge(member, measured));
        }
        // A failure is reported once the program has ended.
        judging.catch(() => {});
      };
      const launches = batch.map(({ plan }) => plan.launch);
      const {
        result,
        launches: done,
        gpu,
      } = await measure(bench, request, launches, folder, { limitMs: this.limitMs, onLaunch });
      if (bench.signal?.aborted && result.status !== "ran") break;
      if (result.status !== "ran" && (!this.first || result.status === "not-started")) return result;
      if (result.status !== "ran") {
        for (const { index } of left) this.set(index, { status: "not-built", reason: whyNotBuilt(result.build) });
        break;
      }
      if (batch[0]!.index === 0)
        this.known = { gpu, sources: await sourcesOf(bench.system, group.plan, result.report.program) };
      onLaunch(done);
      await judging;
      if (!this.first) return { status: "ran", report: this.report };
      const { files, path } = bench.system;
      for (const file of (await files.list(folder)).map((name) => path.join(folder, name)))
        if (!this.first.outputs.includes(file)) await files.remove(file);
      left = left.slice(Math.max(1, done.length));
    }
    return undefined;
  }
}

/** Throws an Error that names the cause, where the request cannot be met. A sweep that is stopped keeps its results. */
export async function tuneKernel(given: Bench, request: TuneRequest): Promise<TuneResult> {
  const stopper = new AbortController();
  const bench = { ...given, signal: AbortSignal.any([stopper.signal, ...(given.signal ? [given.signal] : [])]) };
  const { system, signal, isEmulated } = bench;
  const { planner } = request;
  const options: HarnessOptions = { ...request.options, scale: isEmulated ? "small" : "large" };
  const { plan: base, knobs } = await planner.tuning(options);
  refuseMissing(base);
  refuseUnknownOutputs(base, request);
  if (writtenBuffers(base).length === 0)
    throw new Error(l10n.t("'{0}' writes no buffer, so its variants cannot be checked.", base.name));
  const choices = choicesFor(base.name, knobs, request);
  const explanation = isEmulated ? undefined : await whyNoGpu(bench);
  if (explanation) return { status: "not-started", blame: "no-gpu", explanation };

  const sweep = new Sweep(bench, request, base, choices);
  const recipes = new Map<number, Recipe>();
  for (const [index, each] of choices.entries()) {
    await setImmediate();
    if (signal.aborted) return { status: "ran", report: sweep.report };
    const { plan, texts, dropped } =
      index === 0 ? { plan: base, texts: {}, dropped: undefined } : await planner.variant(options, each);
    if (plan) recipes.set(index, { plan, texts });
    sweep.set(index, plan ? { launch: describePlan(plan).launch } : { status: "dropped", reason: dropped });
  }
  const groups = groupsOf(recipes);
  const requests: BuildRequest[] = [];
  for (const group of groups) requests.push(await buildRequestFor(bench, group));
  // The emulator makes its own builds.
  const builds = inParallel(requests.map((each) => async () => (isEmulated ? undefined : build(system, each))));
  const folder = await makeOutputFolder(bench);
  try {
    for (const [i, group] of groups.entries()) {
      const built = await builds[i]!;
      if (built?.status === "failed" && i > 0)
        for (const { index } of group.members) sweep.set(index, { status: "not-built", reason: whyNotBuilt(built) });
      const ending = built?.status === "failed" && i > 0 ? undefined : await sweep.run(group, requests[i]!, folder);
      if (ending) return ending;
    }
    return { status: "ran", report: sweep.report };
  } finally {
    stopper.abort();
    await Promise.all([...builds, system.files.remove(folder)]);
  }
}
