import * as l10n from "@vscode/l10n";
import type { JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import type { Assumption, Picture } from "../../../server/src/api";
import type { WarpState } from "../../src/panel/warp-state";
import { formatDim3 } from "../../../toolchain/api";
import { Notice } from "../ui/Notice";
import { SourceLink } from "../ui/SourceLink";
import { Welcome } from "../ui/Welcome";
import { accessTitle, AccessView } from "./AccessView";
import { Buffers } from "./Buffers";
import { Controls } from "./Controls";
import { LaunchView } from "./LaunchView";
import { OccupancyView } from "./OccupancyView";

function Heading({ picture, source, isStale, measured }: WarpState & { readonly picture: Picture }): JSX.Element {
  const isAccess = picture.kind === "access";
  return (
    <header class="heading">
      <div class="title">
        <h1 class="code">{isAccess ? picture.text : `${picture.kernel}<<<…>>>`}</h1>
        {source && <SourceLink place={source} />}
      </div>
      <div class="byline">
        {/* One tag in one place, so that the picture does not jump about as the user types. */}
        {isStale ? (
          <span
            class="tag assumed"
            title={l10n.t("This is the last good picture. The code there cannot be drawn as it is now.")}
          >
            {l10n.t("Out of date")}
          </span>
        ) : measured ? (
          <span class="tag" title={l10n.t("Counted from the real addresses of the last run on the CPU.")}>
            {l10n.t("Measured on the CPU")}
          </span>
        ) : (
          <span class="tag" title={l10n.t("Worked out from the source. Nothing was run.")}>
            {l10n.t("Prediction")}
          </span>
        )}
        {!measured && assumedValues(picture).length > 0 && <span class="tag assumed">{l10n.t("Assumed values")}</span>}
        <span>{isAccess ? accessTitle(picture) : l10n.t("Launch")}</span>
        {isAccess && <span>{l10n.t("{0} B a lane", picture.bytesPerLane)}</span>}
      </div>
    </header>
  );
}

function assumedValues(picture: Picture): string[] {
  const text = ({ name, value }: Assumption): string => `${name}\u00a0=\u00a0${value}`;
  if (picture.kind === "launch") return picture.assumptions.map(text);
  const values = picture.arguments.filter(({ origin }) => origin === "assumed").map(text);
  return picture.blockOrigin === "assumed" ? [`blockDim = ${formatDim3(picture.block)}`, ...values] : values;
}

function PictureView({ state }: { readonly state: WarpState & { readonly picture: Picture } }): JSX.Element {
  const { picture, isStale, measured } = state;
  // A run's figure rests on no assumption, and other values cannot change it.
  const assumed = measured ? [] : assumedValues(picture);
  return (
    <div class="wide stack">
      <Heading {...state} />
      <div class={isStale ? "stack stale" : "stack"}>
        {picture.kind === "access" ? (
          <AccessView picture={picture} measured={measured} />
        ) : (
          <LaunchView picture={picture} />
        )}
        {picture.kind === "launch" && !!picture.buffers?.length && <Buffers buffers={picture.buffers} />}
      </div>
      {assumed.length > 0 && (
        <Notice tone="info" title={l10n.t("Assumed, since the program does not say: {0}", assumed.join(", "))} />
      )}
    </div>
  );
}

export function WarpPage({ state }: { readonly state: WarpState }): JSX.Element {
  const { picture, occupancy, chartRequest } = state;
  useLayoutEffect(() => {
    if (chartRequest) window.scrollTo(0, 0);
  }, [chartRequest]);
  const leads = occupancy !== undefined && (chartRequest !== undefined || !picture);
  const chart = occupancy && <OccupancyView key={occupancy.kernel} occupancy={occupancy} leads={leads} />;
  const invitation = l10n.t(
    "Put the cursor on a memory access in a kernel, such as a[i], or on a launch. The picture follows your edits, and needs no GPU.",
  );
  return (
    <div class="page">
      {leads && chart}
      {picture && <PictureView state={{ ...state, picture }} />}
      {!picture && leads && <p class="wide muted">{invitation}</p>}
      {!picture && !leads && <Welcome title={l10n.t("See what a warp does")} text={invitation} />}
      {picture?.kind === "access" && !state.measured && (
        <Controls key={`controls ${picture.kernel}`} picture={picture} />
      )}
      {!leads && chart}
    </div>
  );
}
