import * as l10n from "@vscode/l10n";
import type { JSX } from "preact";
import type { Assumption, Picture } from "../../../server/src/api";
import type { KernelResources, WarpState } from "../../src/panel/warp-state";
import { formatDim3, volume } from "../../../toolchain/api";
import { Notice } from "../ui/Notice";
import { SourceLink } from "../ui/SourceLink";
import { Welcome } from "../ui/Welcome";
import { accessTitle, AccessView } from "./AccessView";
import { Controls } from "./Controls";
import { LaunchView } from "./LaunchView";
import { OccupancyChart } from "./OccupancyChart";

function Heading({ picture, source, isStale }: WarpState & { readonly picture: Picture }): JSX.Element {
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
            title={l10n.t("This is the last good picture. The code or the cursor has moved on.")}
          >
            {l10n.t("Out of date")}
          </span>
        ) : (
          <span class="tag" title={l10n.t("Worked out from the source. Nothing was run.")}>
            {l10n.t("Prediction")}
          </span>
        )}
        {assumedValues(picture).length > 0 && <span class="tag assumed">{l10n.t("Assumed values")}</span>}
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

/** The chart follows the block that the picture shows, unless that is only a guess. */
function withPictureBlock(resources: KernelResources, picture: Picture | undefined): KernelResources {
  if (picture?.kernel !== resources.kernel || (picture.kind === "access" && picture.blockOrigin === "assumed"))
    return resources;
  return { ...resources, blockSize: volume(picture.block) };
}

export function WarpPage({
  state: { picture, isStale, source, resources },
}: {
  readonly state: WarpState;
}): JSX.Element {
  const chart = resources && <OccupancyChart key={resources.kernel} resources={withPictureBlock(resources, picture)} />;
  if (!picture)
    return (
      <div class="page">
        <Welcome
          title={l10n.t("See what a warp does")}
          text={l10n.t(
            "Put the cursor on a memory access in a kernel, such as a[i], or on a launch. The picture follows your edits, and needs no GPU.",
          )}
        />
        {chart}
      </div>
    );
  const assumed = assumedValues(picture);
  return (
    <div class="page">
      <div class="wide stack">
        <Heading picture={picture} source={source} isStale={isStale} />
        <div class={isStale ? "stack stale" : "stack"}>
          {picture.kind === "access" ? <AccessView picture={picture} /> : <LaunchView picture={picture} />}
        </div>
        {assumed.length > 0 && (
          <Notice tone="info" title={l10n.t("Assumed, since the program does not say: {0}", assumed.join(", "))} />
        )}
      </div>
      {picture.kind === "access" && <Controls key={picture.kernel} picture={picture} />}
      {chart}
    </div>
  );
}
