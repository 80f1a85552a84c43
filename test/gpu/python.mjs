// Scripts, with real PyTorch and CuPy.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { describe, it } from "node:test";
import {
  eventsOf,
  execute,
  lacksPackage,
  lineOf,
  noSanitizer,
  program,
  root,
  run,
  scratch,
  warpwise,
} from "./harness.mjs";

const [TRAIN, INLINE, RAW, VIEWS] = ["train", "inline", "raw", "views"].map((name) =>
  path.join(root, "test", "gpu", "programs", `${name}.py`),
);
const at = (file, mark) => ({ file, line: lineOf(file, mark) });
const ownKernels = (report) => eventsOf(report, "kernel").filter(({ isLibrary }) => !isLibrary);

function assertSound({ status, stdout, stderr }) {
  assert.equal(status, 0, stdout + stderr);
}

async function assertOwnKernel(name, script, kernel) {
  const result = await run(name, script);
  assertSound(result);
  const [first] = ownKernels(result.report);
  assert.deepEqual(
    [first.name, first.definition, first.site],
    [kernel, at(script, "definition"), at(script, "launch")],
  );
}

async function assertOverrun(name, script) {
  const { status, report } = await run(name, "--sanitizer-tool", "memcheck", script, "--", "overrun");
  assert.equal(status, 1);
  const places = report.sanitizer.findings.map(({ kind, site, launchSite }) => [kind, site, launchSite]);
  assert.deepEqual(places, [["invalid-access", at(script, "access"), at(script, "launch")]]);
}

/** The file's text with the quick fixes of these rules. Each of their edits lies within a line. */
async function mended(file, rules) {
  const { findings } = JSON.parse((await warpwise("check", "--format", "json", file)).stdout);
  const edits = findings.filter(({ rule }) => rules.includes(rule)).flatMap(({ fixes }) => fixes[0].edits);
  const distinct = [...new Map(edits.map((edit) => [JSON.stringify(edit), edit])).values()];
  const lines = fs.readFileSync(file, "utf8").split("\n");
  for (const { line, column, endColumn, text } of distinct.sort((a, b) => b.column - a.column))
    lines[line - 1] = lines[line - 1].slice(0, column - 1) + text + lines[line - 1].slice(endColumn - 1);
  return lines.join("\n");
}

describe("PyTorch", { skip: lacksPackage("torch"), concurrency: 8 }, () => {
  it("a training loop has no problem, and its kernels and copies have the script's lines", async () => {
    const result = await run("train", TRAIN);
    assertSound(result);
    const linesOf = (kind) => eventsOf(result.report, kind).map(({ site }) => site?.line);
    assert.deepEqual(ownKernels(result.report), []);
    for (const mark of ["forward", "step"]) assert.ok(linesOf("kernel").includes(lineOf(TRAIN, mark)), mark);
    assert.ok(linesOf("copy").includes(lineOf(TRAIN, "upload")));
  });

  it("a load_inline kernel is the user's, and so is a leak in its extension", async () => {
    await assertOwnKernel("inline", INLINE, "twice");
    const { report } = await run("inline-leak", INLINE, "--", "leak");
    assert.deepEqual(report.trace.leaks, [{ memory: "device", bytes: 1 << 20, count: 1, site: at(INLINE, "leak") }]);
  });

  it("an overrun in load_inline is shown in the script", { skip: noSanitizer }, () =>
    assertOverrun("inline-overrun", INLINE),
  );

  it("the quick fixes build, and end the wrong results", async () => {
    const copy = path.join(scratch, "views.cu");
    fs.writeFileSync(copy, await mended(program("views"), ["default-stream", "non-contiguous-tensor"]));
    const outcomes = Object.entries({ plain: program("views"), mended: copy }).map(async ([name, file]) => {
      const result = await execute("python3", [VIEWS, name, file]);
      assertSound(result);
      return JSON.parse(result.stdout);
    });
    assert.deepEqual(await Promise.all(outcomes), [
      { slice: "wrong", transpose: "wrong", stream: "wrong" },
      { slice: "x must be contiguous", transpose: "right", stream: "right" },
    ]);
  });

  it("the template passes", async () => {
    const result = await run("template-pytorch", path.join(root, "templates", "pytorch", "main.py"));
    assertSound(result);
    assert.match(result.stdout, /PASS/);
    assert.ok(ownKernels(result.report).every(({ definition }) => definition.file.endsWith("swiglu.cu")));
  });

  it("the template's CUDA file builds alone", async () => {
    assertSound(await warpwise("build", path.join(root, "templates", "pytorch", "swiglu.cu")));
  });
});

describe("CuPy", { skip: lacksPackage("cupy"), concurrency: 8 }, () => {
  it("a RawKernel is the user's", () => assertOwnKernel("raw", RAW, "scale"));

  it("an overrun in a RawKernel is shown in the script", { skip: noSanitizer }, () =>
    assertOverrun("raw-overrun", RAW),
  );

  it("a fault is blamed on the script's launch", async () => {
    const { report } = await run("raw-fault", RAW, "--", "far");
    assert.deepEqual(report.trace.failures[0].suspects[0], { kernel: "scale", site: at(RAW, "launch") });
  });
});
