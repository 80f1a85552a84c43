import * as l10n from "@vscode/l10n";
import type { JSX } from "preact";
import { computeOccupancy, findArchitecture } from "../../../server/src/api";
import type { OccupancyState } from "../../src/panel/warp-state";
import { formatPercent } from "../../../toolchain/api";
import { Notice } from "../ui/Notice";
import { Section } from "../ui/Section";
import { OccupancyChart } from "./OccupancyChart";

function summaryOf({ resources, isStale }: OccupancyState): JSX.Element | undefined {
  if (isStale)
    return (
      <span class="tag assumed" title={l10n.t("These figures are of the code before the last change.")}>
        {l10n.t("Out of date")}
      </span>
    );
  const architecture = resources && findArchitecture(resources.arch);
  if (!architecture || resources.blockSize === undefined) return undefined;
  return <>{formatPercent(computeOccupancy(architecture, resources, resources.blockSize).occupancy)}</>;
}

function Body({ occupancy: { resources, isStale, problem } }: { readonly occupancy: OccupancyState }): JSX.Element {
  const architecture = resources && findArchitecture(resources.arch);
  return (
    <>
      {problem && <Notice tone={resources ? "warn" : "info"} title={problem} />}
      {!problem && !resources && <Notice tone="busy" title={l10n.t("Compiling…")} />}
      {resources && !architecture && (
        <Notice
          tone="info"
          title={l10n.t("The limits of {0} are not known, so its occupancy cannot be computed.", resources.arch)}
        />
      )}
      {architecture && (
        <div class={isStale ? "stack stale" : "stack"}>
          <OccupancyChart architecture={architecture} resources={resources} />
        </div>
      )}
    </>
  );
}

interface Props {
  readonly occupancy: OccupancyState;
  /** It heads the page, and cannot be folded away. */
  readonly leads: boolean;
}

export function OccupancyView({ occupancy, leads }: Props): JSX.Element {
  const title = l10n.t("Occupancy of {0}", occupancy.kernel);
  if (!leads)
    return (
      <Section id="occupancy" title={title} aside={summaryOf(occupancy)}>
        <Body occupancy={occupancy} />
      </Section>
    );
  return (
    <section id="occupancy" class="wide stack leading" aria-label={title}>
      <header class="heading title">
        <h1>{title}</h1>
        <span class="aside">{summaryOf(occupancy)}</span>
      </header>
      <Body occupancy={occupancy} />
    </section>
  );
}
