import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { eventsOf, lineOf, noGpu, program, run } from "./harness.mjs";

const MANAGED = program("managed");
const ARRAY_BYTES = 4 << 24;

function movedToGpu(report, cause) {
  const moves = eventsOf(report, "copy").filter(
    (each) => each.migration === cause && each.direction === "host-to-device",
  );
  return moves.reduce((total, { bytes }) => total + bytes, 0);
}

describe("managed memory", { skip: noGpu }, () => {
  it("page faults are recorded, and a prefetch is advised at the launch", async () => {
    const { status, stderr, report } = await run("managed", MANAGED);
    assert.equal(status, 0, stderr);
    assert.equal(movedToGpu(report, "demand"), 2 * ARRAY_BYTES);
    const lines = `${lineOf(MANAGED, "x")}, ${lineOf(MANAGED, "y")}`;
    assert.match(
      stderr,
      new RegExp(`managed.cu:${lineOf(MANAGED, "launch")}: Page faults.* ${lines} .*cudaMemPrefetchAsync`),
    );
    assert.match(stderr, new RegExp(`managed.cu:${lineOf(MANAGED, "read")}: The host pulled`));
  });

  it("a __managed__ variable's faults are recorded too", async () => {
    const { stderr } = await run("managed-variable", program("managed-variable"));
    assert.match(stderr, /managed-variable.cu:7: Page faults/);
  });

  it("the advice ends once it is taken", async () => {
    const { status, stderr, report } = await run("managed-prefetch", MANAGED, "--", "prefetch");
    assert.equal(status, 0, stderr);
    assert.equal(movedToGpu(report, "prefetch"), 2 * ARRAY_BYTES);
    assert.doesNotMatch(stderr, /cudaMemPrefetchAsync/);
  });
});
