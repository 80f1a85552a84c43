import { describe, expect, it } from "vitest";
import type { Panel } from "./harness/panel";
import { press, textOf, usePanel } from "./harness/suite";
import { access, launch, OCCUPANCY, RESOURCES, WARP_SCENES, warpScene } from "./samples/pictures";

const open = usePanel();
const count = ({ page }: Panel, selector: string) => page.locator(selector).count();

async function enter({ page }: Panel, name: string, value: string) {
  const field = page.getByRole("spinbutton", { name, exact: true });
  await field.fill(value);
  await field.press("Tab");
}

describe("the Warp page", () => {
  it("draws 32 lanes and their sectors, as a prediction, and says what it assumed", async () => {
    const panel = await open(WARP_SCENES["warp-strided"]);
    expect([await count(panel, ".lane"), await count(panel, ".sector"), await count(panel, ".wire")]).toEqual([
      32, 32, 32,
    ]);
    const text = await textOf(panel);
    for (const words of [
      "Prediction",
      "32 transactions where 4 would do",
      "Used: 128 B",
      "Wasted: 896 B",
      "blockDim = 256, n = 1024",
    ])
      expect(text).toContain(words);
  });

  it("marks idle lanes, and reads each lane out by keyboard", async () => {
    const panel = await open(WARP_SCENES["warp-partial"]);
    expect(await count(panel, ".lane.idle")).toBe(12);
    const lanes = panel.page.getByRole("slider", { name: "Lane" });
    await lanes.press("ArrowRight");
    expect(await lanes.getAttribute("aria-valuetext")).toBe("Lane 1, thread (1, 0, 0): bytes 20 to 23.");
    await lanes.press("End");
    expect(await textOf(panel, ".readout")).toContain("Lane 31, thread (31, 0, 0): idle");
  });

  it("marks the words that wait in a bank, and none in a broadcast", async () => {
    expect(await count(await open(WARP_SCENES["warp-conflict"]), ".bank .bad")).toBe(24);
    const broadcast = await open(WARP_SCENES["warp-broadcast"]);
    expect([await count(broadcast, ".bank .bad"), await count(broadcast, ".bank .used")]).toEqual([0, 1]);
  });

  it("gives no figure where the address depends on data", async () => {
    const panel = await open(WARP_SCENES["warp-indirect"]);
    expect(await textOf(panel)).toContain("depends on data");
    expect(await count(panel, ".sector, .tiles dd")).toBe(0);
  });

  it("gives the figure of a run on the CPU there, as measured and not as a prediction", async () => {
    const text = await textOf(await open(WARP_SCENES["warp-measured"]));
    expect(text).toMatch(/Measured on the CPU[^]*On average 27\.3 transactions, where the ideal is 4\./);
    expect(text).not.toMatch(/Prediction|Try other values/);
  });

  it("puts first a chart that was asked for, and says why it is out of date", async () => {
    const panel = await open(WARP_SCENES["occupancy-stale"]);
    expect(await textOf(panel, ".page > :first-child")).toMatch(
      /^Occupancy of transpose\s*Out of date[^]*too much shared/,
    );
  });

  it("keeps a stale picture, and says that it is stale", async () => {
    const panel = await open(WARP_SCENES["warp-broadcast"]);
    expect(await textOf(panel, ".byline")).toContain("Out of date");
    expect(await count(panel, ".lane")).toBe(32);
  });

  it("asks for a new picture with only the values that the user chose", async () => {
    const panel = await open(WARP_SCENES["warp-strided"]);
    await enter(panel, "n", "33");
    await enter(panel, "Warp", "3");
    await press(panel, "Reset");
    expect(await panel.sent()).toEqual(
      [{ arguments: { leadingDimension: 4096, n: 33 } }, { warp: 3, arguments: { leadingDimension: 4096 } }, {}].map(
        (options) => ({ type: "inspect", options }),
      ),
    );
  });

  it("refuses what no GPU would run, but lets a shape pass through it", async () => {
    const panel = await open(WARP_SCENES["warp-coalesced"]);
    await enter(panel, "n", "1.5");
    expect(await textOf(panel, "[role=alert]")).toBe("n must be a whole number.");
    await enter(panel, "blockDim.y", "16");
    expect(await textOf(panel, "[role=alert]")).toContain("this shape has 4096");
    await enter(panel, "blockDim.x", "16");
    expect(await panel.sent()).toEqual([{ type: "inspect", options: { block: [16, 16, 1], arguments: {} } }]);
  });

  it("marks each surplus thread of a launch, and data that has no thread", async () => {
    const surplus = await open(WARP_SCENES["launch-surplus"]);
    expect(await textOf(surplus)).toContain("24 threads lie past the end");
    expect(await count(surplus, ".surplus")).toBe(24);
    expect(await textOf(await open(WARP_SCENES["launch-short"]))).toContain("64 elements have no thread");
  });

  it("gives each thread's share where the threads loop, and warns of nothing", async () => {
    const looped = await open(WARP_SCENES["launch-looped"]);
    expect(await textOf(looped)).toMatch(/each takes 122 to 123 elements[^]*0, 8192, 16384, … 999424\./);
    expect(await count(looped, ".warn, .bad")).toBe(0);
    const unknown = await open(warpScene({ picture: launch({ data: [5000, 1, 1], remainder: ["unknown"] }) }));
    expect(await textOf(unknown)).toContain("How the threads share them is not known");
    expect(await count(unknown, ".warn, .bad")).toBe(0);
  });

  it("says of each buffer what a launch finds and does there, and what is unknown", async () => {
    const { page } = await open(WARP_SCENES["launch-buffers"]);
    await page.locator(".buffer svg").first().waitFor();
    const texts = await page.locator(".buffer .legend").allInnerTexts();
    expect(texts.map((text) => text.split("\n").join(" | "))).toEqual([
      "Written before: [0…249] | Read: all | Outside the buffer: [-1], [1000…1023]",
      "Written before: none | Written: [0…255] | Never touched: [256…999]",
      "Written before: none | Written: 1000 B in 10 stretches | Never touched: 2.93 KiB in 10 stretches",
      "Written before: all | Read: unknown | Written: [0]; more is unknown | Never touched: unknown | Past the end: unknown",
      "Written before: unknown | Read: [0…999] | Never touched: unknown | Past the end: unknown",
    ]);
    const overruns = (bars: Element[]) => bars.map((bar) => bar.querySelectorAll("rect.bad").length);
    expect(await page.locator(".buffer").evaluateAll(overruns)).toEqual([2, 0, 0, 0, 0]);
  });

  it("does not guess at a launch", async () => {
    const unknown = await open(warpScene({ picture: launch({ data: [null, 1, 1] }) }));
    expect(await textOf(unknown)).toContain("not known");
    expect(await count(unknown, ".used")).toBe(0);
    expect(await textOf(await open(warpScene({ picture: launch({ block: [2048, 1, 1] }) })))).toContain("cannot start");
  });

  it("charts occupancy over block size, starting from the block on show", async () => {
    const panel = await open(warpScene({ picture: access(() => 0), occupancy: OCCUPANCY }));
    expect(await textOf(panel, "#occupancy .readout")).toMatch(/^Block size 256\..*75%.*registers/);
    await panel.page.getByRole("slider", { name: "Block size" }).press("End");
    expect(await textOf(panel, "#occupancy .readout")).toMatch(/^Block size 1024\..*50%/);
    await panel.post(
      ...warpScene({ occupancy: { ...OCCUPANCY, resources: { ...RESOURCES, arch: "sm_999" } } }).messages,
    );
    expect(await textOf(panel, "#occupancy")).toContain("sm_999 are not known");
  });
});
