import { describe, expect, it } from "vitest";
import { kernelStatistics } from "../../toolchain/report/statistics";
import { problemsOf } from "../../toolchain/report/problems";
import { formatDuration } from "../../toolchain/report/units";
import { press, textOf, usePanel } from "./harness/suite";
import {
  comparedScene,
  EARLIER,
  FILE,
  kernel,
  MS,
  pipeline,
  PLAIN,
  reportOf,
  RUN_SCENES,
  runScene,
  traceOf,
} from "./samples/reports";
import { RECORDED } from "./samples/scenes";

const open = usePanel();

describe("the Run page", () => {
  it.each([
    ["run-empty", "Run add.cu", "run"],
    ["run-untrusted", "Manage workspace trust", "manageTrust"],
    ["run-running", "Stop", "stop"],
    ["run-build-failed", "Show in Problems", "showProblems"],
    ["run-refused", "Check the environment", "showEnvironment"],
    ["run-compared", "Save for Perfetto", "exportTrace"],
  ] as const)("offers the next step in %s", async (scene, button, action) => {
    const panel = await open(RUN_SCENES[scene]);
    await press(panel, button);
    expect(await panel.sent()).toEqual([{ type: "action", action }]);
  });

  it("shows a report in an untrusted workspace, but offers to run nothing", async () => {
    const panel = await open(runScene(PLAIN, { isTrusted: false }));
    expect(await panel.page.locator(".toolbar .button:enabled").count()).toBe(0);
    expect(await textOf(panel, "#kernels")).toContain("add 2 ms");
  });

  it("shows each kernel's and copy's figures, as cards in a side bar and as columns at full width", async () => {
    for (const width of [280, 1300]) {
      const panel = await open(runScene(PLAIN), { width });
      expect(await textOf(panel, "#kernels tbody")).toMatch(
        /^add 2 ms 1 <<<4096, 256>>> 40 8 KiB 75% \(by registers\) add.cu:30 scale<float> 1 ms/,
      );
      expect(await textOf(panel, "#copies tbody")).toContain("Host → GPU 4 ms 64 MiB 16.8 GB/s pageable add.cu:25");
      expect(await panel.page.locator("#kernels .as-cards").count()).toBe(width === 280 ? 1 : 0);
      const bars = await panel.page
        .locator("#kernels .bar > div")
        .evaluateAll((all) => all.map((bar) => bar.style.width));
      expect(bars).toEqual(["100%", "50%"]);
    }
  });

  it("does not call a run good because it exited with 0, and goes to the line of each problem", async () => {
    const panel = await open(RUN_SCENES["run-failing"]);
    expect(await textOf(panel, ".notice.boxed")).toContain("something went wrong");
    await press(panel, "add.cu:41");
    await press(panel, "add.cu:20");
    expect(await panel.sent()).toEqual([41, 20].map((line) => ({ type: "openSource", place: { file: FILE, line } })));
  });

  it("does not vouch for calls that it did not see, and says why", async () => {
    const untraced = await textOf(await open(RUN_SCENES["run-untraced"]));
    expect(untraced).toContain("only the wall time");
    expect(untraced).not.toContain("no failed call");
    const cut = await textOf(
      await open(runScene(reportOf({ trace: traceOf(pipeline(), { isComplete: false, lostEvents: 1234 }) }))),
    );
    expect(cut).toContain("1,234");
    expect(cut).not.toContain("no failed call");
  });

  it("gives a run on the CPU counts and no time, and one entry for each faulty line", async () => {
    const panel = await open(RUN_SCENES["run-emulated"]);
    expect(await panel.page.locator("[aria-label=Problems] > li .notice-body > div").allInnerTexts()).toEqual([
      "add.cu:4",
      "add.cu:20",
    ]);
    expect(await textOf(panel, "#accesses tbody")).toMatch(
      /^add.cu:5 32 transactions 1 shared load add.cu:4 4 transactions 4 global store y/,
    );
    expect(await textOf(panel)).toMatch(/On the CPU.*Launches 2 Threads 2,048/);
    expect(await textOf(panel)).not.toMatch(/\d [nµm]?s\b/);
    expect(await textOf(await open(RUN_SCENES["run-emulating"]))).toContain("add: 1,200 of 4,096 blocks done");
  });

  it("marks a report that is older than the source or the last attempt", async () => {
    expect(await textOf(await open(RUN_SCENES["run-compared"]), ".byline")).toContain("Edited since");
    expect(await textOf(await open(RUN_SCENES["run-running"]), ".byline")).toContain("Earlier run");
  });

  it("tells a slowdown from noise, and pins and shows past runs", async () => {
    const panel = await open(RUN_SCENES["run-compared"]);
    expect(await textOf(panel, "#compare")).toMatch(
      /previous run.*add 4× slower 500 µs → 2 ms.*scale<float> within the noise/,
    );
    await panel.page.locator(".past-run").last().click();
    await panel.page.locator(".history .icon-button").last().click();
    await panel.post(...comparedScene(EARLIER, PLAIN, { pinnedId: "before" }).messages);
    expect(await textOf(panel, "#compare")).toContain("pinned run");
    await panel.page.locator(".history .icon-button").last().click();
    expect(await panel.sent()).toEqual([
      { type: "showRun", id: "before" },
      { type: "pinRun", id: "before" },
      { type: "pinRun" },
    ]);
  });

  it("shows a benchmark's median and spread, and the speed-up with and without copies", async () => {
    const panel = await open(RUN_SCENES["run-benchmarked"]);
    expect(await textOf(panel, "#benchmark")).toContain("Whole run 255 ms ± 10.4 ms (4.1%) 241 ms – 290 ms");
    expect(await textOf(panel, "#speedup")).toContain("Kernels only 38× With copies 8.44×");
  });

  it("sets measured sectors beside the prediction, and reads the roofline out by keyboard", async () => {
    const panel = await open(RUN_SCENES["run-profiled"]);
    expect(await textOf(panel, "#profile")).toContain("Measured Predicted Loads 32 4 – 32 Stores 4 –");
    await panel.page.locator("#roofline [role=slider]").press("ArrowRight");
    expect(await textOf(panel, "#roofline .readout")).toBe("add: 200 GFLOP/s at 0.08 FLOP a byte.");
  });

  it("keeps names as text", async () => {
    const name = "k<<b>><img src=x onerror=alert(1)>&amp;{0}";
    const panel = await open(runScene(reportOf({ trace: traceOf(pipeline(2 * MS, name)) })));
    await press(panel, name);
    expect(await panel.sent()).toEqual([{ type: "openKernel", name }]);
    expect(await panel.page.locator("b, img").count()).toBe(0);
  });

  it("shows the first rows of a long table, and more when asked", async () => {
    const trace = traceOf(Array.from({ length: 500 }, (_, index) => [kernel(`k${index}`), 2, index * MS, 1000]));
    const panel = await open(runScene(reportOf({ trace })));
    await press(panel, "Show more (492 hidden)");
    expect(await panel.page.locator("#kernels tbody tr").count()).toBe(58);
  });

  it("remembers a closed section from one run to the next", async () => {
    const panel = await open(runScene(PLAIN));
    await press(panel, "Kernels");
    await panel.post({ type: "report", report: EARLIER });
    expect(await panel.page.locator("#kernels h2 button").getAttribute("aria-expanded")).toBe("false");
  });

  it("says so when it cannot draw a report, and recovers with the next", async () => {
    const panel = await open(runScene({ ...PLAIN, trace: { ...PLAIN.trace!, operations: [] } }));
    expect(await textOf(panel)).toContain("could not be drawn");
    await panel.post({ type: "report", report: EARLIER });
    await expect.poll(() => textOf(panel)).toContain("add 500 µs");
  });

  it("shows the slowdown of a kernel with row and column swapped, as recorded on a real GPU", async () => {
    const panel = await open(comparedScene(RECORDED["swapped-before"]!, RECORDED["swapped-after"]!));
    expect(await textOf(panel, "#compare tbody tr")).toMatch(/[\d.]+× slower/);
    expect(await textOf(panel, "#compare")).not.toContain("an estimate");
  });

  it.each(Object.entries(RECORDED))("shows what was recorded on a real GPU: %s", async (_, report) => {
    const text = await textOf(await open(runScene(report)));
    const kernels = report.trace ? kernelStatistics(report.trace) : [];
    for (const { label, totalNs } of kernels.slice(0, 8)) expect(text).toContain(`${label} ${formatDuration(totalNs)}`);
    for (const { name } of report.profile?.kernels.slice(0, 1) ?? []) expect(text).toContain(name);
    for (const { message } of problemsOf(report).slice(0, 5)) expect(text).toContain(message.replace(/\s+/g, " "));
    expect(text).toContain(report.program.path.split("/").at(-1));
  });
});
