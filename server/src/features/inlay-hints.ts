import * as l10n from "@vscode/l10n";
import type { AccessSummary, KernelSummary, LaunchSummary } from "../analysis/summary";
import type { Location } from "../source/file";
import { lex } from "../source/lexer";
import type { TranslationUnit } from "../syntax/unit";
import { launchSites } from "./calls";
import { describeCost, explainCost } from "./cost-text";
import { isInOwnFile } from "./functions";
import { describeAssumptions, describeLaunchSize, formatShape, launchParameters } from "./launch-text";
import { endOfCode } from "./tokens";
import type { AnalysedDocument, InlayHint, InlayHintOptions } from "./types";

/** In the unit's own file, in order. */
export function inlayHints(document: AnalysedDocument, options: InlayHintOptions): InlayHint[] {
  return [
    ...(options.transactions ? transactionHints(document) : []),
    ...(options.launchSize ? launchSizeHints(document) : []),
    ...(options.launchParameters ? parameterHints(document.unit) : []),
  ].sort((a, b) => a.offset - b.offset);
}

function transactionHints({ unit, summary }: AnalysedDocument): InlayHint[] {
  // A `+=`, a macro or a helper of several kernels puts many accesses in one place; the worst speaks for them.
  const worst = new Map<string, { ratio: number; hint: InlayHint }>();
  for (const kernel of summary.kernels) {
    for (const access of kernel.accesses) {
      const { array, space, transactions, ideal, location } = access;
      if (transactions === null || !ideal || !isInOwnFile(unit, location)) continue;
      const offset = endOfCode(location);
      const [key, ratio] = [`${offset} ${array}`, transactions / ideal];
      if (ratio <= (worst.get(key)?.ratio ?? 1)) continue;
      const label = l10n.t("{0}: predicted {1}", array, describeCost(space, transactions, ideal));
      const tooltip = explainPrediction(kernel, access);
      worst.set(key, { ratio, hint: { offset, kind: "transactions", label, tooltip } });
    }
  }
  return [...worst.values()].map(({ hint }) => hint);
}

function explainPrediction(kernel: KernelSummary, { space }: AccessSummary): string {
  const block = formatShape(kernel.block);
  return [
    explainCost(space),
    l10n.t("Computed from the addresses, not measured."),
    kernel.isBlockAssumed
      ? l10n.t("No launch fixes the block, so one of {0} threads is assumed.", block)
      : l10n.t("For a block of {0} threads.", block),
    describeAssumptions(kernel.assumptions),
  ]
    .filter(Boolean)
    .join("\n");
}

function sizeLabel({ grid, block }: LaunchSummary): string | undefined {
  const isWhole = grid && block && [...grid, ...block].every(Number.isSafeInteger);
  return isWhole ? describeLaunchSize(grid, block) : undefined;
}

function endOfStatement({ file, end }: Location): number {
  return file.text[end] === ";" ? end + 1 : end;
}

function launchSizeHints({ unit, summary }: AnalysedDocument): InlayHint[] {
  const labels = new Map<number, string | undefined>();
  for (const launch of summary.launches.filter(({ location }) => isInOwnFile(unit, location))) {
    const offset = endOfStatement(launch.location);
    const label = sizeLabel(launch);
    // A macro that makes launches of different sizes has no one size to show.
    labels.set(offset, labels.has(offset) && labels.get(offset) !== label ? undefined : label);
  }
  return [...labels].flatMap(([offset, label]) => (label ? [{ offset, kind: "launch-size" as const, label }] : []));
}

function parameterHints(unit: TranslationUnit): InlayHint[] {
  const parameters = launchParameters();
  return launchSites(lex(unit.file).tokens).flatMap(({ configuration }) => {
    if (configuration.after === undefined) return [];
    return parameters.flatMap(({ name, description }, position): InlayHint[] => {
      const first = configuration.starts[position];
      // `dimGrid` or `stream1` already says what it is; `blocks` in the block's place is a slip worth showing.
      const saysItself = new RegExp(`${name}(?!s$)`, "i").test(first?.text ?? "");
      if (!first || saysItself) return [];
      return [{ offset: first.start, kind: "parameter", label: `${name}:`, tooltip: description }];
    });
  });
}
