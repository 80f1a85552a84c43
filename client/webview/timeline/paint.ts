import { operationLabel, type Trace } from "../../../toolchain/api";
import { boxesOf, lookOf, type Box, type Look } from "./boxes";
import { AXIS_HEIGHT, eventAt, STRIP_HEIGHT, xAt, type Layout, type Spot } from "./layout";
import type { Palette } from "./palette";
import { spanOf } from "./tracks";
import { ticksOf, type Span } from "./viewport";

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

export interface Scene {
  readonly trace: Trace;
  readonly layout: Layout;
  readonly view: Span;
  readonly palette: Palette;
  readonly marked: readonly Spot[];
}

type Pen = CanvasRenderingContext2D;

function writeWithin(pen: Pen, text: string, x: number, y: number, room: number): void {
  const width = pen.measureText(text).width;
  const shown = width <= room ? text : `${text.slice(0, Math.max(Math.floor((text.length * room) / width) - 2, 1))}…`;
  pen.fillText(shown, x, y, room);
}

function paintFrame(pen: Pen, scene: Scene): void {
  const { layout, view, palette } = scene;
  let writtenTo = 0;
  for (const { ns, label } of ticksOf(view, Math.max((layout.width - layout.left) / PIXELS_A_TICK, 4.5))) {
    const x = Math.round(xAt(scene.layout, scene.view, ns));
    pen.fillStyle = palette.rule;
    if (x >= writtenTo) pen.fillRect(x, 2, 1, AXIS_HEIGHT - 2);
    if (layout.left) pen.fillRect(x, AXIS_HEIGHT, 1, layout.height);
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

function paintBox(pen: Pen, { palette }: Scene, { operation, x, width, shade }: Box, top: number): void {
  const look = lookOf(operation);
  const { height, isHollow } = SHAPES[look];
  const y = top + Math.floor((STRIP_HEIGHT - height) / 2);
  const isOutlined = isHollow && shade === undefined && width > 3;
  pen.globalAlpha = isOutlined ? 0.16 : (shade ?? 1);
  pen.fillStyle = palette[look];
  pen.fillRect(x, y, width, height);
  pen.globalAlpha = 1;
  if (isOutlined) {
    pen.strokeStyle = palette[look];
    pen.strokeRect(x + 0.5, y + 0.5, width - 1, height - 1);
  }
  if (shade !== undefined || width < LEAST_LABEL_WIDTH || height < 12) return;
  pen.fillStyle = isHollow ? palette.text : palette.ground;
  writeWithin(pen, operationLabel(operation), x + 4, y + height / 2 + 0.5, width - 8);
}

function paintMark(pen: Pen, scene: Scene, spot: Spot): void {
  const { from, to } = spanOf(scene.trace, eventAt(scene.layout, spot));
  if (to < scene.view.from || from > scene.view.to) return;
  const x = xAt(scene.layout, scene.view, from);
  pen.strokeStyle = scene.palette.text;
  pen.lineWidth = 2;
  pen.strokeRect(
    x - 1,
    scene.layout.strips[spot.strip]!.top,
    Math.max(xAt(scene.layout, scene.view, to) - x, 2) + 2,
    STRIP_HEIGHT,
  );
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
  for (const { strip, top } of strips)
    for (const box of boxesOf(strip, scene.trace, scene.layout, scene.view)) paintBox(pen, scene, box, top);
  for (const spot of scene.marked) paintMark(pen, scene, spot);
}
