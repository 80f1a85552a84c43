// One warp's request in plain characters: its lanes, and the sectors or banks that they touch.
import * as l10n from "@vscode/l10n";
import type { AccessPicture, Lane } from "../../server/src/analysis/summary";
import { formatTable } from "../terminal";
import { describeAssumptions, describeOperation, describeShape, describeSpace, describeValues } from "./words";

const SECTOR_BYTES = 32;
const BANKS = 32;
const WORD_BYTES = 4;
const MARKS: Record<Lane["state"], string> = { active: "#", idle: ".", unknown: "?", absent: "-" };

/** Which lanes touch a sector or a bank, and which of its bytes or words. */
interface Touched {
  readonly lanes: Set<number>;
  readonly parts: Set<number>;
}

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
  const sectors = group(picture, (byte) => [Math.floor(byte / SECTOR_BYTES), modulo(byte, SECTOR_BYTES)]);
  const rows = sectors.map(([sector, { lanes, parts }]) => [
    String(sector),
    Array.from({ length: SECTOR_BYTES }, (_, byte) => (parts.has(byte) ? "#" : ".")).join(""),
    listLanes(lanes),
  ]);
  return [[l10n.t("sector"), l10n.t("bytes: # used, . wasted"), l10n.t("lanes")], ...rows];
}

function bankRows(picture: AccessPicture): string[][] {
  const banks = group(picture, (byte) => {
    const word = Math.floor(byte / WORD_BYTES);
    return [modulo(word, BANKS), word];
  });
  const rows = banks.map(([bank, { lanes, parts }]) => [String(bank), "#".repeat(parts.size), listLanes(lanes)]);
  return [[l10n.t("bank"), l10n.t("one # for each distinct word"), l10n.t("lanes")], ...rows];
}

function group(
  { lanes, bytesPerLane }: AccessPicture,
  placeOf: (byte: number) => [unit: number, part: number],
): [number, Touched][] {
  const units = new Map<number, Touched>();
  lanes.forEach(({ offset }, lane) => {
    for (let byte = 0; offset !== undefined && byte < bytesPerLane; byte++) {
      const [unit, part] = placeOf(offset + byte);
      const touched = units.get(unit) ?? { lanes: new Set(), parts: new Set() };
      touched.lanes.add(lane);
      touched.parts.add(part);
      units.set(unit, touched);
    }
  });
  return [...units].sort(([a], [b]) => a - b);
}

/** `0-7 16 18`. */
function listLanes(lanes: ReadonlySet<number>): string {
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
  if (space === "global") return l10n.t("Sectors a request: {0}. The ideal is {1}.", transactions, ideal);
  if (space === "shared") return l10n.t("Wavefronts a request: {0}. The ideal is {1}.", transactions, ideal);
  return l10n.t("Transactions a request: {0}. The ideal is {1}.", transactions, ideal);
}

function modulo(value: number, divisor: number): number {
  return ((value % divisor) + divisor) % divisor;
}
