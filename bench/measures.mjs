// Each measure yields rows of the table.
import { execa } from "execa";
import { statSync } from "node:fs";
import { availableParallelism } from "node:os";
import path from "node:path";
import { setTimeout } from "node:timers/promises";
import { INDEXING_MILLISECONDS, startEditor } from "./editor.mjs";
import { inPackage, oneCore, percentile, time, timeCheck, timeNvcc } from "./processes.mjs";
import { cudaFilesIn, writeProgram, writeRepository } from "./programs.mjs";
import { againstNvcc, mb, ms, row, times } from "./rows.mjs";

const WARM_UP_EDITS = 20;
const MAX_EDITING_MILLISECONDS = 45_000;
const OPEN_TABS = 20;
const LEVEL_GROWTH = 1.1;

/** A figure bought by skipping work would mean nothing, so what was skipped stands beside it. */
function coverage({ kernels, refused }) {
  return `${kernels.analysed} kernels analysed, ${kernels.skipped} skipped${refused ? `, ${refused} refusals` : ""}`;
}

async function editLatency(file, edits) {
  const editor = await startEditor(path.dirname(file));
  const document = await editor.open(file);
  const durations = [];
  const deadline = performance.now() + MAX_EDITING_MILLISECONDS;
  do durations.push(await document.edit());
  while (durations.length < WARM_UP_EDITS + edits && performance.now() < deadline);
  await editor.stop();
  const warm = durations.slice(Math.min(WARM_UP_EDITS, durations.length >> 1));
  return { p95: percentile(warm, 0.95), note: `; median ${ms(percentile(warm, 0.5))} of ${warm.length} edits` };
}

export async function* edit({ scratch, runs, edits }) {
  const file = writeProgram(path.join(scratch, "short"), 1000);
  const nvcc = await timeNvcc(runs, file);
  const { p95: short, note } = await editLatency(file, edits);
  yield againstNvcc("edit to diagnostics, 1,000 lines, 95th percentile", short, nvcc, 50, note);
  const { p95: long, note: longNote } = await editLatency(writeProgram(path.join(scratch, "long"), 10_000), edits);
  const holds = long <= 3 * short || long <= nvcc / 50;
  yield row(
    "the same, 10,000 lines",
    `${times(long / short)} the time (${ms(long)}${longNote})`,
    "at most 3×, or the target above",
    holds,
  );
}

export async function* cold({ scratch, runs }) {
  const file = writeProgram(path.join(scratch, "short"), 1000);
  const nvcc = await timeNvcc(runs, file);
  const check = await timeCheck(runs, [file]);
  yield againstNvcc("check, 1,000 lines, cold start", check.milliseconds, nvcc, 3, `; ${coverage(check)}`);
}

export async function* repository({ folders, realFolders, runs }) {
  const fewRuns = Math.min(runs, 3);
  const prefix = await oneCore();
  const single = prefix.length > 0 ? "one core" : "one thread";
  for (const folder of folders) {
    const name = path.basename(folder);
    const input = cudaFilesIn(folder).join("\n");
    const parseOnly = [...prefix, process.execPath, inPackage("bench/parse-only.mjs")];
    const floor = (await time(fewRuns, parseOnly, { input })).milliseconds;
    const one = await timeCheck(fewRuns, ["--jobs", "1", folder], { prefix });
    const ratio = one.milliseconds / floor;
    const figures = `${ms(one.milliseconds)} against ${ms(floor)}; ${coverage(one)}`;
    const most = realFolders.includes(folder) ? 8 : 5;
    const outcome = `${times(ratio)} parsing and walking (${figures})`;
    yield row(`check ${name}, ${single}`, outcome, `at most ${most}×`, ratio <= most);
    const cores = availableParallelism();
    const all = (await timeCheck(fewRuns, [folder])).milliseconds;
    const result = `${times(one.milliseconds / all)} as fast as ${single} (${ms(all)})`;
    yield row(`check ${name}, ${cores} cores`, result, "faster", cores > 1 ? all < one.milliseconds : undefined);
  }
}

export async function* scaling({ scratch, runs }) {
  const inputs = {
    "a file of 3,000 and of 30,000 lines": [3000, 30_000].map((lines) =>
      writeProgram(path.join(scratch, `${lines}`), lines),
    ),
    "a folder of 10 and of 100 files": [10, 100].map((files) => writeRepository(path.join(scratch, `${files}`), files)),
  };
  for (const [measure, [small, large]] of Object.entries(inputs)) {
    const before = await timeCheck(Math.min(runs, 3), ["--jobs", "1", small], { wantsMemory: true });
    const after = await timeCheck(Math.min(runs, 3), ["--jobs", "1", large], { wantsMemory: true });
    const [slower, larger] = [after.milliseconds / before.milliseconds, after.peakBytes / before.peakBytes];
    const figures = `${ms(after.milliseconds)}, ${mb(after.peakBytes)}; ${coverage(after)}`;
    const result = `${times(slower)} the time, ${times(larger)} the memory (${figures})`;
    yield row(measure, result, "at most 12× each", Math.max(slower, larger) <= 12);
  }
}

export async function* memory({ scratch, folders, longEdits }) {
  const folder = folders.at(-1);
  const editor = await startEditor(folder);
  await setTimeout(INDEXING_MILLISECONDS);
  const files = cudaFilesIn(folder);
  const step = Math.ceil(files.length / OPEN_TABS);
  const tabs = files.filter((_, index) => index % step === 0);
  for (const file of tabs) await editor.open(file);
  const document = await editor.open(writeProgram(path.join(scratch, "short"), 1000));
  const samples = [];
  while (samples.length < 10) {
    for (let edits = 0; edits < longEdits / 10; edits++) await document.edit();
    samples.push(await editor.memory());
  }
  await editor.stop();
  const most = Math.max(...samples.map(({ resident }) => resident));
  const measure = `server memory, ${path.basename(folder)} with ${tabs.length} files open`;
  yield row(measure, `${mb(most)} resident at most`, "under 300 MB", most < 300e6);
  const [middle, last] = [samples[4], samples[9]];
  const course = [samples[0], middle, last]
    .map(({ resident, live }) => `${mb(resident)} (${mb(live)} live)`)
    .join(", ");
  const target = "level: the second half adds under 10%";
  yield row(
    `the same after 10%, 50% and all of ${longEdits} edits`,
    course,
    target,
    last.live < LEVEL_GROWTH * middle.live,
  );
}

export async function* size({ scratch }) {
  const file = path.join(scratch, "warpwise.vsix");
  await execa(process.execPath, ["scripts/package.mjs", file], { cwd: inPackage("."), reject: false });
  const { size: bytes } = statSync(file);
  yield row("the .vsix", mb(bytes), "under 4 MB", bytes < 4e6);
}
