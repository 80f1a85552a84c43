// npm run bench -- [--quick] [--only edit,cold,repository,scaling,memory,size] [FOLDER...]
// Prints a Markdown table. The server's memory is measured with the last folder open.
import { mkdtempSync, rmSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { parseArgs } from "node:util";
import { cold, edit, memory, repository, scaling, size, writeRepository } from "./measures.mjs";

const MEASURES = { edit, cold, repository, scaling, memory, size };

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { quick: { type: "boolean" }, only: { type: "string" } },
});
const names = values.only?.split(",") ?? Object.keys(MEASURES);
const unknown = names.find((name) => !(name in MEASURES));
if (unknown) throw new Error(`There is no measure "${unknown}". Choose from: ${Object.keys(MEASURES).join(", ")}.`);

const scratch = mkdtempSync(path.join(os.tmpdir(), "warpwise-bench-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));
const setting = {
  scratch,
  folders: [
    writeRepository(path.join(scratch, "generated"), 100),
    ...positionals.map((folder) => path.resolve(process.env.INIT_CWD ?? ".", folder)),
  ],
  ...(values.quick ? { runs: 1, edits: 60, longEdits: 500 } : { runs: 5, edits: 300, longEdits: 10_000 }),
};

const load = os.loadavg()[0].toFixed(1);
console.log(
  `${os.cpus()[0]?.model}, ${os.availableParallelism()} cores, load ${load}, Node ${process.versions.node}\n`,
);
console.log("| measure | result | target | holds |\n|---|---|---|---|");
for (const name of names)
  for await (const { measure, result, target, holds } of MEASURES[name](setting))
    console.log(
      `| ${measure} | ${result} | ${target} | ${holds === undefined ? "not measured" : holds ? "yes" : "no"} |`,
    );
