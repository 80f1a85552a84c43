import { expect, it } from "vitest";
import { readKernelReport } from "../../toolchain/harness/files";
import { describeSpeed, describeTuning, hasPassed, improvementIn } from "../../toolchain/harness/verdicts";
import { recordedKernelReport } from "./recorded";

it("calls a run faster only if every comparison matched", () => {
  const [wrong, faster] = ["kernel-wrong", "kernel-faster"].map((name) => recordedKernelReport(name));
  expect([hasPassed(wrong), hasPassed(faster)]).toEqual([false, true]);
  expect(wrong.timing.medianNs).toBeLessThan(wrong.checks[0].timing.medianNs);
  expect(describeSpeed(wrong, wrong.checks[0])).toMatch(/no improvement/);
  expect(describeSpeed(faster, faster.checks[1])).toMatch(/× as fast/);
  expect(describeSpeed({ ...faster, checks: [...faster.checks, ...wrong.checks] }, faster.checks[1])).toMatch(
    /no improvement/,
  );
});

it("offers neither a wrong variant nor one that wins by noise", () => {
  expect(improvementIn(recordedKernelReport("tuning-planted"))!.choices).toEqual({ TILE: "32", STEP: "1" });
  expect(improvementIn(recordedKernelReport("tuning-mishaps"))).toBeUndefined();
});

it("says how much of a stopped sweep is missing", () => {
  const tuning = recordedKernelReport("tuning-planted");
  const stopped = { ...tuning, variants: [...tuning.variants, { choices: {}, status: "waiting" }] };
  expect(describeTuning(stopped)).toEqual([
    expect.stringContaining("× as fast"),
    expect.stringContaining("peak"),
    "1 of 6 variants were not tried.",
  ]);
});

it("reads its own reports, and no other file", async () => {
  for (const name of ["kernel-wrong", "tuning-planted"])
    expect(await readKernelReport(`test/fixtures/kernels/${name}.json`)).toMatchObject({ version: 1 });
  expect(await readKernelReport("test/fixtures/reports/vector-add.json")).toBeUndefined();
});
