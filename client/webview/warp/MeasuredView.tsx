import * as l10n from "@vscode/l10n";
import type { JSX } from "preact";
import { explainCost, type MeasuredCost, type MemorySpace } from "../../../server/src/api";
import { formatCount, formatNumber } from "../../../toolchain/api";
import { Facts } from "../ui/Figures";
import { Notice } from "../ui/Notice";

interface Props {
  readonly space: MemorySpace;
  readonly cost: MeasuredCost;
}

/** An access whose address comes from data has no lanes to draw, but a run has counted what it costs. */
export function MeasuredView({ space, cost: { transactions, ideal, requests, arrays } }: Props): JSX.Element {
  const [count, least] = [formatNumber(transactions), formatNumber(ideal)];
  const ratio = transactions / ideal;
  const title =
    space === "shared"
      ? l10n.t("On average {0} wavefronts, where the ideal is {1}.", count, least)
      : l10n.t("On average {0} transactions, where the ideal is {1}.", count, least);
  return (
    <>
      <div role="status">
        <Notice tone={ratio >= 2 ? "warn" : ratio > 1 ? "info" : "ok"} title={title}>
          <p class="muted">{l10n.t("The address comes from data, so other data may cost more or less.")}</p>
        </Notice>
      </div>
      <Facts
        layout="tiles"
        facts={[
          { label: space === "shared" ? l10n.t("Wavefronts") : l10n.t("Transactions"), value: count },
          { label: l10n.t("Cost to ideal"), value: `${formatNumber(ratio)}×` },
          { label: l10n.t("Requests counted"), value: formatCount(requests) },
        ]}
      />
      <p class="caption">{explainCost(space)}</p>
      {arrays.length > 1 && <p class="caption">{l10n.t("It is over {0} accesses on this line.", arrays.length)}</p>}
    </>
  );
}
