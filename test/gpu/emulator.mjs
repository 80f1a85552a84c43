// The emulator against the GPU, on operands that it was not corrected against. WARPWISE_FUZZ_SEED repeats a run.
import assert from "node:assert/strict";
import { randomInt } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { describe, it } from "node:test";
import { instructionsProgram } from "../emulator/hardware/program.mjs";
import { agree, rowsOf, summarise } from "../emulator/hardware/recording.mjs";
import { execute, keep, noGpu, root, scratch, warpwise } from "./harness.mjs";

const hardware = path.join(root, "test", "emulator", "hardware");
const seed = process.env.WARPWISE_FUZZ_SEED ?? randomInt(2 ** 31);
const flags = [`-DSEED=${seed}`, `-I${hardware}`];
const SOURCES = {
  instructions: instructionsProgram(),
  libraries: fs.readFileSync(path.join(hardware, "libraries.cu"), "utf8"),
};

async function onGpu(file) {
  const executable = `${file}.exe`;
  // The PTX is the emulator's, and the driver compiles it for the GPU.
  const built = await execute("nvcc", ["-arch=compute_80", ...flags, file, "-o", executable]);
  assert.equal(built.status, 0, built.stderr);
  return execute(executable, []);
}

function differencesIn(row, real, emulated) {
  const others = emulated.split(" ");
  return real
    .split(" ")
    .flatMap((value, thread) =>
      value === others[thread] || agree(row, summarise(row, value), summarise(row, others[thread]))
        ? []
        : `${row}, thread ${thread}: ${value} on the GPU, ${others[thread]} on the CPU`,
    );
}

describe(`the emulator, with seed ${seed}`, { skip: noGpu, concurrency: 2 }, () => {
  for (const [name, text] of Object.entries(SOURCES))
    it(`gives the GPU's results for the ${name}`, async (test) => {
      const file = path.join(scratch, `${name}.cu`);
      fs.writeFileSync(file, text);
      const runs = await Promise.all([onGpu(file), warpwise("run", "--emulate", "--no-history", ...flags, file)]);
      keep(`${name}-${seed}.tsv`, runs[0].stdout);
      for (const { status, stderr } of runs) assert.equal(status, 0, stderr);
      const [real, emulated] = runs.map(({ stdout }) => rowsOf(stdout));
      test.diagnostic(`${real.size} rows`);
      assert.deepEqual([...emulated.keys()], [...real.keys()]);
      assert.deepEqual(
        [...real].flatMap(([row, results]) => differencesIn(row, results, emulated.get(row))),
        [],
      );
    });
});
