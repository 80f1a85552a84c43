// How many kernels and `solve()`s of some folders run alone with no fault:
//   node bench/harness.mjs FOLDER... [-- FLAGS OF `warpwise run`]
// It needs only Node and dist/, so that it also runs on a GPU machine with no node_modules.
import { execFile } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";

const cli = fileURLToPath(new URL("../dist/cli.cjs", import.meta.url));
const dashes = process.argv.includes("--") ? process.argv.indexOf("--") : process.argv.length;
const [folders, runFlags] = [process.argv.slice(2, dashes), process.argv.slice(dashes + 1)];
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "warpwise-bench-"));

function warpwise(...args) {
  return new Promise((resolve) => {
    const done = (error, stdout, stderr) => resolve({ status: error?.code ?? 0, stdout, stderr });
    execFile(process.execPath, [cli, "--lang", "en", ...args], { maxBuffer: 1 << 28 }, done).stdin.end();
  });
}

async function eachOf(items, work) {
  const waiting = [...items];
  const worker = async () => {
    while (waiting.length > 0) await work(waiting.shift());
  };
  await Promise.all(Array.from({ length: Math.max(1, os.availableParallelism() - 1) }, worker));
}

const files = folders
  .flatMap((folder) => fs.readdirSync(folder, { recursive: true }).map((name) => path.join(folder, name)))
  .filter((file) => /\.cuh?$/.test(file) && fs.readFileSync(file, "utf8").includes("__global__"));
const kernels = [];
await eachOf(files, async (file) => {
  const { stdout } = await warpwise("explain", "--format", "json", file);
  const exercise = /\bvoid\s+solve\s*\(/.test(fs.readFileSync(file, "utf8")) ? ["solve"] : [];
  for (const name of [...JSON.parse(stdout).kernels.map((kernel) => kernel.name), ...exercise])
    kernels.push({ file, name, harness: `${kernels.length}.cu` });
});

let clean = 0;
await eachOf(kernels, async ({ file, name, harness }) => {
  const program = path.join(scratch, harness);
  const written = await warpwise("harness", file, "--kernel", name, "-o", program);
  const { status, stderr } =
    written.status === 0 ? await warpwise("run", "--no-history", ...runFlags, program) : written;
  const causes = stderr.split("\n").filter((line) => /error:|warning:|^warpwise:|cannot|illegal/.test(line));
  clean += Number(status === 0);
  console.log(`${status === 0 ? "ok  " : "FAIL"} ${file} ${name}`);
  if (status !== 0) for (const cause of causes.slice(0, 3)) console.log(`       ${cause}`);
});
console.log(`${clean} of ${kernels.length} ran with no fault.`);
fs.rmSync(scratch, { recursive: true });
