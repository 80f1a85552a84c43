// What a launch finds in each of its buffers, and does to it.
import type { Surroundings } from "./checks/check";
import { pastOf } from "./checks/contents";
import { rangeUnder, seenOn } from "./checks/given";
import { UNTOUCHED, type Touched } from "./device/reach";
import { strideOf } from "./interpreter/places";
import type { DeviceMemory } from "./scenario";
import type { BufferPicture, ByteSet } from "./summary";
import type { Trial } from "./trials";
import { hull, merged, type ByteRange, type Bytes } from "./values/ranges";
import { elementOf } from "./values/types";

/** No bar can show more. Past it, what is certain is thinned out and what is possible grows. */
const MAX_RANGES = 512;
const UNKNOWN: Touched = { must: [] };

function writtenBefore(surroundings: Surroundings, trial: Trial, id: number): Touched {
  const past = pastOf(trial.launch!, id);
  const parts = (past?.writes ?? []).map(({ given, offset, bytes, isSure }): Touched => {
    const range = given ? undefined : rangeUnder(trial, offset, bytes);
    const seen = given && seenOn(surroundings, given, trial);
    const { may, must } = range
      ? { may: [range], must: [range] }
      : (seen?.isPlaced && seen.reach()?.written) || UNKNOWN;
    return { may, must: isSure ? must : [] };
  });
  const isKnown = past && !past.isOpen && parts.every(({ may }) => may);
  return {
    must: merged(parts.flatMap(({ must }) => must)),
    may: isKnown ? merged(parts.flatMap(({ may }) => may!)) : undefined,
  };
}

function setOf({ must, may }: Touched, origin: number): ByteSet {
  const shifted = (bytes: Bytes): ByteRange[] => bytes.map(([start, end]) => [start - origin, end - origin]);
  const groups = (bytes: Bytes): Bytes[] => {
    const each = Math.ceil(bytes.length / MAX_RANGES);
    return Array.from({ length: each && Math.ceil(bytes.length / each) }, (_, i) =>
      bytes.slice(i * each, (i + 1) * each),
    );
  };
  return {
    must: shifted(groups(must).map((group) => group[0]!)),
    may: may ? shifted(groups(may).map((group) => hull(group[0], group.at(-1)!))) : null,
  };
}

export function bufferPictures(surroundings: Surroundings, trial: Trial): BufferPicture[] {
  const reaches = surroundings.reachOf(trial);
  return trial.case.scenario.args.flatMap((arg, i): BufferPicture[] => {
    const { key, extent } = (arg?.kind === "pointer" && (arg.memory as DeviceMemory | undefined)) || {};
    if (arg?.kind !== "pointer" || !key) return [];
    const origin = arg.offset as number;
    const { read, written } = reaches ? (reaches.get(key) ?? UNTOUCHED) : { read: UNKNOWN, written: UNKNOWN };
    const { id, name } = trial.case.buffers.get(key)!;
    return [
      {
        name: trial.kernel.parameters[i]?.name || name,
        bytes: extent ? extent.value - origin : null,
        elementBytes: strideOf(elementOf(arg.type.to)),
        writtenBefore: setOf(writtenBefore(surroundings, trial, id), origin),
        read: setOf(read, origin),
        written: setOf(written, origin),
      },
    ];
  });
}
