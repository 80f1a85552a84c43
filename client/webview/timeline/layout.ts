// Where each track lies on the canvas.
import { nearestIn, type Strip, type Track } from "./tracks";
import { lengthOf, type Span } from "./viewport";

export const AXIS_HEIGHT = 18;
export const STRIP_HEIGHT = 20;
const LABEL_HEIGHT = 15;
const TRACK_PADDING = 3;
/** In less room than this, a track's name goes above it and not beside it. */
const LEAST_WIDTH_FOR_GUTTER = 560;
const REACH_PIXELS = 4;

export interface Layout {
  readonly width: number;
  readonly height: number;
  /** Where time begins. */
  readonly left: number;
  readonly labels: readonly { readonly text: string; readonly top: number; readonly middle: number }[];
  readonly strips: readonly { readonly strip: Strip; readonly top: number }[];
}

/** An event, by its strip in the layout and its position in that strip. */
export interface Spot {
  readonly strip: number;
  readonly position: number;
}

export function layOut(tracks: readonly Track[], width: number): Layout {
  const hasGutter = width >= LEAST_WIDTH_FOR_GUTTER;
  const longest = tracks.reduce((most, { label }) => Math.max(most, label.length), 0);
  const labels: Layout["labels"][number][] = [];
  const strips: Layout["strips"][number][] = [];
  let y = AXIS_HEIGHT;
  for (const track of tracks) {
    labels.push({ text: track.label, top: y, middle: y + (hasGutter ? TRACK_PADDING + STRIP_HEIGHT / 2 : 9) });
    y += hasGutter ? TRACK_PADDING : LABEL_HEIGHT + 1;
    for (const strip of track.strips) {
      strips.push({ strip, top: y });
      y += STRIP_HEIGHT;
    }
    y += TRACK_PADDING;
  }
  return { width, height: y, left: hasGutter ? Math.min(Math.max(longest * 6.5, 80) + 12, 220) : 0, labels, strips };
}

export function nsPerPixel({ width, left }: Layout, view: Span): number {
  return lengthOf(view) / (width - left);
}

export function momentAt(layout: Layout, view: Span, x: number): number {
  return view.from + Math.max(x - layout.left, 0) * nsPerPixel(layout, view);
}

/** Kept within the canvas, since a deep zoom puts the far end of a long event millions of pixels away. */
export function xAt(layout: Layout, view: Span, ns: number): number {
  const x = layout.left + (ns - view.from) / nsPerPixel(layout, view);
  return Math.min(Math.max(x, layout.left), layout.width);
}

/** The event under a point, or a few pixels from it: most are too thin to hit exactly. */
export function spotAt(layout: Layout, view: Span, x: number, y: number): Spot | undefined {
  const strip = layout.strips.findIndex(({ top }) => y >= top && y < top + STRIP_HEIGHT);
  if (strip < 0 || x < layout.left) return undefined;
  const row = layout.strips[strip]!.strip;
  const ns = momentAt(layout, view, x);
  const reachNs = REACH_PIXELS * nsPerPixel(layout, view);
  const { position, distanceNs } = nearestIn(row, ns);
  if (distanceNs > reachNs) return undefined;
  // A sliver beside a wide event could never be hit otherwise.
  const isSliverInReach = (at: number): boolean =>
    row.reach[at]! - row.starts[at]! < reachNs && Math.abs(row.starts[at]! - ns) < reachNs;
  return { strip, position: [position, position - 1, position + 1].find(isSliverInReach) ?? position };
}

export function eventAt({ strips }: Layout, { strip, position }: Spot): number {
  return strips[strip]!.strip.events[position]!;
}
