// A fully checked kernel against a plain loop, on one core and on all, and how time and memory grow with the work.
import { inPackage, oneCore, percentile, time } from "./processes.mjs";

const ROUNDS = Number(process.argv[2] ?? 3);
const COMMAND = [
  process.execPath,
  inPackage("dist/cli.cjs"),
  "run",
  "--emulate",
  "--no-history",
  inPackage("bench/emulator.cu"),
];

async function measure(kernel, size, prefix = []) {
  const runs = [];
  while (runs.length < ROUNDS)
    runs.push(JSON.parse((await time(1, [...prefix, ...COMMAND, "--", kernel, `${size}`])).stdout));
  const median = (pick) => percentile(runs.map(pick), 0.5);
  return {
    ratio: median(({ emulated, plain }) => emulated.cpu / plain.cpu),
    cpu: median(({ emulated }) => emulated.cpu),
    cores: median(({ emulated }) => emulated.cpu / emulated.wall),
    memory: median(({ peakKilobytes }) => peakKilobytes),
  };
}

const alone = await measure("product", 512, await oneCore());
const together = await measure("product", 512);
console.log(`512 × 512 tiled product, one core: ${alone.ratio.toFixed(1)}× the plain loop (${alone.cpu.toFixed(2)} s)`);
console.log(
  `on all cores: ${together.ratio.toFixed(1)}× its processor time, with ${together.cores.toFixed(1)} cores busy`,
);

for (const [kernel, small, large, power] of [
  ["product", 240, 512, 3],
  ["add", 1e6, 1e7, 1],
]) {
  const [before, after] = [await measure(kernel, small), large === 512 ? together : await measure(kernel, large)];
  const times = (name) => (after[name] / before[name]).toFixed(1);
  console.log(
    `${kernel}, ${((large / small) ** power).toFixed(1)}× the work: ${times("cpu")}× the time, ${times("memory")}× the memory`,
  );
}
