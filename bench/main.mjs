// npm run bench -- [--quick] [--only edit,typing,cold,repository,scaling,memory,size] [FOLDER or FILE...]
// Prints a Markdown table. The server's memory is measured with the last folder open.
import { mkdtempSync, rmSync, statSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { parseArgs } from "node:util";
import { cold, edit, memory, repository, scaling, size } from "./measures.mjs";
import { writeRepository } from "./programs.mjs";
import { typing } from "./typing.mjs";

const MEASURES = { edit, typing, cold, repository, scaling, memory, size };

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { quick: { type: "boolean" }, only: { type: "string" } },
});
const names = values.only?.split(",") ?? Object.keys(MEASURES);
const unknown = names.find((name) => !(name in MEASURES));
if (unknown) throw new Error(`There is no measure "${unknown}". Choose from: ${Object.keys(MEASURES).join(", ")}.`);

const scratch = mkdtempSync(path.join(os.tmpdir(), "warpwise-bench-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));
const given = positionals.map((each) => path.resolve(process.env.INIT_CWD ?? ".", each));
const realFolders = given.filter((each) => statSync(each).isDirectory());
const setting = {
  scratch,
  realFolders,
  realFiles: given.filter((each) => !realFolders.includes(each)),
  folders: [writeRepository(path.join(scratch, "generated"), 100), ...realFolders],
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
