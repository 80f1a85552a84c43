import * as l10n from "@vscode/l10n";
import * as vscode from "vscode";
import {
  describeCost,
  explainCost,
  measuredCostOf,
  type DocumentAccess,
  type MeasuredCost,
} from "../../../server/src/api";
import { isSameFile } from "../editor/documents";
import { Service } from "../editor/service";
import { isOn, onSettingChanged } from "../editor/settings";
import { ANALYSED_SELECTOR } from "../language/documents";
import { toPosition } from "../language/locations";
import type { LanguageServer } from "../language/server";
import type { Results } from "../run/results";
import { formatCount, formatNumber, isStale, sourceNameOf, type Report } from "../../../toolchain/api";

export interface MeasuredAccess extends DocumentAccess {
  readonly cost: MeasuredCost;
}

function hintOf({ array, space, hintPosition, cost }: MeasuredAccess): vscode.InlayHint {
  const names = [...new Set([array, ...cost.arrays])].sort().join(", ");
  const figures = describeCost(space, formatNumber(cost.transactions), formatNumber(cost.ideal));
  const hint = new vscode.InlayHint(toPosition(hintPosition), l10n.t("{0}: measured on the CPU, {1}", names, figures));
  const notes = [
    explainCost(space),
    l10n.t(
      "The average of {0} warp requests in the last run on the CPU, from its real addresses.",
      formatCount(cost.requests),
    ),
    cost.arrays.length > 1 && l10n.t("It is over {0} accesses on this line.", cost.arrays.length),
  ];
  return Object.assign(hint, { paddingLeft: true, paddingRight: true, tooltip: notes.filter(Boolean).join("\n") });
}

/** What the last run on the CPU measured where an address comes from data, for as long as the code is that run's. */
export class Measurements extends Service implements vscode.InlayHintsProvider {
  readonly onDidChangeInlayHints = this.onDidChange;

  constructor(
    private readonly server: LanguageServer,
    private readonly results: Results,
  ) {
    super();
    const changed = (): void => this.changed();
    this.hold(
      vscode.languages.registerInlayHintsProvider(ANALYSED_SELECTOR, this),
      results.onDidChange(changed),
      server.onDidChange(() => results.emulated && changed()),
      onSettingChanged(["inlayHints.transactions"], changed),
    );
  }

  /** Of one kernel, or of all that come by the place. */
  async in(document: vscode.TextDocument, token: vscode.CancellationToken, kernel?: string): Promise<MeasuredAccess[]> {
    if (!this.reportOn(document)) return [];
    const params = { textDocument: { uri: document.uri.toString() } };
    const accesses = await this.server.request("warpwise/accesses", params, token).catch(() => []);
    // Asked again, since the text may have changed while the server worked.
    const measurements = (this.reportOn(document)?.emulation?.accesses ?? []).flatMap((each) =>
      each.site?.line !== undefined &&
      isSameFile(document.uri, each.site.file) &&
      (!kernel || sourceNameOf(each.kernel) === sourceNameOf(kernel))
        ? [{ ...each, line: each.site.line }]
        : [],
    );
    return accesses.flatMap((access) => {
      const cost = access.isPredicted ? undefined : measuredCostOf(access, accesses, measurements);
      return cost ? [{ ...access, cost }] : [];
    });
  }

  async provideInlayHints(
    document: vscode.TextDocument,
    range: vscode.Range,
    token: vscode.CancellationToken,
  ): Promise<vscode.InlayHint[]> {
    if (!isOn("inlayHints.transactions", document.uri)) return [];
    // As with predictions, an array's worst access speaks for its line.
    const waste = ({ cost }: MeasuredAccess): number => cost.transactions / cost.ideal;
    const keyOf = ({ hintPosition, cost }: MeasuredAccess): string =>
      `${hintPosition.line} ${[...new Set(cost.arrays)].join()}`;
    const measured = (await this.in(document, token)).sort((a, b) => waste(a) - waste(b));
    const hints = [...new Map(measured.map((each) => [keyOf(each), each])).values()].map(hintOf);
    return hints.filter(({ position }) => range.contains(position));
  }

  private reportOn(document: vscode.TextDocument): Report | undefined {
    const { emulated } = this.results;
    const source = emulated?.report.program.sources.find(({ file }) => isSameFile(document.uri, file));
    if (!emulated || !source || emulated.isStale) return undefined;
    return isStale(emulated.report, source.file, document.getText()) ? undefined : emulated.report;
  }
}
