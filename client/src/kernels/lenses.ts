import * as l10n from "@vscode/l10n";
import * as vscode from "vscode";
import {
  computeOccupancy,
  describeOccupancy,
  findArchitecture,
  type DocumentKernel,
  type Occupancy,
} from "../../../server/src/api";
import { Service } from "../editor/service";
import { isOn, onSettingChanged } from "../editor/settings";
import { ANALYSED_SELECTOR, mayHoldKernels } from "../language/documents";
import { toPosition } from "../language/locations";
import { embedsCuda, isPython } from "../language/python";
import type { LanguageServer } from "../language/server";
import type { Results } from "../run/results";
import {
  formatBytes,
  formatCount,
  formatDuration,
  formatPercent,
  kernelStatistics,
  sourceNameOf,
  volume,
  type KernelStatistics,
  type Trace,
} from "../../../toolchain/api";
import type { DeviceCompiler } from "./compiler";
import type { KernelFigures, Resources } from "./resources";

/** In front, since a narrow editor cuts off the end. */
const markStale = (title: string, isStale: boolean): string => (isStale ? l10n.t("(stale) {0}", title) : title);

function timeTitle(timed: readonly KernelStatistics[]): string {
  const [only] = timed;
  if (only && timed.length === 1) {
    const time = formatDuration(only.medianNs);
    return only.count === 1 ? time : l10n.t("{0}, median of {1}", time, formatCount(only.count));
  }
  const total = formatDuration(timed.reduce((sum, { totalNs }) => sum + totalNs, 0));
  return l10n.t("{0} in {1} launches", total, formatCount(timed.reduce((sum, { count }) => sum + count, 0)));
}

function occupancyTitle({ blocksPerSm, occupancy, limiter }: Occupancy): string {
  if (blocksPerSm === 0) return l10n.t("cannot launch");
  const percent = formatPercent(occupancy);
  if (occupancy === 1) return l10n.t("occupancy {0}", percent);
  return {
    registers: l10n.t("occupancy {0}, limited by registers", percent),
    shared: l10n.t("occupancy {0}, limited by shared memory", percent),
    warps: l10n.t("occupancy {0}, limited by warps per SM", percent),
    blocks: l10n.t("occupancy {0}, limited by blocks per SM", percent),
  }[limiter];
}

function describeFigures(figures: KernelFigures, kernel: DocumentKernel): { title: string; tooltip: string } {
  const { arch, resources, instantiations } = figures;
  const sharedBytes = resources.sharedBytes + (kernel.sharedBytes ?? 0);
  const blockSize = volume(kernel.block);
  const parts = [l10n.t("{0} registers", resources.registers)];
  const notes = [l10n.t("From ptxas, for {0}.", arch)];
  if (resources.spillStoreBytes > 0) parts.push(l10n.t("{0} spilled", formatBytes(resources.spillStoreBytes)));
  if (sharedBytes > 0) parts.push(l10n.t("{0} shared", formatBytes(sharedBytes)));
  if (instantiations > 1) notes.push(l10n.t("Of {0} instantiations, the one with the most registers.", instantiations));

  const architecture = findArchitecture(arch);
  if (architecture) {
    const occupancy = computeOccupancy(architecture, { registers: resources.registers, sharedBytes }, blockSize);
    const title = occupancyTitle(occupancy);
    parts.push(kernel.isBlockAssumed ? l10n.t("{0} (assuming {1} threads)", title, blockSize) : title);
    notes.push(...describeOccupancy(architecture, occupancy));
  }
  return { title: parts.join(" · "), tooltip: notes.join("\n") };
}

/** Over each kernel: its measured time or its counts on the CPU, and what it takes of an SM. */
export class KernelLenses extends Service implements vscode.CodeLensProvider {
  readonly onDidChangeCodeLenses = this.onDidChange;
  private readonly statistics = new WeakMap<Trace, readonly KernelStatistics[]>();

  constructor(
    private readonly server: LanguageServer,
    private readonly results: Results,
    compiler: DeviceCompiler,
    private readonly resources: Resources,
  ) {
    super();
    const changed = (): void => this.changed();
    this.hold(
      vscode.languages.registerCodeLensProvider([...ANALYSED_SELECTOR, { language: "python", scheme: "file" }], this),
      ...[server, results, compiler].map((source) => source.onDidChange(changed)),
      onSettingChanged(["codeLens"], changed),
    );
  }

  async provideCodeLenses(document: vscode.TextDocument, token: vscode.CancellationToken): Promise<vscode.CodeLens[]> {
    const kernels =
      mayHoldKernels(document) || embedsCuda(document) ? await this.server.kernelsIn(document, token) : [];
    return kernels.flatMap((kernel) => {
      const start = toPosition(kernel.nameRange.start);
      const commands = [
        this.timeOf(document, kernel),
        this.countsOf(document, kernel),
        this.resourcesOf(document, kernel, start),
      ];
      return commands.flatMap((command) =>
        command ? new vscode.CodeLens(new vscode.Range(start, start), command) : [],
      );
    });
  }

  private timeOf(document: vscode.TextDocument, kernel: DocumentKernel): vscode.Command | undefined {
    const trace = this.results.shown?.report.trace;
    const isEdited = this.results.isEdited(document);
    if (!trace || isEdited === undefined || !isOn("codeLens.time", document.uri)) return undefined;
    const statistics = this.statistics.get(trace) ?? kernelStatistics(trace);
    this.statistics.set(trace, statistics);
    const timed = statistics.filter(({ name }) => sourceNameOf(name) === sourceNameOf(kernel.name));
    if (timed.length === 0) return undefined;
    const { isStale } = this.results;
    return {
      title: `$(dashboard) ${markStale(timeTitle(timed), isStale)}`,
      tooltip: isStale ? l10n.t("Measured before the last edit. Run again.") : l10n.t("Measured on the GPU."),
      command: "warpwise.showRun",
    };
  }

  /** A run on the CPU has counts and no time, since none would be a GPU's. */
  private countsOf(document: vscode.TextDocument, kernel: DocumentKernel): vscode.Command | undefined {
    const all = this.results.shown?.report.emulation?.kernels ?? [];
    const ran = all.filter(({ name }) => sourceNameOf(name) === sourceNameOf(kernel.name));
    if (ran.length === 0 || this.results.isEdited(document) === undefined || !isOn("codeLens.time", document.uri))
      return undefined;
    const launches = ran.reduce((sum, each) => sum + each.launches, 0);
    const threads = formatCount(ran.reduce((sum, each) => sum + each.threads, 0));
    const title =
      launches === 1
        ? l10n.t("on the CPU: 1 launch, {0} threads", threads)
        : l10n.t("on the CPU: {0} launches, {1} threads", formatCount(launches), threads);
    const { isStale } = this.results;
    return {
      title: markStale(title, isStale),
      tooltip: isStale
        ? l10n.t("Measured before the last edit. Run again.")
        : l10n.t("Counted in a run on the CPU, which says nothing of its time on a GPU."),
      command: "warpwise.showRun",
    };
  }

  private resourcesOf(
    document: vscode.TextDocument,
    kernel: DocumentKernel,
    start: vscode.Position,
  ): vscode.Command | undefined {
    // A string is compiled by its framework, with flags that only a run knows.
    if (isPython(document) || !isOn("codeLens.resources", document.uri)) return undefined;
    const { figures, isStale, failure, absence } = this.resources.standingOf(document, kernel);
    const command = { command: "warpwise.showOccupancy", arguments: [document.uri, start] };
    if (!figures) {
      const title = kernel.isTemplate ? l10n.t("not instantiated") : l10n.t("not compiled");
      return absence ? { title, tooltip: absence, ...command } : undefined;
    }
    const { title, tooltip } = describeFigures(figures, kernel);
    return { title: markStale(title, isStale), tooltip: failure ?? tooltip, ...command };
  }
}
