// Runs one kernel alone, and compares its outputs with a reference and with the pinned run.
import * as l10n from "@vscode/l10n";
import type { HarnessOptions, HarnessPlan } from "../../server/src/api";
import { build } from "../build/build";
import type { RunResult } from "../run/options";
import {
  compareCalls,
  describePlan,
  loadOutput,
  refuseMissing,
  refuseUnknownOutputs,
  writtenBuffers,
  type Judging,
  type Made,
} from "./comparing";
import { buildRequestFor, makeOutputFolder, measure, sourcesOf, type Bench } from "./measuring";
import { countOf, printValue, readerOf } from "./outputs";
import { keepRun, keptRun, type KeptRun } from "./pins";
import type { Planning } from "./planning";
import { KERNEL_RUN_FORMAT, type KernelCheck, type KernelRun, type OutputCheck } from "./schema";

export interface KernelRequest extends Judging {
  readonly planner: Planning;
  readonly options: HarnessOptions;
  /** A host function or a kernel; of another file, if it comes with a planner. */
  readonly reference?: { readonly name: string; readonly planner?: Planning };
  readonly timeLimitSeconds?: number;
  readonly onPlan?: (plan: HarnessPlan) => void;
}

export type KernelResult =
  Exclude<RunResult, { status: "ran" }> | { readonly status: "ran"; readonly report: KernelRun };

const VALUES_SHOWN = 6;

function inputsOf({ scalars, buffers, tables }: HarnessPlan): string {
  const values = scalars.filter(({ role }) => role !== "grid").map(({ value }) => value);
  const contents = buffers.map(({ seed, fields, count, isPerBlock, isRead }) => [
    [seed, isPerBlock || count.value],
    fields.map(({ format, size, fill }) => [
      format,
      size,
      isRead && (fill.kind === "below" ? [fill.use, fill.limit.value] : fill),
    ]),
  ]);
  return JSON.stringify([values, contents, tables]);
}

/** An edit may change what the harness would choose, so the pinned run's inputs are asked for. */
async function planFor(
  { planner }: KernelRequest,
  options: HarnessOptions,
  fresh: HarnessPlan,
  pinned?: KeptRun,
): Promise<HarnessPlan> {
  if (!pinned || inputsOf(pinned.plan) === inputsOf(fresh)) return fresh;
  const isKept = ({ path, origin, value }: HarnessPlan["scalars"][number]): boolean =>
    origin !== "user" || pinned.plan.scalars.some((each) => each.path === path && each.value === value);
  if (!fresh.scalars.every(isKept) || options.scale === "large") return fresh;
  try {
    const plan = await planner.plan({ ...options, like: pinned.plan, block: fresh.launch?.block });
    return plan.buffers.every(({ seed }) => pinned.plan.buffers.some((each) => each.seed === seed)) ? plan : fresh;
  } catch {
    // Its parameters are no longer those of the pinned run, which the report will say.
    return fresh;
  }
}

async function withWriters(
  planner: Planning,
  plan: HarnessPlan,
  checks: readonly OutputCheck[],
): Promise<OutputCheck[]> {
  const located: OutputCheck[] = [];
  for (const check of checks) {
    const { first, method } = check;
    const { elementBytes, fields } = plan.buffers.find(({ path }) => path === check.buffer)!;
    const offset = first && first.index * elementBytes + fields.find(({ path }) => path === first.field)!.offset;
    const writer = first && method === "elements" ? await planner.writer(plan, check.buffer, offset!) : undefined;
    located.push({ ...check, first: first && { ...first, writer } });
  }
  return located;
}

async function firstValues({ system }: Bench, made: Made): Promise<KernelRun["outputs"]> {
  const shown = writtenBuffers(made.plan).map(async (buffer) => {
    const output = await loadOutput(system, made, buffer);
    const [field] = buffer.fields;
    if (!output || !field) return [];
    const read = readerOf(output, field);
    const first = Array.from({ length: Math.min(VALUES_SHOWN, countOf(output)) }, (_, i) => printValue(read(i), field));
    return [{ buffer: buffer.path + field.path, first }];
  });
  return (await Promise.all(shown)).flat();
}

/** Its numbers are paired with the kernel's by a guess, which the user must be able to check. */
function referenceNotes({ reference }: HarnessPlan, rival: HarnessPlan | undefined): string[] {
  const values = rival?.scalars.filter(({ role }) => role !== "grid") ?? reference?.values ?? [];
  const list = values.map(({ path, value }) => `${path} = ${value}`).join(", ");
  return list ? [l10n.t("The reference got {0}.", list)] : [];
}

/** Throws an Error that names the cause, where the request cannot be met. */
export async function runKernelAlone(bench: Bench, request: KernelRequest): Promise<KernelResult> {
  const { system } = bench;
  const { planner, reference } = request;
  const theirs = reference?.planner ?? planner;
  const kinds = reference
    ? (await theirs.entries()).filter(({ name }) => name === reference.name.split("::").at(-1))
    : [];
  const isLaunched = kinds.some(({ kind }) => kind !== "host") || reference?.planner !== undefined;
  const options = { ...request.options, reference: isLaunched ? undefined : reference?.name };
  const fresh = await planner.plan(options);
  const pinned = await keptRun(system, fresh, "pinned");
  const plan = await planFor(request, options, fresh, pinned);
  const rival = reference && isLaunched ? await theirs.plan({ name: reference.name, like: plan }) : undefined;
  request.onPlan?.(plan);
  for (const each of [plan, rival]) if (each) refuseMissing(each);
  refuseUnknownOutputs(plan, request);

  const folder = await makeOutputFolder(bench);
  try {
    const limits = { limitMs: request.timeLimitSeconds && request.timeLimitSeconds * 1000 };
    const rivalBuild = rival && (await buildRequestFor(bench, { plan: rival }));
    const [{ result, launches, reference: expected, gpu }] = await Promise.all([
      measure(bench, await buildRequestFor(bench, { plan }), [plan.launch], folder, limits),
      rivalBuild && !bench.isEmulated ? build(system, rivalBuild) : undefined,
    ]);
    if (result.status !== "ran") return result;
    const { outputs, timing, failure } = launches[0] ?? {};
    const made = outputs && { plan: { ...plan, reference: undefined }, outputs };
    const checks: KernelCheck[] = [];
    const check = async (head: Omit<KernelCheck, "outputs">, other: Made | undefined): Promise<void> => {
      const compared = other ? await withWriters(planner, plan, await compareCalls(system, made!, other, request)) : [];
      const problem = compared.length > 0 ? undefined : (head.problem ?? l10n.t("The two have no output in common."));
      checks.push({ ...head, outputs: compared, problem });
    };
    if (made && plan.reference) {
      const problem = expected ? undefined : l10n.t("The reference did not finish.");
      await check({ against: "host", name: plan.reference.name, problem }, expected && { plan, outputs: expected });
    }
    if (made && rival) {
      const other = await measure({ ...bench, onOutput: undefined }, rivalBuild!, [rival.launch], folder, limits);
      if (other.result.status !== "ran") return other.result;
      const [ran] = other.launches;
      const problem = ran?.outputs
        ? undefined
        : `${l10n.t("The reference did not finish.")} ${ran?.failure ?? ""}`.trim();
      await check(
        { against: "kernel", name: rival.name, timing: ran?.timing, problem },
        ran?.outputs && { plan: rival, outputs: ran.outputs },
      );
    }
    if (made && pinned) {
      const isAlike = plan !== fresh || inputsOf(pinned.plan) === inputsOf(plan);
      const problem = isAlike ? undefined : l10n.t("The pinned run had other inputs.");
      const theirTiming = isAlike && pinned.gpu === gpu?.name ? pinned.timing : undefined;
      await check(
        { against: "pinned", name: pinned.createdAt, timing: theirTiming, problem },
        isAlike ? pinned : undefined,
      );
    }
    const described = describePlan(plan);
    if (made) await keepRun(system, { ...made, createdAt: described.createdAt, gpu: gpu?.name, timing }, "last");
    const { report: run } = result;
    return {
      status: "ran",
      report: {
        format: KERNEL_RUN_FORMAT,
        ...described,
        notes: [...described.notes, ...referenceNotes(plan, rival)],
        sources: await sourcesOf(system, plan, run.program),
        gpu,
        run: { ...run, program: { ...run.program, args: [] }, unavailable: undefined },
        failure,
        timing,
        outputs: made ? await firstValues(bench, made) : [],
        checks,
      },
    };
  } finally {
    await system.files.remove(folder);
  }
}
