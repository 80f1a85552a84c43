// One warp's request in plain characters: its lanes, and the sectors or banks that they touch.
import * as l10n from "@vscode/l10n";
import {
  SECTOR_BYTES,
  unitsTouched,
  wordsByBank,
  type AccessPicture,
  type Lane,
  type Touch,
} from "../../server/src/api";
import { formatTable } from "../terminal";
import { describeAssumptions, describeOperation, describeShape, describeSpace, describeValues } from "./words";

const MARKS: Record<Lane["state"], string> = { active: "#", idle: ".", unknown: "?", absent: "-" };

export function drawAccess(picture: AccessPicture, maxRows: number): string[] {
  const { text, space, op, lanes } = picture;
  const isWhole = lanes.every(({ state }) => state === "active");
  const legend = isWhole ? l10n.t("all active") : l10n.t("# active, . idle, ? depends on data, - past the block's end");
  const body = [
    ...describeSetting(picture),
    `${l10n.t("lanes 0-31")}  ${lanes.map(({ state }) => MARKS[state]).join("")}  ${legend}`,
    ...(picture.transactions === null ? [] : drawMemory(picture, maxRows)),
    describeCost(picture),
  ];
  const title = `${text.replace(/\s+/g, " ")}  (${describeSpace(space)}, ${describeOperation(op)})`;
  return [title, ...body.map((line) => `  ${line}`)];
}

function describeSetting({
  warp,
  warpCount,
  block,
  blockOrigin,
  bytesPerLane,
  arguments: values,
}: AccessPicture): string[] {
  const known = values.filter(({ origin }) => origin !== "assumed");
  const shape = describeShape(block);
  return [
    blockOrigin === "assumed"
      ? l10n.t(
          "Warp {0} of {1} in an assumed block of {2} threads. Bytes a lane: {3}.",
          warp,
          warpCount,
          shape,
          bytesPerLane,
        )
      : l10n.t("Warp {0} of {1} in a block of {2} threads. Bytes a lane: {3}.", warp, warpCount, shape, bytesPerLane),
    ...(known.length > 0 ? [l10n.t("Arguments: {0}.", describeValues(known))] : []),
    ...describeAssumptions(values.filter(({ origin }) => origin === "assumed")),
  ];
}

function drawMemory(picture: AccessPicture, maxRows: number): string[] {
  if (picture.space !== "global" && picture.space !== "shared") return [];
  const [heading, ...rows] = picture.space === "global" ? sectorRows(picture) : bankRows(picture);
  if (!heading || rows.length === 0) return [];
  const lines = formatTable([heading, ...rows.slice(0, maxRows)], [0]);
  return rows.length > maxRows ? [...lines, l10n.t("... and {0} more", rows.length - maxRows)] : lines;
}

function sectorRows(picture: AccessPicture): string[][] {
  const rows = unitsTouched(picture, SECTOR_BYTES).map(({ index, touches }) => {
    const isUsed = (byte: number): boolean => touches.some(({ start, end }) => start <= byte && byte < end);
    const bytes = Array.from({ length: SECTOR_BYTES }, (_, byte) => (isUsed(byte) ? "#" : "."));
    return [String(index), bytes.join(""), listLanes(touches)];
  });
  return [[l10n.t("sector"), l10n.t("bytes: # used, . wasted"), l10n.t("lanes")], ...rows];
}

function bankRows(picture: AccessPicture): string[][] {
  const rows = wordsByBank(picture).flatMap((words, bank) =>
    words.length > 0
      ? [[String(bank), "#".repeat(words.length), listLanes(words.flatMap(({ touches }) => touches))]]
      : [],
  );
  return [[l10n.t("bank"), l10n.t("one # for each distinct word"), l10n.t("lanes")], ...rows];
}

/** `0-7 16 18`. */
function listLanes(touches: readonly Touch[]): string {
  const lanes = new Set(touches.map(({ lane }) => lane).sort((a, b) => a - b));
  const runs = [...lanes].filter((lane) => !lanes.has(lane - 1));
  const describeRun = (first: number): string => {
    let last = first;
    while (lanes.has(last + 1)) last++;
    return last > first ? `${first}-${last}` : String(first);
  };
  return runs.map(describeRun).join(" ");
}

function describeCost({ space, transactions, ideal }: AccessPicture): string {
  if (transactions === null || ideal === null)
    return l10n.t("The address depends on data, so its cost is not predicted.");
  if (space === "shared") return l10n.t("Wavefronts a request: {0}. The ideal is {1}.", transactions, ideal);
  return l10n.t("Transactions a request: {0}. The ideal is {1}.", transactions, ideal);
}
