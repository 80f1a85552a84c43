// Runs the two programs on a GPU, and writes what is kept of their rows beside them.
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { instructionsProgram } from "./program.mjs";
import { rowsOf, summarise } from "./recording.mjs";

const here = (name) => fileURLToPath(new URL(name, import.meta.url));
const cwd = mkdtempSync(path.join(os.tmpdir(), "warpwise-record-"));
writeFileSync(path.join(cwd, "instructions.cu"), instructionsProgram());
for (const name of ["operands.h", "rows.h", "libraries.cu"]) copyFileSync(here(name), path.join(cwd, name));

for (const name of ["instructions", "libraries"]) {
  // The PTX is the emulator's, and the driver compiles it for the GPU.
  execFileSync("nvcc", ["-arch=compute_80", `${name}.cu`, "-o", name], { cwd });
  const rows = rowsOf(execFileSync(path.join(cwd, name), { encoding: "utf8", maxBuffer: 1 << 28 }));
  writeFileSync(
    here(`${name}.tsv`),
    [...rows].map(([row, results]) => `${row}\t${summarise(row, results)}\n`).join(""),
  );
}
rmSync(cwd, { recursive: true });
