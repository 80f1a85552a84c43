import { describe, expect, it } from "vitest";
import type { Panel } from "./harness/panel";
import { press, textOf, usePanel } from "./harness/suite";
import { FILE, PLAIN, runScene } from "./samples/reports";

const open = usePanel();
const inView = (panel: Panel) => textOf(panel, ".zoom");
const painted = ({ page }: Panel) => page.locator("canvas").evaluate((canvas: HTMLCanvasElement) => canvas.toDataURL());

/** In the opening view of the sample, a point on the last stream at some milliseconds past 200. */
async function pointAt({ page }: Panel, ms: number) {
  await page.locator("canvas").scrollIntoViewIfNeeded();
  const box = (await page.locator("canvas").boundingBox())!;
  const point = { x: box.x + (box.width * (ms + 0.3)) / 10.6, y: box.y + box.height - 12 };
  await page.mouse.move(point.x, point.y);
  return point;
}

describe("the timeline", () => {
  it("opens on the GPU's work, and can show the whole run", async () => {
    const panel = await open(runScene(PLAIN));
    expect(await inView(panel)).toBe("10.6 ms");
    await press(panel, "Whole run");
    expect(await inView(panel)).toBe("250 ms");
  });

  it("describes the event under the pointer, and goes to its line on a click", async () => {
    const panel = await open(runScene(PLAIN));
    const { x, y } = await pointAt(panel, 5.5);
    expect(await textOf(panel, ".tooltip")).toContain("scale<float> 1 ms Row Stream 8 Start 205 ms");
    await panel.page.mouse.click(x, y);
    expect(await panel.sent()).toEqual([{ type: "openSource", place: { file: FILE, line: 31 } }]);
  });

  it("pans on a drag without opening anything, and zooms on the wheel only with Ctrl", async () => {
    const panel = await open(runScene(PLAIN));
    const { mouse, keyboard } = panel.page;
    const { x, y } = await pointAt(panel, 5.5);
    await mouse.down();
    await mouse.move(x - 80, y, { steps: 3 });
    await mouse.up();
    await mouse.move(x - 79, y);
    expect(await textOf(panel, ".tooltip")).toContain("scale<float>");
    expect(await panel.sent()).toEqual([]);
    await keyboard.down("Control");
    await mouse.wheel(0, -150);
    await keyboard.up("Control");
    await expect.poll(() => inView(panel)).toBe("5.3 ms");
    await mouse.wheel(0, 20);
    expect(await inView(panel)).toBe("5.3 ms");
  });

  it("does it all by keyboard", async () => {
    const panel = await open(runScene(PLAIN));
    const type = async (...keys: string[]) => {
      for (const key of keys) await panel.page.locator(".timeline").press(key);
    };
    await type("ArrowDown", "ArrowDown", "ArrowDown", "ArrowDown", "Home", "ArrowRight", "Enter", "f");
    expect(await textOf(panel, ".selection")).toContain("add 2 ms Row Default stream");
    expect(await panel.sent()).toEqual([{ type: "openSource", place: { file: FILE, line: 30 } }]);
    expect(await inView(panel)).toBe("4 ms");
    const card = (await panel.page.getByRole("tooltip").boundingBox())!;
    expect(card.y + card.height).toBeLessThanOrEqual(panel.page.viewportSize()!.height);
    await type("+");
    expect(await inView(panel)).toBe("2 ms");
    await type("0");
    expect(await inView(panel)).toBe("10.6 ms");
  });

  it("is painted again when the theme changes", async () => {
    const panel = await open(runScene(PLAIN));
    const dark = await painted(panel);
    await panel.setTheme("light");
    await expect.poll(() => painted(panel)).not.toBe(dark);
  });
});
