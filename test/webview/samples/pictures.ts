// Made-up pictures, each with the count that the hardware's rules give for it.
import type { WarpState } from "../../../client/src/panel/warp-state";
import type {
  AccessPicture,
  BufferPicture,
  ByteRange,
  Lane,
  LaunchPicture,
} from "../../../server/src/analysis/summary";
import type { Scene } from "../harness/panel";

/** `offsetOf` gives a lane's byte offset, or its state if it has none. */
export function access(
  offsetOf: (lane: number) => number | Lane["state"],
  rest: Partial<AccessPicture> = {},
): AccessPicture {
  return {
    kind: "access",
    kernel: "transpose",
    text: "in[row * n + col]",
    array: "in",
    space: "global",
    op: "load",
    bytesPerLane: 4,
    block: [256, 1, 1],
    blockOrigin: "program",
    warp: 0,
    warpCount: 8,
    arguments: [{ name: "n", value: 1024, origin: "program" }],
    lanes: Array.from({ length: 32 }, (_, lane): Lane => {
      const offset = offsetOf(lane);
      return typeof offset === "number"
        ? { thread: [lane, 0, 0], state: "active", offset }
        : { thread: [lane, 0, 0], state: offset };
    }),
    transactions: 4,
    ideal: 4,
    ...rest,
  };
}

export function launch(rest: Partial<LaunchPicture> = {}): LaunchPicture {
  return {
    kind: "launch",
    kernel: "add",
    grid: [4, 1, 1],
    block: [256, 1, 1],
    data: [1000, null, null],
    remainder: [null, null, null],
    assumptions: [],
    ...rest,
  };
}

const exactly = (...must: ByteRange[]) => ({ must, may: must });
const UNKNOWN = { must: [], may: null };

function buffer(name: string, rest: Partial<BufferPicture>): BufferPicture {
  return { name, bytes: 4000, elementBytes: 4, writtenBefore: exactly(), read: exactly(), written: exactly(), ...rest };
}

const BUFFERS = [
  buffer("in", { writtenBefore: exactly([0, 1000]), read: exactly([-4, 4096]) }),
  buffer("out", { written: exactly([0, 1024]) }),
  buffer("columns", {
    written: exactly(...Array.from({ length: 10 }, (_, row) => [row * 400, row * 400 + 100] as const)),
  }),
  buffer("bins", { writtenBefore: exactly([0, 4000]), read: UNKNOWN, written: { must: [[0, 4]], may: null } }),
  buffer("theirs", { bytes: null, writtenBefore: UNKNOWN, read: exactly([0, 4000]) }),
];

export function warpScene(state: Partial<WarpState>): Scene {
  const source = { file: "/home/user/matrix.cu", line: 12, column: 5 };
  return { page: "warp", messages: [{ type: "warp", state: { isStale: false, source, ...state } }] };
}

export const RESOURCES = { arch: "sm_90", registers: 40, sharedBytes: 8192, blockSize: 256, instantiations: 1 };
export const OCCUPANCY = { kernel: "transpose", resources: RESOURCES, isStale: false };
const TILE = { space: "shared", text: "tile[threadIdx.x][k]", array: "tile", ideal: 1 } as const;

export const WARP_SCENES = {
  "warp-empty": warpScene({}),
  "warp-coalesced": warpScene({ picture: access((lane) => lane * 4), occupancy: OCCUPANCY }),
  "warp-strided": warpScene({
    picture: access((lane) => lane * 4096, {
      transactions: 32,
      blockOrigin: "assumed",
      arguments: [
        { name: "n", value: 1024, origin: "assumed" },
        { name: "leadingDimension", value: 4096, origin: "user" },
      ],
    }),
    occupancy: OCCUPANCY,
  }),
  "warp-partial": warpScene({
    picture: access((lane) => (lane < 20 ? 12 + lane * 8 : "idle"), { transactions: 6, ideal: 3 }),
  }),
  "warp-conflict": warpScene({ picture: access((lane) => lane * 16, { ...TILE, transactions: 4 }) }),
  "warp-column": warpScene({ picture: access((lane) => lane * 128, { ...TILE, transactions: 32 }) }),
  "warp-broadcast": warpScene({ picture: access(() => 8, { ...TILE, transactions: 1 }), isStale: true }),
  "warp-wide": warpScene({
    picture: access((lane) => (lane % 16) * 16 + (lane >> 4) * 8, {
      ...TILE,
      bytesPerLane: 8,
      transactions: 4,
      ideal: 2,
    }),
  }),
  "warp-struct": warpScene({
    picture: access((lane) => (lane < 24 ? lane * 48 - 48 : "absent"), {
      bytesPerLane: 48,
      transactions: 36,
      ideal: 36,
    }),
  }),
  "warp-rows": warpScene({ picture: access((lane) => (lane % 8) * 4 + (lane >> 3) * 4096) }),
  "warp-constant": warpScene({
    picture: access((lane) => (lane % 5) * 4, { space: "constant", transactions: 5, ideal: 1 }),
  }),
  "warp-indirect": warpScene({
    picture: access(() => "unknown", { text: "in[index[i]]", transactions: null, ideal: null }),
  }),
  "warp-measured": warpScene({
    picture: access(() => "unknown", { text: "in[index[i]]", transactions: null, ideal: null }),
    measured: { transactions: 27.25, ideal: 4, requests: 4096, arrays: ["in"] },
  }),
  "occupancy-stale": warpScene({
    picture: access((lane) => lane * 4),
    occupancy: { ...OCCUPANCY, isStale: true, problem: "The file does not compile. It uses too much shared memory." },
    chartRequest: 1,
  }),
  "launch-surplus": warpScene({ picture: launch() }),
  "launch-buffers": warpScene({ picture: launch({ buffers: BUFFERS }) }),
  "launch-image": warpScene({ picture: launch({ grid: [120, 68, 1], block: [16, 16, 1], data: [1913, 1080, null] }) }),
  "launch-looped": warpScene({
    picture: launch({ grid: [32, 1, 1], data: [1_000_000, 1, 1], remainder: ["looped", null, null] }),
  }),
  "launch-short": warpScene({
    picture: launch({
      grid: [3906, 1, 1],
      data: [1_000_000, null, null],
      remainder: ["missed", null, null],
      assumptions: [{ name: "n", value: 1_000_000 }],
    }),
  }),
};
