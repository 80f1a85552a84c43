import * as l10n from "@vscode/l10n";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import {
  bankOf,
  bytesUsed,
  deepestBank,
  freeDepth,
  SECTOR_BYTES,
  unitsTouched,
  WORD_BYTES,
  type AccessPicture,
  type Lane,
  type MeasuredCost,
} from "../../../server/src/api";
import { formatCount, formatNumber, formatPercent } from "../../../toolchain/api";
import { Drawing } from "../ui/Drawing";
import { Facts, Legend, type Fact } from "../ui/Figures";
import { Notice } from "../ui/Notice";
import { Banks } from "./Banks";
import { Lanes, LANES_BOTTOM, type LaneView } from "./Lanes";
import { MeasuredView } from "./MeasuredView";
import { Sectors } from "./Sectors";

export function accessTitle({ space, op }: AccessPicture): string {
  const titles = {
    global: [l10n.t("Global load"), l10n.t("Global store"), l10n.t("Global atomic")],
    shared: [l10n.t("Shared load"), l10n.t("Shared store"), l10n.t("Shared atomic")],
    constant: [l10n.t("Constant load")],
    local: [l10n.t("Local load"), l10n.t("Local store")],
  }[space];
  return titles[["load", "store", "atomic"].indexOf(op)] ?? titles[0]!;
}

function countLanes({ lanes }: AccessPicture, state: Lane["state"]): number {
  return lanes.filter((lane) => lane.state === state).length;
}

function Verdict({ picture }: { readonly picture: AccessPicture }): JSX.Element {
  const { space, transactions, ideal } = picture;
  if (space === "local") return <Notice tone="info" title={l10n.t("Each thread has its own copy of this array.")} />;
  if (countLanes(picture, "active") + countLanes(picture, "unknown") === 0)
    return <Notice tone="info" title={l10n.t("No lane of this warp runs this access. Try another warp.")} />;
  if (transactions === null || ideal === null)
    return (
      <Notice tone="info" title={l10n.t("This access depends on data, so its cost is known only at run time.")}>
        {space !== "constant" && <p class="muted">{l10n.t("Run on CPU measures it, and needs no GPU.")}</p>}
      </Notice>
    );
  if (transactions <= ideal) {
    const titles = {
      global: l10n.t("Coalesced: the fewest transactions possible."),
      shared: l10n.t("No bank conflict."),
      constant: l10n.t("One read serves the whole warp."),
    };
    return <Notice tone="ok" title={titles[space]} />;
  }
  const titles = {
    global: l10n.t("{0} transactions where {1} would do.", transactions, ideal),
    shared: l10n.t("Bank conflict: {0} wavefronts where {1} would do.", transactions, ideal),
    constant: l10n.t("{0} different addresses are read one after another.", transactions),
  };
  return <Notice tone={transactions >= 2 * ideal ? "warn" : "info"} title={titles[space]} />;
}

function figures(picture: AccessPicture): Fact[] {
  const { space, transactions, ideal } = picture;
  const lanes = { label: l10n.t("Active lanes"), value: `${countLanes(picture, "active")} / 32` };
  if (countLanes(picture, "unknown") > 0) return [];
  if (!transactions || !ideal || space === "local") return [lanes];
  const cost = { label: l10n.t("Cost to ideal"), value: `${formatNumber(transactions / ideal)}×` };
  if (space === "shared") return [{ label: l10n.t("Wavefronts"), value: transactions }, cost, lanes];
  if (space === "constant") return [{ label: l10n.t("Transactions"), value: transactions }, cost, lanes];
  const sectors = unitsTouched(picture, SECTOR_BYTES);
  const used = formatPercent(bytesUsed(sectors) / (sectors.length * SECTOR_BYTES));
  return [{ label: l10n.t("Transactions"), value: transactions }, { label: l10n.t("Bytes used"), value: used }, lanes];
}

function describeLane({ lanes, bytesPerLane, space }: AccessPicture, index: number): string {
  const lane = lanes[index];
  if (!lane || lane.state === "absent") return l10n.t("Lane {0} lies past the end of the block.", index);
  const thread = `(${lane.thread.join(", ")})`;
  if (lane.state === "idle") return l10n.t("Lane {0}, thread {1}: idle, it does not reach this access.", index, thread);
  if (lane.offset === undefined) return l10n.t("Lane {0}, thread {1}: depends on data.", index, thread);
  const [first, last] = [formatCount(lane.offset), formatCount(lane.offset + bytesPerLane - 1)];
  if (space !== "shared") return l10n.t("Lane {0}, thread {1}: bytes {2} to {3}.", index, thread, first, last);
  const bank = bankOf(Math.floor(lane.offset / WORD_BYTES));
  return l10n.t("Lane {0}, thread {1}: bytes {2} to {3}, bank {4}.", index, thread, first, last, bank);
}

function hasMemoryDrawing(picture: AccessPicture): boolean {
  return picture.space !== "local" && countLanes(picture, "active") > 0;
}

function drawRequest(picture: AccessPicture, view: LaneView): JSX.Element {
  if (!hasMemoryDrawing(picture))
    return (
      <svg width={view.width} height={LANES_BOTTOM + 2}>
        <Lanes lanes={picture.lanes} view={view} />
      </svg>
    );
  if (picture.space === "shared") return <Banks picture={picture} view={view} />;
  return (
    <Sectors
      picture={picture}
      unitBytes={picture.space === "global" ? SECTOR_BYTES : picture.bytesPerLane}
      view={view}
    />
  );
}

function memoryCaption(picture: AccessPicture): string {
  const { space, array } = picture;
  if (space === "shared") return l10n.t("The 32 banks, and the words of '{0}' asked of each", array);
  if (space !== "global") return l10n.t("Addresses in '{0}', by byte offset", array);
  const sectors = unitsTouched(picture, SECTOR_BYTES);
  const areAdjacent = sectors.every(({ index }, at) => index === sectors[0]!.index + at);
  return areAdjacent
    ? l10n.t("32-byte sectors of '{0}', one transaction each, by byte offset", array)
    : l10n.t("32-byte sectors of '{0}', one transaction each, by byte offset, without the gaps between them", array);
}

function RequestLegend({ picture }: { readonly picture: AccessPicture }): JSX.Element {
  const sectors = picture.space === "global" ? unitsTouched(picture, SECTOR_BYTES) : [];
  const used = bytesUsed(sectors);
  const wasted = sectors.length * SECTOR_BYTES - used;
  const hasConflict = picture.space === "shared" && deepestBank(picture) > freeDepth(picture);
  const idle = countLanes(picture, "idle");
  // With some addresses unknown, the lanes that are known give no total.
  const isWhole = countLanes(picture, "unknown") === 0;
  return (
    <Legend
      entries={[
        isWhole && used > 0 && { paint: "used", label: l10n.t("Used: {0} B", formatCount(used)) },
        isWhole && wasted > 0 && { paint: "wasted", label: l10n.t("Wasted: {0} B", formatCount(wasted)) },
        hasConflict && { paint: "used", label: l10n.t("Served at once") },
        hasConflict && { paint: "bad", label: l10n.t("Has to wait") },
        idle > 0 && { paint: "idle", label: l10n.t("Idle lanes: {0}", idle) },
      ]}
    />
  );
}

interface Props {
  readonly picture: AccessPicture;
  readonly measured?: MeasuredCost;
}

export function AccessView({ picture, measured }: Props): JSX.Element {
  const [selected, select] = useState(0);
  if (measured) return <MeasuredView space={picture.space} cost={measured} />;
  const text = describeLane(picture, selected);
  return (
    <>
      <div role="status">
        <Verdict picture={picture} />
      </div>
      <Facts layout="tiles" facts={figures(picture)} />
      <figure>
        <div class="caption">{l10n.t("The 32 lanes of warp {0}", picture.warp)}</div>
        <Drawing
          cursor={{ count: 32, index: selected, label: l10n.t("Lane"), text, move: select }}
          draw={(width) => drawRequest(picture, { width, selected, select })}
        />
        {hasMemoryDrawing(picture) && <figcaption class="caption">{memoryCaption(picture)}</figcaption>}
      </figure>
      <RequestLegend picture={picture} />
      {picture.space === "shared" && (picture.transactions ?? 0) > deepestBank(picture) && (
        <p class="caption">
          {l10n.t("There are more wavefronts than words in any bank, because a wide or atomic access takes several.")}
        </p>
      )}
      <p class="readout">{text}</p>
    </>
  );
}
