// A bounds error names a line and a thread. compute-sanitizer must see that very access go wrong.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { describe, it } from "node:test";
import { execute, noSanitizer, root, scratch, warpwise } from "./harness.mjs";

const BOUNDS_RULES = ["missing-bounds-check", "out-of-bounds"];
const WITNESS = /^Thread (\d+|\(.*?\)) of block (\d+|\(.*?\)) \w+ (?:[\w.]*\.)?(\w+)/;
const MEMCHECK = [
  // Without padding, an overrun may land in the next allocation and pass for valid.
  ...["--padding", "65536", "--print-limit", "0", "--launch-timeout", "0", "--show-backtrace", "device"],
  // Later kernels still run, and so does one that the program never waits for.
  ...["--destroy-on-device-error", "kernel", "--force-blocking-launches"],
];

const textOf = (file) => fs.readFileSync(path.resolve(root, file), "utf8");
/** "7" and "(7, 0)" both give "7,0,0". */
const indexOf = (text) => [...text.match(/\d+/g), 0, 0].slice(0, 3).join();

async function findWitnesses() {
  const programs = ["cases", "programs"]
    .map((name) => path.join(root, "test", "rules", name))
    .flatMap((folder) => fs.readdirSync(folder).map((name) => path.join(folder, name)))
    .filter((file) => file.endsWith(".cu") && /\bmain\s*\(/.test(textOf(file)));
  const { findings } = JSON.parse((await warpwise("check", "--format", "json", ...programs)).stdout);
  return findings
    .filter(({ rule, severity }) => BOUNDS_RULES.includes(rule) && severity === "error")
    .flatMap(({ file, line, message, related }) => {
      const [, thread, block, array] = WITNESS.exec(message) ?? assert.fail(`No witness in: ${message}`);
      const isGlobal = !new RegExp(`(__shared__|__constant__)[^;]*\\b${array}\\[`).test(textOf(file));
      // One fault that shows on several lines is one finding.
      const alike = related.filter((each) => each.message === "the same fault shows here").map((each) => each.line);
      return isGlobal ? [{ file, line, alike, who: `${indexOf(thread)} of ${indexOf(block)}` }] : [];
    });
}

/** The invalid global accesses. An access in an inlined function has its callers' lines too. */
async function memcheck(file) {
  const executable = path.join(scratch, `witness-${path.basename(file, ".cu")}.exe`);
  const built = await execute("nvcc", ["-arch=native", "-lineinfo", "--extended-lambda", file, "-o", executable]);
  assert.equal(built.status, 0, built.stderr);
  const { stdout } = await execute("compute-sanitizer", [...MEMCHECK, executable]);
  assert.match(stdout, /ERROR SUMMARY/);
  return stdout
    .split(/^=+ ?\r?$/m)
    .filter((record) => record.includes("Invalid __global__"))
    .map((record) => {
      const [, thread, block] = /by thread (\S+) in block (\S+)/.exec(record);
      const places = [...record.matchAll(/([^\s\\/]+):(\d+)\r?$/gm)];
      const lines = places.filter(([, name]) => name === path.basename(file)).map(([, , line]) => Number(line));
      return { who: `${indexOf(thread)} of ${indexOf(block)}`, lines };
    });
}

/** How far the witness is confirmed. memcheck ends a warp at its first invalid access, and hides any later one. */
function judge(witness, accesses, others) {
  const isAt =
    ({ line }) =>
    (access) =>
      access.lines.includes(line);
  const own = accesses.filter(({ who }) => who === witness.who);
  if (own.some(isAt(witness))) return "line and thread";
  const earlier = [...others.filter(({ who }) => who === witness.who), ...witness.alike.map((line) => ({ line }))];
  if (earlier.some((other) => own.some(isAt(other)))) return "hidden behind an earlier error of the same thread";
  assert.deepEqual(own, [], "the thread went wrong on another line");
  assert.ok(accesses.some(isAt(witness)), "no invalid access on that line");
  return "line only";
}

describe("bounds witnesses", { skip: noSanitizer, concurrency: 12 }, async () => {
  const witnesses = await findWitnesses();
  it("there are some", () => assert.ok(witnesses.length >= 10));

  for (const file of new Set(witnesses.map((witness) => witness.file)))
    it(path.basename(file), async (test) => {
      const accesses = await memcheck(file);
      const inFile = witnesses.filter((witness) => witness.file === file);
      for (const witness of inFile) test.diagnostic(`line ${witness.line}: ${judge(witness, accesses, inFile)}`);
    });
});
