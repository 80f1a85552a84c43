import { operationLabel } from "../../src/toolchain/report/labels";
import type { Operation, Trace } from "../../src/toolchain/report/types";
import { AXIS_HEIGHT, eventAt, nsPerPixel, STRIP_HEIGHT, type Layout, type Spot } from "./layout";
import type { Palette } from "./palette";
import { firstAbove, spanOf, type Strip } from "./tracks";
import { ticksOf, type Span } from "./viewport";

export type Look = "kernel" | "copy" | "memset" | "wait" | "call" | "range";

export function lookOf(operation: Operation): Look {
  return operation.kind === "call" && operation.role === "wait" ? "wait" : operation.kind;
}

/** Kinds that share a row differ in height or fill as well as in colour. The legend's swatches match. */
const SHAPES: Readonly<Record<Look, { readonly height: number; readonly isHollow: boolean }>> = {
  kernel: { height: 18, isHollow: false },
  copy: { height: 13, isHollow: false },
  memset: { height: 7, isHollow: false },
  call: { height: 13, isHollow: false },
  wait: { height: 18, isHollow: true },
  range: { height: 18, isHollow: true },
};

const LEAST_LABEL_WIDTH = 28;
const PIXELS_A_TICK = 84;
const FAINTEST = 0.45;

export interface Scene {
  readonly trace: Trace;
  readonly layout: Layout;
  readonly view: Span;
  readonly palette: Palette;
  readonly marked: readonly Spot[];
}

type Pen = CanvasRenderingContext2D;

function xOf({ layout, view }: Scene, ns: number): number {
  const x = layout.left + (ns - view.from) / nsPerPixel(layout, view);
  return Math.min(Math.max(x, layout.left), layout.width);
}

function writeWithin(pen: Pen, text: string, x: number, y: number, room: number): void {
  const width = pen.measureText(text).width;
  const shown = width <= room ? text : `${text.slice(0, Math.max(Math.floor((text.length * room) / width) - 2, 1))}…`;
  pen.fillText(shown, x, y, room);
}

function paintFrame(pen: Pen, scene: Scene): void {
  const { layout, view, palette } = scene;
  let writtenTo = 0;
  for (const { ns, label } of ticksOf(view, Math.max((layout.width - layout.left) / PIXELS_A_TICK, 3))) {
    const x = Math.round(xOf(scene, ns));
    pen.fillStyle = palette.rule;
    pen.fillRect(x, 2, 1, layout.left ? layout.height : AXIS_HEIGHT - 2);
    const end = x + 4 + pen.measureText(label).width;
    if (x < writtenTo || end > layout.width) continue;
    pen.fillStyle = palette.muted;
    pen.fillText(label, x + 4, AXIS_HEIGHT / 2);
    writtenTo = end;
  }
  for (const { text, top, middle } of layout.labels) {
    pen.fillStyle = palette.rule;
    pen.fillRect(0, top, layout.width, 1);
    pen.fillStyle = palette.muted;
    writeWithin(pen, text, 0, middle, (layout.left || layout.width) - 6);
  }
}

function paintEvent(pen: Pen, { palette }: Scene, operation: Operation, x: number, width: number, top: number): void {
  const look = lookOf(operation);
  const { height, isHollow } = SHAPES[look];
  const y = top + Math.floor((STRIP_HEIGHT - height) / 2);
  pen.fillStyle = pen.strokeStyle = palette[look];
  if (isHollow && width > 3) {
    pen.globalAlpha = 0.16;
    pen.fillRect(x, y, width, height);
    pen.globalAlpha = 1;
    pen.strokeRect(x + 0.5, y + 0.5, width - 1, height - 1);
  } else pen.fillRect(x, y, width, height);
  if (width < LEAST_LABEL_WIDTH || height < 12) return;
  pen.fillStyle = isHollow ? palette.text : palette.ground;
  writeWithin(pen, operationLabel(operation), x + 4, y + height / 2 + 0.5, width - 8);
}

function paintStrip(pen: Pen, scene: Scene, { events, starts, reach, busyBefore }: Strip, top: number): void {
  const { trace, layout, view } = scene;
  const pixelNs = nsPerPixel(layout, view);
  for (let at = firstAbove(reach, view.from); at < events.length && starts[at]! < view.to;) {
    const event = events[at]!;
    const operation = trace.operations[trace.events.operation[event]!]!;
    const x = xOf(scene, starts[at]!);
    const width = xOf(scene, starts[at]! + trace.events.durationNs[event]!) - x;
    if (width >= 1) {
      // A hair's gap tells events that run back to back from one long one.
      paintEvent(pen, scene, operation, x, width > 4 ? width - 1 : Math.max(width, 1.5), top);
      at++;
      continue;
    }
    // All that fits in this pixel is drawn once, the darker the busier, so that a sparse row does not look full.
    const pixel = Math.floor(x);
    const pixelEnd = view.from + (pixel + 1 - layout.left) * pixelNs;
    let next = Math.max(firstAbove(reach, pixelEnd), at + 1);
    if (starts[next]! < pixelEnd && busyBefore[next + 1]! - busyBefore[next]! < pixelNs) next++;
    const isAlone =
      starts[at]! - (reach[at - 1] ?? -Infinity) > 2 * pixelNs &&
      (starts[at + 1] ?? Infinity) - starts[at]! > 2 * pixelNs;
    const busy = (busyBefore[next]! - busyBefore[at]!) / pixelNs;
    pen.globalAlpha = isAlone ? 1 : Math.min(FAINTEST + (1 - FAINTEST) * busy, 1);
    paintEvent(pen, scene, operation, pixel, isAlone ? 2 : 1, top);
    pen.globalAlpha = 1;
    at = next;
  }
}

function paintMark(pen: Pen, scene: Scene, spot: Spot): void {
  const { from, to } = spanOf(scene.trace, eventAt(scene.layout, spot));
  if (to < scene.view.from || from > scene.view.to) return;
  const x = xOf(scene, from);
  pen.strokeStyle = scene.palette.text;
  pen.lineWidth = 2;
  pen.strokeRect(x - 1, scene.layout.strips[spot.strip]!.top, Math.max(xOf(scene, to) - x, 2) + 2, STRIP_HEIGHT);
}

export function paintTimeline(canvas: HTMLCanvasElement, scene: Scene): void {
  const { width, height, strips } = scene.layout;
  // Setting the size also clears the canvas and the pen.
  canvas.width = Math.round(width * devicePixelRatio);
  canvas.height = Math.round(height * devicePixelRatio);
  const pen = canvas.getContext("2d");
  if (!pen) return;
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = scene.palette.font;
  pen.textBaseline = "middle";
  paintFrame(pen, scene);
  for (const { strip, top } of strips) paintStrip(pen, scene, strip, top);
  for (const spot of scene.marked) paintMark(pen, scene, spot);
}
