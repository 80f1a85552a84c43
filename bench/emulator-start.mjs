// Command to output for a small program on the CPU, against `warpwise build` of the same program.
import { execaNode } from "execa";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import os from "node:os";
import path from "node:path";

const ROUNDS = 7;
const folder = mkdtempSync(path.join(os.tmpdir(), "warpwise-bench-"));
const source = path.join(folder, "main.cu");
cpSync("templates/hello/main.cu", source);

async function seconds(...args) {
  const { durationMs } = await execaNode("dist/cli.cjs", [...args, source], { ipc: false });
  return durationMs / 1000;
}
const emulate = () => seconds("run", "--emulate", "--no-history");
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

// The runtime is compiled once for a toolkit, which is no part of a program's start.
await emulate();
const times = { build: [], changed: [], unchanged: [] };
for (let round = 0; round < ROUNDS; round++) {
  // Every line moves, so the kernel is translated again too.
  writeFileSync(source, `\n${readFileSync(source, "utf8")}`);
  times.build.push(await seconds("build"));
  times.changed.push(await emulate());
  times.unchanged.push(await emulate());
}
rmSync(folder, { recursive: true });

const build = median(times.build);
for (const name of ["changed", "unchanged"]) {
  const own = median(times[name]);
  console.log(
    `${name}: ${(own / build).toFixed(2)}× warpwise build (${own.toFixed(2)} s against ${build.toFixed(2)} s)`,
  );
}
