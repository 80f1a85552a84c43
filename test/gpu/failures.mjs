// What goes wrong silently is shown at its line.
import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { eventsOf, lineOf, noGpu, noSanitizer, program, run } from "./harness.mjs";

const siteOf = (name, mark) => ({ file: program(name), line: lineOf(program(name), mark) });
const end = (how, ...flags) => run(how, program("endings"), "--no-history", ...flags, "--", how);

describe("silent failures", { skip: noGpu, concurrency: 8 }, () => {
  for (const [name, ...flags] of [["failures"], ["failures-debug", "--debug"]])
    it(`${name}: an unchecked 2048-thread launch, a bad copy, out of memory and a leak`, async () => {
      const { status, stdout, stderr, report } = await run(name, program("failures"), "--no-history", ...flags);
      assert.deepEqual([status, stdout, report.outcome], [1, "done\n", { kind: "exited", code: 0 }]);
      assert.deepEqual(
        report.trace.failures.map(({ kind, site, count }) => [kind, site, count]),
        [
          ["launch", siteOf("failures", "oversized"), 1],
          ["call", siteOf("failures", "copy"), 3],
          ["out-of-memory", siteOf("failures", "huge"), 1],
        ],
      );
      assert.deepEqual(report.trace.leaks, [
        { memory: "device", bytes: 12 << 20, count: 1, site: siteOf("failures", "leak") },
      ]);
      assert.deepEqual(
        eventsOf(report, "kernel").map(({ site }) => site),
        [siteOf("failures", "good")],
      );
      assert.match(stderr, /failures\.cu:\d+: error: .*2048 threads/);
      assert.match(stderr, /asked for 4 TiB/);
    });

  it("an illegal access is blamed on its kernel, not on its neighbours or the messenger", async () => {
    const { trace } = (await run("fault", program("fault"))).report;
    assert.equal(trace.failures.length, 1);
    assert.deepEqual(trace.failures[0].suspects, [{ kernel: "stray", site: siteOf("fault", "fault") }]);
    assert.deepEqual(trace.failures[0].site, siteOf("fault", "messenger"));
  });

  for (const kernel of ["asserts", "misaligned", "traps", "jumps"])
    it(`a kernel that ${kernel === "misaligned" ? "is misaligned" : kernel} is blamed, once`, async () => {
      const { failures } = (await run(kernel, program("faults"), "--no-history", "--", kernel)).report.trace;
      assert.deepEqual(
        failures.map(({ suspects }) => suspects),
        [[{ kernel, site: siteOf("faults", kernel) }]],
      );
      assert.match(failures[0].error, /^cudaError[A-Z]/);
    });

  it("a crash keeps the trace and the output, and has a line", async () => {
    const { stdout, report } = await end("crash");
    assert.equal(stdout, "so far");
    assert.equal(report.outcome.kind, "crashed");
    assert.deepEqual(report.trace.crashSite, siteOf("endings", "crash"));
    assert.deepEqual(
      eventsOf(report, "kernel").map(({ name }) => name),
      ["first"],
    );
  });

  it("a kernel that nobody waits for is named", async () => {
    const { report } = await end("unawaited");
    assert.deepEqual(report.trace.unawaited, [{ kernel: "greet", site: siteOf("endings", "unawaited") }]);
  });

  it("each of the sanitizer's tools finds its fault", { skip: noSanitizer }, async () => {
    const { sanitizer } = (await run("sanitize", program("hazards"), "--sanitize")).report;
    const found = (kind) => sanitizer.findings.find((finding) => finding.kind === kind);
    assert.equal(sanitizer.tools.length, 4);
    assert.deepEqual(found("invalid-access")?.site, siteOf("hazards", "overrun"));
    assert.deepEqual(found("invalid-access").launchSite, siteOf("hazards", "overrun-launch"));
    assert.deepEqual(found("uninitialised-read")?.site, siteOf("hazards", "uninitialised"));
    assert.deepEqual(found("divergent-barrier")?.site, siteOf("hazards", "barrier"));
    assert.deepEqual(
      [found("race")?.site, found("race")?.otherSite],
      [siteOf("hazards", "race-write"), siteOf("hazards", "race-read")],
    );
  });

  it("the sanitizer finds nothing in a sound program", { skip: noSanitizer }, async () => {
    const { status, report } = await run("sanitize-clean", program("endings"), "--sanitizer-tool", "memcheck");
    assert.deepEqual([status, report.sanitizer.tools, report.sanitizer.findings], [0, ["memcheck"], []]);
  });
});

describe("endless programs", { skip: noGpu }, () => {
  it("an endless kernel is stopped and named", async () => {
    const { report } = await end("endless", "--time-limit", "2");
    assert.equal(report.outcome.kind, "timed-out");
    assert.deepEqual(
      report.trace.unawaited.map(({ kernel }) => kernel),
      ["spin"],
    );
    assert.deepEqual(
      eventsOf(report, "kernel").map(({ name }) => name),
      ["first"],
    );
  });

  it("endless launches fill the timeline, and the rest are counted", async () => {
    const { stderr, report } = await end("launches", "--time-limit", "3");
    assert.equal(report.trace.events.startNs.length, 250_000);
    assert.ok(report.trace.omitted.length > 0 && report.trace.isComplete);
    assert.match(stderr, /more are in the counts and totals only/);
  });
});
