// One kernel at a time: its last run, its tuning, and the work that is under way on it.
import * as l10n from "@vscode/l10n";
import path from "node:path";
import * as vscode from "vscode";
import { parseBlock, type HarnessOptions } from "../../../server/src/api";
import { messageOf, Refusal } from "../editor/messages";
import { Service } from "../editor/service";
import { runSettings } from "../editor/settings";
import { trustedSystem } from "../editor/trust";
import type { LanguageServer } from "../language/server";
import { buildOptionsFor } from "../run/build-options";
import { Edits } from "../run/edits";
import {
  describePlan,
  formatCount,
  pinKernelRun,
  pinnedKernelRun,
  runKernelAlone,
  tuneKernel,
  unpinKernelRun,
  whyNoGpu,
  type Bench,
  type KernelResult,
  type KernelRun,
  type RunProgress,
  type Tuning,
} from "../../../toolchain/api";
import { savedFile } from "./choosing";
import { plannerOf } from "./planner";
import type { ChosenKernel, KernelState, KernelWishes } from "./state";
import { applyVariant, keepHarness, saveReport } from "./writing";

type Shown = Omit<KernelState, "isTrusted" | "hasNoGpu" | "isRunStale" | "isTuningStale">;

const NOTHING: Shown = { tab: "run", activity: { kind: "idle" }, wishes: { values: {} }, references: [], printed: "" };
const MOST_PRINTED = 4000;

function optionsOf({ name, line }: ChosenKernel, { values, block, isLarge }: KernelWishes): HarnessOptions {
  return { name, line, values, block: block ? parseBlock(block) : undefined, scale: isLarge ? "large" : "small" };
}

function stepOf(progress: RunProgress): string | undefined {
  switch (progress.kind) {
    case "building":
      return l10n.t("Building…");
    case "preparing-emulator":
      return l10n.t("Compiling the emulator, once for this toolkit…");
    case "running":
      return l10n.t("Running…");
    case "emulating":
      return l10n.t(
        "'{0}': {1} of {2} blocks…",
        progress.kernel,
        formatCount(progress.blocksDone),
        formatCount(progress.blocks),
      );
    default:
      return undefined;
  }
}

export class KernelWorkbench extends Service {
  private shown = NOTHING;
  private readonly edits: Partial<Record<"run" | "tuning", Edits<{ program: Pick<KernelRun, "sources"> }>>> = {};
  private job?: { readonly stopping: AbortController; readonly ended: Promise<unknown> };

  constructor(
    private readonly server: LanguageServer,
    private readonly packageRoot: string,
  ) {
    super();
    this.hold({ dispose: () => Object.values(this.edits).forEach((each) => each.dispose()) });
  }

  get state(): Omit<KernelState, "isTrusted" | "hasNoGpu"> {
    return {
      ...this.shown,
      isRunStale: this.edits.run?.isStale ?? false,
      isTuningStale: this.edits.tuning?.isStale ?? false,
    };
  }

  /** The same kernel keeps what the user has set, and its results. */
  async use(kernel: ChosenKernel, tab: Shown["tab"]): Promise<void> {
    await this.makeWay();
    const { file, name } = this.shown.kernel ?? {};
    if (file !== kernel.file || name !== kernel.name) this.shown = NOTHING;
    this.update({ kernel, tab });
  }

  async open(report: KernelRun | Tuning, file: string): Promise<void> {
    const isTuning = "variants" in report;
    await this.use({ file: report.file, name: report.name, line: report.line }, isTuning ? "tune" : "run");
    const values = Object.fromEntries(
      report.values.flatMap(({ name, text, origin }) => (origin === "user" ? [[name, text]] : [])),
    );
    const reference = isTuning ? undefined : report.checks.find(({ against }) => against !== "pinned")?.name;
    const references = [...new Set([...this.shown.references, ...(reference ? [reference] : [])])];
    const parts = isTuning ? { tuning: report, applied: undefined } : { run: report, call: report, printed: "" };
    this.follow(isTuning ? "tuning" : "run", report, false);
    this.update({
      ...parts,
      references,
      wishes: { values, reference },
      activity: { kind: "idle" },
      fileName: path.basename(file),
    });
  }

  async show(tab: Shown["tab"]): Promise<void> {
    this.update({ tab });
    if (tab === "tune" && !this.shown.tunable && !this.job) await this.findKnobs();
  }

  run(wishes = this.shown.wishes, onCpu = false): Promise<void> {
    return this.perform(async (kernel, signal) => {
      const planner = plannerOf(this.server, kernel.file);
      const others = (await planner.entries()).map(({ name }) => name).filter((name) => name !== kernel.name);
      this.update({ wishes, printed: "", references: [...new Set(others)] });
      const bench: Bench = {
        ...(await this.benchFor(kernel, signal, onCpu)),
        onProgress: (progress) => this.say(stepOf(progress)),
        onOutput: (text) =>
          void (this.shown = { ...this.shown, printed: (this.shown.printed + text).slice(-MOST_PRINTED) }),
      };
      const result = await runKernelAlone(bench, {
        ...this.judging(kernel, this.shown.call),
        planner,
        options: optionsOf(kernel, wishes),
        reference: wishes.reference ? { name: wishes.reference } : undefined,
        onPlan: (plan) => this.update({ call: describePlan(plan) }),
      });
      if (result.status !== "ran") return this.showWhyNot(result);
      this.follow("run", result.report, true);
      this.update({ run: result.report, fileName: undefined, pinnedAt: await pinnedKernelRun(bench.system, kernel) });
    });
  }

  findKnobs(): Promise<void> {
    return this.perform(async (kernel, signal) => {
      const { isEmulated } = await this.benchFor(kernel, signal, false);
      const options = optionsOf(kernel, { values: this.shown.wishes.values, isLarge: !isEmulated });
      const { plan, knobs } = await plannerOf(this.server, kernel.file).tuning(options);
      this.update({ tunable: { call: describePlan(plan), knobs } });
    });
  }

  tune(wishes: KernelWishes, sweeps: Readonly<Record<string, readonly string[]>>): Promise<void> {
    return this.perform(async (kernel, signal) => {
      this.update({ wishes, applied: undefined });
      const result = await tuneKernel(await this.benchFor(kernel, signal, false), {
        ...this.judging(kernel, this.shown.tunable?.call),
        planner: plannerOf(this.server, kernel.file),
        options: optionsOf(kernel, { values: wishes.values }),
        sweeps,
        isExact: true,
        onTuning: (tuning) => {
          if (this.shown.tuning?.createdAt !== tuning.createdAt) this.follow("tuning", { sources: [] }, true);
          this.update({
            tuning,
            fileName: undefined,
            activity: { kind: "busy", step: l10n.t("Trying the variants…") },
          });
        },
      });
      if (result.status !== "ran") return this.showWhyNot(result);
      this.follow("tuning", result.report, true);
      this.update({ tuning: result.report, fileName: undefined });
    });
  }

  async apply(index: number): Promise<void> {
    const { tuning, kernel } = this.shown;
    const variant = tuning?.variants[index];
    if (!kernel || variant?.status !== "right") return;
    if (this.state.isTuningStale)
      throw new Refusal(l10n.t("{0} has changed since the sweep, so nothing was applied.", path.basename(kernel.file)));
    const values = Object.fromEntries(
      tuning!.values.flatMap(({ name, text, origin }) => (origin === "user" ? [[name, text]] : [])),
    );
    const options: HarnessOptions = { name: tuning!.name, line: tuning!.line, values, scale: "large" };
    const application = await plannerOf(this.server, tuning!.file).application(options, variant.choices);
    this.update({ applied: await applyVariant(application), tunable: undefined });
  }

  async keep(wishes: KernelWishes): Promise<void> {
    const { kernel } = this.shown;
    if (kernel) await keepHarness(await plannerOf(this.server, kernel.file).plan(optionsOf(kernel, wishes)));
  }

  async save(): Promise<void> {
    const report = this.shown.tab === "run" ? this.shown.run : this.shown.tuning;
    if (report) await saveReport(report);
  }

  async pin(isWanted: boolean): Promise<void> {
    const { run } = this.shown;
    const system = trustedSystem();
    if (!run) return;
    if (!isWanted) await unpinKernelRun(system, run);
    else if (!(await pinKernelRun(system, run)))
      throw new Refusal(l10n.t("The outputs of this run are no longer kept. Run the kernel again, and pin that."));
    this.update({ pinnedAt: await pinnedKernelRun(system, run) });
  }

  async stop(): Promise<void> {
    this.job?.stopping.abort();
    await this.job?.ended;
  }

  /** A run is quickly done again, but a sweep is not. */
  private async makeWay(): Promise<void> {
    if (this.job && this.shown.tuning?.variants.some(({ status }) => status === "waiting")) {
      const question = l10n.t("{0} is still running.", this.shown.tuning.name);
      const answer = await vscode.window.showWarningMessage(question, { modal: true }, l10n.t("Stop It and Go On"));
      if (!answer) throw new vscode.CancellationError();
    }
    while (this.job) await this.stop();
  }

  private judging(
    { file }: ChosenKernel,
    call: Shown["call"],
  ): { tolerance?: number; outputs?: string[]; timeLimitSeconds?: number } {
    const { tolerance, ignored = [] } = this.shown.wishes;
    if (tolerance && !(Number(tolerance) >= 0))
      throw new Refusal(l10n.t("{0} needs a number, not '{1}'.", l10n.t("Tolerance"), tolerance));
    const wanted = call?.buffers.filter(({ name, isWritten }) => isWritten && !ignored.includes(name));
    return {
      tolerance: tolerance ? Number(tolerance) : undefined,
      outputs: ignored.length > 0 ? wanted?.map(({ name }) => name) : undefined,
      timeLimitSeconds: runSettings(vscode.Uri.file(file)).timeLimitSeconds,
    };
  }

  private async benchFor({ file }: ChosenKernel, signal: AbortSignal, onCpu: boolean): Promise<Bench> {
    const uri = vscode.Uri.file(file);
    const { gpu, launcher, traceFolder, env, memoryLimitBytes } = runSettings(uri);
    const place = { system: trustedSystem(), gpu, launcher, traceFolder, env, memoryLimitBytes };
    const isEmulated = onCpu || (await whyNoGpu(place)) !== undefined;
    return {
      ...place,
      packageRoot: this.packageRoot,
      build: await buildOptionsFor(this.server, uri),
      isEmulated,
      signal,
    };
  }

  private async perform(work: (kernel: ChosenKernel, signal: AbortSignal) => Promise<void>): Promise<void> {
    await this.makeWay();
    const { kernel } = this.shown;
    if (!kernel) return;
    const stopping = new AbortController();
    this.update({ activity: { kind: "busy", step: l10n.t("Working out the arguments…") } });
    const ended = savedFile(vscode.Uri.file(kernel.file))
      .then(() => work(kernel, stopping.signal))
      .catch((error) =>
        this.update({ activity: { kind: "refused", explanation: { cause: messageOf(error), cure: "" } } }),
      )
      .finally(() => {
        this.job = undefined;
        this.update(this.shown.activity.kind === "busy" ? { activity: { kind: "idle" } } : {});
      });
    this.job = { stopping, ended };
    await ended;
  }

  private showWhyNot(result: Exclude<KernelResult, { status: "ran" }>): void {
    const { build } = result;
    if (result.status === "not-started")
      this.update({ activity: { kind: "refused", explanation: result.explanation } });
    else if (build?.status === "refused")
      this.update({ activity: { kind: "refused", explanation: build.explanation } });
    else if (build?.status === "failed")
      this.update({ activity: { kind: "build-failed", diagnostics: build.diagnostics } });
  }

  private follow(part: "run" | "tuning", { sources }: Pick<KernelRun, "sources">, isOwn: boolean): void {
    this.edits[part]?.dispose();
    this.edits[part] = new Edits({ program: { sources } }, isOwn);
    this.edits[part].onDidChange(() => this.changed());
  }

  private say(step: string | undefined): void {
    if (step) this.update({ activity: { kind: "busy", step } });
  }

  private update(change: Partial<Shown>): void {
    this.shown = { ...this.shown, ...change };
    this.changed();
  }
}
