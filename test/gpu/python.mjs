// Scripts, with real PyTorch and CuPy.
import assert from "node:assert/strict";
import path from "node:path";
import { describe, it } from "node:test";
import { eventsOf, lacksPackage, lineOf, noSanitizer, root, run, warpwise } from "./harness.mjs";

const [TRAIN, INLINE, RAW] = ["train", "inline", "raw"].map((name) =>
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
