// The geometry behind the drawings, which needs no browser.
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { boxesOf } from "../../client/webview/timeline/boxes";
import { layOut, spotAt } from "../../client/webview/timeline/layout";
import { nearestIn, tracksOf } from "../../client/webview/timeline/tracks";
import { formatMoment, lengthOf, pan, ticksOf, zoom } from "../../client/webview/timeline/viewport";
import { axesOf, coverageOf, shownBlocks } from "../../client/webview/warp/coverage";
import { bytesUsed, deepestBank, unitsTouched } from "../../server/src/features/warp-memory";
import { fuzzing } from "../fuzzing";
import { access, launch } from "./samples/pictures";
import { kernel, manyLaunches, MS, pipeline, traceOf, type Event } from "./samples/reports";

const SEEDED = fuzzing(200);

describe("a warp's request", () => {
  it("touches the sectors and bytes that counting byte by byte gives", () => {
    const offsets = fc.array(fc.integer({ min: -200, max: 400 }), { minLength: 32, maxLength: 32 });
    const property = fc.property(offsets, fc.constantFrom(1, 4, 12, 16, 48), (at, bytesPerLane) => {
      const bytes = new Set(at.flatMap((offset) => Array.from({ length: bytesPerLane }, (_, byte) => offset + byte)));
      const sectors = unitsTouched(
        access((lane) => at[lane]!, { bytesPerLane }),
        32,
      );
      expect(bytesUsed(sectors)).toBe(bytes.size);
      expect(sectors.length).toBe(new Set([...bytes].map((byte) => Math.floor(byte / 32))).size);
    });
    fc.assert(property, SEEDED);
  });

  it.each([
    ["a row", 4, 1],
    ["a column", 128, 32],
    ["a padded column", 132, 1],
    ["one word", 0, 1],
  ])("stacks %s in the banks", (_, stride, depth) => {
    expect(deepestBank(access((lane) => lane * stride))).toBe(depth);
  });
});

describe("a grid over its data", () => {
  it("counts surplus threads and missed elements on different axes", () => {
    const axes = axesOf(
      launch({ grid: [2, 2, 1], block: [16, 16, 1], data: [30, 40, null], remainder: [null, "missed", null] }),
    );
    expect(coverageOf(axes)).toEqual({
      threads: 1024,
      surplus: 2 * 32,
      missed: 30 * 8,
      isKnown: true,
      isShareUnknown: false,
    });
  });

  it("does not claim to know the cover when one axis is unknown", () => {
    expect(coverageOf(axesOf(launch({ block: [16, 16, 1], data: [60, null, null] }))).isKnown).toBe(false);
  });

  it("keeps the ends of both the data and the grid when it leaves blocks out", () => {
    expect(shownBlocks({ blocks: 2 ** 31 - 1, blockSize: 256, data: 25_601, isKnown: true }, 7)).toEqual([
      0,
      null,
      99,
      100,
      101,
      null,
      2 ** 31 - 2,
    ]);
  });
});

describe("the timeline", () => {
  const whole = { from: 0, to: 1000 * MS };

  it("keeps every event, and puts those that overlap on separate strips", () => {
    const step = kernel("step");
    const events: Event[] = [
      [step, 2, 0, 10],
      [step, 2, 5, 10],
      [step, 2, 10, 10],
    ];
    expect(tracksOf(traceOf(events))[0]!.strips.map((strip) => strip.events)).toEqual([[0, 2], [1]]);
  });

  it("finds the nearest event as a search of all of them does", () => {
    const spans = fc.array(fc.tuple(fc.nat(1000), fc.nat(300)), { minLength: 1, maxLength: 60 });
    const property = fc.property(spans, fc.nat(1400), (list, ns) => {
      const trace = traceOf(list.map(([start, length]) => [kernel("k"), 2, start, length]));
      const { startNs, durationNs } = trace.events;
      const distance = (event: number) => Math.max(startNs[event]! - ns, ns - startNs[event]! - durationNs[event]!, 0);
      for (const strip of tracksOf(trace)[0]!.strips)
        expect(nearestIn(strip, ns).distanceNs).toBe(Math.min(...strip.events.map(distance)));
    });
    fc.assert(property, SEEDED);
  });

  it("lets the pointer hit an event thinner than a pixel, but not from afar", () => {
    const layout = layOut(tracksOf(traceOf(pipeline())), 500);
    const y = layout.strips.at(-1)!.top + 5;
    expect(spotAt(layout, whole, 105, y)).toEqual({ strip: layout.strips.length - 1, position: 1 });
    expect(spotAt(layout, whole, 120, y)).toBeUndefined();
  });

  it("draws no more boxes than pixels, at any zoom", () => {
    const trace = manyLaunches(100_000).trace!;
    const layout = layOut(tracksOf(trace), 500);
    for (let length = 300 * MS; length > 100_000; length /= 1.5)
      for (const { strip } of layout.strips) {
        const boxes = boxesOf(strip, trace, layout, { from: 200 * MS, to: 200 * MS + length });
        expect(boxes.length).toBeGreaterThan(0);
        expect(boxes.length).toBeLessThanOrEqual(500);
      }
  });

  it("does not lose a long event in a crowd of short ones", () => {
    const [short, long] = [kernel("short"), kernel("long")];
    const crowd = Array.from({ length: 1000 }, (_, index): Event => [short, 2, index * 1000, 500]);
    const trace = traceOf([...crowd, [long, 2, MS, 100 * MS]]);
    const layout = layOut(tracksOf(trace), 500);
    expect(boxesOf(layout.strips[0]!.strip, trace, layout, whole)).toEqual([
      { operation: short, x: 0, width: 1, shade: 0.6 },
      { operation: long, x: 0.5, width: 49 },
    ]);
  });

  it("keeps a short kernel between two long copies in sight and in reach", () => {
    const copy = { kind: "copy", direction: "host-to-device", bytes: 1 } as const;
    const add = kernel("add");
    const trace = traceOf([
      [copy, 2, 0, 400 * MS],
      [add, 2, 400 * MS, 1000],
      [copy, 2, 400 * MS + 1000, 400 * MS],
    ]);
    const layout = layOut(tracksOf(trace), 500);
    const { strip, top } = layout.strips[0]!;
    expect(boxesOf(strip, trace, layout, whole).at(-1)).toEqual({ operation: add, x: 200, width: 2 });
    expect([190, 201, 210].map((x) => spotAt(layout, whole, x, top)?.position)).toEqual([0, 1, 2]);
  });

  it("zooms about the pointer and never leaves the run", () => {
    expect(zoom(whole, 4, 200 * MS, whole)).toEqual({ from: 150 * MS, to: 400 * MS });
    expect(zoom(whole, 0.1, 0, whole)).toEqual(whole);
    expect(lengthOf(zoom(whole, 1e30, MS, whole))).toBeCloseTo(100);
    expect(pan({ from: 0, to: MS }, 5000 * MS, whole)).toEqual({ from: 999 * MS, to: 1000 * MS });
  });

  it("tells ticks apart deep in a long run", () => {
    const labels = ticksOf({ from: 200 * MS + 900, to: 200 * MS + 3900 }, 3).map(({ label }) => label);
    expect(labels).toEqual(["200.001 ms", "+1 µs", "+2 µs"]);
    expect([0, 200 * MS].map(formatMoment)).toEqual(["0 ms", "200 ms"]);
  });
});
