// The examples and templates run, check their own answers and leave nothing to complain of.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { describe, it } from "node:test";
import { eventsOf, example, noGpu, root, run } from "./harness.mjs";

function assertClean({ status, stdout, stderr, report }) {
  assert.equal(status, 0, stdout + stderr);
  assert.match(stdout, /PASS|Hello/);
  const kernels = eventsOf(report, "kernel");
  assert.ok(kernels.length > 0, "no kernel was recorded");
  for (const { name, site } of kernels) assert.ok(site?.file.startsWith(root), `${name} has no source line`);
}

describe("examples and templates", { skip: noGpu, concurrency: 8 }, () => {
  for (const name of ["hello", "vector-add", "tiled-matmul"])
    it(`example ${name}`, async () => assertClean(await run(`example-${name}`, example(name))));

  it("example four-bugs leaks", async () => {
    const { status, report } = await run("example-four-bugs", example("four-bugs"), "--time-limit", "20");
    assert.equal(status, 1);
    assert.ok(report.trace.leaks.length > 0);
  });

  for (const name of fs.readdirSync(path.join(root, "templates")))
    it(`template ${name}`, async () => {
      const folder = path.join(root, "templates", name);
      const main = path.join(folder, "main.cu");
      assertClean(await run(`template-${name}`, fs.existsSync(main) ? main : folder));
    });
});
