// What each kernel of correct.cu leaves in `out`, computed plainly.
const input = Array.from({ length: 4096 }, (_, i) => (i * 7919) % 1000);
const table = (length, value) => Array.from({ length }, (_, i) => value(i));
const sum = (values) => values.reduce((a, b) => a + b, 0);
const sumOf = (first, count) => sum(input.slice(first, first + count));

function acrossTheGrid() {
  let values = input.slice(0, 512);
  for (let round = 0; round < 3; round++) values = values.map((value, i, all) => value + all[(i + 100) % 512]);
  return table(512, (i) => sum(values.slice(i & ~63, (i & ~63) + 64)));
}

function wideDivision(t) {
  const x = (BigInt(input[t] - 500) << 100n) + BigInt(input[t + 1]);
  const y = (BigInt(input[t + 2] + 1) << BigInt(t * 3)) + 1n;
  return [x / y, x % y].map((value) => Number(BigInt.asIntN(32, value)));
}

function changesBetweenWaits(t) {
  // b is 4 in round 1, 10 in round 3 and 16 in round 5, where c has changed.
  const c = input[t] + 14 + (input[t ^ 1] + 14 + 2);
  return input[t] + 30 + 3 * (16 + c + 1) + 5 * c;
}

const doubled = (t) => input[t % 5] * 2;
const ballot = sum(table(16, (i) => (doubled(2 * i) > 300 ? 4 ** i : 0)));
const area = (t) => (t % 2 ? input[t] ** 2 : 6);
const most = Math.max(...input.slice(0, 2048));

const RESULTS = {
  volatileWarpSum: table(32, (block) => sumOf(block * 64, 64)),
  lockedSum: [0, 5 * sumOf(0, 96)],
  chain: table(120, (i) => (i < 20 ? 1 : i < 100 ? 0 : sumOf(i - 100, 120 - i))),
  casMaximum: [most, most, 1],
  lastBlockSums: [0, 0, sumOf(0, 2048) + 16 + 1],
  relayedReaders: [...table(128, () => input[1]), input[1] + 1],
  startsAgain: [...table(3840, (i) => 50 * input[i] + 1225), 1],
  neighbouringBytes: [
    ...new Int32Array(Uint8Array.from(table(3780, (i) => input[i - (i % 63) + 62 - (i % 63)])).buffer),
  ],
  partlyWrittenStructs: table(32, (t) => (input[t ^ 1] % 8) + (t ^ 1) * 2),
  idleLanes: table(64, (t) => (t >= 32 ? -1 : t % 2 ? 16 + doubled(t) : ballot)),
  returnsInHelper: table(45, (t) => input[44 - t]),
  returnsInLoop: [sumOf(0, 128)],
  producerAndConsumer: table(128, (i) => input[i ^ 31]),
  pipelined: table(64, (t) => sum(table(8, (stage) => input[stage * 256 + 255 - t]))),
  arriveAndWait: table(64, (t) => 3 * input[63 - (t ^ 33)]),
  acrossTheGrid: acrossTheGrid(),
  structsAcrossBarriers: table(64, (t) => 5 + sumOf(t, 3)),
  heapAndCalls: table(32, (t) => 7 + 2 + 4 + sum([1, 3, 5].map((depth) => area((t + depth) % 32)))),
  passedByValue: [...table(128, (i) => input[i] + input[128 + (i % 4)]), 0, ...table(128, (i) => input[1 + (i ^ 3)])],
  wideDivision: table(32, wideDivision).flat(),
  changesBetweenWaits: table(64, changesBetweenWaits),
};

const hashOf = (values) => input.reduce((hash, _, i) => (Math.imul(hash, 31) + (values[i] ?? 0)) >>> 0, 0);

export const CORRECT_OUTPUT = [
  ...Object.entries(RESULTS).map(([name, values]) => `${name} ${hashOf(values)} cudaSuccess`),
  "first 0",
  "first 1",
  " 1.50|ab    |z|000000ff|-1099511627776|7|1.000000e-09|0.1|%|+3|-2|xy",
  "last nan inf",
  "last nan inf",
  "printing 0 cudaSuccess",
];
