// How the cost of a frame of the timeline grows with the number of events: npm run bench:panel
import { median } from "../../toolchain/report/statistics";
import { startHarness } from "./harness/panel";
import { manyLaunches, runScene } from "./samples/reports";

const COUNTS = [1000, 10_000, 100_000, 250_000];
const FRAME_MS = 1000 / 60;

/** Runs in the page: zooms in 250 times over and out again, timing each step from the wheel to finished pixels. */
async function zoomThrough() {
  const canvas = document.querySelector("canvas")!;
  const { left, top, width } = canvas.getBoundingClientRect();
  const times: number[] = [];
  for (let step = 0; step < 240; step++) {
    await new Promise(requestAnimationFrame);
    const start = performance.now();
    const deltaY = step % 120 < 60 ? -20 : 20;
    canvas.dispatchEvent(new WheelEvent("wheel", { ctrlKey: true, deltaY, clientX: left + width / 2, clientY: top }));
    // Preact renders in a microtask, and reading a pixel makes the canvas finish its drawing.
    await Promise.resolve();
    canvas.getContext("2d")!.getImageData(0, 0, 1, 1);
    times.push(performance.now() - start);
  }
  return times;
}

const harness = await startHarness();
try {
  const rows = [];
  let smallest: number | undefined;
  for (const events of COUNTS) {
    const { page } = await harness.open(runScene(manyLaunches(events)), { width: 1200 });
    const times = (await page.evaluate(zoomThrough)).sort((a, b) => a - b);
    const slow = times[Math.floor(times.length * 0.95)]!;
    smallest ??= slow;
    rows.push({
      events,
      "median, ms": Number(median(times).toFixed(1)),
      "95th percentile, ms": Number(slow.toFixed(1)),
      "of a 60 Hz frame": Number((slow / FRAME_MS).toFixed(2)),
      "against the fewest events": Number((slow / smallest).toFixed(1)),
    });
  }
  console.table(rows);
} finally {
  await harness.close();
}
