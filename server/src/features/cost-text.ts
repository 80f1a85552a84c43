// One name for each cost, wherever it is shown.
import * as l10n from "@vscode/l10n";
import type { MemorySpace } from "../analysis/summary";

/** `32 transactions, ideal 4`. */
export function describeCost(space: MemorySpace, count: number | string, ideal: number | string): string {
  return space === "shared"
    ? l10n.t("{0} wavefronts, ideal {1}", count, ideal)
    : l10n.t("{0} transactions, ideal {1}", count, ideal);
}

export function explainCost(space: MemorySpace): string {
  if (space === "shared") return l10n.t("A wavefront is one turn of the shared memory banks at a warp's request.");
  if (space === "constant") return l10n.t("A warp's request takes one transaction for each different address.");
  return l10n.t("A warp's request takes one transaction for each 32-byte sector that it touches.");
}
