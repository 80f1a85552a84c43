// The examples and templates run, check their own answers and leave nothing to complain of.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { describe, it } from "node:test";
import { eventsOf, noGpu, root, run, template, warpwise } from "./harness.mjs";

function assertClean({ status, stdout, stderr, report }) {
  assert.equal(status, 0, stdout + stderr);
  assert.match(stdout, /PASS/);
  const kernels = eventsOf(report, "kernel");
  assert.ok(kernels.length > 0, "no kernel was recorded");
  for (const { name, site } of kernels) assert.ok(site?.file.startsWith(root), `${name} has no source line`);
}

async function hasCudnn() {
  const { checks } = JSON.parse((await warpwise("doctor", "--format", "json")).stdout);
  return checks.find(({ id }) => id === "cudnn").status === "ok";
}

describe("examples and templates", { skip: noGpu, concurrency: 8 }, () => {
  it("example four-bugs leaks", async () => {
    const { status, report } = await run(
      "example-four-bugs",
      path.join(root, "examples", "four-bugs.cu"),
      "--time-limit",
      "20",
    );
    assert.equal(status, 1);
    assert.ok(report.trace.leaks.length > 0);
  });

  // python.mjs runs the PyTorch template.
  for (const name of fs.readdirSync(path.join(root, "templates")).filter((each) => each !== "pytorch"))
    it(`template ${name}`, async (test) => {
      if (name === "cudnn" && !(await hasCudnn())) return test.skip("cuDNN is not installed");
      const main = template(name);
      assertClean(await run(`template-${name}`, fs.existsSync(main) ? main : path.dirname(main)));
    });
});
