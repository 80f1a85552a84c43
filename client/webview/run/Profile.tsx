import * as l10n from "@vscode/l10n";
import type { JSX } from "preact";
import {
  formatBandwidth,
  formatCount,
  formatDuration,
  formatNumber,
  formatPercent,
  profileFigures,
  type GlobalTraffic,
  type KernelProfile,
  type Profile as Counters,
} from "../../../toolchain/api";
import { Meter } from "../ui/Figures";
import { Notice } from "../ui/Notice";
import { Section } from "../ui/Section";
import { useCapped } from "../ui/useCapped";
import { KernelLink } from "./KernelLink";
import { Roofline } from "./Roofline";

function predictionText(traffic: GlobalTraffic | undefined): string {
  if (!traffic?.predicted) return "–";
  const { min, max } = traffic.predicted;
  return min === max ? formatNumber(min) : `${formatNumber(min)} – ${formatNumber(max)}`;
}

function SectorCounts({ kernel }: { readonly kernel: KernelProfile }): JSX.Element | undefined {
  const { loadSectorsPerRequest, storeSectorsPerRequest } = profileFigures(kernel);
  if (loadSectorsPerRequest === undefined && storeSectorsPerRequest === undefined) return undefined;
  const row = (label: string, measured: number | undefined, traffic: GlobalTraffic | undefined): JSX.Element | false =>
    measured !== undefined && (
      <tr>
        <th scope="row">{label}</th>
        <td>{formatNumber(measured)}</td>
        <td>{predictionText(traffic)}</td>
      </tr>
    );
  return (
    <table class="matrix">
      <thead>
        <tr>
          <th scope="col">{l10n.t("Transactions a request")}</th>
          <th scope="col">{l10n.t("Measured")}</th>
          <th scope="col">{l10n.t("Predicted")}</th>
        </tr>
      </thead>
      <tbody>
        {row(l10n.t("Loads"), loadSectorsPerRequest, kernel.loads)}
        {row(l10n.t("Stores"), storeSectorsPerRequest, kernel.stores)}
      </tbody>
    </table>
  );
}

function KernelCard({ kernel, number }: { readonly kernel: KernelProfile; readonly number: number }): JSX.Element {
  const { name, launches, durationNs, peakBytesPerSecond, achievedOccupancy, theoreticalOccupancy } = kernel;
  const { bytesPerSecond, bandwidthFraction, roofline } = profileFigures(kernel);
  const outOf = (value: string, limit: string | false): string => (limit ? `${value} / ${limit}` : value);
  return (
    <li class="card stack">
      <h3>
        <span class="numeral">{number}</span>
        <KernelLink name={name} />
        <span class="end">
          {launches > 1
            ? `${formatCount(launches)} × ${formatDuration(durationNs / launches)}`
            : formatDuration(durationNs)}
        </span>
      </h3>
      {bytesPerSecond !== undefined && (
        <Meter
          label={l10n.t("Bandwidth / peak")}
          text={outOf(formatBandwidth(bytesPerSecond), !!peakBytesPerSecond && formatBandwidth(peakBytesPerSecond))}
          fraction={bandwidthFraction}
        />
      )}
      {achievedOccupancy !== undefined && (
        <Meter
          label={l10n.t("Occupancy / theoretical")}
          text={outOf(
            formatPercent(achievedOccupancy),
            theoreticalOccupancy !== undefined && formatPercent(theoreticalOccupancy),
          )}
          fraction={achievedOccupancy}
        />
      )}
      <SectorCounts kernel={kernel} />
      {roofline && (
        <p class="muted">
          {roofline.bound === "memory"
            ? l10n.t("Under the memory roof, at {0} of it.", formatPercent(roofline.roofFraction))
            : l10n.t(
                "Under the {0} compute roof, at {1} of it.",
                roofline.precision,
                formatPercent(roofline.roofFraction),
              )}
        </p>
      )}
    </li>
  );
}

export function Profile({ profile }: { readonly profile: Counters }): JSX.Element {
  const [kernels, more] = useCapped(
    profile.kernels.toSorted((a, b) => b.durationNs - a.durationNs),
    6,
  );
  const points = kernels.flatMap((kernel, index) => {
    const { roofline } = profileFigures(kernel);
    return roofline ? [{ ...roofline, name: kernel.name, number: index + 1 }] : [];
  });
  return (
    <>
      <Section id="profile" title={l10n.t("Profile")} aside="Nsight Compute">
        {profile.launchLimit !== undefined && (
          <Notice
            tone="info"
            title={l10n.t(
              "Only the first {0} launches of each kernel were measured.",
              formatCount(profile.launchLimit),
            )}
          />
        )}
        <ol class="cards">
          {kernels.map((kernel, index) => (
            <KernelCard key={kernel.name} kernel={kernel} number={index + 1} />
          ))}
        </ol>
        {more}
      </Section>
      <Section id="roofline" title={l10n.t("Roofline")}>
        {points.length > 0 && <Roofline points={points} />}
        {points.length < kernels.length && (
          <p class="caption">
            {l10n.t("A kernel with no floating-point arithmetic or no memory traffic has no place on the plot.")}
          </p>
        )}
      </Section>
    </>
  );
}
